"""Smooth paths from a few points. A point is the complex number x + yj, so it adds, scales and turns."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from marotte.picture.drawing import Path, Transform

Curve = NDArray[np.complex128]


def curve(*points: tuple[float, float]) -> Curve:
    return np.array([complex(x, y) for x, y in points])


def path(verbs: str, points: ArrayLike) -> Path:
    return Path(verbs, np.ascontiguousarray(points, np.complex128).view(np.float64).reshape(-1, 2))


def points_of(source: Path) -> Curve:
    return source.points[:, 0] + 1j * source.points[:, 1]


def joined(paths: Iterable[Path]) -> Path:
    """The paths as one. Where they overlap, they must wind the same way, or they cut a hole."""
    parts = list(paths)
    return Path("".join(part.verbs for part in parts), np.concatenate([part.points for part in parts]))


def straight(points: Curve, *, is_closed: bool) -> Path:
    return path("M" + "L" * (len(points) - 1) + "Z" * is_closed, points)


def loop(points: Curve, corners: tuple[int, ...] = ()) -> Path:
    """The closed Catmull-Rom spline through the points, sharp at the indices in `corners`."""
    return path("M" + "C" * len(points) + "Z", _bezier_weights(len(points), corners) @ points)


def between(first: Curve, second: Curve) -> Path:
    """The area between two splines that share both their ends."""
    return loop(np.concatenate((first, second[-2:0:-1])), (0, len(first) - 1))


def normals(spine: Curve) -> Curve:
    """Unit vectors across a curve: upwards, where it runs to the right."""
    tangents = _tangent_weights(len(spine)) @ spine
    across: Curve = -1j * tangents / (np.abs(tangents) + 1e-9)
    return across


def ribbon(spine: Curve, widths: NDArray[np.float64]) -> Path:
    """A brush stroke with a width at each point of its spine. It comes to a point at both ends."""
    offsets = normals(spine) * (widths / 2)
    return between(spine + offsets, spine - offsets)


def resampled(points: Curve, places: NDArray[np.float64]) -> Curve:
    """Points on the open spline through `points`, at places from 0 (its start) to 1 (its end)."""
    spans = len(points) - 1
    controls = _bezier_weights(len(points), (0, spans)) @ points
    span = np.minimum((places * spans).astype(np.intp), spans - 1)
    t = places * spans - span
    a, b, c, d = (controls[3 * span + step] for step in range(4))
    found: Curve = (1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d
    return found


def crescents(*arcs: tuple[complex, complex, complex, float]) -> Path:
    """Strokes that taper to both ends, each given as its start, middle, end and greatest width."""
    points: list[complex] = []
    for start, middle, end, width in arcs:
        control = 2 * middle - (start + end) / 2
        across = 1j * width * (end - start) / (abs(end - start) + 1e-9)
        points += (start, control + across, end, control - across, start)
    return path("MQQZ" * len(arcs), points)


def ellipse(centre: complex, radius_x: float, radius_y: float) -> Path:
    handle = 0.5523  # The length at which four cubics best fit a circle.
    quarter = np.array([1 + handle * 1j, handle + 1j, 1j])
    unit = np.concatenate(([1], quarter, quarter * 1j, -quarter, quarter * -1j))
    return path("MCCCCZ", centre + radius_x * unit.real + 1j * radius_y * unit.imag)


def slab(centre: complex, half_width: float, half_height: float, radius: float) -> Path:
    """A rectangle with rounded corners."""
    points = []
    for x, y, heading in ((1, -1, 1), (1, 1, 1j), (-1, 1, -1), (-1, -1, -1j)):
        corner = centre + complex(x * half_width, y * half_height)
        points += [corner - radius * heading, corner, corner + radius * heading * 1j]
    return path("MQLQLQLQZ", points)


def axes(origin: complex, x_axis: complex, y_axis: complex) -> Transform:
    """The transform that puts the origin and the two unit vectors here."""
    return (x_axis.real, x_axis.imag, y_axis.real, y_axis.imag, origin.real, origin.imag)


@cache
def _bezier_weights(count: int, corners: tuple[int, ...]) -> Curve:
    """The matrix that takes a loop's points to its cubics' points."""
    here = np.eye(count, dtype=np.complex128)
    following, previous = np.roll(here, -1, axis=0), np.roll(here, 1, axis=0)
    leaving, arriving = here + (following - previous) / 6, here - (following - previous) / 6
    for corner in corners:
        after, before = (corner + 1) % count, (corner - 1) % count
        leaving[corner] = (here[corner] + (here if after in corners else arriving)[after]) / 2
        arriving[corner] = (here[corner] + (here if before in corners else leaving)[before]) / 2
    cubics = np.stack((leaving, np.roll(arriving, -1, axis=0), following), axis=1)
    return np.concatenate((here[:1], cubics.reshape(-1, count)))


@cache
def _tangent_weights(count: int) -> Curve:
    return np.asarray(np.gradient(np.eye(count), axis=0), np.complex128)
