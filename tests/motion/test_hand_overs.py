import numpy as np
import pytest
from motion.bench import CLIP, FADE_TICKS, Bench, rig_of

from marotte.motion.drives import TOUCH
from marotte.motion.rigs.rigging import Mix, Physics


def test_one_source_moves_a_channel_at_once():
    assert Bench(rig_of()).settle(yaw=0).drive(yaw=30).step()["yaw"] == 30


@pytest.mark.parametrize("rate_hz", [30, 60, 240])
def test_a_new_source_is_faded_in_over_a_fifth_of_a_second(rate_hz):
    ticks = rate_hz // 5
    values = Bench(rig_of(rate_hz=rate_hz)).settle(yaw=-10).drive(TOUCH, yaw=30).trace("yaw", ticks)
    steps = np.diff(values, prepend=-10)
    assert steps.min() > 0 and steps.max() < 2 * 40 / ticks
    assert values[-1] == 30


def test_a_hand_over_leaves_other_channels_alone():
    bench = Bench(rig_of()).settle(yaw=0, jaw=0)
    assert bench.drive(TOUCH, yaw=30).drive(jaw=1).step()["jaw"] == 1


def test_a_hand_over_in_the_midst_of_another_starts_from_where_the_channel_is():
    bench = Bench(rig_of()).settle(yaw=0)
    reached = bench.drive(TOUCH, yaw=40).trace("yaw", 4)[-1]
    values = bench.drive(yaw=0).trace("yaw", FADE_TICKS)
    assert 0.8 * reached < values[0] < reached
    assert values[-1] == 0


def test_a_tap_during_a_hand_over_shows_and_does_not_rebound():
    bench = Bench(rig_of()).settle(yaw=0)
    assert bench.drive(TOUCH, yaw=40).trace("yaw", 2)[-1] > 10
    assert bench.drive(TOUCH, yaw=0).trace("yaw", FADE_TICKS).min() == 0


def test_a_choice_changes_hands_in_one_step():
    assert Bench(rig_of()).settle(mouth=0).drive(TOUCH, mouth=3).step()["mouth"] == 3


def test_a_jump_of_the_clock_hands_every_channel_over():
    bench = Bench(rig_of()).settle(yaw=0)
    bench.tick = 500
    values = bench.drive(yaw=40).trace("yaw", FADE_TICKS)
    assert 0 < values[0] < 8
    assert values[-1] == 40


def heavy_rig():
    return rig_of(mixes=(Mix("arm", "yaw"),), physics={"yaw": Physics(1, 1, 1, 1, 1)})


def test_a_printed_source_bypasses_mixes_and_physics_but_not_the_range():
    bench = Bench(heavy_rig()).drive(arm=50).settle(-CLIP, yaw=0)
    assert [bench.drive(-CLIP, yaw=yaw).step()["yaw"] for yaw in (7, -30, 99)] == [7, -30, 40]


def test_a_printed_source_is_faded_in_like_any_other():
    values = Bench(heavy_rig()).settle(yaw=0).drive(-CLIP, yaw=40).trace("yaw", FADE_TICKS)
    assert 0 < values[0] < 8
    assert values[-1] == 40
