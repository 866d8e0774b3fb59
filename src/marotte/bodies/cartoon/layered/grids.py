"""Meshes of rows and columns over an image."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from marotte.picture.curves import Curve
from marotte.picture.drawing import Image, Points
from marotte.picture.geometry import size_of

_MARGIN_PX, _MARGIN_SHARE = 2, 0.01


def padded(image: Image) -> Image:
    """With a clear margin, since a mesh's own edge is not smoothed."""
    (height, width, _), (left, top, right, bottom) = image.pixels.shape, image.box
    margin = _MARGIN_PX + round(_MARGIN_SHARE * max(width, height))
    across, down = margin * size_of(image.box).real / width, margin * size_of(image.box).imag / height
    pixels = np.pad(image.pixels, ((margin, margin), (margin, margin), (0, 0)))
    return Image(pixels, (left - across, top - down, right + across, bottom + down))


def grid_triangles(columns: int, rows: Iterable[int]) -> NDArray[np.int_]:
    """Those between each of these rows of points and the next."""
    cells = np.concatenate([row * columns + np.arange(columns - 1) for row in rows])[:, None]
    return np.vstack([cells + np.array([0, 1, columns]), cells + np.array([1, columns + 1, columns])])


def pairs(points: Curve) -> Points:
    return np.column_stack([points.real.ravel(), points.imag.ravel()])
