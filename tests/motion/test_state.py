import numpy as np
from motion.bench import ACTUATORS, FADE_TICKS, Bench, rig_of
from numpy.testing import assert_array_equal

from marotte.motion.channel import Channel
from marotte.motion.drives import TOUCH
from marotte.motion.rigs.rigging import Behaviour, Control, Mix, Physics
from marotte.motion.state import State

SPRUNG = {"yaw": Physics(0.05, 2, 0.3, 200, 4000)}


def swinging():
    """In mid-swing and mid-hand-over, with a behaviour running."""
    rig = rig_of(physics=SPRUNG, behaviours=(Behaviour("sway", ("arm",)),))
    bench = Bench(rig).settle(yaw=0, jaw=0)
    bench.drive(TOUCH, yaw=20, jaw=1).trace("yaw", 5)
    return bench


def future(bench):
    return [bench.drive(TOUCH, yaw=20, jaw=1).step() for _ in range(30)]


def test_a_copy_has_the_same_future_and_shares_nothing():
    bench = swinging()
    twin = Bench(bench.rig, bench.state.copy(), bench.tick)
    assert future(bench) == future(twin)


def test_kept_numbers_give_the_same_future():
    bench = swinging()
    state = State(np.zeros_like(bench.state.numbers), bench.state.sources.copy(), bench.state.tick)
    drives = bench.drives.values
    assert state.restore(bench.state.opening(bench.rig, drives), bench.rig, drives)
    twin = Bench(bench.rig, state, bench.tick)
    assert future(bench) == future(twin)


def test_a_swap_carries_values_by_name_and_by_former_name():
    bench = Bench(rig_of()).settle(yaw=30, jaw=0.5)
    rig = rig_of((Channel("tail", rest=0.25), Channel("chin"), ACTUATORS[2]), aliases={"jaw": "chin"})
    assert bench.swapped(rig).state.frame.tolist() == [0.25, 0.5, 30]


def test_a_swap_fades_in_what_the_new_rig_adds():
    rig = rig_of(controls={"look": Control()}, mixes=(Mix("look", "yaw", curve=((0, 30), (1, 30))),))
    values = Bench(rig_of()).settle(yaw=10).swapped(rig).drive(yaw=10).trace("yaw", FADE_TICKS)
    assert 10 < values[0] < 16
    assert values[-1] == 40


def test_a_spring_swings_on_through_a_swap():
    bench = swinging()
    swapped = bench.swapped(rig_of(physics=SPRUNG))
    expected, values = (b.drive(TOUCH, yaw=20).trace("yaw", 40) for b in (bench, swapped))
    assert np.abs(values - expected).max() < 2
    assert_array_equal(values[-10:], expected[-10:])


def test_a_spring_that_is_taken_off_and_put_back_has_forgotten_its_swing():
    bench = swinging().swapped(rig_of()).drive(yaw=20)
    bench.trace("yaw", FADE_TICKS)
    assert set(bench.swapped(rig_of(physics=SPRUNG)).drive(yaw=20).trace("yaw", 20)) == {20}


def test_a_swap_before_the_first_tick_leaves_nothing_to_fade():
    bench = Bench(rig_of()).swapped(rig_of()).settle(yaw=0)
    assert bench.drive(yaw=30).step()["yaw"] == 30


def test_a_restart_moves_on_from_the_last_frame():
    rig = rig_of()
    state = State.holding(rig, ["p.gone", "p.yaw"], np.array([1, 30], np.float32))
    values = Bench(rig, state, tick=1).trace("yaw", FADE_TICKS)
    assert 24 < values[0] < 30
    assert values[-1] == 0


def test_a_restart_stands_still_if_the_drives_agree():
    rig = rig_of(physics=SPRUNG)
    state = State.holding(rig, ["p.yaw"], np.array([30], np.float32))
    assert set(Bench(rig, state, tick=900).drive(yaw=30).trace("yaw", 20)) == {30}
