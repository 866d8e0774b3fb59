from math import inf

import pytest
from motion.bench import Bench, frame_of, rig_of
from pytest import approx

from marotte.motion.rigs.rig import compile_rig
from marotte.motion.rigs.rigging import Control, Mix, Physics, PlacedPose, Rigging

CONTROLS = {"a": Control(), "b": Control(), "x": Control(-1, 1), "y": Control(-1, 1)}
POSES = {
    "wave": {"arm": 100, "jaw": 0.5},
    "droop": {"arm": 0},
    "turn": {"yaw": 40},
    "ah": {"mouth": 1},
    "oo": {"mouth": 3},
}


def mixed(*mixes, **more):
    return rig_of(**{"controls": CONTROLS, "poses": POSES, "mixes": mixes, **more})


def test_undriven_channels_are_at_rest():
    assert frame_of(rig_of()) == {"jaw": 0, "lid": 1, "yaw": 0, "arm": 20, "mouth": 0}


def test_a_show_with_no_puppets_has_empty_frames():
    assert frame_of(compile_rig({}, 60)) == {}


def test_puppets_keep_their_own_channels():
    rigging = Rigging(controls=CONTROLS, mixes=(Mix("a", "b"),))
    frame = frame_of(compile_rig({"p": ((), rigging), "q": ((), rigging)}, 60), a=1)
    assert (frame["b"], frame["q.b"]) == (1, 0)


@pytest.mark.parametrize(("x", "yaw"), [(-1, -10), (-0.5, -10), (-0.25, -5), (0, 0), (0.25, 15), (1, 30)])
def test_a_curve_is_straight_between_its_points_and_level_beyond(x, yaw):
    rig = mixed(Mix("x", "yaw", curve=((-0.5, -10), (0, 0), (0.5, 30))))
    assert frame_of(rig, x=x)["yaw"] == approx(yaw)


def test_with_no_curve_a_mix_adds_the_distance_of_its_source_from_rest():
    assert frame_of(mixed(Mix("arm", "yaw")), arm=25)["yaw"] == 5


@pytest.mark.parametrize(("source", "far"), [(Control(-inf, inf), -5000), (Control(0, 1e8), 1e7)])
def test_a_source_may_have_a_vast_range(source, far):
    rig = rig_of(controls={"far": source, "sum": Control(-inf, inf)}, mixes=(Mix("far", "sum"),))
    assert frame_of(rig, far=far)["sum"] == far


def test_many_mixes_add_to_the_drive_of_one_channel():
    rig = mixed(Mix("a", "yaw", curve=((0, 0), (1, 10))), Mix("b", "yaw", curve=((0, 0), (1, -4))))
    assert frame_of(rig, a=1, b=0.5, yaw=3)["yaw"] == 11


def test_one_channel_feeds_many():
    frame = frame_of(mixed(Mix("a", "jaw"), Mix("a", "lid", curve=((0, 0), (1, -1)))), a=0.25)
    assert (frame["jaw"], frame["lid"]) == (0.25, 0.75)


def test_mixes_of_mixes_arrive_in_one_tick_whatever_their_order():
    rig = mixed(Mix("jaw", "yaw", curve=((0, 0), (1, 40))), Mix("b", "jaw"), Mix("a", "b"))
    assert frame_of(rig, a=0.25, b=0.25)["yaw"] == 20


def test_the_range_applies_to_the_sum_and_before_the_next_mix():
    rig = mixed(Mix("a", "jaw"), Mix("x", "jaw"), Mix("jaw", "yaw", curve=((0, 0), (2, 20))))
    assert frame_of(rig, jaw=1, a=1)["yaw"] == 10
    assert frame_of(rig, jaw=1, a=0.5, x=-1)["jaw"] == 0.5


def test_a_mix_reads_its_source_after_physics():
    bench = Bench(mixed(Mix("a", "jaw"), physics={"a": Physics(max_speed=15)})).settle(a=0)
    assert bench.drive(a=1).trace("jaw", 5).tolist() == [0.25, 0.5, 0.75, 1, 1]


def test_scale_by_multiplies_by_a_value_or_by_a_curve_of_it():
    assert frame_of(mixed(Mix("a", "yaw", scale_by="arm")), a=0.5, arm=30)["yaw"] == 15
    rig = mixed(Mix("a", pose="turn", scale_by="b", scale_curve=((0, 1), (1, 0))))
    assert frame_of(rig, a=0.5, b=0.75)["yaw"] == 5


def test_a_pose_adds_its_weight_times_its_distance_from_rest():
    frame = frame_of(mixed(Mix("a", pose="wave")), a=0.25, arm=30)
    assert (frame["arm"], frame["jaw"]) == (30 + 0.25 * 80, 0.125)


def test_a_source_that_rests_at_its_top_weights_a_pose_as_it_falls():
    assert frame_of(mixed(Mix("lid", pose="turn")), lid=0.75)["yaw"] == 10


@pytest.mark.parametrize(
    ("x", "arm", "yaw"), [(-1, 0, 0), (-0.5, 10, 0), (0, 20, 0), (0.5, 100, 0), (0.75, 60, 20), (1, 20, 40)]
)
def test_a_slider_fades_between_neighbouring_poses(x, arm, yaw):
    poses = (PlacedPose("turn", 1), PlacedPose("droop", -1), PlacedPose("wave", 0.5))
    frame = frame_of(mixed(Mix("x", poses=poses)), x=x)
    assert (frame["arm"], frame["yaw"]) == approx((arm, yaw))


@pytest.mark.parametrize(
    ("x", "y", "arm", "yaw"),
    [(0, 0, 20, 0), (1, 0, 100, 0), (-1, 0, 0, 0), (0, 1, 20, 40), (0, 0.5, 20, 20), (1, 1, 60, 20)],
)
def test_a_pad_fades_between_poses_on_two_axes(x, y, arm, yaw):
    poses = (PlacedPose("wave", 1, 0), PlacedPose("droop", -1, 0), PlacedPose("turn", 0, 1))
    frame = frame_of(mixed(Mix("x", source_y="y", poses=poses)), x=x, y=y)
    assert (frame["arm"], frame["yaw"]) == approx((arm, yaw))


@pytest.mark.parametrize(
    ("a", "b", "mouth"), [(0, 0, 2), (0.4, 0, 2), (0.6, 0, 1), (1, 0.9, 1), (0.9, 1, 3), (0.4, 0.45, 3)]
)
def test_a_choice_takes_its_strongest_source(a, b, mouth):
    rig = mixed(Mix("a", pose="ah"), Mix("b", pose="oo"))
    assert frame_of(rig, a=a, b=b, mouth=2)["mouth"] == mouth


def test_a_choice_shows_nothing_else_between_two_poses_on_a_slider():
    rig = mixed(Mix("a", poses=(PlacedPose("ah", 0), PlacedPose("oo", 1))))
    assert {frame_of(rig, a=eighths / 8)["mouth"] for eighths in range(9)} == {1, 3}


def test_a_choice_is_always_one_of_its_choices():
    assert [frame_of(rig_of(), mouth=drive)["mouth"] for drive in (-2, 1.3, 1.7, 9)] == [0, 1, 2, 3]
