import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx

from marotte.film.skia_painter import paint
from marotte.picture.curves import (
    axes,
    between,
    crescents,
    curve,
    ellipse,
    joined,
    loop,
    normals,
    path,
    points_of,
    resampled,
    ribbon,
)
from marotte.picture.drawing import POINTS_PER_VERB, Drawing, Group, Shape

SQUARE = curve((10, 10), (90, 10), (90, 90), (10, 90))
LINE = curve((10, 50), (30, 50), (50, 50), (70, 50), (90, 50))
ARCH = curve((10, 50), (50, 20), (90, 50))


def cover(outline):
    """How much of each pixel a path fills, in a picture 100 square."""
    return paint(Drawing(Group((Shape(outline, (0, 0, 0, 1)),)), (0, 0, 100, 100)), 100, 100)[..., 3] / 255


def test_a_point_is_x_plus_yj():
    line = path("ML", [1 + 2j, 3])
    assert line.points.tolist() == [[1, 2], [3, 0]]
    assert points_of(line).tolist() == [1 + 2j, 3]


@pytest.mark.parametrize(
    "outline",
    [
        loop(SQUARE, (1,)),
        between(ARCH, LINE),
        ribbon(ARCH, np.array([0, 4, 0])),
        crescents((0, 1j, 2, 1), (5, 5, 5, 1)),
        joined([ellipse(0, 1, 2), loop(ARCH)]),
    ],
)
def test_a_path_has_the_points_that_its_verbs_need(outline):
    assert outline.points.shape == (sum(POINTS_PER_VERB[verb] for verb in outline.verbs), 2)
    assert np.isfinite(outline.points).all()


def test_a_loop_goes_through_its_points_and_is_smooth_except_at_corners():
    points = points_of(loop(SQUARE, (2,)))
    assert_allclose(points[::3], [*SQUARE, SQUARE[0]])
    arriving, leaving = points[3:-1:3] - points[2:-2:3], points[4::3] - points[3:-1:3]
    assert (np.abs(np.angle(leaving / arriving)) > 1e-9).tolist() == [False, True, False]


def test_a_loop_of_corners_is_a_polygon():
    assert cover(loop(SQUARE, (0, 1, 2, 3))).sum() == approx(80 * 80, abs=1)


def test_between_fills_only_what_its_two_curves_enclose():
    assert np.flatnonzero(cover(between(ARCH, LINE))[:, 50] > 0.5).tolist() == list(range(20, 50))
    assert cover(between(ARCH, ARCH)).sum() < 1


def test_normals_point_up_from_a_curve_that_runs_right_and_are_nothing_on_a_point():
    assert_allclose(normals(LINE), -1j)
    assert not normals(curve((1, 1), (1, 1))).any()


@pytest.mark.parametrize("stroke", [ribbon(LINE, np.array([0, 6, 10, 6, 0])), crescents((*LINE[::2], 10))])
def test_a_stroke_has_its_width_in_the_middle_and_tapers(stroke):
    widths = cover(stroke).sum(axis=0)
    assert widths[50] == approx(10, abs=0.3)
    assert widths[10] < 1 and widths[89] < 1


def test_resampling_follows_the_open_spline():
    assert_allclose(resampled(ARCH, np.array([0, 0.5, 1])), ARCH)
    assert_allclose(resampled(LINE, np.array([0.375, 0.6])), [40 + 50j, 58 + 50j])


def test_an_ellipse_has_its_area_and_its_radii():
    filled = cover(ellipse(50 + 40j, 40, 20))
    assert filled.sum() == approx(np.pi * 40 * 20, rel=0.01)
    assert (filled[40].sum(), filled[:, 50].sum()) == approx((80, 40), abs=0.5)


def test_joined_paths_cut_a_hole_only_if_they_run_opposite_ways():
    outer = ellipse(50 + 50j, 40, 40)
    assert cover(joined([outer, ellipse(50 + 50j, 9, 9)]))[50, 50] == 1
    assert cover(joined([outer, ellipse(50 + 50j, 9, -9)]))[50, 50] == 0


def test_axes_are_in_the_order_of_an_svg_matrix():
    assert axes(5 + 6j, 1 + 2j, 3 + 4j) == (1, 2, 3, 4, 5, 6)
