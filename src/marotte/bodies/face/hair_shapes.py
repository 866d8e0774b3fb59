"""What hair is made of."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from marotte.bodies.face.head_projection import HeadProjection
from marotte.bodies.face.palette import Palette
from marotte.motion.channel import Floats
from marotte.picture.curves import Curve, curve, joined, loop, normals, path, points_of, resampled
from marotte.picture.drawing import Group, Paint, Path, Shape
from marotte.picture.paints import faded, radial


class Lock:
    """The hair between two edges, which run from the root to a shared tip."""

    def __init__(self, outer: Curve, inner: Curve, shine_at: float | None = None) -> None:
        self.outer, self.inner, self.shine_at = outer, inner, shine_at

    def outline(self) -> Path:
        corners = (0, len(self.outer) - 1, 2 * len(self.outer) - 2)
        return loop(np.concatenate((self.outer, self.inner[-2::-1])), corners)

    def strand(self, across: float, width: float, start: float, end: float) -> Path:
        """A tapered streak. `across` and `width` are shares of the lock's width, the rest of its length."""
        along = np.linspace(max(start, 0), min(end, 1), 5)
        outer, inner = resampled(self.outer, along), resampled(self.inner, along)
        spine, half = outer + across * (inner - outer), (inner - outer) * width / 2 * (0, 0.75, 1, 0.75, 0)
        return loop(np.concatenate((spine + half, (spine - half)[-2:0:-1])), (0, 4))

    def shapes(self, fill: Paint, colors: Palette) -> Iterator[Shape]:
        yield Shape(self.outline(), fill)
        grooves = (
            (0.94, 0.12, 0.02, 1),
            (0.62, 0.05, 0.42, 0.97),
            (0.34, 0.04, 0, 0.3),
            (0.3, 0.05, 0.55, 0.95),
        )
        yield Shape(joined(self.strand(*groove) for groove in grooves), faded(colors.hair_deep, 0.3))
        if (at := self.shine_at) is not None:
            streaks = (
                (0.16, 0.1, 0.15, 0),
                (0.36, 0.2, 0.12, 0.01),
                (0.58, 0.1, 0.16, -0.01),
                (0.74, 0.08, 0.08, 0),
            )
            shine = [self.strand(u, w, at + off - half, at + off + half) for u, w, half, off in streaks]
            yield Shape(joined(shine), faded(colors.hair_shine, 0.5))


def tuft(root: complex, middle: complex, tip: complex, width: float, shine_at: float | None = None) -> Lock:
    """A lock that bends through `middle` and tapers to its tip."""
    spine = resampled(np.array([root, middle, tip]), np.linspace(0, 1, 5))
    across = normals(spine) * width / 2 * (0.75, 1, 0.9, 0.55, 0)
    return Lock(spine + across, spine - across, shine_at)


class Hairdo(NamedTuple):
    """One style in one colour, seen from the front."""

    front: list[Shape]
    hairline: Path  # It casts a shadow on the forehead.
    back: list[Shape]
    back_hangs: bool = False  # Or else it turns with the skull.


def crown_paint(colors: Palette) -> Paint:
    return radial(
        -20 - 120j, 300, 230,
        (0.2, colors.hair), (0.52, colors.hair_light), (0.8, colors.hair), (1, colors.hair_shade),
    )  # fmt: skip


class DepthShapes:
    """Fixed shapes with a depth for each point, which are shifted by it as the head turns."""

    def __init__(self, shapes: list[Shape], depth_at: Callable[[Curve], Floats]) -> None:
        self._shapes = shapes
        self._points = np.concatenate([curve(), *(points_of(shape.path) for shape in shapes)])
        self._depths = depth_at(self._points)
        self._spans = list(pairwise(np.cumsum([0] + [len(shape.path.points) for shape in shapes]).tolist()))

    def draw(self, view: HeadProjection) -> Group:
        points = path("", self._points + self._depths * view.parallax).points
        return Group(
            tuple(
                Shape(Path(shape.path.verbs, points[start:end]), shape.fill, shape.stroke)
                for shape, (start, end) in zip(self._shapes, self._spans, strict=True)
            )
        )
