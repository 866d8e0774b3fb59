"""What a Drawing means, as the Skia painter shows it."""

import numpy as np
import pytest
from pytest import approx

from marotte.film.skia_painter import paint
from marotte.picture.curves import axes, path
from marotte.picture.drawing import (
    Drawing,
    Group,
    LinearGradient,
    RadialGradient,
    Shape,
    Stroke,
    fit,
    hex_color,
)

RED, BLUE = (1, 0, 0, 1), (0, 0, 1, 1)


def box(left, top, right, bottom):
    return path("MLLLZ", [left + top * 1j, right + top * 1j, right + bottom * 1j, left + bottom * 1j])


ALL = box(0, 0, 20, 20)


def rgba(*children, backdrop=None):
    """Premultiplied, by row and then column, in a picture 20 square."""
    pixels = paint(Drawing(Group(children), (0, 0, 20, 20)), 20, 20, backdrop)
    return pixels[..., [2, 1, 0, 3]].astype(int)


def painted_box(pixels):
    y, x = np.nonzero(pixels[..., 3])
    return x.min(), y.min(), x.max() + 1, y.max() + 1


def test_hex_colors():
    assert hex_color("#ff3300", 0.5) == (1, 0.2, 0, 0.5)


@pytest.mark.parametrize(
    ("size", "transform"), [((80, 20), (2, 0, 0, 2, 0, 0)), ((20, 30), (1, 0, 0, 1, -10, 10))]
)
def test_a_box_is_fitted_whole_and_centred(size, transform):
    assert fit((10, 0, 30, 10), *size) == transform


def test_pixels_are_premultiplied_and_a_backdrop_lies_behind():
    veil = Shape(ALL, (1, 0, 0, 0.4))
    assert rgba(veil)[5, 5].tolist() == approx([102, 0, 0, 102], abs=1)
    assert rgba(veil, backdrop=BLUE)[5, 5].tolist() == approx([102, 0, 153, 255], abs=1)


def test_an_inner_transform_acts_first():
    turned = Group((Shape(box(0, 0, 4, 1), RED),), axes(0, 1j, -1))
    assert painted_box(rgba(Group((turned,), axes(10 + 2j, 2, 2j)))) == (8, 2, 10, 10)


def test_a_clip_is_in_its_childrens_coordinates_and_nested_clips_intersect():
    inner = Group((Shape(ALL, RED),), axes(5, 1, 1j), clip=box(0, 0, 4, 12))
    assert painted_box(rgba(Group((inner,), clip=box(0, 3, 20, 20)))) == (5, 3, 9, 12)


def test_a_groups_transform_clip_and_opacity_end_with_it():
    group = Group((Shape(ALL, RED),), axes(5, 1, 1j), box(0, 0, 4, 4), 0.5)
    assert (rgba(group, Shape(ALL, BLUE)) == [0, 0, 255, 255]).all()


@pytest.mark.parametrize(("opacity", "alpha"), [(0.4, 102), (0, 0), (-1, 0), (2, 255)])
def test_opacity_fades_a_groups_children_as_one(opacity, alpha):
    pixels = rgba(Group((Shape(ALL, RED), Shape(ALL, BLUE)), opacity=opacity))
    assert pixels[5, 5].tolist() == [0, 0, alpha, alpha]


def test_a_linear_gradient_runs_between_its_points_and_is_level_beyond():
    row = rgba(Shape(ALL, LinearGradient((5, 0), (15, 0), ((0, RED), (1, BLUE)))))[3]
    assert row[:, 2] == approx(np.interp(np.arange(20) + 0.5, (5, 15), (0, 255)), abs=1.5)


def test_stops_blend_with_straight_alpha():
    fill = LinearGradient((0.5, 0), (10.5, 0), ((0, RED), (1, (0, 0, 1, 0))))
    assert rgba(Shape(ALL, fill))[3, 5].tolist() == approx([64, 0, 64, 128], abs=1.5)


def test_a_radial_gradient_is_placed_and_squashed_by_its_transform():
    blue = rgba(Shape(ALL, RadialGradient(axes(10.5 + 6.5j, 8, 4j), ((0, RED), (1, BLUE)))))[..., 2]
    assert [blue[6, 10], blue[6, 14], blue[8, 10], blue[19, 0]] == approx([0, 128, 128, 255], abs=1.5)


def test_a_stroke_lies_over_its_fill_and_has_round_caps():
    pixels = rgba(Shape(box(4, 4, 16, 16), RED, Stroke(BLUE, 2)))
    assert [pixels[10, 4].tolist(), pixels[10, 5].tolist()] == [[0, 0, 255, 255], [255, 0, 0, 255]]
    line = rgba(Shape(path("ML", [6 + 10j, 14 + 10j]), stroke=Stroke(RED, 8)))
    assert painted_box(line) == (2, 6, 18, 14)
    assert line[6, 2, 3] == 0


def test_a_stroke_of_no_width_paints_nothing():
    assert not rgba(Shape(box(4, 4, 16, 16), stroke=Stroke(RED, 0))).any()
