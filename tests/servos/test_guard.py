import math
import random
from itertools import pairwise

import numpy as np
import pytest

from marotte.document.links.port_config import PortConfig
from marotte.links.guard.guard import JOG_SPEED_US_S, LONGEST_STEP_S, WAKE_EVERY_S, Guard
from marotte.motion.limiter import toward

TICK_S = 1 / 60


def servo(number=0, **limits):
    return PortConfig(
        **{
            "number": number,
            "kind": "servo",
            "low": 1000,
            "high": 2000,
            "park": 1400,
            "speed": 3000,
            "acceleration": 30_000,
            **limits,
        }
    )


def switch(number=1, longest_on_s=1.0):
    return PortConfig(number, "switch", 0, 1, 0, 1, 1, longest_on_s=longest_on_s)


def met(*configs, at=None):
    guard = Guard(configs)
    guard.start_from({0: 1400} if at is None else at)
    return guard


def run(step, seconds, port=0):
    return [step(TICK_S)[port] for _ in range(round(seconds * 60))]


def following(guard, *targets):
    return lambda step_s: guard.follow(targets, step_s)


def top_speed(path):
    return np.abs(np.diff(path)).max() / TICK_S


def test_a_million_random_frames_break_no_limit():
    chance, frames, reached = random.Random(8), 0, np.zeros(3)
    wild = [math.nan, math.inf, -math.inf, 1e30, -1e30, 0.0]
    while frames < 1_000_000:
        low = chance.uniform(500, 1500)
        config = servo(
            low=low,
            high=(high := low + 10 ** chance.uniform(1, 3)),
            park=chance.uniform(low, high),
            speed=10 ** chance.uniform(2, 5),
            acceleration=10 ** chance.uniform(2.5, 6),
            relax_s=chance.choice([None, 0.2]),
        )
        guard = met(config, switch(longest_on_s=0.3), PortConfig(2, "dimmer", 0.1, 0.8, 0, 1, 1), at={})
        rows, order, target, asked, is_rolling, on_s = [], "follow", low, 0.0, True, 0.0
        for _ in range(10_000):
            elapsed_s, event, is_new = TICK_S, chance.random(), False
            if event < 0.1:
                target = chance.uniform(low - 300, high + 300) if event < 0.08 else chance.choice(wild)
            elif event < 0.2:
                elapsed_s = chance.choice([0.001, chance.uniform(0.002, 0.05), 3.0])
            elif event < 0.22:
                asked = chance.choice([0.0, 1.0, 1.0, math.nan])
            elif event < 0.23:
                guard.ramp()
                is_rolling = chance.random() < 0.8
            elif event < 0.24:
                order = chance.choice(["follow", "follow", "follow", "hold", "park"])
            elif event < 0.241:
                guard.start_from(chance.choice([{}, {0: guard.motors[0].position}]))
                is_new = True
            if order == "follow":
                sent = guard.follow((target, asked, target - low), elapsed_s, is_rolling)
                assert sent[2] == 0 or 0.1 <= sent[2] <= 0.8
            else:
                sent = guard.hold(elapsed_s) if order == "hold" else guard.park(elapsed_s)
                assert sent[2] == 0
            assert not sent[1] or (order == "follow" and is_rolling and asked == 1)
            on_s = on_s + elapsed_s if sent[1] and rows[-1:] and rows[-1][3] else 0
            assert on_s < 0.3
            rows.append((math.nan if sent[0] is None else sent[0], elapsed_s, is_new, sent[1]))
        frames += len(rows)
        path, elapsed_s, is_new, _ = np.array(rows).T
        step_s, pulsed = np.minimum(elapsed_s, LONGEST_STEP_S), ~np.isnan(path)
        assert low <= path[pulsed].min() and path[pulsed].max() <= high
        # A limp servo stays where it was, and one that was out of reach has stood still.
        held = path[np.maximum.accumulate(np.where(pulsed, np.arange(len(path)), pulsed.argmax()))]
        speeds = np.diff(held) / step_s[1:]
        before = np.where(is_new[2:], 0, speeds[:-1])
        accelerations = (speeds[1:] - before) / ((step_s[1:-1] + step_s[2:]) / 2)
        parts = np.abs(speeds).max() / config.speed, np.abs(accelerations).max() / config.acceleration
        assert max(parts) <= 1 + 1e-5
        reached = np.maximum(reached, [*parts, np.ptp(held) / (high - low)])
    assert (reached > 0.999).all()


@pytest.mark.parametrize("distance", [0.01, 3, 250, -900])
def test_a_move_takes_the_least_time_that_its_limits_allow_and_does_not_overshoot(distance):
    speed, acceleration, path, velocity = 2000, 10_000, [0.0], 0.0
    while path[-1] != distance:
        position, velocity = toward(path[-1], velocity, distance, speed, acceleration, 0.001)
        path.append(position)
    peak = min(speed, math.sqrt(abs(distance) * acceleration))
    assert (len(path) - 1) * 0.001 == pytest.approx(abs(distance) / peak + peak / acceleration, abs=0.002)
    assert (np.diff(path) * distance > 0).all()


