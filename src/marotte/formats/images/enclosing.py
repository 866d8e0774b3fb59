"""What the lines of a drawing on paper enclose, even where they do not quite meet."""

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage
from scipy.spatial import ConvexHull, KDTree

from marotte.formats.images.scenery import ground_of
from marotte.motion.channel import Mask

# As shares of the longest side.
CLOSED_GAP = 0.006
_OPEN_GAPS = 0.012, 0.02  # Tried in turn, on a drawing whose outline is not quite closed.
_LONGEST_BREAK = 0.055  # Between two ends that point at each other.
_LEAST_ENCLOSED = 4  # The area that joining them must close off, in squares of their distance.
_MOST_PAIRS = 300
_END_SCALE = 0.011
_TRIANGLE = 0.68  # Of a shape that a triangle must fill, to be the gap inside a bent arm.


def enclosed(ink: Mask, side_px: int) -> Mask:
    """The ink, widened by CLOSED_GAP, and what it encloses. The ground and a bent arm enclose nothing."""
    away = ndimage.distance_transform_edt(~(ink | _bridges(ink, side_px))) / side_px
    lines = away <= CLOSED_GAP
    figure = ndimage.binary_fill_holes(lines)
    if (ground := ground_of(lines)).any():
        figure = lines | _above(lines, ground)
        away[ndimage.distance_transform_edt(~ground) <= _OPEN_GAPS[-1] * side_px] = 1
    for gap in _OPEN_GAPS:
        inside = ndimage.binary_fill_holes(away <= gap) & (away > gap) & ~figure
        if inside.sum() > 0.3 * figure.sum():
            figure |= ndimage.binary_fill_holes(
                figure & ~ground | (ndimage.distance_transform_edt(~inside) <= gap * side_px)
            )
    return np.asarray(figure & ~_arm_gaps(figure, lines))


def _above(lines: Mask, ground: Mask) -> Mask:
    """What the lines enclose, but for the space between the legs, which is tall and rests on the ground."""
    holes, _ = ndimage.label(ndimage.binary_fill_holes(lines) & ~lines)
    height, is_kept = np.ptp(np.flatnonzero(lines.any(axis=1))), np.arange(holes.max() + 1) > 0
    boxes = ndimage.find_objects(holes)
    for number in np.unique(holes[ndimage.binary_dilation(ground, iterations=2) & (holes > 0)]):
        is_kept[number] = boxes[number - 1][0].stop - boxes[number - 1][0].start < 0.08 * height
    return np.asarray(is_kept[holes])


def _bridges(ink: Mask, side_px: int) -> Mask:
    """Lines that join the ends of strokes which point at each other, across the break in an outline."""
    step = max(side_px // 400, 1)
    coarse = ndimage.maximum_filter(ink, step)[::step, ::step]
    scale = _END_SCALE * side_px / step
    near, down, across = (
        ndimage.gaussian_filter(coarse.astype(float), scale, order) for order in (0, (1, 0), (0, 1))
    )
    # At an end, the ink nearby is little, and lies all to one side.
    ways = -scale * (across + 1j * down) / np.maximum(near, 1e-6) * (coarse & (near < 0.3))
    is_end = (np.abs(ways) > 0.55) & (
        np.abs(ways) == ndimage.maximum_filter(np.abs(ways), int(scale) * 2 + 1)
    )
    rows, columns = np.nonzero(is_end)
    ends, ways = (columns + 1j * rows) * step, ways[is_end] / np.abs(ways[is_end])
    lines = ndimage.distance_transform_edt(~coarse) <= CLOSED_GAP * side_px / step
    area = _area_within(lines)
    pen = ImageDraw.Draw(drawn := Image.new("1", ink.shape[::-1]))
    pairs = KDTree(np.column_stack([columns, rows])).query_pairs(_LONGEST_BREAK * side_px / step)
    for a, b in sorted(pairs)[:_MOST_PAIRS]:
        way = (ends[b] - ends[a]) / abs(ends[b] - ends[a])
        facing = (ways[a] / way).real, -(ways[b] / way).real
        if min(facing) > 0.2 and sum(facing) > 1.2:
            line = np.linspace(ends[a], ends[b], 2 * round(abs(ends[b] - ends[a])) + 2) / step
            closed = lines.copy()
            closed[line.imag.astype(int), line.real.astype(int)] = True
            if _area_within(closed) - area > _LEAST_ENCLOSED * (abs(ends[b] - ends[a]) / step) ** 2:
                pen.line([ends[a].real, ends[a].imag, ends[b].real, ends[b].imag], 1)
    return np.asarray(drawn)


def _area_within(lines: Mask) -> int:
    """What they cover and enclose."""
    regions, _ = ndimage.label(np.pad(~lines, 1, constant_values=True))
    return int((regions != 1).sum())


def _arm_gaps(figure: Mask, lines: Mask) -> Mask:
    """The bare triangles beside the trunk that point outwards, as between it and an arm akimbo."""
    holes, _ = ndimage.label(figure & ~lines)
    rows, columns = np.nonzero(figure)
    top, height, middle_x = rows.min(), np.ptp(rows), np.median(columns)
    is_gap = np.zeros(holes.max() + 1, bool)
    for number, (down, across) in enumerate(ndimage.find_objects(holes), 1):
        tall, wide = down.stop - down.start, across.stop - across.start
        is_placed = 0.25 < ((down.start + down.stop) / 2 - top) / height < 0.7
        if (
            not is_placed
            or across.start < middle_x < across.stop
            or tall < max(0.06 * height, wide)
            or wide < 4
        ):
            continue
        y, x = np.nonzero(holes[down, across] == number)
        points = (x + 1j * y)[ConvexHull(np.column_stack([x, y]), qhull_options="QJ").vertices]
        first, last = points[points.imag.argmin()], points[points.imag.argmax()]
        asides = ((points - first) * np.conj(first - last)).imag * np.sign(across.start - middle_x) / 2
        elbow = (points[asides.argmax()].imag - first.imag) / tall
        is_gap[number] = asides.max() > _TRIANGLE * len(x) > -8 * asides.min() and 0.2 < elbow < 0.8
    return np.asarray(is_gap[holes])
