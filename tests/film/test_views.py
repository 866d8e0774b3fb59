import io
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from figurines import POSE, figurine_show, posed, poser_in
from PIL import Image
from svgs import assert_alike, by_resvg, still

from marotte.bodies.skeleton.body import SkeletonBody
from marotte.bodies.skeleton.poser import SkeletonPoser
from marotte.edits.editor import Editor
from marotte.errors import MarotteError
from marotte.film import skia_painter
from marotte.film.gl.context import new_context
from marotte.film.skia_painter import paint
from marotte.film.vector.views import without_views
from marotte.picture.art import BlankArt
from marotte.picture.drawing import Drawing, Group
from marotte.picture.extent import extent
from marotte.picture.scene import Camera, Material, Mesh, Model, Scene, SceneNode, View
from marotte.server.views.pictures import PictureDiffer

FRONT = Camera((0, 0, 5), (0, 0, 0), is_orthographic=True)


@pytest.fixture
def show(tmp_path):
    return figurine_show(tmp_path / "show")


def card(material, node=0, uv_scale=1):
    """A thin square from -1 to 1, on the last of its nodes."""
    corners = np.float32([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
    first, uvs = (
        np.tile(np.float32([1, 0, 0, 0]), (4, 1)),
        uv_scale * (corners[:, :2] * np.float32([0.5, -0.5]) + 0.5),
    )
    triangles, normals = np.uint32([(0, 1, 2), (0, 2, 3)]), np.tile(np.float32([0, 0, 1]), (4, 1))
    mesh = Mesh(corners, normals, triangles, (node * first).astype(np.uint16), first, material, uvs, False)
    rest = np.tile(np.eye(4), (node + 1, 1, 1))
    return Scene(Model((mesh,), (SceneNode("node"),) * (node + 1), rest, rest), rest.copy())


def seen(scene, box=(-1, -1, 1, 1), side_px=64, camera=FRONT):
    drawing = Drawing(Group((View(scene, camera, has_shadow=False),)), box)
    return paint(drawing, side_px, side_px)[..., [2, 1, 0, 3]].astype(int)


def test_a_mesh_follows_the_last_of_thousands_of_nodes_in_its_own_colour():
    scene = card(Material((0.2, 0.4, 0.8), is_unlit=True), node=9000)
    scene.transforms[-1, :3, 3] = 1, 1, -3
    for camera, far_px in ((FRONT, 32), (replace(FRONT, is_orthographic=False), 20)):
        expected = np.zeros((64, 64, 4))
        expected[32 - far_px : 32, 32 : 32 + far_px] = 51, 102, 204, 255
        assert np.abs(seen(scene, (-2, -2, 2, 2), camera=camera) - expected).max() <= 1


def test_a_thin_thing_is_seen_from_behind_and_has_no_dark_fringe():
    scene = card(Material((1, 1, 1), is_unlit=True))
    pixels = seen(scene, (-2, -2, 2, 2), camera=Camera((1, 2, -4), (0, 0, 0)))
    assert len(np.unique(pixels[..., 3])) >= 4
    assert np.abs(pixels - pixels[..., 3:]).max() <= 1  # Premultiplied white.


def test_a_texture_is_upright_repeats_blurs_when_small_and_is_plain_where_clear():
    texture = (
        np.uint8([[(255, 0, 0, 255), (0, 0, 255, 255)], [(0, 0, 0, 0), (0, 0, 0, 255)]])
        .repeat(8, 0)
        .repeat(8, 1)
    )
    material = Material((1, 0.6, 1), texture, is_unlit=True)
    twice = seen(card(material, uv_scale=2))[8::16, 8::16, :3]
    assert (
        np.abs(twice - np.tile([[(255, 0, 0), (0, 0, 255)], [(255, 153, 255), (0, 0, 0)]], (2, 2, 1))).max()
        <= 1
    )
    assert np.abs(seen(card(material, uv_scale=301)) - (128, 38, 128, 255)).max() <= 3


@pytest.mark.parametrize("shading", ["smooth", "toon"])
def test_a_view_is_mirrored_faded_tiled_and_cut_off_like_any_node(show, shading, monkeypatch):
    drawing = posed(poser_in(show))
    view = replace(drawing.root.children[0], shading=shading)

    def error(expected, box=drawing.box, **group):
        found = paint(Drawing(Group((view,), **group), box), *expected.shape[1::-1])
        return np.abs(found - expected.astype(float)).mean()

    whole = paint(Drawing(Group((view,)), (-1, -1, 1, 1)), 200, 200)
    assert (whole[..., 3] == 255).mean() > 0.05
    assert error(whole[:, ::-1], (-1, -1, 1, 1), transform=(-1, 0, 0, 1, 0, 0)) < 0.6
    assert error(whole / 2, (-1, -1, 1, 1), opacity=0.5) < 0.2
    assert error(whole[50:100, 100:150], (0, -0.5, 0.5, 0)) < 0.5
    monkeypatch.setattr(skia_painter, "LONGEST_SIDE_PX", 64)
    assert error(whole, (-1, -1, 1, 1)) < 0.1


def test_the_shadow_is_soft_and_whole_and_the_extent_is_round_the_model(show):
    view = posed(poser_in(show), POSE | {"x": 0.3}).root.children[0]
    shaded, bare = (
        paint(Drawing(Group((replace(view, has_shadow=on),)), (-1.5, -1.5, 1.5, 1.5)), 300, 300)[
            ..., 3
        ].astype(int)
        for on in (True, False)
    )
    shadow = np.where(bare == 0, shaded, np.nan)
    assert np.nanmax(shadow) > 100
    assert np.nanmax(np.abs(np.diff(shadow, axis=1))) < 25
    down, across = np.nonzero(bare)
    painted = np.array([across.min(), down.min(), across.max(), down.max()]) / 100 - 1.5
    slack = (painted - extent(view)) * (1, 1, -1, -1)
    assert -0.011 < slack.min() <= slack.max() < 0.2


def test_a_skeleton_with_no_joints_paints_nothing():
    drawing = posed(SkeletonPoser(SkeletonBody(), BlankArt()), {})
    assert not paint(drawing, 32, 32).any()
    assert not paint(without_views(drawing, 32, 32), 32, 32).any()
    assert extent(drawing.root) is None
    assert PictureDiffer().root(drawing.root).children[0].box is None


def test_a_browser_is_sent_a_model_once_for_as_long_as_it_is_shown(show):
    poser, differ = poser_in(show), PictureDiffer()
    first = differ.root((held := posed(poser)).root).children[0]
    assert len(first.model.meshes) == len(poser.mesh().model.meshes)
    assert isinstance(differ.root(held.root), int)
    moved = differ.root(posed(poser, {"x": 1}).root).children[0]
    assert moved.model == first.model.id
    assert moved.skinning != first.skinning
    differ.root(Group(()))
    assert differ.root(held.root).children[0].model.meshes


def test_workers_paint_what_one_process_does(show, tmp_path):
    show.key(0, {"it.heading": 0})
    show.key(1, {"it.heading": 90})
    for jobs in (1, 2):
        still(Editor(show.folder), tmp_path / f"{jobs}-%02d.png", (96, 96), fps=Fraction(16), jobs=jobs)
    alone, shared = ([path.read_bytes() for path in sorted(tmp_path.glob(f"{n}-*.png"))] for n in (1, 2))
    assert alone == shared
    assert len({*alone}) == len(alone) >= 16


def test_without_opengl_the_user_is_told_what_to_install(monkeypatch):
    def fail(**_):
        raise Exception("libEGL.so not loaded")

    monkeypatch.setattr("moderngl.create_context", fail)
    with pytest.raises(MarotteError, match=r"libEGL\.so not loaded.*apt install.*libgl1-mesa-dri"):
        new_context()
    monkeypatch.setitem(sys.modules, "moderngl", None)
    with pytest.raises(MarotteError, match="pip install moderngl"):
        new_context()


@pytest.mark.parametrize(("shading", "ending"), [("smooth", "svg"), ("toon", "pdf"), ("toon", "ps")])
def test_a_vector_still_looks_like_the_film(show, tmp_path, shading, ending):
    show.edit("change_skeleton", puppet="it", shading=shading)
    show.edit("change_stage", backdrop="#8090a0")
    show.key(0, {f"it.{name}": value for name, value in POSE.items()})
    film, vector = (
        still(Editor(show.folder), tmp_path / f"a.{each}", (320, 320)) for each in ("png", ending)
    )
    if ending == "svg":
        assert b"<image" not in vector.read_bytes()
        found = by_resvg(vector)
    else:
        ghostscript = ["gs", "-q", "-sDEVICE=png16m", "-r288", "-o", "-"]
        command = ghostscript if ending == "ps" else ["pdftoppm", "-png", "-r", "288"]
        found = Image.open(io.BytesIO(subprocess.check_output([*command, vector]))).reduce(4)
    assert_alike(found, Image.open(film), mean=0.006)
    assert vector.stat().st_size < 2_000_000


def test_vectors_have_no_seams_and_keep_the_face_in_order(show):
    whole = posed(poser_in(show))
    view = replace(whole.root.children[0], has_shadow=False)
    drawing = Drawing(Group((view,)), (-0.2, -0.55, 0.3, -0.05))  # The face, cut off at the page's edges.
    film, traced = (paint(each, 240, 240).astype(int) for each in (drawing, without_views(drawing, 240, 240)))
    blocks = np.lib.stride_tricks.sliding_window_view(film, (5, 5), (0, 1))
    is_plain = (np.ptp(blocks, axis=(3, 4)).max(axis=2) < 30) & (blocks[:, :, 3].min(axis=(2, 3)) == 255)
    assert is_plain.mean() > 0.3
    assert traced[2:-2, 2:-2, 3][is_plain].min() == 255
    is_off = np.abs(traced - film)[2:-2, 2:-2][is_plain].max(axis=1) >= 40
    assert is_off.sum() <= 4  # Facets have no right order where the arm passes into the head.
