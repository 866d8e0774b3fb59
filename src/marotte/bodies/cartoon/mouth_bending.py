"""Bends a drawn mouth, so that its corners rise in a smile and fall in a frown."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from marotte.picture.curves import Curve, joined, straight
from marotte.picture.drawing import IDENTITY, Box, Group, Image, Node, Path, Shape, Transform
from marotte.picture.geometry import combined, inverted, middle, moved, outlines, polylines, size_of

_RISE = 0.17  # Of its width, at its corners.
_LEAST_RISE = 0.002
_STEPS_ACROSS = 16  # A straight line needs points along it, to bend.


@dataclass(frozen=True)
class Smile:
    middle_x: float
    width: float
    sag: float  # How far its middle is drawn below its corners.

    def bent(self, mouth: Node, shapes: Mapping[str, float]) -> Node:
        """The mouth, bent. A frown first undoes any smile that it was drawn with, and a smile any frown."""
        up, down = (_RISE * self.width + max(way * self.sag, 0) for way in (-1, 1))
        left, right = (
            up * shapes[f"mouthSmile{s}"] - down * shapes[f"mouthFrown{s}"] for s in ("Left", "Right")
        )
        if max(abs(left), abs(right)) < _LEAST_RISE * self.width:
            return mouth

        def bend(points: Curve) -> Curve:
            across = (points.real - self.middle_x) / (self.width / 2)
            rises = np.where(across > 0, left, right) * np.minimum(across**2, 1.5) - (left + right) / 6
            return np.asarray(points - 1j * rises)

        return _bent(mouth, IDENTITY, bend)


def smile_of(mouth: Node, box: Box) -> Smile | None:
    """How to bend this mouth. None if it has an image, or is too tall to be just a mouth."""
    size, middle_x = size_of(box), middle(box).real
    if _has_image(mouth) or size.imag >= 0.6 * size.real:
        return None
    points = np.concatenate([_divided(line, size.real) for line, _ in outlines(mouth)])
    across = np.abs(points.real - middle_x) / (size.real / 2)
    corners, centre = (points.imag[part] for part in (across > 0.9, across <= across.min() + 0.1))
    return Smile(middle_x, size.real, float(centre.min() + centre.max() - corners.min() - corners.max()) / 2)


def _has_image(node: Node) -> bool:
    return any(map(_has_image, node.children)) if isinstance(node, Group) else isinstance(node, Image)


def _bent(node: Node, outer: Transform, bend: Callable[[Curve], Curve]) -> Node:
    a, b, c, d, *_ = own = combined(outer, node.transform) if isinstance(node, Group) else outer
    if not a * d - b * c:
        return node

    def bent_path(path: Path) -> Path:
        lines = (
            (moved(inverted(own), bend(moved(own, line))), is_closed) for line, is_closed in _lines(path)
        )
        return replace(joined(straight(line, is_closed=c) for line, c in lines), even_odd=path.even_odd)

    if isinstance(node, Group):
        children = tuple(_bent(child, own, bend) for child in node.children)
        return replace(node, children=children, clip=node.clip and bent_path(node.clip))
    return replace(node, path=bent_path(node.path)) if isinstance(node, Shape) and node.path.verbs else node


@lru_cache(maxsize=256)
def _lines(path: Path) -> list[tuple[Curve, bool]]:
    """The path as finely divided polylines, each with whether it is closed."""
    return [
        (_divided(line, np.abs(line - line[0]).max()), bool(line[0] == line[-1])) for line in polylines(path)
    ]


def _divided(line: Curve, span: float) -> Curve:
    steps = np.r_[0, np.cumsum(np.abs(np.diff(line)) * _STEPS_ACROSS // (span or 1) + 1)]
    return np.asarray(np.interp(np.arange(steps[-1] + 1), steps, line))
