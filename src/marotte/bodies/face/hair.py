"""The hair: a side-parted bob, built once from locks and then only shifted by depth."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np

from marotte.bodies.face import palette
from marotte.bodies.face.shading import faded, linear, radial
from marotte.bodies.face.view import View, mirrored
from marotte.motion.channel import Floats
from marotte.picture.curves import Curve, curve, joined, loop, path, points_of, resampled
from marotte.picture.drawing import Group, Paint, Path, Shape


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

    def shapes(self, fill: Paint) -> Iterator[Shape]:
        yield Shape(self.outline(), fill)
        grooves = (
            (0.94, 0.12, 0.02, 1),
            (0.62, 0.05, 0.42, 0.97),
            (0.34, 0.04, 0, 0.3),
            (0.3, 0.05, 0.55, 0.95),
        )
        yield Shape(joined(self.strand(*groove) for groove in grooves), faded(palette.HAIR_DEEP, 0.3))
        if (at := self.shine_at) is not None:
            streaks = (
                (0.16, 0.1, 0.15, 0),
                (0.36, 0.2, 0.12, 0.01),
                (0.58, 0.1, 0.16, -0.01),
                (0.74, 0.08, 0.08, 0),
            )
            shine = [self.strand(u, w, at + off - half, at + off + half) for u, w, half, off in streaks]
            yield Shape(joined(shine), faded(palette.HAIR_SHINE, 0.5))


class Relief:
    """Fixed shapes whose every point has a depth, so that one sum turns them all."""

    def __init__(self, shapes: list[Shape], depth_at: Callable[[Curve], Floats]) -> None:
        self._shapes = shapes
        self._points = np.concatenate([points_of(shape.path) for shape in shapes])
        self._depths = depth_at(self._points)
        self._spans = list(pairwise(np.cumsum([0] + [len(shape.path.points) for shape in shapes]).tolist()))

    def draw(self, view: View) -> Group:
        points = path("", self._points + self._depths * view.parallax).points
        return Group(
            tuple(
                Shape(Path(shape.path.verbs, points[start:end]), shape.fill, shape.stroke)
                for shape, (start, end) in zip(self._shapes, self._spans, strict=True)
            )
        )


_CROWN_RIGHT = Lock(
    curve((52, -288), (-14, -322), (-122, -302), (-214, -226), (-260, -118), (-256, -20), (-214, 34)),
    curve((57, -245), (-10, -262), (-90, -240), (-160, -180), (-200, -95), (-210, -25), (-214, 34)),
    shine_at=0.36,
)
_SWEEP_RIGHT = Lock(
    curve((55, -262), (-14, -284), (-104, -258), (-180, -192), (-222, -104), (-220, -24), (-190, 44)),
    curve((62, -205), (10, -205), (-60, -175), (-122, -135), (-166, -84), (-184, -24), (-190, 44)),
    shine_at=0.37,
)
_FRINGE = Lock(
    curve((59, -232), (2, -250), (-66, -226), (-120, -180), (-164, -130), (-204, -94), (-246, -82)),
    curve((66, -200), (38, -176), (-8, -146), (-66, -118), (-130, -97), (-194, -82), (-246, -82)),
    shine_at=0.36,
)
_CROWN_LEFT = Lock(
    curve((40, -286), (104, -300), (176, -264), (230, -192), (255, -104), (249, -18), (214, 34)),
    curve((46, -240), (96, -245), (145, -215), (183, -160), (204, -92), (212, -25), (214, 34)),
    shine_at=0.36,
)
_SWEEP_LEFT = Lock(
    curve((55, -252), (102, -262), (160, -226), (200, -164), (220, -92), (215, -22), (190, 44)),
    curve((60, -202), (88, -190), (124, -160), (157, -118), (178, -68), (187, -14), (190, 44)),
    shine_at=0.38,
)
_WISP = Lock(
    curve((60, -215), (44, -186), (22, -156), (-4, -132), (-34, -116)),
    curve((68, -204), (58, -176), (38, -148), (6, -126), (-34, -116)),
)
_FRONT_LOCKS = (_CROWN_LEFT, _SWEEP_LEFT, _CROWN_RIGHT, _SWEEP_RIGHT, _WISP, _FRINGE)

# Drawn for the viewer's right, and mirrored.
_BACK_EDGES = (
    (
        curve((215, -170), (262, -60), (280, 40), (302, 130), (292, 215), (240, 278), (170, 292)),
        curve((160, -150), (190, -50), (205, 40), (228, 125), (232, 200), (212, 256), (170, 292)),
    ),
    (
        curve((200, -20), (232, 60), (252, 140), (244, 215), (200, 280), (122, 304)),
        curve((150, -20), (160, 60), (172, 140), (176, 205), (160, 262), (122, 304)),
    ),
)
_FLICK = (
    curve((236, -90), (266, 0), (282, 70), (304, 116), (336, 134)),
    curve((210, -80), (228, 10), (250, 86), (288, 128), (336, 134)),
)
_NAPE = curve(
    (0, -280), (150, -250), (240, -110), (268, 60), (270, 200), (200, 284), (0, 300),
    (-200, 284), (-270, 200), (-268, 60), (-244, -110), (-150, -260),
)  # fmt: skip


def _front_shapes() -> list[Shape]:
    fill = radial(
        -20 - 120j, 300, 230,
        (0.2, palette.HAIR), (0.52, palette.HAIR_LIGHT), (0.8, palette.HAIR), (1, palette.HAIR_SHADE),
    )  # fmt: skip
    return [shape for lock in _FRONT_LOCKS for shape in lock.shapes(fill)]


def _back_shapes() -> list[Shape]:
    outer = linear(-20j, 300j, (0, palette.HAIR_SHADE), (0.5, palette.HAIR), (1, palette.HAIR_SHADE))
    inner = linear(40j, 300j, (0, palette.HAIR_DEEP), (0.6, palette.HAIR_SHADE))
    shapes = [Shape(loop(_NAPE), palette.HAIR_DEEP)]
    for side in (1, -1):
        for edges, fill, shine_at in (
            (_FLICK, outer, None),
            (_BACK_EDGES[1], inner, None),
            (_BACK_EDGES[0], outer, 0.55),
        ):
            shapes += Lock(mirrored(edges[0], side), mirrored(edges[1], side), shine_at).shapes(fill)
    return shapes


def _dome(points: Curve) -> Floats:
    """The depth of hair that lies on the skull."""
    above = np.minimum(points.imag + 70, 0)
    depths: Floats = np.maximum(150 * (1 - (points.real / 245) ** 2 - (above / 250) ** 2), -12)
    return depths


_FRONT = Relief(_front_shapes(), _dome)
_BACK = Relief(_back_shapes(), lambda points: np.interp(points.imag, (-100, 250), (-14, -44)))
_HAIRLINE = joined(lock.outline() for lock in (_SWEEP_RIGHT, _WISP, _FRINGE))
_SHADOW = Relief(
    [
        Shape(path(outline.verbs, points_of(outline) + drop), faded(palette.SKIN_DEEP, 0.2))
        for outline, drop in ((_HAIRLINE, 4 + 14j), (_SWEEP_LEFT.outline(), -8 + 10j))
    ],
    _dome,
)


@lru_cache(maxsize=4)
def draw_hair(view: View) -> tuple[Group, Group, Group]:
    """The hair behind the head, the shadow on the forehead, and the hair in front."""
    return _BACK.draw(view), _SHADOW.draw(view), _FRONT.draw(view)
