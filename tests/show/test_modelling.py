"""The edits that model a skeleton."""

from collections import Counter

import numpy as np
import pytest
from running import contents

from marotte import MarotteError, Show
from marotte.bodies.skeleton.structure import altered
from marotte.edits.editor import open_show
from marotte.edits.losses import stripped_parts

SQUARE = [[1, 1], [-1, 1], [-1, -1], [1, -1]]
BOX = {"rings": [{"at": 0, "points": SQUARE}, {"at": 1, "points": SQUARE}]}


class Creature:
    def __init__(self, folder):
        self.show = Show.new(folder, "skeleton")
        self.edit("add_joint", name="hips", at=(0, 0.5, 0))
        self.edit("add_joint", name="chest", parent="hips", at=(0.02, 1, 0), mirror=True)
        self.edit("add_joint", name="arm", parent="chest", at=(0.3, 1, 0), mirror=True)
        self.edit("add_joint", name="hand", parent="left arm", at=(0.6, 1, 0), mirror=True)

    def edit(self, kind, puppet="skeleton", **fields):
        self.show.edit(kind, puppet=puppet, **fields)

    def puppet(self, name="skeleton"):
        return open_show(self.show.folder).show.puppets[name]

    @property
    def joints(self):
        return self.puppet().body.joints


@pytest.fixture
def creature(tmp_path):
    return Creature(tmp_path / "show")


def test_the_mirror_centres_the_trunk_and_twins_the_limbs(creature):
    assert {name: (joint.parent, joint.at[0]) for name, joint in creature.joints.items()} == {
        "hips": ("", 0), "chest": ("hips", 0), "left arm": ("chest", 0.3), "right arm": ("chest", -0.3),
        "left hand": ("left arm", 0.6), "right hand": ("right arm", -0.6),
    }  # fmt: skip
    creature.edit("turn_joint", joint="right arm", about=(0, 0, 1), degrees=90, mirror=True)
    assert creature.joints["left hand"].at == pytest.approx((0, 0.4, 0), abs=1e-5)
    creature.edit("move_joint", joint="chest", to=(1, 1, 0.1), mirror=True)
    assert creature.joints["chest"].at == (0, 1, 0.1)
    creature.edit("remove_joint", joint="left arm", keep_children=True, mirror=True)
    assert [joint.parent for joint in creature.joints.values()] == ["", "hips", "chest", "chest"]


def test_a_neck_is_square_to_the_trunk_whatever_the_limbs_beside_it(creature):
    creature.edit("turn_joint", joint="left arm", about="z", degrees=40, mirror=True)
    creature.edit("add_joint", name="neck", parent="chest", at=(0, 1.2, 0.1), mirror=True)
    assert creature.joints["neck"].y_axis[0] == 0


def test_a_change_goes_to_the_twin_and_beyond_and_moves_nothing(creature):
    creature.edit("move_joint", joint="right hand", to=(-0.5, 2, 0))
    limits = {"extend.x": (0, 90), "twist": (-10, 50)}
    creature.edit("change_joint", joint="left arm", color="#112233", limits=limits, onward=True, mirror=True)
    hand = creature.joints["right hand"]
    assert (hand.at, hand.color) == ((-0.5, 2, 0), "#112233")
    assert hand.limits == {"extend.x": (0, 90), "twist": (-50, 10)}


def test_the_mirror_leaves_alone_an_object_that_was_turned_from_it(creature):
    creature.edit("turn_joint", joint="hips", about=(0, 1, 0), degrees=90)
    before = creature.joints["right hand"]
    creature.edit("lengthen_joint", joint="left hand", factor=2, mirror=True)
    assert creature.joints["right hand"] == before
    assert creature.joints["left hand"].at == pytest.approx((0, 1, -0.9), abs=1e-5)


def test_a_copy_is_attached_on_both_sides_with_its_covers(creature):
    creature.edit("set_cover", name="claw", cover=BOX, joint="left hand")
    creature.edit("sever_limb", joint="left hand", as_puppet="spare")
    assert "left hand" not in creature.joints
    assert {n: j.parent for n, j in creature.puppet("spare").body.joints.items()} == {
        "root": "",
        "left hand": "root",
    }
    creature.edit("remove_joint", joint="right hand")
    creature.edit("set_cover", name="claw", cover=None)
    creature.edit("attach_skeleton", joint="left arm", source="spare", mirror=True)
    hand = creature.joints["right hand"]
    assert (hand.parent, hand.at, hand.cover) == ("right arm", (-0.6, 1, 0), "claw")


def test_a_severed_limb_stays_where_it_is_on_a_root_of_its_own(creature):
    creature.edit("sever_limb", joint="left arm")
    joints = creature.joints
    assert (joints["left arm"].parent, joints["root"].parent, joints["root"].at) == ("root", "", (0, 1, 0))


def test_a_new_name_reaches_the_twin_the_rig_and_the_alterations(creature):
    creature.edit("set_pose", name="up", values={"right arm.twist": 20})
    creature.edit("alter_skeleton", move="drop", alteration={"action": "sever", "joint": "left arm"})
    creature.edit("rename_joint", joint="left arm", name="left wing")
    puppet = creature.puppet()
    assert puppet.poses["up"] == {"right wing.twist": 20}
    assert puppet.body.joints["right hand"].parent == "right wing"
    assert [puppet.body.alterations[name].joint for name in puppet.moves["drop"].steps[0].alter] == [
        "left wing"
    ]


