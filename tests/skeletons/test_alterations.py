"""A skeleton's structure changes during a show, and seeking back restores it."""

import numpy as np
import pytest
from figurines import poser_in, write_puppet
from trees import chain, ends_in

from marotte import Show
from marotte.bodies.skeleton.body import SkeletonBody
from marotte.edits.editor import open_show
from marotte.playback.clips import mixdown


@pytest.fixture
def show(tmp_path):
    show = Show.new(tmp_path / "show", "empty")
    write_puppet(show.folder, "it", SkeletonBody(joints=chain((0, 0, 0), (0, 1, 0), (1, 1, 0), (1, 2, 0))))
    return show


def alter(show, at_s, action, joint, **more):
    show.edit(
        "alter_skeleton", puppet="it", move=action, alteration={"action": action, "joint": joint, **more}
    )
    show.add_script(action, action, at_s=at_s)


def scene_at(show, time_s):
    opened, poser = open_show(show.folder), poser_in(show)
    columns = show.bake(start_s=time_s, end_s=time_s + 0.02)
    log = np.frombuffer(mixdown(opened).altered(time_s), "<u4")
    altered = [opened.rig.alterations[number].removeprefix("it.") for number in log]
    return poser.scene(np.array([columns[f"it.{name}"][0] for name in poser.index]), altered)


def joints_at(show, time_s):
    return "".join(ends_in(scene_at(show, time_s)))


def test_a_limb_is_pruned_and_grows_again(show):
    alter(show, 1, "prune", "c")
    alter(show, 2, "grow", "c")
    assert [joints_at(show, time_s) for time_s in (0.5, 1.5, 2.5)] == ["abcd", "ab", "abcd"]


def test_a_child_and_a_copy_of_a_skeleton_are_added(show):
    show.edit("add_joint", puppet="it", parent="b", name="e", at=(-1, 1, 0), move="sprout")
    show.edit("attach_skeleton", puppet="it", joint="d", source="it", top="c", move="graft")
    show.add_script("growth", "sprout\nwait 1\ngraft", at_s=1)
    assert [joints_at(show, time_s) for time_s in (0.5, 1.5)] == ["abcd", "abcde"]
    assert ends_in(scene_at(show, 3))["d 2"] == pytest.approx((1, 3, 0))


def test_a_spliced_joint_leaves_its_children_where_they_are(show):
    alter(show, 1, "splice", "c")
    assert joints_at(show, 1.5) == "abd"
    assert ends_in(scene_at(show, 1.5))["d"] == pytest.approx((1, 2, 0))


def test_a_severed_limb_stays_behind_and_can_be_moved_alone(show):
    show.edit("change_joint", puppet="it", joint="d", follow=0.7)
    alter(show, 1, "sever", "c")
    show.key(0, {"it.x": 0, "it.heading": 0})
    show.key(0.5, {"it.x": 2, "it.heading": 90})
    show.key(1.5, {"it.x": 2, "it.heading": 90, "it.c.y": 0})
    show.key(2, {"it.x": 5, "it.heading": 0, "it.c.y": -1})
    assert ends_in(scene_at(show, 1.2))["d"] == pytest.approx((2, 2, -1), abs=1e-5)
    later = ends_in(scene_at(show, 2))
    assert (later["b"], later["d"]) == (pytest.approx((5, 1, 0)), pytest.approx((2, 1, -1), abs=1e-5))


def test_a_cover_is_replaced(show):
    alter(show, 1, "cover", "d", cover="horn")

    def width_at_tip(time_s):
        points = scene_at(show, time_s).model.meshes[0].positions
        return np.ptp(points[points[:, 1] > 1.9, 0])

    assert width_at_tip(1.5) < 0.4 * width_at_tip(0.5)
