"""Changes to a cover's rings. Each raises ValueError if what is left would be no cover."""

from dataclasses import replace

import numpy as np

from marotte.bodies.skeleton.covers import Outline, profile_of
from marotte.bodies.skeleton.parts import Cover, Ring

_CLOSEST = 0.03  # Of two rings, along the connection.
_FREEHAND_POINTS = 16


def outline_of(ring: Ring) -> Outline:
    return np.array([complex(*point) for point in ring.points])


def ring_of(at: float, outline: Outline) -> Ring:
    return Ring(round(at, 3), tuple((round(p.real, 3) + 0, round(p.imag, 3) + 0) for p in outline.tolist()))


def with_outline(cover: Cover, index: int, outline: Outline, at: float | None = None) -> Cover:
    """The first and last rings stay at the ends, and no ring passes another."""
    rings = [*cover.rings]
    if at is None or index in (0, len(rings) - 1):
        at = rings[index].at
    else:
        low, high = rings[index - 1].at + _CLOSEST, rings[index + 1].at - _CLOSEST
        at = min(max(at, low), high) if low <= high else rings[index].at
    rings[index] = ring_of(at, outline)
    return replace(cover, rings=tuple(rings))


def with_ring_at(cover: Cover, at: float) -> tuple[Cover, int]:
    """The cover with a new ring of the shape that it has there, and that ring's index."""
    if min(abs(ring.at - at) for ring in cover.rings) < _CLOSEST / 2 or not 0 < at < 1:
        raise ValueError("a new ring needs room between two others")
    index = sum(ring.at < at for ring in cover.rings)
    ring = ring_of(at, profile_of(cover, False, False).at(at))
    return replace(cover, rings=(*cover.rings[:index], ring, *cover.rings[index:])), index


def without_ring(cover: Cover, index: int) -> Cover:
    if index in (0, len(cover.rings) - 1):
        raise ValueError("a cover keeps the rings at its two ends")
    return replace(cover, rings=(*cover.rings[:index], *cover.rings[index + 1 :]))


def with_point(outline: Outline, point: complex) -> tuple[Outline, int]:
    """The outline with the point inserted where it lengthens it least, and the point's index."""
    after = np.roll(outline, -1)
    index = int((abs(outline - point) + abs(after - point) - abs(after - outline)).argmin()) + 1
    return np.insert(outline, index, point), index


def simplified(trail: Outline) -> Outline:
    """A freehand loop as a few points. Those that enclose least go first, so corners stay."""
    points = trail[:: max(len(trail) // 200, 1)]
    while len(points) > 3:
        areas = np.abs(((np.roll(points, 1) - points).conj() * (np.roll(points, -1) - points)).imag)
        if len(points) <= _FREEHAND_POINTS and areas.min() > 1e-3:
            break
        points = np.delete(points, areas.argmin())
    return points


def silhouette(cover: Cover) -> Outline:
    """The cover's outline from the side: the place along the connection, and Y as the imaginary part."""
    places = np.array([ring.at for ring in cover.rings])
    tops, bottoms = (np.array([end(y for _, y in r.points) for r in cover.rings]) for end in (max, min))
    return np.concatenate([places + 1j * tops, (places + 1j * bottoms)[::-1]])
