"""The jitter buffer, over networks made from seeds."""

from collections import defaultdict
from math import ceil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from marotte.motion.drivers.jitter import RETURN_S, SLICE_CHANNELS, ChannelRanges, JitterBuffer, sending_order
from marotte.motion.swing_twist import quaternions

SEEDS = st.integers(0, 2**32)
few = settings(max_examples=8)


def buffer_of(names, own_hz=60, end=1e9, choices=()):
    ends = np.full(len(names), float(end))
    return JitterBuffer(
        ChannelRanges(names, -ends, ends, np.isin(names, choices)), own_hz, np.zeros(len(names))
    )


def carried(perform, seconds, seed=0, names=("a",), rates_hz=(60, 60), loss=0.0, jitter_s=0.0, **more):
    """What is shown at each tick of a sender that performs `perform(tick)`, or for None sends nothing."""
    (sender_hz, own_hz), random = rates_hz, np.random.default_rng(seed)
    pace, twice = 1 + more.pop("drift", 0), more.pop("twice", 0)
    buffer, arrivals = buffer_of(list(names), own_hz, **more), defaultdict(list)
    for tick in range(ceil(seconds * sender_hz * pace)):
        if (frame := perform(tick)) is not None:
            values = np.broadcast_to(np.float32(frame), len(names))
            for part, first in enumerate(range(0, len(names), SLICE_CHANNELS)):
                for _ in range((random.random() >= loss) + (random.random() < twice)):
                    at_s = tick / sender_hz / pace + random.uniform(0, jitter_s)
                    arrivals[ceil(at_s * own_hz - 1e-9)].append((tick, part, values[first:][:SLICE_CHANNELS]))
    shown = []
    for now in range(round(seconds * own_hz)):
        for tick, part, values in arrivals[now]:
            buffer.add(0, sender_hz, tick, part, values)
        buffer.advance()
        shown.append(buffer.values.copy())
    return np.array(shown)


def test_on_a_clean_line_frames_pass_exactly_and_one_tick_late():
    frames = np.random.default_rng(1).random(300, np.float32)
    assert np.array_equal(carried(frames.item, 5)[120:, 0], frames[119:-1])


@few
@given(SEEDS, st.floats(0, 0.1), st.floats(0, 0.1))
def test_time_runs_forward_and_nearly_evenly_through_loss_reordering_and_duplicates(seed, loss, jitter_s):
    shown = carried(float, 10, seed, loss=loss, jitter_s=jitter_s, twice=0.05)[60:, 0]
    steps, late = np.diff(shown), np.arange(60, 600) - shown
    assert steps.min() >= 0 and steps.max() < 3.1
    assert np.mean(np.abs(steps - 1) > 0.26) < 0.02
    assert late.min() >= 0 and late.max() <= jitter_s * 60 + 7


@few
@given(SEEDS)
def test_each_slice_is_filled_in_by_itself_and_all_show_one_moment(seed):
    names = [f"c{number}" for number in range(2 * SLICE_CHANNELS + 5)]
    shown = carried(float, 4, seed, names, loss=0.05, jitter_s=0.03)[60:]
    assert np.mean(np.ptp(shown, axis=1) < 1e-3) > 0.9
    assert np.diff(shown, axis=0).min() >= 0


@few
@given(SEEDS, st.sampled_from([1, 24, 30, 50, 60, 240]), st.sampled_from([24, 60, 144]))
def test_another_rate_plays_at_its_true_speed(seed, sender_hz, own_hz):
    shown = carried(lambda tick: tick / sender_hz, 12, seed, rates_hz=(sender_hz, own_hz), jitter_s=0.02)
    speeds = np.diff(shown[6 * own_hz :, 0]) * own_hz
    assert np.median(speeds) == pytest.approx(1, abs=0.035) and speeds.min() > 0.7


@pytest.mark.parametrize("drift", [-0.002, 0.002])
def test_a_drifting_clock_neither_starves_it_nor_piles_up_delay(drift):
    shown = carried(float, 120, drift=drift, jitter_s=0.01)[120:, 0]  # It drifts by 14 ticks.
    late = np.arange(120, 7200) * (1 + drift) - shown
    assert late.max() < 4 and np.diff(shown).min() > 0.7


@few
@given(SEEDS)
def test_a_choice_steps_and_is_never_blended(seed):
    shown = carried(lambda tick: tick // 7 % 2 * 5, 3, seed, loss=0.3, rates_hz=(50, 60), choices=["a"])
    assert set(shown[:, 0]) == {0, 5}


def test_a_lost_frame_of_a_spinning_joint_is_filled_in_by_the_short_way():
    def twist(tick):
        return (tick * 10 + 180) % 360 - 180

    names = ["j.extend.x", "j.extend.y", "j.twist"]
    shown = carried(lambda tick: None if tick % 36 == 18 else (20, 0, twist(tick)), 4, names=names, end=180)
    turns = quaternions(shown[60:])
    steps = np.degrees(2 * np.arccos(np.abs((turns[1:] * turns[:-1]).sum(axis=1)).clip(0, 1)))
    assert steps.min() > 7 and steps.max() < 11


def test_rotations_are_sent_whole_in_one_slice():
    names = ["x", *(f"j{n}.{angle}" for n in range(150) for angle in ("twist", "extend.x", "extend.y"))]
    ordered = sending_order(names)
    slices = {(name.partition(".")[0], place // SLICE_CHANNELS) for place, name in enumerate(ordered)}
    assert sorted(ordered) == sorted(names) and len(slices) == 151


@few
@given(st.integers(2, 200))
def test_it_holds_through_a_silence_and_comes_back_without_a_jump(silent_ticks):
    def perform(tick):
        return 1 if tick < 120 else None if tick < 120 + silent_ticks else 2

    shown = carried(perform, 7)[60:, 0]
    assert set(shown[: 60 + silent_ticks]) == {1} and shown[-1] == 2
    assert np.abs(np.diff(shown)).max() <= 1.3 / min(silent_ticks, RETURN_S * 60)


def test_a_restarted_sender_is_faded_to_and_its_old_run_is_ignored():
    buffer, shown = buffer_of(["a"]), []
    for now in range(200):
        if now >= 100:
            buffer.add(1, 30, (now - 100) // 2, 0, np.float32([-1]), mark=7)
        buffer.add(0, 60, 5000 + now, 0, np.float32([1]))
        buffer.advance()
        shown.append(buffer.values.item())
    assert (shown[99], shown[-1], buffer.mark) == (1, -1, 7)
    assert np.abs(np.diff(shown)).max() < 0.12


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2**39), st.integers(0, 2), st.integers(0, 3))))
def test_whatever_came_before_it_stays_in_range_and_recovers(nonsense):
    buffer = buffer_of(["a", "b"], end=1)
    for run, tick, part, count in nonsense:
        buffer.add(run, 60, tick, part, np.full(count, 3e38, np.float32))
        buffer.advance()
        assert np.abs(buffer.values).max() <= 1
    for tick in range(40):
        buffer.add(3, 60, tick, 0, np.float32([0.5, -0.25]))
        buffer.advance()
    assert buffer.values.tolist() == [0.5, -0.25]
