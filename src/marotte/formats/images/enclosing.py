"""What the lines of a drawing on paper enclose, even where they do not quite meet."""

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage
from scipy.spatial import ConvexHull, KDTree

from marotte.formats.images.scenery import ground_of
from marotte.motion.channel import Mask
from marotte.picture.curves import Curve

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
    closed = ink | _bridges(ink, side_px) | _along_edges(ink, round(_LONGEST_BREAK * side_px))
    away = ndimage.distance_transform_edt(~closed) / side_px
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
    ends, ways = _stroke_ends(coarse, _END_SCALE * side_px / step)
    ends *= step
    lines = ndimage.distance_transform_edt(~coarse) <= CLOSED_GAP * side_px / step
    area = _area_within(lines)
    pen = ImageDraw.Draw(drawn := Image.new("1", ink.shape[::-1]))
    pairs = KDTree(np.column_stack([ends.real, ends.imag])).query_pairs(_LONGEST_BREAK * side_px)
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


def _stroke_ends(ink: Mask, scale_px: float) -> tuple[Curve, Curve]:
    """Where strokes end, and which way each points. A corner or a fingertip has two lines behind it."""
    near, down, across = (
        ndimage.gaussian_filter(ink * 1.0, scale_px, order) for order in (0, (1, 0), (0, 1))
    )
    # At an end, the ink nearby lies all to one side.
    ways = -scale_px * (across + 1j * down) / np.maximum(near, 1e-6) * ink
    rows, columns = np.nonzero(
        (np.abs(ways) > 0.3) & (np.abs(ways) == ndimage.maximum_filter(np.abs(ways), 7))
    )
    ends, turns = columns + 1j * rows, np.exp(1j * np.radians(np.arange(60, 301, 6)))
    arcs = np.exp(1j * np.angle(ways[rows, columns]))[:, None] * turns  # All round, but for straight ahead.
    at = ends[:, None] + 1.6 * scale_px * arcs
    is_inked = ndimage.map_coordinates(ink * 1.0, [at.imag, at.real], order=1) > 0.3
    crossings = (np.diff(is_inked * 1, prepend=0) > 0).sum(axis=1)
    is_end = (crossings == 1) & (is_inked.mean(axis=1) < 0.3)
    return ends[is_end], -np.exp(1j * np.angle((arcs * is_inked).sum(axis=1)))[is_end]


def _along_edges(ink: Mask, longest_px: int) -> Mask:
    """Lines that close an outline where the picture's edge cuts it."""
    lines = np.zeros_like(ink)
    for edge, strip in (
        (np.s_[0], ink[:3]),
        (np.s_[-1], ink[-3:]),
        (np.s_[:, 0], ink.T[:3]),
        (np.s_[:, -1], ink.T[-3:]),
    ):
        runs = [run for [run] in ndimage.find_objects(ndimage.label(strip.any(axis=0))[0])]
        # An outline goes out and comes back in, unless it only grazes the edge.
        crossings = [run for run in runs if run.stop - run.start < longest_px / 3]
        for first, second in zip(crossings[::2], crossings[1::2], strict=False):
            lines[edge][first.start : second.stop] |= second.start - first.stop < longest_px
    return lines


def _area_within(lines: Mask) -> int:
    """What they cover and enclose."""
    regions, _ = ndimage.label(np.pad(~lines, 1, constant_values=True))
    return int((regions != 1).sum())


def _arm_gaps(figure: Mask, lines: Mask) -> Mask:
    """The bare paper that an arm shuts in, to one side of the figure, by touching the hip or the head."""
    holes, _ = ndimage.label(figure & ~lines)
    rows, columns = np.nonzero(figure)
    top, height, middle_x = rows.min(), np.ptp(rows) + 1, np.median(columns)
    is_gap = np.zeros(holes.max() + 1, bool)
    for number, (down, across) in enumerate(ndimage.find_objects(holes), 1):
        lowness, hole = ((down.start + down.stop) / 2 - top) / height, holes[down, across] == number
        if (
            not across.start < middle_x < across.stop
            and min(hole.shape) > 3
            and max(hole.shape) > 0.05 * height
        ):
            is_gap[number] = 0.2 < lowness < 0.7 and _is_akimbo(hole, np.sign(across.start - middle_x))
            is_gap[number] |= 0.15 < lowness < 0.45 and _is_under_cheek(
                hole, np.sign(across.start - middle_x)
            )
    return np.asarray(is_gap[holes])


def _hull(hole: Mask) -> tuple[Curve, float]:
    """Its corners and its area."""
    hull = ConvexHull(np.argwhere(hole)[:, ::-1], qhull_options="QJ")
    return hull.points[hull.vertices] @ np.array([1, 1j]), hull.volume


def _is_akimbo(hole: Mask, outwards: float) -> bool:
    """Whether it is a tall triangle that points outwards."""
    points = _hull(hole)[0]
    first, last = points[points.imag.argmin()], points[points.imag.argmax()]
    areas = ((points - first) * np.conj(first - last)).imag * outwards / 2
    elbow = (points[areas.argmax()].imag - first.imag) / len(hole)
    is_triangle = areas.max() > _TRIANGLE * hole.sum() > -8 * areas.min()
    return bool(is_triangle and 0.2 < elbow < 0.8 and len(hole) >= hole.shape[1])


def _is_under_cheek(hole: Mask, outwards: float) -> bool:
    """Whether it is plump and blank, and something bulges into it from above and within."""
    is_blank = (ndimage.binary_fill_holes(hole) == hole).all()
    if not is_blank or hole.sum() > 9 * ndimage.distance_transform_edt(np.pad(hole, 1)).max() ** 2:
        return False
    corners = _hull(hole)[0]
    ImageDraw.Draw(hull := Image.new("1", hole.shape[::-1])).polygon(corners.view(float).tolist(), 1)
    if (bulge := ndimage.binary_opening(np.asarray(hull) & ~hole)).sum() < 0.07 * hole.sum():
        return False
    down, across = np.subtract(ndimage.center_of_mass(bulge), ndimage.center_of_mass(hole))
    return bool(down < 0 and across * outwards < 0)
