"""Rubs the printed lines of ruled or squared paper out of a photograph."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from marotte.motion.channel import Indices, Mask

Levels = NDArray[np.float32]

_SLOPES = np.linspace(-0.15, 0.15, 61)
_FAINTEST, _LEAST_LINES = 0.04, 7
_COLUMN_STEP = 6  # Only so many columns apart are looked at, for speed.
# As shares of the longest side.
_WIDEST_LINE, _LEAST_RUN, _LONGEST_BREAK = 0.006, 0.12, 0.35


def without_ruling(flat: Levels) -> Levels:
    """`flat` is 1 on bare paper. A stroke that crosses a printed line, or is darker than it, is kept."""
    if (level := _without_level_lines(flat, _LEAST_LINES)) is not flat:  # Then a margin may cross them.
        return _without_level_lines(level.swapaxes(0, 1), 1).swapaxes(0, 1)
    return _without_level_lines(flat.swapaxes(0, 1), _LEAST_LINES).swapaxes(0, 1)


def _without_level_lines(flat: Levels, least_lines: int) -> Levels:
    """`flat` itself, unless so many thin lines run across most of it."""
    side_px = max(flat.shape)
    thick = 2 * round(_WIDEST_LINE * side_px / 2) + 3
    coarse = flat[:, ::_COLUMN_STEP].min(axis=2)
    depths = ndimage.black_tophat(coarse, (thick, 1))
    is_thin = ndimage.maximum_filter1d(depths > _FAINTEST, 3, axis=0)
    columns = np.arange(is_thin.shape[1])
    rows = max(
        (_sheared_rows(is_thin.shape, slope * _COLUMN_STEP) for slope in _SLOPES),
        key=lambda rows: np.square(is_thin[rows[::2], columns].sum(axis=1)).sum(),
    )
    run, reach = (max(round(share * side_px / _COLUMN_STEP), 1) for share in (_LEAST_RUN, _LONGEST_BREAK))
    is_line = ndimage.uniform_filter1d(is_thin[rows, columns].astype(float), run, axis=1) > 0.9
    is_line = _longer_than(ndimage.maximum_filter1d(is_line, reach, axis=1), 0.75 * len(columns))
    lines, count = ndimage.label(is_line, np.ones((3, 3)))
    # Printed lines go on where nothing is drawn, out to the paper's sides.
    is_seen = is_line & is_thin[rows, columns]
    if sum(is_seen[lines == n + 1].mean() > 0.4 for n in range(min(count, 3 * _LEAST_LINES))) < least_lines:
        return flat
    is_ruled = np.zeros_like(is_thin)
    is_ruled[rows, columns] = is_line
    usual = np.median(ndimage.maximum_filter1d(depths, thick, axis=0)[is_ruled & is_thin])
    is_near = ndimage.maximum_filter1d(is_ruled, 3, axis=0).repeat(_COLUMN_STEP, axis=1)[:, : flat.shape[1]]
    closed = ndimage.grey_closing(flat, (thick, 1, 1))
    is_faint = ndimage.maximum_filter1d((closed - flat).max(axis=2), 3, axis=0) < 1.35 * usual + 0.03
    return np.asarray(np.where((is_near & is_faint)[..., None], closed, flat))


def _sheared_rows(shape: tuple[int, ...], slope: float) -> Indices:
    """Row numbers that make lines of this slope level."""
    drops = np.rint(slope * (np.arange(shape[1]) - shape[1] / 2)).astype(np.intp)
    spare = int(np.abs(drops).max())
    return np.asarray((np.arange(-spare, shape[0] + spare)[:, None] + drops).clip(0, shape[0] - 1))


def _longer_than(mask: Mask, least_columns: float) -> Mask:
    pieces, _ = ndimage.label(mask, np.ones((3, 3)))
    spans = [columns.stop - columns.start for _, columns in ndimage.find_objects(pieces)]
    return np.asarray((np.array([0, *spans]) > least_columns)[pieces])
