"""Flattens layers of placed motion into one row of drives a tick."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from marotte.motion.channel import Floats, Indices, Mask, Samples
from marotte.motion.drives import FIRST_TIMELINE_SOURCE, NOBODY, Drives
from marotte.motion.rig import Rig
from marotte.motion.state import shared_channels

_SOURCE_RANGE = 2**30


class Motion(Protocol):
    """Something that a clip plays: tracks of values in its own time."""

    @property
    def names(self) -> Sequence[str]: ...

    @property
    def printed(self) -> bool: ...

    def sample(self, times_s: Floats) -> tuple[Samples, Mask]:
        """Rows of values, NaN before a track begins, and where they are driven rather than left behind."""


@dataclass(frozen=True)
class Placement:
    """Motion on the timeline, from `start_tick` up to `end_tick`."""

    motion: Motion
    identity: int  # Any number that stays with the clip.
    start_tick: int
    end_tick: int
    timing: Callable[[Floats], tuple[Floats, Indices]]  # Seconds into the clip → motion's time, and lap.
    fade_in_ticks: int = 0
    fade_out_ticks: int = 0
    weight: float = 1.0
    adds: bool = False


@dataclass(slots=True)
class Stretch:
    """The drives of the channels that the timeline has, for some ticks on end."""

    edition: int  # Changes when the timeline does.
    first_tick: int
    names: tuple[str, ...]
    drives: Drives

    def widened(self, rig: Rig) -> tuple[Drives, Mask]:
        """The same for all of a rig's channels, and which of them the timeline has."""
        own, rigs = shared_channels(self.names, rig)
        shape = len(self.drives.values), len(rig.rest)
        wide = Drives(np.full(shape, rig.rest, np.float32), np.zeros(shape, np.int32))
        wide.values[:, rigs], wide.sources[:, rigs] = self.drives.values[:, own], self.drives.sources[:, own]
        has = np.zeros(len(rig.rest), bool)
        has[rigs] = True
        return wide, has


class Mixdown:
    """`placements` run from the bottom up. Tracks for which the rig has no channel are passed over."""

    def __init__(self, placements: Sequence[Placement], rig: Rig, edition: int = 0) -> None:
        self._edition, self._rate_hz = edition, rig.rate_hz
        shared = [shared_channels(placement.motion.names, rig) for placement in placements]
        used = np.unique(np.concatenate([np.zeros(0, np.intp), *(channels for _, channels in shared)]))
        all_names = list(rig.index)
        self._names = tuple(all_names[channel] for channel in used)
        self._rest = rig.rest[used].astype(np.float32)
        self._placed = [
            (placement, tracks, np.searchsorted(used, channels))
            for placement, (tracks, channels) in zip(placements, shared, strict=True)
            if len(tracks)
        ]

    def stretch(self, first_tick: int, ticks: int, after: Stretch | None = None) -> Stretch:
        """An undriven channel holds its last value. Pass the stretch just before, to spare the search."""
        drives = self._mix(first_tick, ticks)
        undriven = drives.sources == NOBODY
        if (gappy := np.flatnonzero(undriven.any(axis=0))).size:
            before = after.drives.values[-1] if after else self._last_values(first_tick, undriven[0])
            rows = np.vstack([before[gappy], drives.values[:, gappy]])
            latest = np.maximum.accumulate(np.arange(1, ticks + 1)[:, None] * ~undriven[:, gappy])
            drives.values[:, gappy] = np.take_along_axis(rows, latest, axis=0)
        return Stretch(self._edition, first_tick, self._names, drives)

    def _last_values(self, tick: int, wanted: Mask) -> Samples:
        values: Samples = self._rest.copy()
        wanted = wanted.copy()
        ends = [(min(p.end_tick, tick) - 1, columns) for p, _, columns in self._placed if p.start_tick < tick]
        for last_tick, columns in sorted(ends, key=lambda end: -end[0]):
            if wanted[columns].any():
                row = self._mix(last_tick, 1, left_behind_too=True)
                found = wanted & (row.sources[0] != NOBODY)
                values[found] = row.values[0, found]
                wanted &= ~found
        return values

    def _mix(self, first_tick: int, ticks: int, left_behind_too: bool = False) -> Drives:
        # Worked with a row for each channel, so that picking a clip's channels copies whole rows.
        values = np.repeat(self._rest[:, None], ticks, axis=1)
        sources = np.zeros(values.shape, np.int32)
        for placement, tracks, columns in self._placed:
            start, end = max(first_tick, placement.start_tick), min(first_tick + ticks, placement.end_tick)
            if start >= end:
                continue
            elapsed = np.arange(start, end) - placement.start_tick
            times_s, laps = placement.timing(elapsed / self._rate_hz)
            sampled, driven = placement.motion.sample(times_s)
            new = sampled.T[tracks]
            driven = ~np.isnan(new) if left_behind_too else driven.T[tracks]
            # Each lap is a source of its own, so that a loop's seam is cross-faded.
            own_source = ((placement.identity + laps) % _SOURCE_RANGE).astype(np.int32)
            area = columns, slice(start - first_tick, end - first_tick)
            printed: Mask | bool = placement.motion.printed
            if (weight := _weight(placement, elapsed)) is not None:
                under, under_sources = values[area], sources[area]
                new = under + weight * (new - (self._rest[columns, None] if placement.adds else under))
                # What lies underneath shows through, so its hand-overs count too.
                own_source = own_source ^ (np.abs(under_sources) >> 1)
                printed = printed | (under_sources < 0)
            source = (own_source + FIRST_TIMELINE_SOURCE) * np.where(printed, np.int32(-1), np.int32(1))
            if driven.all():
                values[area], sources[area] = new, source
            else:
                values[area] = np.where(driven, new, values[area])
                sources[area] = np.where(driven, source, sources[area])
        return Drives(values.T.copy(), sources.T.copy())


def _weight(placement: Placement, elapsed: Indices) -> Samples | None:
    """None where the clip simply replaces what is under it."""
    fades = placement.fade_in_ticks or placement.fade_out_ticks
    if placement.weight == 1 and not placement.adds and not fades:
        return None
    weight = np.full(len(elapsed), placement.weight)
    left = placement.end_tick - placement.start_tick - 1 - elapsed
    for ticks, fade_ticks in ((elapsed, placement.fade_in_ticks), (left, placement.fade_out_ticks)):
        if fade_ticks:
            part = np.minimum(ticks / fade_ticks, 1)
            weight *= part * part * (3 - 2 * part)
    return weight.astype(np.float32)
