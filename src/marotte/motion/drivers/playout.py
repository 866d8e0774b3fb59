"""Which tick of another engine's performance to show at each tick of this one.

Time passes only by calls to `advance`. `newest`, `cursor` and the lags are in the sender's ticks.
"""

from collections import deque
from math import ceil
from statistics import median

PATIENCE_S = 0.25  # A longer silence is an outage, and not jitter to be waited out.
_WINDOW_S = 5.0
_LATE_SHARE = 0.01  # Of ticks, which may find that their frame has not come.
_REVIEWS_HZ = 10
_FIRST_MARGIN_S = 0.05
_STALE_S = 1.0
_GENTLEST, _STEEPEST = 0.03, 0.25  # By how much it plays faster or slower while the delay changes.


class Playout:
    """Keeps `cursor` just far enough behind the newest frame that the next has nearly always arrived.

    The lag settles on a whole number of ticks, so at equal rates frames pass through unblended.
    """

    def __init__(self, sender_hz: int, own_hz: int, newest: int) -> None:
        self._sender_hz, self._own_hz, self._ticks = sender_hz, own_hz, 0
        self._margin = max(1.0, sender_hz / own_hz)
        self._delays = deque([-float(newest)], maxlen=ceil(_WINDOW_S * own_hz))
        self._lag = self._wanted_lag = float(ceil(max(_FIRST_MARGIN_S * sender_hz, self._margin)) - newest)

    @property
    def _now(self) -> float:
        return self._ticks * self._sender_hz / self._own_hz

    @property
    def cursor(self) -> float:
        return self._now - self._lag

    @property
    def wait_s(self) -> float:
        """How long the usual frame waits to be shown. Half a tick of that is before it is even read."""
        return max(self._lag - median(self._delays), 0) / self._sender_hz + 0.5 / self._own_hz

    def needs_restart(self, newest: int) -> bool:
        """Whether the cursor is so far from the newest frame that it should start again."""
        ahead = newest - self.cursor
        return not -PATIENCE_S * self._sender_hz - 1 <= ahead <= _STALE_S * self._sender_hz + 3 * self._margin

    def advance(self, newest: int) -> None:
        self._ticks += 1
        self._delays.append(self._now - newest)
        if self._ticks % ceil(self._own_hz / _REVIEWS_HZ) == 0:
            delays = sorted(self._delays)
            worst = delays[-1 - int(len(delays) * _LATE_SHARE)]
            self._wanted_lag = float(ceil(worst + self._margin - 1e-9))
        if error := self._wanted_lag - self._lag:
            share = _STEEPEST if error > 0 else min(max(-error / self._sender_hz, _GENTLEST), _STEEPEST)
            most = share * self._sender_hz / self._own_hz
            self._lag = (
                self._wanted_lag if abs(error) <= most else self._lag + most * (1 if error > 0 else -1)
            )
