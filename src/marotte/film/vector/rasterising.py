"""Replaces by images what a vector format cannot hold: warps, worlds, and masks, which Poppler ignores."""

from dataclasses import replace
from math import ceil, hypot

import numpy as np

from marotte.film.skia_painter import paint, skia
from marotte.picture.drawing import Drawing, Group, Image, Node, Transform, WarpedImage, fit
from marotte.picture.extent import extent, moved_box, overlap
from marotte.picture.geometry import combined, inverted
from marotte.picture.world import WorldView

_FINENESS = 2  # Pixels for each of the page's.
_LONGEST_SIDE_PX = 4096


def rasterised(drawing: Drawing, width_px: int, height_px: int, masks_too: bool) -> Drawing:
    def flattened(group: Group, outer: Transform) -> Group:
        inner = combined(outer, group.transform)
        if masks_too and group.mask:
            image = _painted(Group(group.children, mask=group.mask), inner, width_px, height_px)
            return replace(group, children=(image,), mask=None)
        children = tuple(replaced(child, inner) for child in group.children)
        return replace(group, children=children, mask=group.mask and replaced(group.mask, inner))

    def replaced(node: Node, transform: Transform) -> Node:
        if isinstance(node, Group):
            return flattened(node, transform)
        return (
            _painted(node, transform, width_px, height_px)
            if isinstance(node, WarpedImage | WorldView)
            else node
        )

    return Drawing(flattened(drawing.root, fit(drawing.box, width_px, height_px)), drawing.box)


def _painted(node: Node, to_page: Transform, width_px: int, height_px: int) -> Node:
    """Only the part that is on the page."""
    box = overlap(extent(node), moved_box(inverted(to_page), (0, 0, width_px, height_px)))
    scale = _FINENESS * max(hypot(*to_page[:2]), hypot(*to_page[2:4]))
    if not (box and scale and box[0] < box[2] and box[1] < box[3]):
        return Group(())
    left, top, right, bottom = box
    scale = min(scale, _LONGEST_SIDE_PX / max(right - left, bottom - top))
    across, down = ceil((right - left) * scale), ceil((bottom - top) * scale)
    box = left, top, left + across / scale, top + down / scale
    pixels = paint(Drawing(Group((node,)), box), across, down)
    image = skia.Image.fromarray(pixels, skia.kBGRA_8888_ColorType, skia.kPremul_AlphaType, copy=False)
    straight = image.toarray(colorType=skia.kRGBA_8888_ColorType, alphaType=skia.kUnpremul_AlphaType)
    return Image(np.asarray(straight), box)
