"""Works out a show's frames offline, in order, with the `step` that the live engine uses."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from marotte.errors import MarotteError
from marotte.formats.tracks import MAX_DURATION_S
from marotte.motion.channel import Floats, Samples
from marotte.motion.drives import Drives
from marotte.motion.mixdown import Mixdown, Placement
from marotte.motion.state import State
from marotte.motion.step import step
from marotte.show.folder import OpenShow
from marotte.show.playback import duration_s, placements, ticks_covering
from marotte.show.problems import require_playable
from marotte.show.takes import Take

EMPTY_SHOW_S = 5.0  # What is baked of a timeline with nothing on it.
_BLOCK_TICKS = 600


@dataclass(frozen=True)
class Sampling:
    """Evenly spaced times."""

    start_s: float
    fps: Fraction
    count: int

    @classmethod
    def of(cls, opened: OpenShow, fps: Fraction, start_s: float, end_s: float | None) -> "Sampling":
        require_playable(opened)  # First, since a missing clip would shorten the timeline.
        if end_s is None:
            end_s = duration_s(opened.show.timeline, opened.library) or start_s + EMPTY_SHOW_S
        for word, time_s in (("start", start_s), ("end", end_s)):
            if not 0 <= time_s <= MAX_DURATION_S:
                raise MarotteError(
                    f"The {word}, {time_s:g} s, is out of range. Use 0 to {MAX_DURATION_S} seconds."
                )
        if not start_s < end_s:
            raise MarotteError(f"The start, {start_s:g} s, is not before the end, {end_s:g} s. Move one.")
        return cls(start_s, fps, max(1, ticks_covering(end_s - start_s, float(fps))))


def bake(opened: OpenShow, ticks: int) -> Iterator[Samples]:
    """Blocks of frames from tick 0, with channels in the order of `opened.rig.index`."""
    require_playable(opened)
    rig, placed = opened.rig, placements(opened)
    mixdown, state, stretch = Mixdown(placed, rig), State.at_rest(rig), None
    for first_tick in range(0, ticks, _BLOCK_TICKS):
        stretch = mixdown.stretch(first_tick, min(_BLOCK_TICKS, ticks - first_tick), stretch)
        rows, _ = stretch.widened(rig)
        frames = np.empty_like(rows.values)
        for row in range(len(frames)):
            frames[row] = step(rig, state, Drives(rows.values[row], rows.sources[row]), first_tick + row)
            if first_tick + row == 0 and (numbers := _opening(opened, placed, rows.values[0])) is not None:
                state.take_up(numbers)
                frames[0] = state.frame
        yield frames


def _opening(opened: OpenShow, placed: list[Placement], drives: Samples) -> Floats | None:
    """The state that the top take began from, unless the rig or the first drives have changed since."""
    for placement in reversed(placed):
        take = placement.motion
        opening = (
            take.opening if isinstance(take, Take) and placement.start_tick == take.start_s == 0 else None
        )
        if opening and opening.rig_version == opened.rig.version and np.array_equal(opening.drives, drives):
            return opening.numbers
    return None


def bake_at(opened: OpenShow, sampling: Sampling) -> Iterator[tuple[Floats, Samples]]:
    """Blocks of times and their frames. Between two ticks, all but choices are joined by straight lines."""
    times_s = sampling.start_s + np.arange(sampling.count) / float(sampling.fps)
    at = (times_s * opened.show.rate_hz).round(4)
    before = np.floor(at).astype(np.intp)
    channels = opened.show.channels()
    blends = np.array([not channels[name].choices for name in opened.rig.index], bool)
    done, first_tick, frames = 0, 0, np.zeros((0, len(blends)), np.float32)
    for block in bake(opened, int(before[-1]) + 2):
        first_tick += max(len(frames) - 1, 0)
        frames = np.vstack([frames[-1:], block])
        ready = slice(done, int(np.searchsorted(before, first_tick + len(frames) - 1)))
        rows = before[ready] - first_tick
        part = ((at[ready] - before[ready])[:, None] * blends).astype(np.float32)
        yield times_s[ready], frames[rows] + (frames[rows + 1] - frames[rows]) * part
        done = ready.stop
