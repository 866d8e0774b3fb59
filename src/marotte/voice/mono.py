"""The one channel of sound that lip sync listens to. Samples are floats, with full scale at 1."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from marotte.formats.audio.sound import SAMPLE_RATE_HZ
from marotte.formats.audio.speech import FRAMES_HZ

Pcm = NDArray[np.int16]
Samples = NDArray[np.float32]
Side = Literal["both", "left", "right"]

FULL_SCALE = 32768
LISTENING_HZ = 16_000
FRAME_SAMPLES = LISTENING_HZ // FRAMES_HZ
PCM_FRAME_SAMPLES = SAMPLE_RATE_HZ // FRAMES_HZ

_BLOCK_SAMPLES = 500 * PCM_FRAME_SAMPLES
_OPPOSED_CORRELATION = -0.5


class Resampler:
    """Resamples a stream. The result does not depend on how the input was split into blocks."""

    def __init__(self, from_hz: int = SAMPLE_RATE_HZ, to_hz: int = LISTENING_HZ) -> None:
        import av

        self._from_hz = from_hz
        self._resampler = av.AudioResampler("flt", "mono", to_hz)

    def feed(self, samples: Samples, *, is_last: bool = False) -> Samples:
        import av

        frames = []
        if len(samples):
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples)[None], "flt", "mono")
            frame.sample_rate = self._from_hz
            frames += self._resampler.resample(frame)
        if is_last:
            frames += self._resampler.resample(None)
        return np.concatenate([samples[:0], *(frame.to_ndarray()[0] for frame in frames)], dtype=np.float32)


def resampled(samples: Samples, from_hz: int, to_hz: int) -> Samples:
    return Resampler(from_hz, to_hz).feed(samples, is_last=True)


def frame_count(pcm: Pcm) -> int:
    return -(-len(pcm) // PCM_FRAME_SAMPLES)


def to_samples(pcm: Pcm) -> Samples:
    return np.divide(pcm, FULL_SCALE, dtype=np.float32)


def to_pcm(samples: Samples) -> Pcm:
    return np.clip(np.rint(samples * FULL_SCALE), -FULL_SCALE, FULL_SCALE - 1).astype(np.int16)


def mono_blocks(pcm: Pcm, side: Side) -> Iterator[Samples]:
    """Mono at 48 kHz. While the two sides have been out of phase, they are subtracted instead of added."""
    totals = np.zeros(2)
    for start in range(0, len(pcm), _BLOCK_SAMPLES):
        left, right = (to_samples(pcm[start : start + _BLOCK_SAMPLES, ear]) for ear in (0, 1))
        if side != "both" or np.array_equal(left, right):
            yield right if side == "right" else left
            continue
        # Slopes, because an offset common to both sides would hide that they are opposed.
        slopes = np.diff(left, prepend=left[0]), np.diff(right, prepend=right[0])
        products = np.stack([slopes[0] * slopes[1], (slopes[0] ** 2 + slopes[1] ** 2) / 2])
        shared, power = running = totals[:, None] + np.cumsum(products, axis=1, dtype=np.float64)
        totals = running[:, -1]
        is_opposed = shared < _OPPOSED_CORRELATION * power
        yield np.divide(left + np.where(is_opposed, -right, right), 2, dtype=np.float32)


def listening_blocks(pcm: Pcm, side: Side) -> Iterator[Samples]:
    """Mono at `LISTENING_HZ`."""
    resampler = Resampler()
    for block in mono_blocks(pcm, side):
        yield resampler.feed(block)
    yield resampler.feed(np.zeros(0, np.float32), is_last=True)
