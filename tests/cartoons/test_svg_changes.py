"""A changed SVG file updates its puppet."""

import re

import numpy as np
import pytest
from layered_art import Seen
from running import marotte

from marotte import Show
from marotte.edits.editor import Editor
from marotte.film.art import ShowArt
from marotte.picture.geometry import bounds

BODY = '<g id="body"><rect x="30" y="40" width="40" height="50" fill="teal"/></g>'
ARM = '<g id="left arm"><rect x="70" y="45" width="25" height="8" fill="tan"/></g>'
HAT = '<g id="hat"><rect x="35" y="20" width="30" height="20" fill="navy"/></g>'
SPOTTED = BODY.replace("</g>", '<circle cx="50" cy="60" r="6" fill="red"/></g>')
BAG = '<g id="bag"><circle cx="15" cy="80" r="9" fill="gold"/></g>'


def saved(path, *layers):
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{"".join(layers)}</svg>')
    return path


@pytest.mark.parametrize("is_in_assets", [False, True])
def test_the_rig_and_the_keys_stay_and_what_has_gone_is_said(tmp_path, is_in_assets):
    show, anew = Show.new(tmp_path / "show"), Show.new(tmp_path / "anew")
    show.add(path := saved(tmp_path / "kid.svg", BODY, ARM, HAT))
    arm = "left-arm" if is_in_assets else "waver"
    show.edit("change_picture", puppet="kid", name="left-arm", to=arm, pivot=(72, 50))
    show.key(0.5, {f"kid.{arm}.angle": 30})
    before, old = show.bake(end_s=1)[f"kid.{arm}.angle"], Seen(show).pictures[arm]

    changed = saved(show.folder / "assets" / "kid.svg" if is_in_assets else path, BAG, SPOTTED, ARM)
    assert show.add(changed)[1:] == ["New: bag.", "Gone: hat."]
    anew.add(changed)
    seen = Seen(show)
    assert (seen.name, seen.pictures[arm].pivot, show.check()) == ("kid", old.pivot, [])
    assert np.array_equal(seen.pixels(), Seen(anew).pixels())
    assert np.array_equal(show.bake(end_s=1)[f"kid.{arm}.angle"], before)


def test_another_drawing_of_the_same_name_is_another_puppet(tmp_path):
    (show := Show.new(tmp_path / "show")).add(saved(tmp_path / "kid.svg", BODY, ARM))
    assert "Added the puppet 'kid-2'" in show.add(saved(tmp_path / "kid.svg", BAG, HAT))[0]


@pytest.mark.parametrize("has_marks", [True, False], ids=["now", "stored by an earlier version"])
def test_an_svg_that_is_edited_in_assets_renders_with_its_new_shapes(tmp_path, has_marks):
    show, anew = Show.new(tmp_path / "show"), Show.new(tmp_path / "anew")
    show.add(saved(tmp_path / "kid.svg", BODY, ARM, HAT))
    if not has_marks:
        rig = show.folder / "puppets" / "kid.toml"
        rig.write_text(re.sub("piece_marks = .*\n", "", rig.read_text()))
    anew.add(saved(show.folder / "assets" / "kid.svg", BAG, SPOTTED, ARM, HAT))
    for each in (show, anew):
        marotte("render", each.folder, "-o", each.folder.with_suffix(".png"), "--size", "320x180")
    assert show.check() == []
    assert show.folder.with_suffix(".png").read_bytes() == anew.folder.with_suffix(".png").read_bytes()


def test_a_part_that_was_made_in_build_keeps_its_shapes_when_the_file_in_assets_gains_one(tmp_path):
    dots = [f'<circle cx="{x}" cy="50" r="4"/>' for x in (10, 30, 50, 70)]
    (show := Show.new(tmp_path / "show")).add(saved(tmp_path / "kid.svg", *dots[1:]))
    show.edit("make_part", puppet="kid", name="ball", elements=[3], pivot=(70, 50))
    saved(show.folder / "assets" / "kid.svg", *dots)
    editor = Editor(show.folder)
    assert editor.follow_assets() == ["Updated the art of 'kid' from assets/."]
    assert editor.follow_assets() == []
    poser = editor.opened.show.puppets["kid"].body.poser(ShowArt(show.folder))
    assert bounds(poser.drawn("ball", poser.pose(poser.rest))) == pytest.approx((66, 46, 74, 54), abs=0.1)
