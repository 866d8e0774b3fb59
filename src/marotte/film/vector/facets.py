"""Flat triangles over a grid of samples: dividing them, rasterising them, and joining them into paths."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from marotte.motion.channel import Floats, Indices, Mask
from marotte.picture.drawing import Path

X, Y, DEPTH = range(3)
STEPS_A_SAMPLE = 4  # Paths are in whole steps, which are short to write.

_ROUND = np.arange(3)
_SAMPLED_AT_ONCE = 20_000


class Facets(NamedTuple):
    corners: Floats  # Shape (n, 3, k): x, y, depth, and whatever else varies over them.
    tags: Indices  # A number for each, which its pieces keep.

    def where(self, chosen: Mask | np.bool_ | Indices) -> "Facets":
        return Facets(self.corners[chosen], self.tags[chosen])

    def sides(self) -> Floats:
        """The length of the side after each corner."""
        flat = self.corners[..., X] + 1j * self.corners[..., Y]
        return np.asarray(np.abs(flat[:, (1, 2, 0)] - flat))

    def areas(self) -> Floats:
        """Twice each one's area. With y down, it is negative if the corners run anticlockwise on screen."""
        a, b, c = self.corners[..., :2].swapaxes(0, 1)
        return _crossed(b - a, c - a)


def together(*parts: Facets) -> Facets:
    return Facets(np.concatenate([part.corners for part in parts]), np.concatenate([p.tags for p in parts]))


def halved(facets: Facets) -> tuple[Facets, Facets]:
    """Each split across its longest side. A half's first two corners are the ends of the cut."""
    a, b, c = _turned(facets.corners, facets.sides().argmax(axis=1))
    middle, tags = (a + b) / 2, facets.tags
    return Facets(np.stack([middle, c, a], axis=1), tags), Facets(np.stack([c, middle, b], axis=1), tags)


def cut(facets: Facets, column: int, level: float) -> Facets:
    """The facets, split so that each lies wholly on one side of where this column equals `level`."""
    is_over = facets.corners[..., column] > level
    is_crossed = is_over.any(axis=1) & ~is_over.all(axis=1)
    is_over, crossed = is_over[is_crossed], facets.where(is_crossed)
    lone, b, c = _turned(
        crossed.corners, (is_over == (is_over.sum(axis=1, keepdims=True) == 1)).argmax(axis=1)
    )
    to_b, to_c = (
        lone + (far - lone) * ((level - lone[:, column]) / (far - lone)[:, column])[:, None] for far in (b, c)
    )
    pieces = (lone, to_b, to_c), (to_b, b, c), (to_b, c, to_c)
    return together(facets.where(~is_crossed), *(Facets(np.stack(p, axis=1), crossed.tags) for p in pieces))


def sampled(facets: Facets, width: int, height: int) -> tuple[Indices, Indices, Floats]:
    """Rasterises them. For each sample that a facet covers: the facet, the sample's flat index, the depth."""
    found = []
    for first in range(0, len(facets.tags) or 1, _SAMPLED_AT_ONCE):
        corners = facets.corners[first : first + _SAMPLED_AT_ONCE, :, :3]
        low, high = (
            np.ceil(ends - 0.5).clip(0, (width, height)).astype(np.intp)
            for ends in (corners[..., :2].min(axis=1), corners[..., :2].max(axis=1))
        )
        a, b, c = corners.swapaxes(0, 1)
        areas = _crossed(b - a, c - a)
        counts = (high - low).prod(axis=1) * (np.abs(areas) > 1e-9)
        owners = np.repeat(np.arange(len(counts)), counts)
        down, across = np.divmod(
            np.arange(len(owners)) - (counts.cumsum() - counts)[owners], (high - low)[owners, X]
        )
        at = low[owners] + np.column_stack([across, down])
        offsets = at + 0.5 - a[owners, :2]
        of_b, of_c = (_crossed(offsets, side[owners]) / areas[owners] for side in (c - a, a - b))
        inside = (of_b >= 0) & (of_c >= 0) & (of_b + of_c <= 1)
        depths = a[owners, DEPTH] + of_b * (b - a)[owners, DEPTH] + of_c * (c - a)[owners, DEPTH]
        found.append((first + owners[inside], (at @ (1, width))[inside], depths[inside]))
    owners, samples, depths = map(np.concatenate, zip(*found, strict=True))
    return owners, samples, depths


def joined(facets: Facets) -> Path:
    """The outline of their union, in `STEPS_A_SAMPLE` units a sample."""
    steps = (STEPS_A_SAMPLE * facets.corners[..., :2]).round()
    spots = steps[..., X] + 1j * steps[..., Y]
    spots = np.where(facets.areas()[:, None] < 0, spots[:, ::-1], spots)
    onward: dict[complex, list[complex]] = defaultdict(list)
    for start, end in zip(spots.ravel().tolist(), spots[:, (1, 2, 0)].ravel().tolist(), strict=True):
        if start in onward[end]:
            onward[end].remove(start)
        elif start != end:
            onward[start].append(end)
    verbs, points = [], []
    for start, ends in onward.items():
        while ends:
            loop = [start]
            while (spot := onward[loop[-1]].pop()) != start:
                loop.append(spot)
            verbs.append(f"M{'L' * (len(loop) - 1)}Z")
            points += loop
    return Path("".join(verbs), np.column_stack([np.real(points), np.imag(points)]))


def _turned(corners: Floats, firsts: Indices) -> Floats:
    """The three corners along the first axis, each facet's starting from the one given."""
    return np.asarray(corners[np.arange(len(corners)), (firsts + _ROUND[:, None]) % 3])


def _crossed(one: Floats, other: Floats) -> Floats:
    return one[:, X] * other[:, Y] - one[:, Y] * other[:, X]
