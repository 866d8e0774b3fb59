"""Going back to a drawing that is already animated."""

import numpy as np
import pytest
from PIL import Image
from show.building import speech

from marotte import MarotteError
from marotte.bodies.cartoon.picking import pick_area
from marotte.bodies.cartoon.poser import CartoonPoser
from marotte.edits.losses import stripped_parts
from marotte.formats.audio.mouth_cues import write_cues
from marotte.picture.art import BlankArt


@pytest.fixture
def limb(canvas):
    """A spine that leans, and an arm of two lines at its top."""
    ids = (
        canvas.draw("line", 100 + 500j, 100 + 300j),
        canvas.draw("line", 200 + 300j),
        canvas.draw("line", 300 + 300j),
    )
    canvas.act("reshape", ids[0], 300 + 500j)
    canvas.script("go")
    return ids


def test_painting_order_changes_no_motion(canvas, limb):
    before = canvas.lines_at()
    canvas.edit("reorder_elements", elements=limb[:1], to="front")
    canvas.edit("reorder_elements", elements=limb[2:], to="back")
    assert canvas.lines_at() == before[::-1]


def test_a_part_rides_where_it_began_turns_there_and_keeps_its_insertions(canvas, limb):
    canvas.act("line", limb[2], 500 + 600j)
    before = canvas.lines_at()
    canvas.edit("make_part", name="limb", elements=limb[1:], pivot=(200, 300))
    assert canvas.lines_at() == before
    part = canvas.puppet.body.pictures["limb"]
    assert (np.add(part.origin, part.pivot).tolist(), len(part.elements)) == ([100, 300], 2)


def test_hair_rides_with_the_head_that_it_is_drawn_on(canvas, limb):
    canvas.draw("ellipse", 100j, 200 + 300j)
    canvas.draw("freehand", 100 + 100j, 100 + 50j)
    assert canvas.lines_at()[-1] == (300 + 300j, 300 + 250j)


def test_an_erased_line_leaves_its_name_to_no_other_and_its_moves_are_named(canvas, limb):
    before = canvas.puppet
    canvas.edit("erase_elements", elements=limb)
    assert stripped_parts(before, canvas.puppet) == ["go"]
    assert canvas.draw("line", 0, 50) > max(limb)


def test_a_move_keeps_its_symbol_when_the_choices_change(canvas):
    letter = canvas.draw("symbol", 100, shows="A")
    canvas.act("replace", letter, shows="B")
    canvas.script("go")
    before = canvas.lines_at()
    canvas.edit("change_elements", elements=[letter], choices=["X", "B"])
    assert canvas.lines_at() == before != canvas.lines()
    with pytest.raises(MarotteError, match="scripts ignore case"):
        canvas.edit("set_move", name="Go", move={})


def test_drawn_mouths_talk_beside_eyes(canvas, tmp_path):
    for name in ("rest", "AI", "MBP"):
        canvas.edit("make_symbol", name=name)
    mouth = canvas.draw("symbol", 100, shows="rest")
    canvas.edit("change_elements", elements=[mouth], name="lips", choices=["AI", "MBP"], offers=["which"])
    canvas.draw("eye", 50)
    write_cues(tmp_path / "cues.tsv", speech("XDAX"), "a.wav")
    canvas.show.add(tmp_path / "cues.tsv")
    assert set(canvas.show.bake()["cartoon.lips.which"]) == {0, 1, 2}


def test_a_fill_finds_the_smallest_shape_round_it(canvas):
    ring = canvas.draw("ellipse", 0, 900 + 900j)
    sides = [canvas.draw("line", *ends) for ends in ((300 + 300j, 600 + 300j), (450 + 600j,), (300 + 300j,))]
    poser = CartoonPoser(canvas.puppet.body, BlankArt())
    found = [
        pick_area(poser, ["picture"], poser.pose(poser.rest), at)[1] for at in (450 + 400j, 450 + 800j, 0)
    ]
    assert found == [sides[-1:], [ring], []]


def test_lines_drawn_with_a_fill_fill_the_area_that_they_go_round(canvas):
    canvas.draw("line", 100 + 100j, 300 + 100j, fill="#ff0000")
    for point in (300 + 300j, 100 + 300j, 100 + 100j, 20 + 100j, 20 + 20j):
        canvas.draw("line", point, fill="#ff0000")
    canvas.show.render(path := canvas.folder.with_name("still.png"), size=(160, 90), transparent=True)
    pixels = Image.open(path)
    assert [pixels.getpixel(at) for at in ((27, 13), (13, 27), (4, 7))] == [(255, 0, 0, 255)] * 3
    assert [pixels.getpixel(at)[3] for at in ((35, 20), (6, 20))] == [0, 0]