def test_what_is_added_in_a_move_is_absent_until_the_move_grows_it(creature):
    before = creature.joints.keys()
    creature.edit("add_joint", parent="left hand", mirror=True, move="sprout")
    creature.edit("attach_skeleton", joint="hips", source="skeleton", top="left arm", move="sprout")
    puppet = creature.puppet()
    body, (step,) = puppet.body, puppet.moves["sprout"].steps
    assert altered(body.joints, [])[0].keys() == before
    assert len(altered(body.joints, [body.alterations[name] for name in step.alter])[0]) > len(before) + 2


def test_eyes_come_and_change_and_go_in_pairs(creature):
    def features():
        return [(each.at[0], each.size) for each in creature.joints["chest"].features]

    eye = {"kind": "eye", "at": (0.05, 0.9, 0.1), "size": 0.04}
    creature.edit("set_feature", joint="chest", feature=eye, mirror=True)
    creature.edit("set_feature", joint="chest", feature=eye | {"kind": "mouth"}, mirror=True)
    creature.edit("set_feature", joint="chest", feature=eye | {"size": 0.06}, index=0, mirror=True)
    assert features() == [(0.05, 0.06), (-0.05, 0.06), (0, 0.04)]
    assert "talk" in creature.puppet().controls
    creature.edit("set_feature", joint="chest", feature=None, index=1, mirror=True)
    assert features() == [(0, 0.04)]


def test_a_renamed_cover_keeps_its_wearers(creature):
    creature.edit("set_cover", name="claw", cover=BOX, joint="left hand", mirror=True)
    creature.edit("set_cover", name="paw", cover=BOX, was="claw")
    assert (creature.joints["right hand"].cover, [*creature.puppet().body.covers]) == ("paw", ["paw"])


def test_a_refusal_says_why_and_changes_nothing(creature):
    creature.edit("set_cover", name="claw", cover=BOX, joint="left hand")
    before = contents(creature.show.folder)
    for kind, fields, words in [
        ("add_joint", {"name": "chest", "parent": "hips"}, "already"),
        ("add_joint", {"parent": "chets"}, "chest"),
        ("add_joint", {"at": (np.nan, 0, 0)}, "numbers within"),
        ("rename_joint", {"joint": "hips", "name": "a.b"}, "letters, digits"),
        ("rename_joint", {"joint": "left arm", "name": "left hand"}, "already"),
        ("sever_limb", {"joint": "hips"}, "is a root"),
        ("sever_limb", {"joint": "chest", "as_puppet": "a/b"}, "puppet's name"),
        ("change_joint", {"joint": "chest", "limits": {"twist": (10, 20)}}, "either side of 0"),
        ("change_joint", {"joint": "chest", "cover": "tub"}, "tube"),
        ("set_feature", {"joint": "chest", "feature": None, "index": 0}, "no feature 0"),
        ("set_cover", {"name": "claw", "cover": None}, "'left hand' wears"),
        ("set_cover", {"name": "tube", "cover": BOX, "was": "claw"}, "already"),
        (
            "alter_skeleton",
            {"move": "m", "step": 2, "alteration": {"action": "prune", "joint": "chest"}},
            "no step 3",
        ),
    ]:
        with pytest.raises(MarotteError, match=words):
            creature.edit(kind, **fields)
    assert contents(creature.show.folder) == before


def test_a_second_head_is_rigged_like_the_first(creature):
    def with_head():
        creature.edit("add_joint", name="head", parent="chest")
        creature.edit("set_feature", joint="head", feature={"kind": "eye", "at": (0, 1.2, 1)})
        return creature.puppet()

    first = with_head()
    creature.edit("remove_joint", joint="head")
    second = with_head()
    assert Counter(second.mixes) == Counter(first.mixes)
    assert Counter(second.behaviours) == Counter(first.behaviours)
    assert Counter(second.bindings) == Counter(first.bindings)
    assert (second.poses, second.moves, second.physics) == (first.poses, first.moves, first.physics)


def test_a_new_joint_is_not_given_a_name_that_takes_know_another_by(creature):
    creature.edit("add_joint", parent="hips", at=(0.3, 0, 0), mirror=True)
    creature.edit("rename_joint", joint="left limb", name="left leg")
    creature.edit("add_joint", parent="hips", at=(0.3, 0, 1), mirror=True)
    assert creature.puppet().aliases["right limb.twist"] == "right leg.twist"
    assert "left limb 2" in creature.joints


def test_a_wrong_name_in_the_file_is_placed_at_its_joint(creature):
    path = creature.show.folder / "puppets" / "skeleton.toml"
    path.write_text(path.read_text().replace('parent = "left arm"', 'parent = "left ram"'))
    with pytest.raises(MarotteError, match=r"in body › joints › left hand: .* Did you mean 'left arm'"):
        creature.puppet()


def test_all_that_a_removed_joint_is_taken_out_of_is_listed(creature):
    creature.show.add_move("skeleton.wave", [(1, {"left hand.twist": 9})])
    creature.show.add_mix("skeleton.chest.twist", "left hand.twist")
    creature.edit("alter_skeleton", move="lose", alteration={"action": "sever", "joint": "left hand"})
    before = creature.puppet()
    creature.edit("remove_joint", joint="left arm")
    assert stripped_parts(before, creature.puppet()) == ["wave", "lose", "1 mix"]