def test_servos_wake_one_at_a_time_at_park_unless_the_board_knows_where_they_are():
    guard = met(servo(0), servo(1, park=1100), servo(2), at={2: 2300})
    frames = [guard.follow((1900, 1900, 1900), TICK_S) for _ in range(120)]
    firsts = [next((tick, frame[n]) for tick, frame in enumerate(frames) if frame[n]) for n in range(3)]
    assert [position for _, position in firsts] == [1400, 1100, pytest.approx(2300, abs=5)]
    assert firsts[1][0] - firsts[0][0] == pytest.approx(WAKE_EVERY_S * 60, abs=1)
    assert top_speed([frame[0] for frame in frames]) == pytest.approx(1000)
    assert frames[-1] == {0: 1900, 1: 1900, 2: 1900}


def test_after_a_seek_it_ramps_and_then_has_its_whole_speed_again():
    guard = met(servo())
    run(following(guard, 1000), 2)
    guard.ramp()
    assert top_speed(run(following(guard, 2000), 2)) == pytest.approx(1000)
    assert top_speed(run(following(guard, 1000), 1)) == pytest.approx(3000)


def test_stop_brakes_at_the_limit_and_holds():
    guard = met(servo(), switch())
    run(following(guard, 1000, 0), 2)
    start = run(following(guard, 2000, 1), 0.15)[-1]
    assert guard.outputs()[1] == 1
    assert guard.hold(0)[1] == 0
    assert run(guard.hold, 5)[6:] == [pytest.approx(start + 3000**2 / 2 / 30_000)] * 294


def test_an_idle_servo_relaxes_and_takes_up_from_where_it_has_sagged_to():
    guard = met(servo(relax_s=1))
    path = run(following(guard, 1400), 2)
    assert path.index(None) == pytest.approx(60, abs=1)
    guard.note_measured({0: 1100})
    assert run(following(guard, 1401), 1) == [None] * 60
    path = run(following(guard, 1600), 1)
    assert (path[0], top_speed(path), path[-1]) == pytest.approx((1100, 1000, 1600), abs=5)


def test_a_switch_is_cut_at_its_longest_time_and_until_it_has_been_asked_to_be_off():
    guard = met(switch())
    assert run(following(guard, 1), 3, port=1) == [1] * 60 + [0] * 120
    assert [guard.follow([asked], TICK_S)[1] for asked in (0, 1)] == [0, 1]
    assert guard.follow([1], TICK_S, is_rolling=False)[1] == 0
    guard.jog(1, 1)
    assert guard.follow([0], TICK_S, is_rolling=False)[1] == 1
    guard.hold(TICK_S)
    assert guard.follow([0], TICK_S)[1] == 0


def test_a_jog_creeps_past_an_end_and_comes_back():
    guard = met(servo(high=1450))
    guard.jog(0, 1600)
    path = run(following(guard, 1400), 2)
    assert (top_speed(path), path[-1]) == pytest.approx((JOG_SPEED_US_S, 1600))
    guard.jog(0, None)
    path = run(following(guard, 5000), 2)
    assert path[-1] == 1450
    assert all(a >= b for a, b in pairwise(path))


def test_the_others_stand_still_while_one_is_jogged():
    guard = met(servo(), servo(1), at={0: 1400, 1: 1400})
    guard.jog(0, 1500)
    assert run(following(guard, 2000, 2000), 1, port=1) == [1400] * 60
    guard.jog(0, None)
    assert top_speed(run(following(guard, 2000, 2000), 1, port=1)) == pytest.approx(1000)


def test_a_port_that_is_added_while_power_is_on_does_nothing_unasked():
    guard = met(servo())
    guard.configure([servo(), servo(5), switch(6)])
    guard.start_from({0: 1400, 5: 1800})
    assert [guard.follow((1400, 1500, 1), TICK_S) for _ in range(60)] == [{0: 1400, 5: None, 6: 0}] * 60
    guard.admit()
    assert guard.follow((1400, 1500, 1), TICK_S) == {0: 1400, 5: 1800, 6: 1}


def test_an_end_that_is_brought_in_while_it_moves_is_not_passed():
    guard = met(servo())
    run(following(guard, 1000), 2)
    here = run(following(guard, 2000), 0.15)[-1]
    guard.configure([servo(high=here + 20, park=1000)])
    assert max(run(following(guard, 2000), 1)) == here + 20


def test_a_servo_with_only_rounding_left_comes_to_rest():
    assert toward(1500.0, 2.7e-11, 1500.0, 1000, 6500, TICK_S) == (1500, 0)
