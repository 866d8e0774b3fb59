"""All the timeline's sound, mixed."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from marotte.document.library import Library
from marotte.document.show import Show
from marotte.document.sound_cache import Pcm
from marotte.document.timeline import Clip
from marotte.errors import MarotteError
from marotte.formats.audio.sound import SAMPLE_RATE_HZ, Stereo, as_16_bits
from marotte.motion.channel import Floats
from marotte.playback.clips import played_clips


class _SoundClip(NamedTuple):
    clip: Clip
    pcm: Stereo
    volume: float
    first_sample: int
    end_sample: int


class Soundtrack:
    """Samples are at 48 kHz, and count from the timeline's time 0."""

    def __init__(self, show: Show, library: Library) -> None:
        self._clips: list[_SoundClip] = []
        for layer, clip in played_clips(show, library):
            with suppress(MarotteError):
                if (pcm := library.sound_of(clip)) is not None:
                    first = round(clip.start_s * SAMPLE_RATE_HZ)
                    length = round(clip.span_s(len(pcm) / SAMPLE_RATE_HZ) * SAMPLE_RATE_HZ)
                    self._clips.append(_SoundClip(clip, pcm, layer.weight, first, first + length))

    def __bool__(self) -> bool:
        return bool(self._clips)

    def mix(self, first_sample: int, count: int) -> Pcm:
        total = np.zeros((count, 2), np.float32)
        for placed in self._clips:
            start, end = max(first_sample, placed.first_sample), min(first_sample + count, placed.end_sample)
            if start < end:
                elapsed_s = np.arange(start - placed.first_sample, end - placed.first_sample) / SAMPLE_RATE_HZ
                samples = read_between(
                    placed.pcm, placed.clip.timing(elapsed_s)[0] * SAMPLE_RATE_HZ, placed.clip.speed
                )
                total[start - first_sample : end - first_sample] += (
                    samples * _gain(placed, elapsed_s)[:, None]
                )
        return as_16_bits(total)


def read_between(pcm: Stereo, at: Floats, speed: float) -> NDArray[np.float32]:
    """The sound at these fractional sample positions, silent past its end. At speed 1 they are rounded."""
    before = (np.rint(at) if speed == 1 else np.floor(at)).astype(np.intp)
    samples: NDArray[np.float32] = pcm[before.clip(0, len(pcm) - 1)].astype(np.float32)
    if speed != 1:
        samples += (pcm[(before + 1).clip(0, len(pcm) - 1)] - samples) * (at - before)[:, None]
    samples[before >= len(pcm)] = 0
    return samples


def _gain(placed: _SoundClip, elapsed_s: Floats) -> Floats:
    gain = np.full(len(elapsed_s), placed.volume)
    left_s = (placed.end_sample - placed.first_sample) / SAMPLE_RATE_HZ - elapsed_s
    for time_s, fade_s in ((elapsed_s, placed.clip.fade_in_s), (left_s, placed.clip.fade_out_s)):
        if fade_s:
            gain *= np.minimum(time_s / fade_s, 1)
    return gain
