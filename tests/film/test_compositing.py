"""Blend modes, masks and warped images, against their definitions and in every vector format."""

import numpy as np
import pytest
from composites import BLENDS, MESH, composite, warped
from PIL import Image
from svgs import assert_alike
from vector_files import SIZE_PX, rendered

from marotte.film.canvas import Canvas
from marotte.film.skia_painter import paint
from marotte.film.vector.pdf import pdf_bytes
from marotte.film.vector.postscript import postscript_bytes
from marotte.film.vector.rasterising import rasterised
from marotte.film.vector.svg import svg_bytes
from marotte.picture.curves import slab
from marotte.picture.drawing import Drawing, Group, Shape, WarpedImage
from marotte.picture.geometry import placed
from marotte.server.views.pictures import PictureDiffer

BELOW, ABOVE = np.array([0.8, 0.4, 0.2]), np.array([0.5, 0.25, 0.9])


def square(color, alpha=1.0):
    return Shape(slab(0, 9, 9, 0), (*color, alpha))


def middle_of(*nodes):
    return paint(Drawing(Group(nodes), (-4, -4, 4, 4)), 8, 8)[4, 4, [2, 1, 0]] / 255


@pytest.mark.parametrize(
    ("group", "expected"),
    [
        (Group((square(ABOVE),), blend="multiply"), BELOW * ABOVE),
        (Group((square(ABOVE),), blend="screen", opacity=0.5), BELOW + 0.5 * ABOVE * (1 - BELOW)),
        (Group((square(ABOVE),), blend="add"), np.minimum(BELOW + ABOVE, 1)),
        (Group((Group((square(ABOVE),), blend="difference"),)), abs(BELOW - ABOVE)),
        (Group((Group((square(ABOVE),), blend="difference"),), is_isolated=True), ABOVE),
        (Group((square(ABOVE),), mask=square(BELOW, 0.25)), 0.75 * BELOW + 0.25 * ABOVE),
        (Group((square(ABOVE),), mask=Group(())), BELOW),
    ],
)
def test_a_layer_has_the_colour_that_css_defines(group, expected):
    assert middle_of(square(BELOW), group) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("size_px", [24, 200])
def test_a_warp_that_only_turns_is_the_image_turned_with_no_seams(size_px):
    turned = (MESH.points @ (1, 1j) * np.exp(1j * np.radians(30))).view(float).reshape(-1, 2)
    nodes = WarpedImage(MESH, turned), Group((MESH.image,), placed(0, 30))
    by_mesh, plain = (paint(Drawing(Group((each,)), (-40, -40, 40, 40)), size_px, size_px) for each in nodes)
    difference = np.abs(by_mesh.astype(int) - plain)
    assert difference.mean() < 3 and difference.max() < 50


def test_a_canvas_that_keeps_its_background_paints_the_same():
    canvas, still = Canvas(160, 160, None), composite(0).root
    for bend, mask in ((0, warped(2)), (3, warped(2)), (5, warped(8))):
        root = Group((*still.children[:9], Group((MESH.image, warped(bend)), placed(200 + 200j), mask=mask)))
        drawing = Drawing(root, (0, 0, 320, 320))
        assert np.array_equal(canvas.paint(drawing), paint(drawing, 160, 160))


@pytest.mark.parametrize("ending", [".svg", ".pdf", ".ps"])
def test_a_vector_still_has_them_too(tmp_path, ending):
    # PDF and resvg have no "add".
    drawing = composite(blends=[blend for blend in BLENDS if blend != "add" or ending == ".ps"])
    flat, page = rasterised(drawing, *SIZE_PX, masks_too=ending == ".pdf"), (*SIZE_PX, None)
    writers = {
        ".svg": lambda: svg_bytes(flat, *page),
        ".pdf": lambda: pdf_bytes([flat], *page),
        ".ps": lambda: postscript_bytes(flat, *page, is_encapsulated=False),
    }
    (path := tmp_path / f"it{ending}").write_bytes(writers[ending]())
    assert_alike(rendered(path), Image.fromarray(paint(drawing, *SIZE_PX)[..., [2, 1, 0, 3]]))


def test_a_browser_is_sent_a_mesh_once_and_then_only_its_points():
    differ = PictureDiffer()
    first, second = (differ.root(Group((warped(bend),))).children[0] for bend in (1, 2))
    assert second.mesh == first.mesh.id and second.points != first.points
    differ.root(Group(()))
    again = differ.root(Group((warped(3),))).children[0].mesh
    assert again.triangles == first.mesh.triangles and first.mesh.image.encoded
    assert (again.image.digest, again.image.encoded) == (first.mesh.image.digest, b"")
