"""Paints a node roughly into pixels, to study it. Clips, masks and gradients are left out."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

import numpy as np
from PIL import Image as Bitmap
from PIL import ImageDraw

from marotte.formats.images.image import Rgba
from marotte.picture.curves import Curve
from marotte.picture.drawing import IDENTITY, Box, Group, Image, Node, Paint, Shape, Transform
from marotte.picture.geometry import combined, inverted, outlines, placed, size_of

_SIDE_PX = 560
_FAINTEST = 0.3  # The opacity below which a shape is left out, as a shadow or a glow is.


class Raster(NamedTuple):
    pixels: Rgba
    corner: complex  # Where its top left is.
    pixel: float  # How wide each pixel is there.


def rough_raster(node: Node, box: Box | None = None) -> Raster:
    """Of what lies in `box`, which is by default all its paint."""
    size = size_of(box := box or paint_box(node))
    corner, pixel = complex(*box[:2]), max(size.real, size.imag, 1e-3) / _SIDE_PX
    sheet = Bitmap.new("RGBA", (ceil(size.real / pixel) + 1, ceil(size.imag / pixel) + 1))
    for leaf, transform in leaves(node, placed(-corner / pixel, 0, 1 / pixel, 1 / pixel)):
        if isinstance(leaf, Image):
            sheet.alpha_composite(resampled(leaf, Bitmap.fromarray(leaf.pixels), transform, sheet.size))
        elif isinstance(leaf, Shape):
            _paint_shape(sheet, leaf, transform)
    return Raster(np.asarray(sheet), corner, pixel)


def paint_box(node: Node) -> Box:
    """The box round a node's paint, with the width of its strokes."""
    rims = [
        line + way * stroke_width(leaf, transform) / 2
        for leaf, transform in leaves(node, IDENTITY)
        for line, _ in outlines(leaf, transform)
        for way in (1 + 1j, -1 - 1j)
    ]
    points = np.concatenate(rims or [np.zeros(1, complex)])
    return points.real.min(), points.imag.min(), points.real.max(), points.imag.max()


def leaves(node: Node, transform: Transform) -> Iterator[tuple[Node, Transform]]:
    if isinstance(node, Group):
        for child in node.children:
            yield from leaves(child, combined(transform, node.transform))
    else:
        yield node, transform


def stroke_width(node: Node, transform: Transform) -> float:
    scale = float(np.sqrt(abs(transform[0] * transform[3] - transform[1] * transform[2])))
    return node.stroke.width * scale if isinstance(node, Shape) and node.stroke else 0.0


def from_pixels(image: Image, transform: Transform) -> Transform:
    """From an image's pixels to where `transform` takes its box."""
    (height, width, _), box = image.pixels.shape, size_of(image.box)
    return combined(transform, placed(complex(*image.box[:2]), 0, box.real / width, box.imag / height))


def resampled(
    image: Image, bitmap: Bitmap.Image, transform: Transform, size: tuple[int, int]
) -> Bitmap.Image:
    """A bitmap of the image's size, put where `transform` takes the image, on a sheet of `size`."""
    to_sheet = from_pixels(image, transform)
    # Shrunk first, so that no thin line falls between samples.
    factor = min(max(int(1 / max(abs(complex(*to_sheet[:2])), 1e-9)), 1), max(bitmap.size))
    a, b, c, d, e, f = inverted(combined(to_sheet, placed(0, 0, factor, factor)))
    return bitmap.reduce(factor).transform(
        size, Bitmap.Transform.AFFINE, (a, c, e, b, d, f), Bitmap.Resampling.BILINEAR
    )


def flat_points(line: Curve) -> list[float]:
    """As Pillow takes them, with two points at least."""
    return [*np.append(line, line[-1]).view(float).tolist()]


def _paint_shape(sheet: Bitmap.Image, shape: Shape, transform: Transform) -> None:
    lines, pen = [line for line, _ in outlines(shape, transform)], ImageDraw.Draw(sheet)
    if fill := _solid(shape.fill):
        if len(lines) == 1:
            pen.polygon(flat_points(lines[0]), fill)
        else:
            windings = np.zeros(sheet.size[::-1], np.int16)
            for line in lines:
                ImageDraw.Draw(inside := Bitmap.new("1", sheet.size)).polygon(flat_points(line), 1)
                windings[np.asarray(inside)] += 1 if (line.conj() * np.roll(line, -1)).imag.sum() > 0 else -1
            sheet.paste(fill, mask=Bitmap.fromarray((windings % 2 if shape.path.even_odd else windings) != 0))
    if ink := _solid(shape.stroke.color if shape.stroke else None):
        for line in lines:
            pen.line(flat_points(line), ink, max(round(stroke_width(shape, transform)), 2), "curve")


def _solid(paint: Paint | None) -> tuple[int, ...] | None:
    if paint is None:
        return None
    *color, alpha = (
        paint if isinstance(paint, tuple) else np.mean([color for _, color in paint.stops], axis=0)
    )
    return (*(round(255 * level) for level in color), 255) if alpha >= _FAINTEST else None
