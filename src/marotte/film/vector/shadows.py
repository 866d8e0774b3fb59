"""A View's shadow as contours, cast and blurred as the shaders do it."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from marotte.film.vector.facets import DEPTH, Facets, cut, joined, sampled
from marotte.motion.channel import Floats
from marotte.picture.drawing import Shape
from marotte.picture.view_geometry import SHADOW_BLUR, SHADOW_LEAN

_CAST_SAMPLES = 192
_THINNING = 4  # Contours are traced on a coarser grid.
_CONTOUR_ALPHA = 0.03


def shadow_shapes(
    solids: Sequence[Floats],
    ground: tuple[float, float, float],
    size_m: float,
    on_grid: Callable[[Floats], Floats],
) -> Iterator[Shape]:
    """`solids` are triangles in the scene. `on_grid` gives a point's x and y in samples, and its depth."""
    middle_x, middle_z, half = ground
    darkness = _darkness(np.concatenate(solids), ground, size_m)[::_THINNING, ::_THINNING]
    offsets = half * (2 * (np.arange(0, _CAST_SAMPLES, _THINNING) + 0.5) / _CAST_SAMPLES - 1)
    x, z = np.meshgrid(middle_x + offsets, middle_z + offsets)
    grid = np.dstack([on_grid(np.dstack([x, 0 * x, z])), darkness])
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    corners = np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 4)
    facets = Facets(corners, np.zeros(len(corners), np.intp))
    facets = facets.where((np.abs(corners[..., DEPTH]) < 1).all(axis=1))
    level = _CONTOUR_ALPHA / 2
    while level < darkness.max():
        pieces = cut(facets, -1, level)
        if (path := joined(pieces.where(pieces.corners[..., -1].mean(axis=1) > level))).verbs:
            yield Shape(path, (0.0, 0.0, 0.0, _CONTOUR_ALPHA))
        level += (1 - level) * _CONTOUR_ALPHA


def _darkness(triangles: Floats, ground: tuple[float, float, float], size_m: float) -> Floats:
    """Rows of the shadow's square, from the back."""
    from scipy.ndimage import gaussian_filter  # SciPy is slow to load.

    (middle_x, middle_z, half), (x, y, z) = ground, np.moveaxis(triangles, -1, 0)
    per_m, above = _CAST_SAMPLES / (2 * half), y.clip(0)
    fallen = [(x - middle_x + half) * per_m, (z - SHADOW_LEAN * above - middle_z + half) * per_m]
    cast = Facets(np.stack([*fallen, above / size_m], axis=-1), np.zeros(len(x), np.intp))
    _, samples, heights = sampled(cast, _CAST_SAMPLES, _CAST_SAMPLES)
    lowest = np.full((_CAST_SAMPLES, _CAST_SAMPLES), np.inf)
    np.minimum.at(lowest.ravel(), samples, heights)
    blur = SHADOW_BLUR * size_m * per_m
    wide, close = (
        gaussian_filter(1 / (1 + lowest**2), 0.4 * blur),
        gaussian_filter(np.exp(-14 * lowest), 0.15 * blur),
    )
    return np.asarray(1 - (1 - 0.4 * wide) * (1 - 0.5 * close))
