"""The jitter buffer: frames that came late, out of order or not at all, made into one for every tick."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from marotte.motion.channel import Floats, Mask, Samples
from marotte.motion.drivers.playout import Playout
from marotte.motion.swing_twist import degrees_of, groups_in, quaternions

SLICE_CHANNELS = 300  # As many as one datagram holds, in threes so that no rotation is split.
RETURN_S = 0.3  # The longest cross-fade from a held pose back to the performance.
_MAX_HELD_FRAMES = 512
_STRAIGHT_DEGREES = 20.0  # Over a smaller turn, straight lines are as good as quaternions and far quicker.


class ChannelRanges(NamedTuple):
    """The channels' names and ranges, in the order in which they are sent."""

    names: Sequence[str]
    lowest: Floats
    highest: Floats
    is_choice: Mask


def sending_order(names: Sequence[str]) -> list[str]:
    """Rotations first, so that each is whole in one slice."""
    return list(dict.fromkeys((*(names[n] for n in groups_in(names).ravel().tolist()), *names)))


class _SliceBuffer:
    """The frames of one slice of the channels. Each slice is a datagram, and is lost or late by itself."""

    def __init__(self, shape: ChannelRanges, first: int, shown: Samples) -> None:
        span = slice(first, first + SLICE_CHANNELS)
        self._lowest, self._highest = shape.lowest[span], shape.highest[span]
        self._choices = np.flatnonzero(shape.is_choice[span])
        self._groups = groups_in(shape.names[span])
        self._goes_round = (self._highest - self._lowest)[self._groups].max(axis=1) >= 360
        self.shown = shown[span]
        self.ticks: list[int] = []
        self._frames: list[Samples] = []
        self._held = self.shown.copy()
        self._starved_s, self._fade_s, self._faded_s = RETURN_S, 0.0, 0.0

    def start_over(self) -> None:
        self.ticks, self._frames, self._starved_s = [], [], RETURN_S

    def add(self, tick: int, values: Samples) -> None:
        at = bisect_left(self.ticks, tick)
        if len(values) == len(self.shown) and self.ticks[at : at + 1] != [tick]:
            self.ticks.insert(at, tick)
            self._frames.insert(at, values.clip(self._lowest, self._highest).astype(np.float32))
            del self.ticks[:-_MAX_HELD_FRAMES], self._frames[:-_MAX_HELD_FRAMES]

    def show(self, cursor: float, tick_s: float) -> None:
        passed = max(bisect_right(self.ticks, cursor) - 1, 0)
        del self.ticks[:passed], self._frames[:passed]
        ticks, frames = self.ticks, self._frames
        if not ticks or not ticks[0] <= cursor <= ticks[-1]:
            self._starved_s += tick_s
            return
        if self._starved_s:
            # It takes twice as long to catch up as it stood still, and so goes at most half as fast again.
            self._fade_s = min(max(2 * self._starved_s + tick_s, self._fade_s - self._faded_s), RETURN_S)
            self._held, self._starved_s, self._faded_s = self.shown.copy(), 0.0, 0.0
        values = frames[0]
        if cursor > ticks[0]:
            values = self._between(values, frames[1], (cursor - ticks[0]) / (ticks[1] - ticks[0]), frames[0])
        self._faded_s += tick_s
        if self._faded_s < self._fade_s - 1e-9:
            values = self._between(self._held, values, self._faded_s / self._fade_s, values)
        self.shown[:] = values

    def _between(self, start: Samples, end: Samples, part: float, choosing: Samples) -> Samples:
        values: Samples = start * np.float32(1 - part) + end * np.float32(part)
        np.copyto(values, start, where=start == end)
        values[self._choices] = choosing[self._choices]
        if (is_far := (np.abs(end - start)[self._groups] > _STRAIGHT_DEGREES).any(axis=1)).any():
            far = self._groups[is_far]
            first, last = quaternions(np.array([start[far], end[far]]))
            # The short way, unless that lies beyond the joint's limits.
            last[self._goes_round[is_far] & ((first * last).sum(axis=1) < 0)] *= -1
            values[far] = degrees_of(first + (last - first) * part).clip(
                self._lowest[far], self._highest[far]
            )
        return values


class JitterBuffer:
    """Call `add` for each slice as it comes, and `advance` once a tick. `values` is then what to show."""

    def __init__(self, shape: ChannelRanges, own_hz: int, start: Samples) -> None:
        self.values = start.astype(np.float32)
        self.mark = 0  # That came with the frame now showing.
        self.silent_s = np.inf
        self._own_hz, self._sender_hz, self._run = own_hz, 1, -1
        firsts = range(0, len(start) or 1, SLICE_CHANNELS)
        self._slices = [_SliceBuffer(shape, first, self.values) for first in firsts]
        self._marks: dict[int, int] = {}
        self._playout: Playout | None = None
        self._newest, self._is_fresh = -1, False

    @property
    def wait_s(self) -> float:
        return self._playout.wait_s if self._playout else 0.0

    def add(self, run: int, sender_hz: int, tick: int, part: int, values: Samples, mark: int = 0) -> None:
        """`run` rises whenever the sender's ticks begin again. Values must be finite."""
        if run > self._run:
            self._run, self._sender_hz, self._newest = run, sender_hz, -1
            self._start_over()
        if run == self._run and part < len(self._slices):
            self._slices[part].add(tick, values)
            if len(self._marks) < _MAX_HELD_FRAMES:
                self._marks[tick] = mark
            if tick > self._newest:
                self._newest, self._is_fresh = tick, True

    def advance(self) -> None:
        is_fresh, self._is_fresh, tick_s = self._is_fresh, False, 1 / self._own_hz
        self.silent_s = 0.0 if is_fresh else self.silent_s + tick_s
        if self._playout and self._playout.needs_restart(self._newest):
            self._start_over()
        if self._playout:
            self._playout.advance(self._newest)
        elif is_fresh:
            self._playout = Playout(self._sender_hz, self._own_hz, self._newest)
        else:
            return
        cursor = self._playout.cursor
        for each in self._slices:
            each.show(cursor, tick_s)
        for tick in sorted(tick for tick in self._marks if tick <= cursor):
            self.mark = self._marks.pop(tick)

    def _start_over(self) -> None:
        self._playout, self._marks = None, {}
        for each in self._slices:
            each.start_over()
