"""For a format with no transparency: what is translucent becomes a patch of pixels, blended beforehand."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from marotte.film.skia_painter import Pixels, paint_over
from marotte.picture.drawing import Color, Drawing, Group, Image, Node, Paint, Shape

_FINEST = 3  # A patch's pixels for each of the page's.
_LONGEST_SIDE_PX = 4096


def flattened(root: Group, width_px: int, height_px: int, paper: Color) -> Iterator[Node]:
    """The picture as opaque nodes. An image's pixels are each fully shown or fully hidden."""
    scale = min(_FINEST, _LONGEST_SIDE_PX / max(width_px, height_px))
    pixels_so_far = np.empty((max(round(height_px * scale), 1), max(round(width_px * scale), 1), 4), np.uint8)
    pixels_so_far[:] = [round(255 * paper[channel]) for channel in (2, 1, 0, 3)]
    for is_opaque, run in _runs(root):
        before = None if is_opaque else pixels_so_far.view(np.uint32).copy()
        paint_over(pixels_so_far, Drawing(run, (0, 0, width_px, height_px)))
        if before is None:
            yield run
        elif (changed := (pixels_so_far.view(np.uint32) != before)[..., 0]).any():
            yield _patch(pixels_so_far, changed, scale)


def _patch(pixels_so_far: Pixels, changed: np.typing.NDArray[np.bool_], scale: float) -> Image:
    (top, bottom), (left, right) = (np.flatnonzero(changed.any(axis))[[0, -1]] + (0, 1) for axis in (1, 0))
    pixels = pixels_so_far[top:bottom, left:right, [2, 1, 0, 3]]
    pixels[..., 3] = 255 * changed[top:bottom, left:right]
    return Image(pixels, (left / scale, top / scale, right / scale, bottom / scale))


def _runs(group: Group) -> Iterator[tuple[bool, Group]]:
    """The group in painting order, cut wherever it turns from opaque to translucent or back."""
    if group.is_layer:
        yield False, group
        return
    parts = (part for child in group.children for part in _parts(child))
    for is_opaque, run in groupby(parts, lambda part: part[0]):
        yield is_opaque, replace(group, children=tuple(node for _, node in run))


def _parts(node: Node) -> Iterator[tuple[bool, Node]]:
    if isinstance(node, Group):
        yield from _runs(node)
    elif isinstance(node, Image):
        yield bool(node.pixels[..., 3].min() == 255), node
    elif isinstance(node, Shape):
        if (
            node.fill
            and node.stroke
            and node.stroke.width > 0
            and _is_opaque(node.fill)
            and _is_opaque(node.stroke.color)
        ):
            yield True, node
            return
        if node.fill:
            yield _is_opaque(node.fill), Shape(node.path, node.fill)
        if node.stroke and node.stroke.width > 0:
            yield _is_opaque(node.stroke.color), Shape(node.path, None, node.stroke)


def _is_opaque(paint: Paint) -> bool:
    colors = [paint] if isinstance(paint, tuple) else [color for _, color in paint.stops]
    return all(color[3] > 0.998 for color in colors)
