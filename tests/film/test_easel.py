"""The painter's short cuts change no pixel."""

import numpy as np
from pictures import BOX

from marotte.film import skia_painter
from marotte.film.canvas import Canvas
from marotte.film.skia_painter import paint
from marotte.picture.curves import ellipse, loop, path
from marotte.picture.drawing import Drawing, Group, Image, Shape, Stroke
from marotte.picture.geometry import placed

RED, GREY = (1, 0, 0, 1), (0.5, 0.5, 0.5, 0.5)


def test_what_lies_still_is_painted_once_and_all_is_as_if_painted_afresh(monkeypatch):
    plate = Image(np.random.default_rng(0).integers(0, 256, (6, 8, 4), np.uint8), BOX)
    clip, paint_image, plates = ellipse(30 + 24j, 25, 20), skia_painter._paint_image, []

    def drawing(back_x, front_x, opacity=1.0, pan=0):
        blobs = tuple(Shape(ellipse(x + 20j, 12, 9), GREY) for x in (25, back_x, front_x))
        return Drawing(Group((Group((plate,), placed(pan)), Group(blobs, placed(1), clip, opacity))), BOX)

    steps = [(20, 30), (20, 32), (20, 34), (22, 34), (22, 34), (22, 34, 0.5), (22, 36, 0.5), (20, 30)]
    steps += [(20, 30, 1, 3), (20, 31, 1, 3), (20, 32, 1, 3)]
    expected, canvas = [paint(drawing(*step), 64, 48) for step in steps], Canvas(64, 48, None)
    monkeypatch.setattr(skia_painter, "_paint_image", lambda *given: plates.append(paint_image(*given)))
    for step, afresh in zip(steps, expected, strict=True):
        pixels = canvas.paint(drawing(*step))
        np.testing.assert_array_equal(pixels, afresh)
        pixels[:] = 7  # As an encoder may.
    assert len(plates) == 6


def test_a_fill_is_left_unsmoothed_only_where_its_stroke_hides_that(monkeypatch):
    random, nodes = np.random.default_rng(0), []
    for number in range(120):
        points = random.uniform(-30, 30, (5, 2)) @ (1, 1j)
        outline = loop(points) if number % 3 else path(("MLLLLZ", "MLLLL", "MLLMLZ")[number // 3 % 3], points)
        stroke = Stroke(GREY if number % 7 == 0 else (1, 1, 1, 1), 1 + number % 5)
        at = 40 + 40j + 80 * complex(*divmod(number, 10))
        nodes.append(Group((Shape(outline, RED, stroke),), placed(at, 0, 0.9, random.uniform(0.5, 1.2))))
    drawing = Drawing(Group(tuple(nodes)), (0, 0, 960, 800))
    quick = paint(drawing, 960, 800)
    monkeypatch.setattr(skia_painter, "_HIDING_WIDTH_PX", np.inf)
    np.testing.assert_array_equal(quick, paint(drawing, 960, 800))
