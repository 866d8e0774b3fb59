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


class _Voice(NamedTuple):
    clip: Clip
    pcm: Stereo
    volume: float
    first_sample: int
    end_sample: int


class Soundtrack:
    """Samples count from the timeline's time 0, at 48 kHz."""

    def __init__(self, show: Show, library: Library) -> None:
        self._voices: list[_Voice] = []
        for layer, clip in played_clips(show, library):
            with suppress(MarotteError):
                if (pcm := library.sound_of(clip)) is not None:
                    first = round(clip.start_s * SAMPLE_RATE_HZ)
                    length = round(clip.span_s(len(pcm) / SAMPLE_RATE_HZ) * SAMPLE_RATE_HZ)
                    self._voices.append(_Voice(clip, pcm, layer.weight, first, first + length))

    def __bool__(self) -> bool:
        return bool(self._voices)

    def mix(self, first_sample: int, count: int) -> Pcm:
        total = np.zeros((count, 2), np.float32)
        for voice in self._voices:
            start, end = max(first_sample, voice.first_sample), min(first_sample + count, voice.end_sample)
            if start < end:
                elapsed_s = np.arange(start - voice.first_sample, end - voice.first_sample) / SAMPLE_RATE_HZ
                samples = read_between(
                    voice.pcm, voice.clip.timing(elapsed_s)[0] * SAMPLE_RATE_HZ, voice.clip.speed
                )
                total[start - first_sample : end - first_sample] += samples * _gain(voice, elapsed_s)[:, None]
        return as_16_bits(total)


def read_between(pcm: Stereo, at: Floats, speed: float) -> NDArray[np.float32]:
    """The sound at these sample positions, silent past its end. At its own speed, samples stay whole."""
    before = (np.rint(at) if speed == 1 else np.floor(at)).astype(np.intp)
    samples: NDArray[np.float32] = pcm[before.clip(0, len(pcm) - 1)].astype(np.float32)
    if speed != 1:
        samples += (pcm[(before + 1).clip(0, len(pcm) - 1)] - samples) * (at - before)[:, None]
    samples[before >= len(pcm)] = 0
    return samples


def _gain(voice: _Voice, elapsed_s: Floats) -> Floats:
    gain = np.full(len(elapsed_s), voice.volume)
    left_s = (voice.end_sample - voice.first_sample) / SAMPLE_RATE_HZ - elapsed_s
    for time_s, fade_s in ((elapsed_s, voice.clip.fade_in_s), (left_s, voice.clip.fade_out_s)):
        if fade_s:
            gain *= np.minimum(time_s / fade_s, 1)
    return gain
