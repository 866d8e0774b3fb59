"""Keyframes with Bézier handles: as motion for a clip to play, and fitted to a recorded track."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from marotte.errors import require
from marotte.motion.channel import Floats, Mask, Samples
from marotte.motion.easing import bezier, bezier_parameter


@dataclass(frozen=True)
class Key:
    time_s: float  # When, in seconds of the clip's own time.
    value: float  # The channel's value then.
    # Seconds and value to the handle before it, and then to the one after. Left out, they are smooth.
    handles: tuple[float, ...] = ()
    hold: bool = False  # Stay at this value until the next key.

    def __post_init__(self) -> None:
        require(0 <= self.time_s <= 86_400, "time_s must be from 0 to 86400")
        require(
            all(abs(n) <= 1e9 for n in (self.value, *self.handles)), "value and handles must be within ±1e9"
        )
        require(
            len(self.handles) in (0, 4), "handles needs four numbers: seconds and value, before and after"
        )


def handles_of(keys: Sequence[Key]) -> Floats:
    """Four numbers a key. No handle reaches past a neighbour, and no smooth one overshoots."""
    times_s, values = np.array([(key.time_s, key.value) for key in keys]).T
    before_s, after_s = np.diff(times_s, prepend=times_s[0]), np.diff(times_s, append=times_s[-1])
    slopes = np.diff(values) / np.diff(times_s)
    left, right = np.append(0, slopes), np.append(slopes, 0)
    slope = np.divide(2 * left * right, left + right, out=np.zeros(len(keys)), where=left * right > 0)
    handles: Floats = np.column_stack([-before_s, -before_s * slope, after_s, after_s * slope]) / 3
    for number, key in enumerate(keys):
        if key.handles:
            handles[number] = key.handles
    handles[:, 0], handles[:, 2] = handles[:, 0].clip(-before_s, 0), handles[:, 2].clip(0, after_s)
    return handles


class Keyframes:
    """Keys as a `Motion`. A track drives from `lead_s` before its first key, so its cross-fade ends by then.

    Earlier it has its first key's value, undriven, or NaN if it has no lead. `choices` and `switched`
    channels have no lead.
    """

    printed = False

    def __init__(
        self,
        tracks: Mapping[str, Sequence[Key]],
        choices: Collection[str] = (),
        lead_s: float = 0,
        switched: Collection[str] = (),
    ) -> None:
        self.names = tuple(tracks)
        self._leads_s = [0 if name in choices or name in switched else lead_s for name in tracks]
        self._tracks = []
        for name, keys in tracks.items():
            rows = np.array([(key.time_s, key.value, key.hold or name in choices) for key in keys])
            self._tracks.append((rows[:, 0], rows[:, 1], rows[:, 2] > 0, handles_of(keys)))

    def sample(self, times_s: Floats) -> tuple[Samples, Mask]:
        sampled = np.empty((len(times_s), len(self.names)), np.float32)
        driven = np.empty(sampled.shape, bool)
        for track, (at_s, values, holds, handles) in enumerate(self._tracks):
            a, lead_s = np.searchsorted(at_s, times_s + 1e-5, "right") - 1, self._leads_s[track]
            driven[:, track] = times_s + 1e-5 >= at_s[0] - lead_s
            sampled[:, track] = np.where(driven[:, track] | (lead_s > 0), values[a.clip(0)], np.nan)
            moving = np.flatnonzero((a >= 0) & (a < len(at_s) - 1) & ~holds[a])
            if not len(moving):
                continue
            a, b = a[moving], a[moving] + 1
            xs = np.array([at_s[a], at_s[a] + handles[a, 2], at_s[b] + handles[b, 0], at_s[b]])
            ys = np.array([values[a], values[a] + handles[a, 3], values[b] + handles[b, 1], values[b]])
            sampled[moving, track] = bezier(ys, _parameter(xs, times_s[moving]))
        return sampled, driven


def _parameter(xs: Floats, times_s: Floats) -> Floats:
    t: Floats = ((times_s - xs[0]) / (xs[3] - xs[0])).clip(0, 1)
    if np.abs(bezier(xs, t) - times_s).max() < 2e-6:  # As with handles a third of the way along.
        return t
    return bezier_parameter(xs, times_s)


def fit_keys(times_s: Floats, values: Floats, tolerance: float) -> tuple[Key, ...]:
    """Few keys whose curve stays within `tolerance` of every value. Each span is made as long as will fit."""
    knots, handles, last = [0], [[0.0] * 4], len(values) - 1
    while (start := knots[-1]) < last:
        fits, fails, reach = start + 1, last + 1, 2
        while fails - fits > 1:
            end = min(start + reach, last) if fails > last else (fits + fails) // 2
            if _span(times_s[start : end + 1], values[start : end + 1])[2] <= tolerance:
                fits, reach = end, 2 * reach
            else:
                fails = end
        out, into, _ = _span(times_s[start : fits + 1], values[start : fits + 1])
        third_s = float(times_s[fits] - times_s[start]) / 3
        handles[-1][2:] = third_s, out
        handles.append([-third_s, into, 0.0, 0.0])
        knots.append(fits)
    return tuple(
        Key(round(float(times_s[k]), 6), round(float(values[k]), 5), tuple(round(n, 6) + 0.0 for n in own))
        for k, own in zip(knots, handles, strict=True)
    )


def _span(times_s: Floats, values: Floats) -> tuple[float, float, float]:
    """The heights of the two handles that fit best, and the worst error.

    Between the values too, or a curve could meet a sudden step by swinging wildly from one tick to the next.
    """
    t = np.linspace(0, 1, 3 * len(values) - 2)
    values = np.interp(t, (times_s - times_s[0]) / (times_s[-1] - times_s[0]), values)
    rise = values[-1] - values[0]
    basis = np.column_stack([3 * t * (1 - t) ** 2, 3 * t * t * (1 - t)])
    bulge = values - values[0] - rise * t
    fitted = np.linalg.lstsq(basis, bulge)[0]
    return (
        float(rise / 3 + fitted[0]),
        float(fitted[1] - rise / 3),
        float(np.abs(basis @ fitted - bulge).max()),
    )
