"""Smooths recorded motion both ways in time, so that nothing is delayed."""

import numpy as np

from marotte.motion.channel import Samples

_PASSES = 3  # Of a moving average, which come close to a Gaussian.


def margin_ticks(width_ticks: float) -> int:
    """How many rows either side a smoothed row depends on."""
    return _PASSES * _radius(width_ticks)


def _radius(width_ticks: float) -> int:
    return max(1, round(width_ticks / 2)) if width_ticks else 0


def smoothed(rows: Samples, width_ticks: float) -> Samples:
    """Each column averaged over about `width_ticks` rows. NaN is left out of averages, and stays NaN."""
    radius, known = _radius(width_ticks), ~np.isnan(rows)
    sums = np.stack([np.where(known, rows, 0), known], dtype=float)
    reach = margin_ticks(width_ticks)
    sums = np.pad(sums, ((0, 0), (reach, reach), (0, 0)))  # So that where the rows were cut does not matter.
    for _ in range(_PASSES):
        running = np.pad(sums, ((0, 0), (radius + 1, radius), (0, 0))).cumsum(axis=1)
        sums = running[:, 2 * radius + 1 :] - running[:, : -2 * radius - 1]
    sums = sums[:, reach:-reach]
    return np.where(known, sums[0] / np.maximum(sums[1], 1), np.nan).astype(np.float32)
