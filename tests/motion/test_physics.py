import numpy as np
import pytest
from motion.bench import CLIP, Bench, frame_of, rig_of
from numpy.testing import assert_allclose

from marotte.motion.rigs.rigging import Physics

RATES_HZ = pytest.mark.parametrize("rate_hz", [10, 60, 240])
OMEGA = 2 * np.pi * 2  # Of a 2 Hz spring.


def response(rate_hz, to=1, name="yaw", **physics):
    """The times of one second's ticks, and a channel's values at them after a step from 0."""
    bench = Bench(rig_of(rate_hz=rate_hz, physics={name: Physics(**physics)})).settle(**{name: 0})
    return np.arange(1, rate_hz + 1) / rate_hz, bench.drive(**{name: to}).trace(name, rate_hz)


def test_the_first_tick_starts_settled():
    rig = rig_of(physics={"yaw": Physics(1, 1, 0.5, 1, 1)})
    assert Bench(rig).drive(yaw=30).trace("yaw", 3).tolist() == [30, 30, 30]


def test_physics_leaves_the_channels_beside_it_alone():
    bench = Bench(rig_of(physics={"yaw": Physics(1, 1, 0.5, 1, 1)})).settle(jaw=0)
    assert bench.drive(jaw=1).step()["jaw"] == 1


@RATES_HZ
def test_smoothing_is_exponential(rate_hz):
    t, values = response(rate_hz, smooth_s=0.2)
    assert_allclose(values, 1 - np.exp(-t / 0.2), atol=1e-6)


@RATES_HZ
def test_a_critical_spring(rate_hz):
    t, values = response(rate_hz, spring_hz=2)
    assert_allclose(values, 1 - (1 + OMEGA * t) * np.exp(-OMEGA * t), atol=1e-6)


@RATES_HZ
@pytest.mark.parametrize("damping", [0.2, 3])
@pytest.mark.parametrize("smooth_s", [0, 0.05])
def test_a_loose_or_heavy_spring_alone_or_after_smoothing(rate_hz, damping, smooth_s):
    t, values = response(rate_hz, spring_hz=2, damping=damping, smooth_s=smooth_s)
    poles = [*np.roots([1, 2 * damping * OMEGA, OMEGA**2]), *([-1 / smooth_s] if smooth_s else [])]
    decays = sum(np.exp(p * t) * np.prod([q / (q - p) for q in poles if q != p]) for p in poles)
    assert_allclose(values, 1 - decays.real, atol=1e-6)


@pytest.mark.parametrize(("damping", "smooth_s"), [(0.01, 0), (10, 0), (1, 1e-12)])
def test_the_stiffest_spring_is_stable_at_a_low_rate(damping, smooth_s):
    _, values = response(10, spring_hz=100, damping=damping, smooth_s=smooth_s)
    assert abs(values[-1] - 1) < 0.01


def test_an_overshoot_stops_at_the_end_of_the_range():
    assert response(60, name="yaw", spring_hz=2, damping=0.2)[1].max() > 1.5
    assert response(60, name="jaw", spring_hz=2, damping=0.2)[1].max() == 1


def test_a_drive_beyond_the_range_stops_at_its_end():
    frame = frame_of(rig_of(), yaw=-99, jaw=7)
    assert (frame["yaw"], frame["jaw"]) == (-40, 1)


@RATES_HZ
def test_a_speed_limit_makes_a_ramp(rate_hz):
    t, values = response(rate_hz, to=-10, max_speed=20)
    assert_allclose(values, np.maximum(-20 * t, -10), atol=1e-5)


def test_an_acceleration_limit_brakes_in_time():
    _, values = response(10, to=9, max_acceleration=100)
    assert_allclose(values, [1, 3, 6, 8, 9, 9, 9, 9, 9, 9])


def test_both_limits_make_a_trapezoid():
    _, values = response(10, to=10, max_speed=20, max_acceleration=100)
    assert_allclose(values, [1, 3, 5, 7, 9, 10, 10, 10, 10, 10])


def test_the_speed_limit_holds_as_soon_as_printed_motion_ends():
    rig = rig_of(rate_hz=10, physics={"yaw": Physics(max_speed=10, max_acceleration=10)})
    bench = Bench(rig).settle(-CLIP, yaw=0)
    bench.drive(-CLIP, yaw=20).step()
    values = bench.drive(yaw=20).trace("yaw", 10)
    assert np.abs(np.diff(values, prepend=20)).max() <= 1
