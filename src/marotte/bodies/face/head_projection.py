"""The head's turn: where a point drawn on the front view lands after yaw and pitch.

The origin lies between the eyes, the face is 400 wide, and depth runs towards the viewer. The turn is a warp
that never folds over, so nothing needs hiding or reordering.
"""

import math
from typing import NamedTuple, Self, TypeVar

import numpy as np

from marotte.picture.curves import Curve, axes, crescents
from marotte.picture.drawing import Path, Transform

FACE_HALF_WIDTH = 200.0
FACE_HALF_HEIGHT = 250.0
FACE_DEPTH = 160.0
YAW_SHOWN = 0.72
PITCH_SHOWN = 0.72

Place = TypeVar("Place", complex, Curve)
Arc = tuple[complex, complex, complex, float]  # Start, middle, end and width.


def mirrored(point: Place, side: int) -> Place:
    """A point drawn for the viewer's right, on either side."""
    return point if side > 0 else -point.conjugate()


def both_sides(half: Curve) -> Curve:
    """A whole outline from its right half, which starts and ends on the centre line."""
    return np.concatenate((half, mirrored(half[-2:0:-1], -1)))


class HeadProjection(NamedTuple):
    narrowing: float
    shortening: float
    parallax: complex  # How far a point moves for each unit of its depth.

    @classmethod
    def turned(cls, yaw_degrees: float, pitch_degrees: float) -> Self:
        yaw, pitch = math.radians(yaw_degrees * YAW_SHOWN), math.radians(pitch_degrees * PITCH_SHOWN)
        return cls(math.cos(yaw), math.cos(pitch), complex(math.sin(yaw), -math.sin(pitch)))

    def on_face(self, point: Place, lift: float = 0.0) -> Place:
        """Projects a point that is on the skin, or `lift` in front of it."""
        x, y = point.real, point.imag
        across, down = x * x / FACE_HALF_WIDTH**2, y * y / FACE_HALF_HEIGHT**2
        depth = FACE_DEPTH + lift - across * (88 + 32 * across) - 30 * down
        placed: Place = x * self.narrowing + y * (1j * self.shortening) + depth * self.parallax
        return placed

    def patch(self, centre: complex, x_axis: complex, y_axis: complex, lift: float = 0.0) -> Transform:
        """The transform that lays flat artwork on the skin."""
        origin = self.on_face(centre, lift)
        across = (self.on_face(centre + x_axis, lift) - self.on_face(centre - x_axis, lift)) / 2
        down = (self.on_face(centre + y_axis, lift) - self.on_face(centre - y_axis, lift)) / 2
        return axes(origin, across, down)

    def lines(self, *arcs: Arc, side: int = 1, lift: float = 0.0) -> Path:
        """Tapered lines on the skin."""

        def place(point: complex) -> complex:
            return self.on_face(mirrored(point, side), lift)

        return crescents(*((place(a), place(b), place(c), width) for a, b, c, width in arcs))
