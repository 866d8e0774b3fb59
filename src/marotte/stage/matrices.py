"""4 by 4 matrices for placing things, with y up and z towards the audience."""

from math import atan2, cos, degrees, radians, sin

import numpy as np
from numpy.typing import ArrayLike

from marotte.motion.channel import Floats
from marotte.motion.rotations import of_quaternions, parted, quaternions_of, rigid, unit
from marotte.picture.drawing import Transform

FLIP_Y = np.diag([1.0, -1, 1, 1])  # Between a drawing's axes and the stage's.


def shifted(by: ArrayLike) -> Floats:
    matrix = np.eye(4)
    matrix[:3, 3] = by
    return matrix


def scaled(x: float, y: float, z: float) -> Floats:
    return np.diag([x, y, z, 1.0])


def turned(turn: float = 0.0, forward: float = 0.0, right: float = 0.0) -> Floats:
    """In degrees: about the upright, after leaning forward, after leaning to the right."""
    (a, b), (c, d), (e, f) = ((cos(each), sin(each)) for each in map(radians, (turn, forward, right)))
    return np.array(
        [
            (a * e - b * d * f, a * f + b * d * e, b * c, 0),
            (-c * f, c * e, -d, 0),
            (-b * e - a * d * f, -b * f + a * d * e, a * c, 0),
            (0, 0, 0, 1),
        ]
    )


def from_transform(transform: Transform) -> Floats:
    """Z is scaled as y is, so that the matrix can be inverted."""
    a, b, c, d, e, f = transform
    return np.array([(a, c, 0, e), (b, d, 0, f), (0, 0, max(abs(complex(c, d)), 1e-12), 0), (0, 0, 0, 1)])


def to_transform(matrix: Floats) -> Transform:
    (a, c, _, e), (b, d, _, f) = matrix[:2].tolist()
    return a, b, c, d, e, f


def undone(matrix: Floats) -> Floats:
    """Its inverse, or the nearest thing if it flattens."""
    return np.asarray(np.linalg.pinv(matrix), float)


def moved_point(matrix: Floats, point: ArrayLike) -> Floats:
    return np.asarray(matrix[:3, :3] @ np.asarray(point) + matrix[:3, 3])


def blended(one: Floats, other: Floats, part: float, about: Floats) -> Floats:
    """Part of the way between two placings of a thing, whose point `about` goes in a straight line."""
    if part <= 0 or part >= 1:
        return other if part >= 1 else one
    _, rotations, scales = parted(np.array([one, other]))
    first, second = quaternions_of(rotations)
    rotation = of_quaternions(unit(first * (1 - part) + np.copysign(part, first @ second) * second))
    linear = rotation * (scales[0] * (1 - part) + scales[1] * part)
    place = moved_point(one, about) * (1 - part) + moved_point(other, about) * part
    return rigid(linear, place - linear @ about)


def standing_axes(matrix: Floats) -> Floats:
    """Its turn about the upright alone, as a 3 by 3 matrix."""
    return turned(degrees(atan2(matrix[0, 2], matrix[2, 2])))[:3, :3]
