"""Keeps the sound with the motion. The engine's clock leads, because servos and cameras follow it too."""

from collections.abc import Callable

import numpy as np

from marotte.document.sound_cache import Pcm
from marotte.formats.audio.sound import SAMPLE_RATE_HZ
from marotte.playback.soundtrack import read_between

_JUMP_SAMPLES = 0.08 * SAMPLE_RATE_HZ  # Further out than this is a seek or a dropout, not drift.
_SLACK_SAMPLES = 0.002 * SAMPLE_RATE_HZ
_MAX_STRETCH = 0.002  # Three cents, which nobody hears.
_SMOOTHING_S = 1.0  # A sound device asks for its blocks at uneven times.


class SoundClock:
    """Reads a few samples more or fewer than the device asks for, whenever it has drifted."""

    def __init__(self) -> None:
        self.next_sample: int | None = None
        self._behind = 0.0

    def span(self, due_sample: float, count: int) -> tuple[int, int]:
        """The first sample and the number of samples that `count` of the device's stand for."""
        if self.next_sample is None or abs(due_sample - self.next_sample) > _JUMP_SAMPLES:
            self.next_sample, self._behind = round(due_sample), 0.0
        share = min(1, count / (_SMOOTHING_S * SAMPLE_RATE_HZ))
        self._behind += (due_sample - self.next_sample - self._behind) * share
        extra = 0
        if abs(self._behind) > _SLACK_SAMPLES:
            extra = (1 if self._behind > 0 else -1) * max(1, round(count * _MAX_STRETCH))
        first = self.next_sample
        self.next_sample += count + extra
        self._behind -= extra
        return first, count + extra

    def block(self, mix: Callable[[int, int], Pcm], due_sample: float, count: int, speed: float = 1) -> Pcm:
        """`count` samples, of which the first will be heard when the engine is at `due_sample`."""
        first, read = self.span(due_sample, max(1, round(count * speed)))
        if read == count:
            return mix(first, count)
        at = np.arange(count, dtype=float) * read / count
        return read_between(mix(first, read + 1), at, read / count).astype(np.int16)
