"""Converts a stream of raw PCM to 16-bit mono at 48 kHz."""

from typing import Literal

import numpy as np

from marotte.formats.audio.sound import SAMPLE_RATE_HZ, Mono

Encoding = Literal["s16", "f32"]  # Both little-endian.


class PcmDecoder:
    """Chunks may have any length, even one that ends in the middle of a sample."""

    def __init__(self, rate_hz: int, channels: int, encoding: Encoding) -> None:
        import av

        self._rate_hz, self._channels = rate_hz, channels
        self._dtype = np.dtype("<i2" if encoding == "s16" else "<f4")
        self._resampler = av.AudioResampler("s16", "mono", SAMPLE_RATE_HZ)
        self._left_over = b""

    def feed(self, chunk: bytes) -> Mono:
        import av

        data = self._left_over + chunk
        whole = len(data) - len(data) % (self._dtype.itemsize * self._channels)
        samples, self._left_over = np.frombuffer(data[:whole], self._dtype), data[whole:]
        if not whole:
            return np.zeros(0, np.int16)
        levels = samples / 32768 if self._dtype.kind == "i" else np.nan_to_num(samples).clip(-1, 1)
        mixed = levels.reshape(1, -1, self._channels).mean(axis=2, dtype=np.float32)
        frame = av.AudioFrame.from_ndarray(mixed, "flt", "mono")
        frame.sample_rate = self._rate_hz
        return _joined([block.to_ndarray()[0] for block in self._resampler.resample(frame)])

    def finish(self) -> Mono:
        return _joined([block.to_ndarray()[0] for block in self._resampler.resample(None)])


def _joined(blocks: list[np.ndarray]) -> Mono:
    return np.concatenate([np.zeros(0, np.int16), *blocks])
