"""A small copy of a picture, in which its shape and its lines are studied."""

from functools import cached_property
from math import ceil

import numpy as np
from PIL import Image
from scipy import ndimage

from marotte.formats.images.image import Rgba
from marotte.motion.channel import Floats, Mask
from marotte.picture.curves import Curve

SIDE_PX = 280  # The longer side.
_WIDEST_GAP_PX = 12  # Between pieces of one figure.
_WIDEST_LINE_PX = 11
_PAPER = 236  # The least level of bare paper.
_FAINTEST_LINE = 0.08


class Sketch:
    """Pixel (0, 0) of `pixels` has its top left at `corner` on the sheet, and is `pixel` wide there."""

    def __init__(self, pixels: Rgba, corner: complex = 0, pixel: float = 1) -> None:
        shrink = max(pixels.shape[:2]) / SIDE_PX
        self._pixels, self._shrink, self.corner, self.pixel = pixels, shrink, corner, pixel * shrink
        self.paint = self._reduced(pixels[..., 3] > 127)

    def on_sheet(self, points: Curve) -> Curve:
        return np.asarray(self.corner + points * self.pixel)

    @cached_property
    def solid(self) -> Mask:
        """The paint without the white border of a drawing off paper, which joins limbs that lie close."""
        is_ink = (self._pixels[..., :3].min(axis=2) < _PAPER) & (self._pixels[..., 3] > 127)
        is_paper = self.paint & ~self._reduced(is_ink)
        rim = self.paint & ~ndimage.binary_erosion(self.paint)
        if not is_ink.any() or is_paper[rim].mean() < 0.4:
            return self.paint
        is_wide = ndimage.distance_transform_edt(~(ndimage.distance_transform_edt(is_paper) > 2.5)) <= 3
        solid = ~ndimage.binary_propagation(~self.paint, mask=~self.paint | is_paper & ~is_wide)
        is_whole = ndimage.distance_transform_edt(~solid)[self.paint].max() < _WIDEST_GAP_PX
        return np.asarray(solid) if is_whole else self.paint

    @cached_property
    def colors(self) -> Floats:
        """From 0 to 1. Where there is no paint, those of the nearest."""
        small = self._shrunk(Image.fromarray(self._pixels))
        return np.asarray(
            small[tuple(ndimage.distance_transform_edt(small[..., 3] < 0.3, return_indices=True)[1])][..., :3]
        )

    @cached_property
    def strokes(self) -> Mask:
        """The dark lines."""
        return np.asarray(self.paint & (self._darkness > _FAINTEST_LINE) & (self.lines > 0.4))

    @cached_property
    def _darkness(self) -> Floats:
        """How much darker each pixel is than both sides of a line through it."""
        return np.asarray(ndimage.black_tophat(self.colors.max(axis=2), _WIDEST_LINE_PX))

    @cached_property
    def lines(self) -> Floats:
        """From 0 to 1: how clearly each pixel is on a dark line, or where two colours meet."""
        steps = ndimage.morphological_gradient(ndimage.grey_closing(self.colors, (3, 3, 1)), (2, 2, 1))
        lines = np.maximum(self._darkness, 0.7 * steps.max(axis=2))
        # A crayon's grain is no line.
        grain = np.percentile(lines[self.paint], 35) if self.paint.any() else 0
        lines = (lines - 1.5 * grain).clip(0)
        strong = np.percentile(lines[self.paint], 95) if self.paint.any() else 0
        return np.asarray((lines / np.clip(0.6 * strong, _FAINTEST_LINE, 0.3)).clip(0, 1))

    def _reduced(self, mask: Mask) -> Mask:
        """It keeps lines that are thinner than its new pixels."""
        return np.asarray(
            self._shrunk(Image.fromarray(mask * np.uint8(255))) >= min(0.45, 0.6 / self._shrink)
        )

    def _shrunk(self, image: Image.Image) -> Floats:
        width, height = (ceil(side / self._shrink - 1e-6) for side in image.size)
        padded = image.crop((0, 0, ceil(width * self._shrink), ceil(height * self._shrink)))
        box = 0, 0, width * self._shrink, height * self._shrink
        return np.asarray(np.asarray(padded.resize((width, height), Image.Resampling.BOX, box)) / 255)


def one_piece(mask: Mask) -> Mask:
    """The largest piece of a mask that is not empty, joined by lines to those that nearly touch it."""
    pieces, count = ndimage.label(mask, np.ones((3, 3)))
    whole = pieces == 1 + np.bincount(pieces[mask] - 1).argmax()
    for _ in range(min(count - 1, 12)):
        away, (rows, columns) = ndimage.distance_transform_edt(~whole, return_indices=True)
        if not (is_near := mask & ~whole & (away <= _WIDEST_GAP_PX)).any():
            break
        for number in np.unique(pieces[is_near]):
            own = pieces == number
            # They are joined wherever they come nearest, so that a head does not hang by one pixel.
            for y, x in np.argwhere(own & (away <= away[own].min() + 1)):
                steps = np.linspace((y, x), (rows[y, x], columns[y, x]), 2 * _WIDEST_GAP_PX)
                whole[tuple(np.rint(steps).astype(int).T)] = True
            whole |= own
    return np.asarray(whole)
