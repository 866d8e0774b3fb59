"""Coarticulation: each part of the mouth moves between shapes at its own pace, weighted by each shape."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from marotte.formats.audio.speech import FRAMES_HZ, REST_NUMBER, SHAPE_NUMBERS, MouthCue
from marotte.motion.channel import Floats, Indices

REACH_FRAMES = 30  # No frame depends on one that is farther off.

_FREE = 0.15  # A part that a shape does not care about, and leaves to its neighbours.
# For each part: how slowly it moves, and for A B C D E F G H X, where it goes and how much that matters.
_PARTS = {
    "jaw": (0.022, (0, 0.06, 0.4, 0.7, 0.36, 0.12, 0.08, 0.34, 0), (3, 1.2, 1, 1, 1, 1, 3, 1, 0.6)),
    "seal": (0.011, (1, 0, 0, 0, 0, 0, 0, 0, 0), (4, 1, 1, 1, 1, 1, 2, 1, 1)),
    "tuck": (0.013, (0, 0, 0, 0, 0, 0, 1, 0, 0), (3, 1, 1, 1, 1, 1, 4, 1, 1)),
    "funnel": (0.035, (0, 0, 0, 0, 0.8, 0.5, 0, 0, 0), (0.5, 0.4, 1, 1, 2, 2, 0.5, _FREE, 0.5)),
    "pucker": (0.035, (0, 0, 0, 0, 0.4, 1, 0, 0, 0), (_FREE, 0.4, 1, 1, 2, 3, 0.5, _FREE, 0.5)),
    "spread": (0.03, (0, 0.7, 0.6, 0.25, 0, 0, 0.2, 0.3, 0), (0.4, 0.7, 1, 1, 2, 2, 0.4, _FREE, 0.6)),
    "bare": (0.016, (0, 0.8, 0.6, 0.6, 0.1, 0, 0, 0.5, 0), (4, 1, 1, 1, 1, 2, 3, 1, 1)),
    "tongue": (0.016, (0, 0, 0, 0, 0, 0, 0, 1, 0), (1, 1, 1, 1, 1, 1, 1, 2, 1)),
}
_WHOLE_SHAPE_S, _WHOLE_SHAPE_IMPORTANCE = 0.018, np.array((4, 1, 1, 1, 1, 1.5, 3, 1, 0.7))
_QUIETEST_JAW = 0.65  # The part of its opening that is left to a whisper.
_SYLLABLE_JAW = 0.18
_PAUSE_FRAMES = 18  # A mouth still counts as speaking this near to a shape.


class Articulation(NamedTuple):
    """A row for each frame."""

    parts: dict[str, Floats]
    weights: Floats  # A column for each shape, for mouths that have whole shapes. They add up to 1.
    shapes: Indices
    speaking: Floats
    loudness: Floats

    def at(self, frames: Floats) -> "Articulation":
        """At these fractional frames. All but `shapes` are interpolated."""
        known = np.arange(len(self.shapes))

        def read(values: Floats) -> Floats:
            return np.interp(frames, known, values)

        return Articulation(
            {name: read(values) for name, values in self.parts.items()},
            np.column_stack([read(column) for column in self.weights.T]),
            self.shapes.take((frames + 1e-3).astype(np.intp), mode="clip"),
            read(self.speaking),
            read(self.loudness),
        )


def frame_shapes(cues: Sequence[MouthCue], frames: int) -> Indices:
    starts = [0, *(round(cue.start_s * FRAMES_HZ) for cue in cues)]
    numbers = np.array([REST_NUMBER, *(SHAPE_NUMBERS[cue.shape] for cue in cues)])
    return numbers[np.searchsorted(starts, np.arange(frames), "right") - 1]


def articulate(shapes: Indices, loudness: Floats) -> Articulation:
    """The mouth's parts for these frames' shapes. It may be given any window of frames, as in live speech."""
    parts = {
        name: _blended(np.array(targets, float)[shapes], np.array(importance, float)[shapes], slowness_s)
        for name, (slowness_s, targets, importance) in _PARTS.items()
    }
    importance, evenly = _WHOLE_SHAPE_IMPORTANCE[shapes], np.ones(len(shapes))
    loudness = _blended(loudness, evenly, 0.03)
    weights = [_blended(1.0 * (shapes == n), importance, _WHOLE_SHAPE_S) for n in SHAPE_NUMBERS.values()]
    # One long B may hold several syllables, which only the loudness shows.
    parts["jaw"] += _SYLLABLE_JAW * weights[SHAPE_NUMBERS["B"]] * loudness**2
    parts["jaw"] *= _QUIETEST_JAW + (1 - _QUIETEST_JAW) * loudness
    is_near_speech = _summed(1.0 * (shapes != REST_NUMBER), np.ones(2 * _PAUSE_FRAMES + 1)) > 0
    speaking = _blended(is_near_speech.astype(float), evenly, 0.03, REACH_FRAMES - _PAUSE_FRAMES)
    return Articulation(parts, np.column_stack(weights), shapes, speaking, loudness)


def _blended(values: Floats, importance: Floats, slowness_s: float, reach: int = _PAUSE_FRAMES) -> Floats:
    """Cohen and Massaro's model: a mean, weighted by a dominance that dies away both ways in time."""
    dominance = np.exp(-np.abs(np.arange(-reach, reach + 1)) / (slowness_s * FRAMES_HZ))
    return _summed(values * importance, dominance) / _summed(importance, dominance)


def _summed(values: Floats, window: Floats) -> Floats:
    return np.convolve(values, window)[len(window) // 2 :][: len(values)].astype(float)
