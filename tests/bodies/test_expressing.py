"""Heise's keyboard and the expressions, on the stock face."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from motion.bench import seeded

from marotte.bodies.facial.expressions import EMOTIONS, EXPRESSIONS, expression_name
from marotte.errors import MarotteError
from marotte.formats.faces.arkit import ARKIT_SHAPES, HEAD_ANGLES
from marotte.formats.faces.keyboard import KEY_MOVES, Sequencer
from marotte.runtime.face_player import FacePlayer
from marotte.templates.lone_face import lone_face

STILL = replace(lone_face("", sways=False), behaviours=())


def after(keys="", **weights):
    """The shapes that are off their rest."""
    player = FacePlayer(STILL, weights)
    player.perform(Sequencer().press_all(keys + "_"))
    frame = player.play_out()[-1]
    values = {name: float(frame[player.rig.index[f"face.{name}"]]) for name in (*ARKIT_SHAPES, *HEAD_ANGLES)}
    return {name: value for name, value in values.items() if abs(value) > 1e-4}


def test_the_layout_follows_heises_rules():
    def features(keys):
        return {name[:3] for key in keys for name in after(key)}

    assert features("56789!@-=") == {"bro"}
    assert features("wertyuioasdfhjkl") == {"eye"}
    assert all(any(name.startswith(("mouth", "jaw")) for name in after(key)) for key in "zxcvbnmZXCV")
    # The eye on the audience's left is the face's own right.
    assert all(name.endswith("Right") for key in "wertas" for name in after(key))
    assert all(name.endswith("Left") for key in "yuiokl" for name in after(key))
    assert all(
        f"face.{move}" in FacePlayer(STILL, {}).rig.moves for moves in KEY_MOVES.values() for move in moves
    )


@pytest.mark.parametrize(("key", "emotion"), [*zip(")(>]<[{", EMOTIONS, strict=True)])
def test_an_emotions_key_and_its_control_give_its_pose(key, emotion):
    assert after("<xW" + key) == pytest.approx(EMOTIONS[emotion], abs=1e-5)
    assert after(**{emotion: 0.5}) == pytest.approx(
        {n: v / 2 for n, v in EMOTIONS[emotion].items()}, abs=1e-5
    )


def test_features_combine_and_those_that_go_together_do():
    assert after("5z").keys() == after("5").keys() | after("z").keys()
    assert after(">_z")["browOuterUpLeft"] == after(">")["browOuterUpLeft"]
    assert "jawOpen" not in after(">_z")
    assert after("C")["noseSneerLeft"] > 0.3
    assert after("c")["cheekSquintLeft"] > 0.7
    assert after("C_,") == after("c_,") == {}
    assert after("df").keys() == {"eyeLookInLeft", "eyeLookOutRight", "eyeLookUpLeft", "eyeLookUpRight"}
    assert after("s_;") == pytest.approx(after("s"), abs=1e-5)


@seeded(25)
@given(st.text([*KEY_MOVES, " ", "é", "\n", "#"], max_size=12))
def test_drawing_the_face_again_undoes_any_keys(keys):
    assert after(keys + "01234") == {}


def test_a_sequence_is_kept_played_again_and_ended():
    sequencer = Sequencer()
    assert sequencer.press_all("z+) ~(.x.") == "z) () (x) ("
    assert sequencer.press_all("/)") == ""
    assert (sequencer.sequence, sequencer.is_over) == (") (", True)
    with pytest.raises(ValueError, match="20,000"):
        Sequencer().press_all("+" + "z" * 900 + "." * 900)


def test_expressions_are_found_as_people_name_them():
    assert [*map(expression_name, ("Fear", "contempt", "Brows arched"))] == [
        "afraid",
        "contemptuous",
        "brows-arched",
    ]
    with pytest.raises(MarotteError, match="Did you mean 'happy'"):
        expression_name("hapy")
    assert {name for pose in EXPRESSIONS.values() for name in pose} <= {*ARKIT_SHAPES, *HEAD_ANGLES}
