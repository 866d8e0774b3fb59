"""Plays the soundtrack at the engine's position, from the sound device's own thread."""

import os
import time
from collections.abc import Generator
from typing import Any, NamedTuple

import numpy as np

from marotte.formats.sound import SAMPLE_RATE_HZ
from marotte.live.cues import Progress
from marotte.live.sound_clock import SoundClock
from marotte.show.sounds import Pcm
from marotte.show.soundtrack import Soundtrack

_PERIOD_MS = 15
_PERIODS = 3
LATENCY_S = _PERIOD_MS * (_PERIODS - 1) / 1000  # What is queued ahead of each new block.


class _Course(NamedTuple):
    """Samples count on through a loop's laps."""

    sample: float
    at_ns: int
    loop: tuple[int, int] | None


class Speaker:
    def __init__(self) -> None:
        self.summary = ""
        self._device: Any = None
        self._soundtrack: Soundtrack | None = None
        self._course: _Course | None = None
        self._clock = SoundClock()

    @property
    def is_sounding(self) -> bool:
        return self._device is not None and bool(self._soundtrack)

    def load(self, soundtrack: Soundtrack) -> None:
        """The device is opened only for a show that has sound."""
        self._soundtrack = soundtrack
        if soundtrack and not self.summary:
            self._open()

    def follow(self, progress: Progress, loop: tuple[int, int] | None, rate_hz: int) -> None:
        per_tick = SAMPLE_RATE_HZ / rate_hz
        span = (round(loop[0] * per_tick), round(loop[1] * per_tick)) if loop else None
        sample = progress.position * per_tick + (progress.lap * (span[1] - span[0]) if span else 0)
        self._course = _Course(sample, progress.at_ns, span) if progress.rolling else None

    def hush(self) -> None:
        self._course = None

    def close(self) -> None:
        if self._device is not None:
            self._device.close()

    def _open(self) -> None:
        import miniaudio

        silent = os.environ.get("MAROTTE_SOUND") == "off"
        try:
            device = miniaudio.PlaybackDevice(
                sample_rate=SAMPLE_RATE_HZ,
                buffersize_msec=_PERIOD_MS,
                callback_periods=_PERIODS,
                backends=[miniaudio.Backend.NULL] if silent else None,
                app_name="Marotte",
            )
            blocks = self._blocks()
            next(blocks)
            device.start(blocks)
        except miniaudio.MiniaudioError as error:
            self.summary = f"No sound: the device did not open ({error.args[0]})"
            return
        self._device = device
        self.summary = "No sound device" if device.backend == "Null" else f"Sound through {device.backend}"

    def _blocks(self) -> Generator[bytes, int, None]:
        count = yield b""
        while True:
            count = yield self.block(count, time.perf_counter_ns()).tobytes()

    def block(self, count: int, now_ns: int) -> Pcm:
        course, soundtrack = self._course, self._soundtrack
        if course is None or soundtrack is None:
            self._clock.next_sample = None
            return np.zeros((count, 2), np.int16)
        due_sample = course.sample + ((now_ns - course.at_ns) / 1e9 + LATENCY_S) * SAMPLE_RATE_HZ
        return self._clock.block(
            lambda first, n: _looped(soundtrack, first, n, course.loop), due_sample, count
        )


def _looped(soundtrack: Soundtrack, first: int, count: int, loop: tuple[int, int] | None) -> Pcm:
    if loop is None:
        return soundtrack.mix(first, count)
    start, end = loop
    parts = []
    while count:
        first = first if first < end else start + (first - start) % (end - start)
        parts.append(soundtrack.mix(first, min(count, end - first)))
        first, count = first + len(parts[-1]), count - len(parts[-1])
    return np.concatenate(parts)
