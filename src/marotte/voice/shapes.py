"""From timed phones to mouth shapes, favouring the most visible phones and the fewest changes."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from marotte.formats.audio.speech import FRAMES_HZ, REST, REST_NUMBER, SHAPE_NUMBERS, SHAPES, MouthCue
from marotte.motion.channel import Floats, Mask
from marotte.voice.levels import runs

Track = NDArray[np.intp]  # An index into LETTERS for each frame.

LETTERS = "".join(SHAPES)
SILENCE = "SIL"
LEAD_FRAMES = 4  # The eye expects the lips to be in place before the sound.
SHORTEST_CUE_FRAMES = 5
MOST_CHANGES_HZ = 7.0

_SHORTEST_PAUSE_FRAMES = 20
_SPARE_PAUSE_FRAMES = 40
_FEWEST_CUES = 4  # That any phrase may have: enough for "mama".
_CHANGE_COSTS = 0.06 * 1.3 ** np.arange(16)
_LONGEST_PHRASE_FRAMES = 6 * FRAMES_HZ  # So that the ceiling holds everywhere, not only on average.
_USUAL_PHONE_FRAMES = 8
_LONG_VOWEL_FRAMES = 15
_LOUDNESS_OF_SHAPE = {"B": 0.4, "C": 0.72, "D": 1.0}


class Phone(NamedTuple):
    start_frame: int
    end_frame: int  # Excluded.
    name: str  # ARPAbet, with no stress.


def _fit(weight: float, **shapes: float) -> Floats:
    return np.array([weight * shapes.get(letter, 0.0) for letter in LETTERS])


# How much a viewer notices each phone, and how well each shape stands for it.
FITS = {
    name: fit
    for names, fit in {
        "M B P": _fit(3.0, A=1),
        "F V": _fit(3.0, G=1),
        "W UW": _fit(2.0, F=1, E=0.8),
        "UH": _fit(1.6, F=1, E=0.9),
        "AO OW OY": _fit(2.0, E=1, F=0.8),
        "AA": _fit(2.0, D=1, C=0.85, E=0.2),
        "AY AW": _fit(2.0, D=1, C=0.92),
        "AE": _fit(2.0, C=1, D=0.95),
        "EH": _fit(1.8, C=1, D=0.8, B=0.2),
        "EY": _fit(1.2, C=1, D=0.6, B=0.5),
        "AH": _fit(0.9, C=1, B=0.7, D=0.7, E=0.7, F=0.4, H=0.6),
        "IH": _fit(0.9, B=1, C=0.85, D=0.3, E=0.3, F=0.3, H=0.5),
        "IY": _fit(1.1, B=1, C=0.6, H=0.3),
        "ER": _fit(0.9, E=1, F=0.8, B=0.7, C=0.6),
        "R": _fit(0.5, E=1, F=0.9, B=0.8, C=0.4),
        "L": _fit(0.6, H=1, B=0.6, C=0.6, E=0.6, F=0.5, D=0.4),
        "S Z": _fit(0.7, B=1, F=0.7, G=0.4, E=0.2, C=0.1),
        "SH ZH CH JH": _fit(0.7, B=1, F=0.95, E=0.4),
        "T D TH DH": _fit(0.45, B=1, F=0.7, H=0.6, G=0.4, C=0.3, E=0.3),
        "N Y": _fit(0.35, B=1, F=0.8, C=0.7, H=0.7, E=0.6, D=0.3),
        "K G NG": _fit(0.3, B=1, C=0.9, E=0.9, F=0.9, H=0.8, D=0.6),
        "HH": _fit(0.2, C=1, B=0.9, D=0.9, E=0.9, F=0.9),
        SILENCE: _fit(0.1, X=1, A=0.9, B=0.9),
    }.items()
    for name in names.split()
}
_GLIDES = {"AY": "IY", "EY": "IY", "OY": "IY", "AW": "UH", "OW": "UW"}


def shapes_for_phones(phones: Iterable[Phone], frames: int, heard_fits: Floats | None = None) -> Track:
    """A shape for each frame, at rest wherever there is no phone.

    `heard_fits`, each shape's fit to each frame's sound, is averaged in, as phones may be misrecognised.
    """
    gains = np.zeros((frames, len(LETTERS)))
    is_spoken = np.zeros(frames, np.bool_)
    for start, end, name in phones:
        start, end = max(start - LEAD_FRAMES, 0), min(max(end - LEAD_FRAMES, 1), frames)
        if name == SILENCE or start >= end:
            continue
        is_spoken[start:end] = True
        if name in _GLIDES and end - start >= _LONG_VOWEL_FRAMES:
            turn = start + (end - start) * 2 // 3
            _spread(gains[turn:end], FITS[_GLIDES[name]] * 0.4)
            end = turn
        _spread(gains[start:end], FITS[name])
    for start, end in runs(_bridged(is_spoken) & ~is_spoken):
        _spread(gains[start:end], FITS[SILENCE])
    if heard_fits is not None:
        gains = (gains + _led(heard_fits) / _USUAL_PHONE_FRAMES) / 2
    return _by_phrase(gains, is_spoken)


def shapes_by_loudness(loudness: Floats, is_voice: Mask) -> Track:
    """A shape for each frame from its loudness alone: the louder, the wider."""
    fits = np.full((len(loudness), len(LETTERS)), -1.0)
    for letter, suits in _LOUDNESS_OF_SHAPE.items():
        fits[:, SHAPE_NUMBERS[letter]] = np.where(is_voice, 1 - np.abs(loudness - suits), 0)
    fits[:, REST_NUMBER] = np.where(is_voice, 0, 0.5)
    gains = _led(fits) / _USUAL_PHONE_FRAMES
    return _by_phrase(gains, gains[:, REST_NUMBER] == 0)


def _led(fits: Floats) -> Floats:
    return np.pad(fits, ((0, LEAD_FRAMES), (0, 0)), "edge")[LEAD_FRAMES:]


def _by_phrase(gains: Floats, is_spoken: Mask) -> Track:
    track = np.full(len(gains), REST_NUMBER)
    is_phrase = _bridged(is_spoken)
    for start, end in runs(is_phrase):
        first = start if start >= SHORTEST_CUE_FRAMES else 0
        # The pauses on each side make up for a short, busy word. Half of each is this phrase's.
        around = is_phrase[max(start - _SPARE_PAUSE_FRAMES, 0) : end + _SPARE_PAUSE_FRAMES]
        parts = np.array_split(np.arange(first, end), 1 + (end - first) // _LONGEST_PHRASE_FRAMES)
        for part in parts:
            allowed_s = (len(part) + np.count_nonzero(~around) / 2 / len(parts)) / FRAMES_HZ
            track[part] = _steadiest(gains[part], max(int(MOST_CHANGES_HZ * allowed_s) - 1, _FEWEST_CUES))
    return track


def _bridged(is_spoken: Mask) -> Mask:
    """With the gaps filled that are too short to rest in."""
    phrases = is_spoken.copy()
    for (_, end), (start, _) in pairwise(runs(is_spoken)):
        phrases[end:start] = start - end < _SHORTEST_PAUSE_FRAMES
    return phrases


def _spread(gains: Floats, fit: Floats) -> None:
    """Adds a phone's fit to its frames, most in the middle, and more in all for a long phone."""
    emphasis = np.hanning(len(gains) + 2)[1:-1]
    gains += np.outer(emphasis / emphasis.sum(), fit) * max(1.0, len(gains) / 12)


