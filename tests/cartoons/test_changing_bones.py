"""A dance and the stock moves stay right when the bones change."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest
from cartoons.figures import figure, thing
from running import running, wait_until
from samples import sample

from marotte import Show
from marotte.bodies.cartoon.soft.edits import MoveCartoonJoint
from marotte.edits.editor import Editor, open_show

JACKS = "bvh/cmu_jumping_jacks.bvh"
CHANGES = {
    "move_cartoon_joint": {"bone": "leftLowerArm", "to": (430, 330)},
    "add_cartoon_limb": {"joints": [(350, 380), (480, 400)], "like": "arm"},
    "remove_cartoon_bone": {"bone": "rightUpperArm"},
    "change_cartoon_limb": {"bone": "leftHand", "like": "tail"},
}


def show_of(folder, image):
    folder.mkdir()
    image.save(folder / "it.png")
    (show := Show.new(folder / "show")).add(folder / "it.png")
    return show


def puppet_of(show):
    return open_show(show.folder).show.puppets["it"]


@pytest.fixture
def kid(tmp_path):
    return show_of(tmp_path / "kid", figure("plain", "out")[0])


@pytest.mark.parametrize("edit", CHANGES)
def test_a_dance_is_as_if_it_had_been_added_after_the_change(kid, tmp_path, edit):
    kid.add(sample(JACKS))
    [take] = (kid.folder / "takes").iterdir()
    stored, later = take.read_bytes(), show_of(tmp_path / "later", figure("plain", "out")[0])
    for show in (kid, later):
        show.edit(edit, puppet="it", **CHANGES[edit])
    later.add(sample(JACKS))
    refitted, wanted = kid.bake(), later.bake()
    assert refitted.keys() == wanted.keys()
    assert max(np.abs(refitted[name] - wanted[name]).max() for name in wanted) < 0.05
    assert (kid.check(), take.read_bytes()) == ([], stored)


def test_a_take_whose_capture_is_damaged_is_named(kid):
    kid.add(sample(JACKS))
    with closing(sqlite3.connect(next((kid.folder / "takes").iterdir()))) as db, db:
        db.execute("UPDATE facts SET value = x'00' WHERE name = 'capture'")
    assert kid.check() == []
    kid.edit("move_cartoon_joint", puppet="it", **CHANGES["move_cartoon_joint"])
    assert "is damaged. Add the motion again." in "".join(kid.check())


def test_stock_moves_are_fitted_afresh_unless_they_were_changed(kid):
    kid.edit("set_move", puppet="it", name="walk-left", move={"steps": [{"duration_s": 1}]})
    before, editor = puppet_of(kid), Editor(kid.folder)
    editor.apply(MoveCartoonJoint("it", "rightLowerArm", (170, 330)))
    after = puppet_of(kid)
    assert after.moves["wave"] != before.moves["wave"]
    assert (after.moves["walk-left"], after.bindings) == (before.moves["walk-left"], before.bindings)
    editor.undo()
    assert puppet_of(kid) == before


def test_an_animals_legs_take_turns_and_its_tail_swings_as_it_walks(tmp_path):
    dog = show_of(tmp_path / "dog", thing("dog"))
    dog.edit("add_cartoon_limb", puppet="it", like="tail", joints=[(140, 290), (90, 230), (45, 175)])
    for x in (160, 225, 355, 420):
        dog.edit("add_cartoon_limb", puppet="it", like="leg", joints=[(x, 350), (x, 525)])
    legs = [bone.follows for bone in puppet_of(dog).body.bones.values() if bone.limb and bone.follows]
    assert legs == ["rightUpperLeg", "leftUpperLeg"] * 2
    dog.add_script("go", "walk-right 2")
    columns = dog.bake()
    assert columns["it.hips.shift.x"][-1] > 200 and np.ptp(columns["it.tail2.bend"]) > 10


def test_a_dance_that_is_on_the_stage_takes_up_a_new_limb(kid):
    kid.add(sample(JACKS))
    with running(kid.folder) as studio:
        studio.command("seek", position_s=1)
        studio.edit("add_cartoon_limb", puppet="it", **CHANGES["add_cartoon_limb"])
        wanted = kid.bake()["it.arm1.bend"][60]
        assert abs(wanted) > 5
        wait_until(lambda: "it.arm1.bend" in studio.rigs[studio.frames[-1].rig_version].index)
        wait_until(lambda: studio.value("it.arm1.bend") == pytest.approx(wanted, abs=0.1))
