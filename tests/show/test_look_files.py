"""Looks in a puppet's file, and the edit that changes them."""

from math import nan

import pytest

from marotte.bodies.face.body import FaceBody
from marotte.bodies.face.edits import ChangeLook
from marotte.edits.editor import Editor, open_show
from marotte.errors import MarotteError


def with_body(show, text):
    (path := show / "puppets/face.toml").write_text(text)
    return path


def test_only_what_differs_from_the_preset_is_written(face_show):
    path, editor = with_body(face_show, 'body = { kind = "face" }\n'), Editor(face_show)
    editor.apply(ChangeLook("face", "fox", {"whiskers": False, "blush": 0, "ears": "pointed"}))
    assert path.read_text() == 'body = { kind = "face", look = "fox", blush = 0.0, whiskers = false }\n'
    assert open_show(face_show).show.puppets["face"].body == FaceBody("fox", blush=0, whiskers=False)
    editor.apply(ChangeLook("face", "girl"))
    assert path.read_text() == 'body = { kind = "face" }\n'


def test_a_new_look_keeps_the_running_rig(face_show):
    editor = Editor(face_show)
    rig = editor.opened.rig
    editor.apply(ChangeLook("face", "robot"))
    assert editor.opened.rig is rig


def test_a_setting_with_a_comment_can_be_reset(face_show):
    path = with_body(face_show, '[body]\nkind = "face"\n# Hers.\nhair = "bun"  # Tidy.\nbeard = true\n')
    Editor(face_show).apply(ChangeLook("face", settings={"hair": None}))
    assert path.read_text() == '[body]\nkind = "face"\n# Hers.\nbeard = true\n'


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('look = "robbot"', "body › look: .*Did you mean 'robot'"),
        ("eye_size = 3", "body › eye_size: eye_size must be a number from 0.7 to 1.12"),
        ('hair = "curly"', "body › hair: .*Did you mean 'curls'"),
        ('skin_color = "red"', "body › skin_color: skin_color is a colour such as"),
        ('beard = "yes"', "body › beard: this must be true or false"),
        ('hair_colour = "#000000"', "body › hair_colour: .*Did you mean 'hair_color'"),
    ],
)
def test_a_bad_look_is_refused_with_its_line(face_show, line, complaint):
    with_body(face_show, f'[body]\nkind = "face"\n{line}\n')
    with pytest.raises(MarotteError, match=f"face.toml, line 3, in {complaint}"):
        open_show(face_show)


@pytest.mark.parametrize(
    "settings", [{"eye_size": nan}, {"eye_size": True}, {"lashes": 1.0}, {"hair": 2.0}, {"tail": True}]
)
def test_a_bad_setting_is_refused_by_name(face_show, settings):
    with pytest.raises(MarotteError, match=next(iter(settings))):
        Editor(face_show).apply(ChangeLook("face", settings=settings))