def _steadiest(gains: Floats, most_cues: int) -> Track:
    """The shapes for one phrase that gain most, less a cost for each change.

    `gains` is (frames, shapes). Every cost is tried at once, and the lowest that keeps to `most_cues` wins.
    """
    frames, hold = len(gains), SHORTEST_CUE_FRAMES
    if frames < hold:
        return np.full(frames, REST_NUMBER)
    totals = np.concatenate([np.zeros((1, len(LETTERS))), np.cumsum(gains, axis=0)])
    # For the first n frames, at each cost: the best gain that ends in each shape, and where that cue began.
    best = np.full((frames + 1, len(_CHANGE_COSTS), len(LETTERS)), -np.inf, np.float32)
    began = np.zeros(best.shape, np.int32)
    best[0] = 0
    for end in range(hold, frames + 1):
        changed = (best[end - hold].max(axis=1) - _CHANGE_COSTS)[:, None] + (totals[end] - totals[end - hold])
        held = best[end - 1] + gains[end - 1]
        best[end] = np.maximum(changed, held)
        began[end] = np.where(changed > held, end - hold, began[end - 1])
    track = np.empty(frames, np.intp)
    for cost in range(len(_CHANGE_COSTS)):
        end, cues = frames, 0
        while end:
            shape = best[end, cost].argmax()
            start = began[end, cost, shape]
            track[start:end] = shape
            end, cues = start, cues + 1
        if cues <= most_cues:
            break
    return track


def cues_of(track: Track | Sequence[int]) -> tuple[MouthCue, ...]:
    starts = np.flatnonzero(np.diff(track, prepend=-1)).tolist()
    return tuple(MouthCue(start / FRAMES_HZ, LETTERS[track[start]]) for start in starts) or (
        MouthCue(0.0, REST),
    )
