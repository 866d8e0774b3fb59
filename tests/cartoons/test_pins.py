"""Pins hold a picture, drag it and let it swing."""

import numpy as np
import pytest
from layered_art import Seen
from PIL import Image, ImageDraw
from running import contents
from scipy import ndimage

from marotte import MarotteError, Show
from marotte.edits.editor import open_show
from marotte.film.art import ShowArt
from marotte.film.skia_painter import paint

# An upright strip, with a spot near each end, and a speck that does not touch it.
BOXES = {"#808080": (180, 40, 220, 360), "#ff0000": (194, 54, 206, 66), "#0000ff": (194, 334, 206, 346)}
BOXES |= {"#00ff00": (232, 54, 244, 66)}
RED, BLUE, GREEN = (255, 0, 0), (0, 0, 255), (0, 255, 0)
TOP, FOOT = 200 + 60j, 200 + 340j


@pytest.fixture(params=["png", "svg"])
def strip(request, tmp_path):
    pen, rects = ImageDraw.Draw(image := Image.new("RGBA", (400, 400))), ""
    for color, (left, top, right, bottom) in BOXES.items():
        pen.rectangle((left, top, right - 1, bottom - 1), color)
        rects += f'<rect x="{left}" y="{top}" width="{right - left}" height="{bottom - top}" fill="{color}"/>'
    image.save(tmp_path / "it.png")
    (tmp_path / "it.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 400"><g id="it">{rects}</g></svg>'
    )
    (show := Show.new(tmp_path / "show")).add(tmp_path / f"it.{request.param}")
    return show


def pin(show, kind, at, name=""):
    show.edit("add_pin", puppet="it", picture="it", kind=kind, at=(at.real, at.imag), name=name)


def poser_of(show):
    return open_show(show.folder).show.puppets["it"].body.poser(ShowArt(show.folder))


def seen(show, channels):
    values = (poser := poser_of(show)).rest.copy()
    values[[poser.index[name] for name in channels]] = [*channels.values()]
    return paint(poser.draw(values), 400, 400, (0, 0, 0, 0))[..., [2, 1, 0, 3]].astype(int)


def spot(pixels, color):
    rows, columns = np.nonzero(np.abs(pixels - (*color, 255)).max(axis=-1) < 40)
    return complex(columns.mean() + 0.5, rows.mean() + 0.5)


def test_it_bends_from_a_fixed_pin_to_a_dragged_one_and_keeps_its_width(strip):
    pin(strip, "fixed", FOOT)
    pin(strip, "draggable", TOP, "tip")
    rest, bent = seen(strip, {}), seen(strip, {"tip.x": 130, "tip.y": -45})
    assert spot(bent, BLUE) == pytest.approx(FOOT, abs=1)
    assert spot(bent, RED) == pytest.approx(TOP + 130 + 45j, abs=2)
    assert abs(spot(bent, GREEN) - spot(bent, RED)) == pytest.approx(38, abs=2)
    is_solid = bent[..., 3] > 127
    assert ndimage.label(is_solid)[1] == 2
    assert is_solid.sum() == pytest.approx((rest[..., 3] > 127).sum(), rel=0.05)
    assert np.flatnonzero(is_solid[220]).mean() < 200 + 0.75 * 130 * 120 / 235  # Well off a straight line.


def test_a_lone_pin_bends_it_from_its_pivot(strip):
    strip.edit("change_picture", puppet="it", name="it", pivot=(200, 340))
    pin(strip, "dangling", TOP)
    bent = seen(strip, {"pin1.swing": 30})
    assert spot(bent, BLUE) == pytest.approx(FOOT, abs=1)
    assert spot(bent, RED) == pytest.approx(FOOT + (TOP - FOOT) * np.exp(1j * np.radians(30)), abs=2)


def test_a_fixed_pin_holds_its_spot_in_a_picture_that_dangles(strip):
    strip.edit("change_picture", puppet="it", name="it", pivot=(200, 200))
    strip.edit("soften_picture", puppet="it", name="it", dangle=0.5)
    pin(strip, "fixed", FOOT)
    swung = seen(strip, {"it.swing": 20})
    assert spot(swung, BLUE) == pytest.approx(FOOT, abs=1) and spot(swung, RED).real > 250


def test_a_drag_anywhere_on_it_moves_the_nearest_draggable_pin(strip):
    pin(strip, "draggable", FOOT, "foot")
    pin(strip, "draggable", TOP, "tip")
    poser = poser_of(strip)
    assert poser.grip(poser.rest, (), 60 + 200j, 3) is None
    reached = poser.grip(poser.rest, (), 205 + 120j, 3)(poser.rest, (), 255 + 100j)
    assert reached == pytest.approx({"tip.x": 50, "tip.y": 20}, abs=0.5)


def test_a_pin_bends_what_lies_beyond_the_bones_and_rides_on_them(strip):
    strip.edit("add_cartoon_limb", puppet="it", name="stem", joints=[(200, 340), (200, 260)])
    pin(strip, "draggable", TOP, "tip")
    bent = seen(strip, {"tip.x": 60, "hips.shift.x": -100})
    assert spot(bent, BLUE) == pytest.approx(FOOT - 100, abs=1)
    assert spot(bent, RED) == pytest.approx(TOP - 40, abs=2)


def test_a_dangling_pin_trails_behind_a_dragged_one_and_its_keys_follow_a_new_name(strip):
    pin(strip, "draggable", TOP)
    pin(strip, "dangling", FOOT, "end")
    strip.key(0.5, {"it.pin1.x": 0})
    strip.key(0.8, {"it.pin1.x": 150})
    strip.edit("change_pin", puppet="it", name="pin1", to="hand")
    columns = strip.bake(end_s=5)
    swings = columns["it.end.swing"]
    assert columns["it.hand.x"][48] == pytest.approx(150, abs=1)
    assert swings[30:48].max() > 10 and swings[48:90].min() < -3
    assert 0 < np.abs(swings[240:]).max() < 6  # Only the breeze is left.


def test_a_removed_pin_takes_its_channels_and_its_breeze(strip):
    before = open_show(strip.folder).show.puppets["it"]
    pin(strip, "dangling", TOP)
    strip.edit("remove_pin", puppet="it", name="pin1")
    assert open_show(strip.folder).show.puppets["it"] == before


def test_a_name_that_is_taken_is_refused_and_pins_in_one_place_do_no_harm(strip):
    for kind in ("fixed", "draggable", "dangling"):
        pin(strip, kind, TOP)
    files = contents(strip.folder)
    with pytest.raises(MarotteError, match="two parts have the name 'pin1'"):
        pin(strip, "fixed", FOOT, "pin1")
    assert contents(strip.folder) == files
    assert Seen(strip).pixels({"pin2.x": 5, "pin3.swing": 10})[..., 3].any()
    assert all(np.isfinite(column).all() for column in strip.bake(end_s=0.2).values())
