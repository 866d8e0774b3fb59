"""Cuts parts out of an image. A point is x + yj, in its pixels."""

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from marotte.formats.images.image import Rgba
from marotte.picture.curves import Curve

_INK = 60  # Levels from the ground's colour.
_INNER_SHARE = 0.8  # A lasso that runs over the figure for this much of its way is round something on it.


def cropped(pixels: Rgba) -> tuple[Rgba, complex]:
    """Without its transparent margins, and where its middle was. Raises ValueError if all is transparent."""
    if not (box := Image.fromarray(pixels[..., 3]).getbbox()):
        raise ValueError("nothing of the image is there")
    left, top, right, bottom = box
    return pixels[top:bottom, left:right], complex(left + right, top + bottom) / 2


def cut(pixels: Rgba, lasso: Curve, *, leaves_stump: bool) -> tuple[Rgba, Rgba, complex]:
    """The part within `lasso`, the rest of the image, and the point where they join.

    A part that lies on the figure, such as an eye, leaves a hole that is painted over. A limb may leave a
    round stump, so that no gap opens when it turns.
    """
    ImageDraw.Draw(mask := Image.new("1", pixels.shape[1::-1])).polygon(lasso.view(float).tolist(), fill=1)
    inside, is_seen = np.asarray(mask), pixels[..., 3] > 127
    part, left = pixels.copy(), pixels.copy()
    part[~inside, 3] = 0
    edge = ndimage.binary_dilation(inside) & ~inside
    rows, columns = np.nonzero(edge & is_seen)
    if not len(rows) or len(rows) >= _INNER_SHARE * edge.sum():
        left[inside] = np.median(pixels[edge], axis=0) if len(rows) else 0
        if len(rows):  # The part is the ink and what that encloses, without the ground that it was drawn on.
            strays = np.abs(pixels[..., :3] - np.median(pixels[edge, :3], axis=0)).max(axis=2) * inside
            cover = np.maximum(ndimage.binary_fill_holes(strays > _INK), (strays / _INK * 2 - 1).clip(0, 1))
            part[..., 3] = part[..., 3] * (cover if cover.any() else 1)
        return part, left, cropped(part)[1]
    joint, reach_px = complex(columns.mean(), rows.mean()), np.hypot(np.ptp(columns), np.ptp(rows)) / 2
    y, x = np.ogrid[: len(pixels), : pixels.shape[1]]
    away_px = np.abs(x + 1j * y - joint)
    is_stump = (away_px <= min(reach_px, 0.2 * np.sqrt(inside.sum()))) | ndimage.binary_dilation(
        edge, iterations=2
    )
    left[inside & ~(is_stump & leaves_stump), 3] = 0
    return part, left, joint
