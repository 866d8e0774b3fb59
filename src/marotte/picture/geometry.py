"""Transforms, and where a picture's parts lie."""

import cmath
from collections.abc import Iterator, Sequence
from math import comb, radians

import numpy as np

from marotte.picture.curves import Curve, curve, points_of
from marotte.picture.drawing import (
    IDENTITY,
    POINTS_PER_VERB,
    Box,
    Color,
    Group,
    Node,
    Path,
    Shape,
    Transform,
    WarpedImage,
)
from marotte.picture.scene import View
from marotte.picture.view_geometry import model_box

_SOLID = 0.7
_STEPS = np.linspace(0, 1, 9)[1:, None]
_BERNSTEIN = {
    order: np.hstack([comb(order, k) * _STEPS**k * (1 - _STEPS) ** (order - k) for k in range(order + 1)])
    for order in (2, 3)
}


def placed(at: complex, degrees: float = 0.0, across: float = 1.0, down: float = 1.0) -> Transform:
    """The transform that scales by `across` and `down`, turns clockwise on screen, and moves to `at`."""
    turn = cmath.rect(1, radians(degrees))
    return turn.real * across, turn.imag * across, -turn.imag * down, turn.real * down, at.real, at.imag


def combined(outer: Transform, inner: Transform) -> Transform:
    """The transform that applies `inner` and then `outer`."""
    (a, b, c, d, e, f), (g, h, i, j, k, m) = outer, inner
    return a * g + c * h, b * g + d * h, a * i + c * j, b * i + d * j, a * k + c * m + e, b * k + d * m + f


def inverted(transform: Transform) -> Transform:
    """The inverse, or the identity if there is none."""
    a, b, c, d, e, f = transform
    if not (area := a * d - b * c):
        return IDENTITY
    return d / area, -b / area, -c / area, a / area, (c * f - d * e) / area, (b * e - a * f) / area


def moved(transform: Transform, points: Curve) -> Curve:
    a, b, c, d, e, f = transform
    return np.asarray(points.real * complex(a, b) + points.imag * complex(c, d) + complex(e, f))


def moved_point(transform: Transform, point: complex) -> complex:
    return complex(moved(transform, np.array(point)))


def moved_path(transform: Transform, path: Path) -> Path:
    points = moved(transform, points_of(path))
    return Path(path.verbs, np.column_stack([points.real, points.imag]), path.even_odd)


def polylines(path: Path) -> list[Curve]:
    """Each subpath, as points near enough together to be joined by straight lines."""
    points, used = points_of(path), 0
    lines: list[list[complex]] = []
    for verb in path.verbs:
        own, used = points[used : used + POINTS_PER_VERB[verb]], used + POINTS_PER_VERB[verb]
        if verb == "M" or not lines:
            lines.append([*own[-1:]])
        elif verb in "LZ":
            lines[-1].append(own[0] if verb == "L" else lines[-1][0])
        else:
            lines[-1] += [*_BERNSTEIN[len(own)] @ np.append(lines[-1][-1], own)]
    return [np.array(line) for line in lines if line]


def outlines(node: Node, transform: Transform = IDENTITY) -> Iterator[tuple[Curve, bool]]:
    """Every subpath as a polyline, and whether it is filled. Clips are ignored. Other nodes give boxes."""
    if isinstance(node, Group):
        for child in node.children if node.opacity else ():
            yield from outlines(child, combined(transform, node.transform))
    elif isinstance(node, Shape):
        yield from ((moved(transform, line), node.fill is not None) for line in polylines(node.path))
    elif isinstance(node, WarpedImage):
        yield (
            moved(
                transform, corners_of(_box_of(np.asarray(node.points @ (1, 1j), complex)))[[0, 1, 2, 3, 0]]
            ),
            True,
        )
    elif box := model_box(node) if isinstance(node, View) else node.box:
        yield moved(transform, corners_of(box)[[0, 1, 2, 3, 0]]), True


def solid_fills(node: Node, transform: Transform = IDENTITY) -> Iterator[tuple[Shape, Transform, Color]]:
    """The mostly opaque filled shapes in painting order, each with its transform and mean colour."""
    if isinstance(node, Group):
        for child in node.children if node.opacity > _SOLID else ():
            yield from solid_fills(child, combined(transform, node.transform))
    elif isinstance(node, Shape) and (fill := node.fill):
        colors = [fill] if isinstance(fill, tuple) else [color for _, color in fill.stops]
        red, green, blue, alpha = (sum(parts) / len(colors) for parts in zip(*colors, strict=True))
        if alpha > _SOLID:
            yield node, transform, (red, green, blue, 1.0)


def bounds(node: Node, transform: Transform = IDENTITY) -> Box | None:
    """The box round its paths, ignoring the width of strokes. None if it is empty."""
    if not (lines := [line for line, _ in outlines(node, transform)]):
        return None
    return _box_of(np.concatenate(lines))


def _box_of(points: Curve) -> Box:
    x, y = points.real, points.imag
    return float(x.min()), float(y.min()), float(x.max()), float(y.max())


def union(boxes: Sequence[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def corners_of(box: Box) -> Curve:
    """Clockwise from the top left."""
    left, top, right, bottom = box
    return curve((left, top), (right, top), (right, bottom), (left, bottom))


def size_of(box: Box) -> complex:
    return complex(box[2] - box[0], box[3] - box[1])


def middle(box: Box) -> complex:
    return complex(box[0] + box[2], box[1] + box[3]) / 2
