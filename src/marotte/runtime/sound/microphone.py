"""The microphone and live speech, placed on the timeline by the engine's clock."""

import statistics
import time
from collections import deque
from collections.abc import Generator, Iterator
from typing import Any

import numpy as np

from marotte.errors import MarotteError
from marotte.formats.audio.sound import SAMPLE_RATE_HZ, Mono
from marotte.inputs.sound_devices import start_device
from marotte.runtime.sound.clock import SoundClock
from marotte.runtime.sound.speaker import LATENCY_S, PlayheadClock

USUAL_DELAY_S = LATENCY_S  # Until it is measured, a microphone is taken to buffer as much as a speaker.
_KEPT_BLOCKS = 1000  # Enough for all the taps of a measurement.
_TAP_HEARD_S = -0.1, 0.5  # From the tap itself.
_CLEAR_PEAK = 8  # Times the median level.
_AGREEING_S = 0.04


class LiveSound:
    """Blocks of sound as they happen, on their way into a take."""

    def __init__(self) -> None:
        self.level = 0.0
        self.heard: deque[tuple[int, Mono]] = deque(maxlen=4000)  # Each block, and when it ended.
        self._clock = SoundClock()

    def placed(self, course: PlayheadClock | None) -> Iterator[tuple[int, int, Mono]]:
        """What has been heard of a recording: the lap, the first sample in that lap's take, and the sound."""
        peak = None
        while self.heard:
            end_ns, block = self.heard.popleft()
            peak = max(peak or 0, int(np.abs(block.astype(int)).max(initial=0)))
            if course is None or course.record_from is None or course.speed != 1 or not len(block):
                self._clock.next_sample = None
                continue
            first, count = self._clock.span(course.sample_at(end_ns) - len(block), len(block))
            if count != len(block):
                at = np.arange(count) * len(block) / count
                block = np.interp(at, np.arange(len(block)), block).astype(np.int16)
            yield from _by_lap(course.record_from, course.loop, first, block)
        self.level = self.level if peak is None else max(peak / 32768, self.level * 0.8)


class Microphone(LiveSound):
    def __init__(self) -> None:
        super().__init__()
        self.problem = ""
        self.delay_s = USUAL_DELAY_S  # From the air to `hear`. Its sound is placed this much earlier.
        self._recent: deque[tuple[int, Mono]] = deque(maxlen=_KEPT_BLOCKS)  # With when each arrived.
        self._device: Any = None

    def open(self, name: str) -> None:
        self.close()
        try:
            self._device = start_device(False, name, self._blocks())
        except MarotteError as error:
            self.problem = str(error)

    def close(self) -> None:
        if self._device is not None:
            self._device.close()
        self._device, self.problem, self.level = None, "", 0.0

    def hear(self, block: Mono, now_ns: int) -> None:
        self._recent.append((now_ns, block))
        self.heard.append((now_ns - round(self.delay_s * 1e9), block))

    def delay_from_taps(self, taps_ns: list[int]) -> float | None:
        """By when it heard each key, or the click that went with it. None unless half of them agree."""
        if not (recent := [*self._recent]):
            return None
        levels = np.abs(np.concatenate([block for _, block in recent]).astype(int))
        times_s = np.concatenate([ns / 1e9 + np.arange(-len(b), 0) / SAMPLE_RATE_HZ for ns, b in recent])
        delays_s = []
        for tap_ns in taps_ns:
            since_s = times_s - tap_ns / 1e9
            near = np.flatnonzero((since_s > _TAP_HEARD_S[0]) & (since_s < _TAP_HEARD_S[1]))
            if len(near) and (peak := levels[near].max()) > _CLEAR_PEAK * max(np.median(levels[near]), 1):
                delays_s.append(float(since_s[near[(levels[near] > peak / 2).argmax()]]))
        usual_s = statistics.median(delays_s or [0])
        agreeing = sum(abs(delay_s - usual_s) < _AGREEING_S for delay_s in delays_s)
        return round(max(usual_s, 0), 3) if 2 * agreeing >= len(taps_ns) else None

    def _blocks(self) -> Generator[None, bytes, None]:
        while True:
            data = yield
            self.hear(np.frombuffer(bytes(data), np.int16), time.perf_counter_ns())


def _by_lap(
    record_from: int, loop: tuple[int, int] | None, first: int, block: Mono
) -> Iterator[tuple[int, int, Mono]]:
    block, first = block[max(record_from - first, 0) :], max(first, record_from)
    start, end = loop or (0, first + SAMPLE_RATE_HZ + len(block))
    while len(block):
        lap, at = divmod(first - start, end - start) if first >= end else (0, first - record_from)
        size = min(len(block), end - start - at if lap else end - first)
        yield lap, at, block[:size]
        block, first = block[size:], first + size
