"""The covers that come with Marotte, and any cover as rings that match point for point."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from marotte.bodies.skeleton.parts import Cover, Ring

Outline = NDArray[np.complex128]  # A ring's points as x + yj, anticlockwise.


def oval(at: float, across: float, deep: float | None = None, ahead: float = 0.0, points: int = 8) -> Ring:
    turns = np.arange(points) * 2 * np.pi / points
    x, y = across * np.cos(turns), (across if deep is None else deep) * np.sin(turns) + ahead
    return Ring(at, tuple(zip((x.round(3) + 0).tolist(), (y.round(3) + 0).tolist(), strict=True)))


def _turned(*profile: tuple[float, float], dome: float = 1.0) -> Cover:
    return Cover(tuple(oval(at, radius) for at, radius in profile), dome)


_SQUARE = (
    (1.0, 0.0),
    (1.0, 1.0),
    (0.0, 1.0),
    (-1.0, 1.0),
    (-1.0, 0.0),
    (-1.0, -1.0),
    (0.0, -1.0),
    (1.0, -1.0),
)

COVERS = {
    "tube": _turned((0, 1), (1, 1)),
    "muscle": _turned((0, 1), (0.35, 1.3), (1, 1)),
    "barrel": _turned((0, 0.75), (0.25, 1.1), (0.75, 1.1), (1, 0.75)),
    "ball": _turned((0, 0.35), (0.17, 0.82), (0.5, 1.08), (0.83, 0.82), (1, 0.35), dome=0.2),
    "egg": _turned((0, 0.45), (0.15, 0.92), (0.42, 1.08), (0.8, 0.75), (1, 0.3), dome=0.3),
    "horn": _turned((0, 1), (0.5, 0.65), (1, 0.1)),
    "paddle": Cover((oval(0, 0.8, 0.6), oval(0.55, 1.4, 0.35), oval(1, 0.7, 0.25))),
    "box": Cover((Ring(0, _SQUARE), Ring(1, _SQUARE)), dome=0),
}


@dataclass(frozen=True, eq=False)
class Profile:
    places: tuple[float, ...]
    outlines: Outline  # A row for each place.
    dome: float

    def at(self, place: float) -> Outline:
        after = next((n for n, each in enumerate(self.places) if each >= place), len(self.places) - 1)
        if not after or self.places[after] <= place:
            return np.asarray(self.outlines[after])
        part = (place - self.places[after - 1]) / (self.places[after] - self.places[after - 1])
        return np.asarray(self.outlines[after - 1] * (1 - part) + self.outlines[after] * part)


@lru_cache(maxsize=256)
def profile_of(cover: Cover, is_flipped: bool, is_smoothed: bool) -> Profile:
    count, outlines = max(len(ring.points) for ring in cover.rings), list[Outline]()
    for ring in cover.rings:
        outline = np.array([complex(-x if is_flipped else x, y) for x, y in ring.points])
        outline = with_count(outline[::-1] if (ring.area() < 0) != is_flipped else outline, count)
        if is_smoothed:  # Makes up for the shrinking of subdivision.
            outline = outline.mean() + (outline - outline.mean()) * 3 / (2 + np.cos(2 * np.pi / count))
        outlines.append(np.roll(outline, -best_start(outlines[-1], outline)) if outlines else outline)
    return Profile(tuple(ring.at for ring in cover.rings), np.array(outlines), cover.dome)


def with_count(outline: Outline, count: int) -> Outline:
    """The same shape with more points, shared evenly among its sides."""
    if count == len(outline):
        return outline
    corners = (2 * np.arange(len(outline) + 1) * count + len(outline)) // (2 * len(outline))
    return np.asarray(np.interp(np.arange(count), corners, np.append(outline, outline[0])))


def best_start(first: Outline, second: Outline) -> int:
    """The index in `second` to join to `first[0]`, for the least twist. Both have as many points."""
    likeness = np.fft.ifft(np.fft.fft(second - second.mean()) * np.fft.fft(first - first.mean()).conj())
    return int(likeness.real.round(9).argmax())
