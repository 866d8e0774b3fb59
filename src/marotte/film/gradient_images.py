"""Gradients as pixels. Skia's Linux wheel shades them at 20 to 30 ns a pixel, but copies an image at 1."""

from functools import lru_cache
from itertools import pairwise
from math import hypot
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from marotte.picture.drawing import Color, LinearGradient, Paint, RadialGradient, Stops, Transform
from marotte.picture.geometry import combined, inverted

_RAMP_STEPS = 2048
_LARGEST_CELL_PX = 8
_LEVELS_A_CELL = 2  # Of 255, so that a pixel is about one level from the middle of its cell.
_LARGEST_CELL_COUNT = 4_000_000


class GradientImage(NamedTuple):
    cells: NDArray[np.uint8]  # Rows of premultiplied BGRA. The outermost go on for ever.
    left_px: int
    top_px: int
    cell_px: int


def gradient_image(
    paint: Paint, transform: Transform, area_px: tuple[int, int, int, int]
) -> GradientImage | None:
    """The paint over the area, in cells as large as will not show. None if Skia must shade it."""
    if isinstance(paint, tuple):
        return GradientImage(_ramp(((0, paint),))[:1].view(np.uint8).reshape(1, 1, 4), 0, 0, 1)
    a, b, c, d, *_ = placed = combined(transform, _placing(paint))
    if abs(a * d - b * c) < 1 or (isinstance(paint, RadialGradient) and any(paint.focus)):
        return None
    a, b, c, d, e, f = inverted(placed)
    # The most of the gradient's length that one pixel spans, across or down.
    share = hypot(a, c) if isinstance(paint, LinearGradient) else max(hypot(a, b), hypot(c, d))
    if share * _RAMP_STEPS < 2:  # A hard edge would be out of place.
        return None
    cell_px = int(min(max(_LEVELS_A_CELL / (share * _steepness(paint.stops)), 1), _LARGEST_CELL_PX))
    left, top, right, bottom = (side // cell_px for side in area_px)
    if (right - left) * (bottom - top) > _LARGEST_CELL_COUNT:
        return None
    x, y = ((np.arange(low, high + 1) + 0.5) * cell_px for low, high in ((left, right), (top, bottom)))

    def steps(across: float, down: float, start: float) -> NDArray[np.float32]:
        rows, columns = (down * y + start) * _RAMP_STEPS, across * x * _RAMP_STEPS
        return np.add.outer(rows.astype(np.float32), columns.astype(np.float32))

    along = steps(a, c, e)
    if isinstance(paint, RadialGradient):
        aside = steps(b, d, f)
        along *= along
        along += np.square(aside, out=aside)
        np.sqrt(along, out=along)
    cells = _ramp(paint.stops).take(along.astype(np.intp), mode="clip")
    return GradientImage(cells[..., None].view(np.uint8), left * cell_px, top * cell_px, cell_px)


def _placing(gradient: LinearGradient | RadialGradient) -> Transform:
    """Where its unit circle lies, or its unit x axis."""
    if isinstance(gradient, RadialGradient):
        return gradient.transform
    (x, y), (end_x, end_y) = gradient.start, gradient.end
    return end_x - x, end_y - y, y - end_y, end_x - x, x, y


@lru_cache(maxsize=1024)
def _steepness(stops: Stops) -> float:
    """Its steepest slope, in levels of 255 over the gradient's whole length."""

    def change(first: Color, last: Color) -> float:
        return max(abs(p - q) for p, q in zip(first[:3], last[:3], strict=True)) + abs(first[3] - last[3])

    spans = pairwise(stops)
    return max([1e-3, *(255 * change(p, q) / max(end - start, 1e-6) for (start, p), (end, q) in spans)])


@lru_cache(maxsize=1024)
def _ramp(stops: Stops) -> NDArray[np.uint32]:
    """The gradient as a table of BGRA. The first and last entries are the colours beyond its ends."""
    offsets, (red, green, blue, alpha) = [at for at, _ in stops], np.clip([c for _, c in stops], 0, 1).T
    places = np.r_[-1, (np.arange(1, _RAMP_STEPS) + 0.5) / _RAMP_STEPS, 2]
    parts = np.column_stack([np.interp(places, offsets, part) for part in (blue, green, red, alpha)])
    parts[:, :3] *= parts[:, 3:]
    return (255 * parts + 0.5).astype(np.uint8).view(np.uint32).ravel()
