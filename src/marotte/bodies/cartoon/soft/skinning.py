"""Moves points with a blend of bones. Rotations are blended, and not places, so a joint keeps its width."""

import numpy as np

from marotte.bodies.cartoon.soft.bone_tree import PosedBones
from marotte.motion.channel import Floats
from marotte.picture.curves import Curve


class SkinnedPoints:
    """`weights` has a row for each point, which adds up to 1, and a column for each bone."""

    def __init__(self, points: Curve, weights: Floats, starts: Curve, ways: Curve) -> None:
        self._points, self._weights, self._starts, self._ways = points, weights, starts, ways
        self._weighted_along = weights * ((points[:, None] - starts) * ways.conj()).real

    def moved(self, posed: PosedBones) -> Curve:
        """By the planar form of dual quaternions."""
        halves = np.exp(0.5j * posed.radians)
        shifts = (posed.starts - halves**2 * posed.unturned) * halves.conj()
        half, shift, slide = _summed(self._weights, halves, shifts, posed.unturned - self._starts)
        [growth] = _summed(self._weighted_along, (posed.stretches - 1) * self._ways)
        half[np.abs(half) < 1e-9] = 1  # Between bones that are a whole turn apart.
        return np.asarray((half * (self._points + slide + growth) + shift) / half.conj())


def _summed(weights: Floats, *columns: Curve) -> Curve:
    """`weights @ column` for each, as one real product. einsum starts no threads, as BLAS would."""
    parts = np.array([part for column in columns for part in (column.real, column.imag)])
    sums = np.einsum("pb,cb->cp", weights, parts)
    return np.asarray(sums[::2] + 1j * sums[1::2])
