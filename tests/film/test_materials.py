from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scenes import BLUE, FRONT, GREEN, RED, WHITE, ball, drawing_of, flat, sampler, scene_of, square, texels
from svgs import assert_alike

from marotte.film.skia_painter import paint
from marotte.film.vector.views import without_views
from marotte.picture.extent import extent
from marotte.picture.scene import Camera, Material, Morph, Tint, Toon
from marotte.server.views.pictures import PictureDiffer

CLEAR = 0, 0, 0, 0
HALF_CLEAR = texels(*[(255, 0, 0, 255)] * 4, *[(0, 255, 0, 0)] * 4)
CLAMPED = "clamp", "clamp"


def filmed(scene, side_px=64, **more):
    """Premultiplied RGBA."""
    return paint(drawing_of(scene, **more), side_px, side_px)[..., [2, 1, 0, 3]].astype(int)


def traced(scene, side_px=64, **more):
    shapes = without_views(drawing_of(scene, **more), side_px, side_px)
    return paint(shapes, side_px, side_px)[..., [2, 1, 0, 3]].astype(int)


@pytest.fixture(params=[filmed, traced])
def seen(request):
    return request.param


def assert_near(found, expected):
    np.testing.assert_allclose(found, np.broadcast_to(expected, found.shape), atol=4)


def veil(color, z, **more):
    return square(flat(color, clearness="blend", opacity=0.5, **more), z)


@pytest.mark.parametrize("clearness", ["cut", "blend"])
def test_what_is_behind_a_clear_part_is_seen(seen, clearness):
    card = square(flat(WHITE, HALF_CLEAR, clearness=clearness, writes_depth=True), 1)
    assert_near(seen(scene_of(card))[20, [16, 48]], [(255, 0, 0, 255), CLEAR])
    behind = square(flat(BLUE, clearness=clearness, order=1))
    assert_near(seen(scene_of(card, behind))[20, [16, 48]], [(255, 0, 0, 255), (0, 0, 255, 255)])


def test_a_clear_texel_leaves_no_fringe_and_the_cutoff_moves_the_edge():
    fading = flat(WHITE, texels((255, 0, 0, 255), (0, 255, 0, 0)), clearness="blend", wraps=CLAMPED)
    row = filmed(scene_of(square(fading)))[20]
    assert_near(row, np.outer(np.interp(np.arange(64) + 0.5, (16, 48), (255, 0)), (1, 0, 0, 1)))
    row = filmed(scene_of(square(replace(fading, clearness="cut", cutoff=0.25))))[20]
    assert_near(row, np.outer(np.arange(64) < 40, (255, 0, 0, 255)))


def test_veils_are_laid_by_order_and_then_from_far_to_near(seen):
    assert_near(seen(scene_of(veil(RED, 1), veil(BLUE, 0)))[20, 20], (128, 0, 64, 191))
    assert_near(seen(scene_of(veil(RED, 1), veil(BLUE, 0, order=1)))[20, 20], (64, 0, 128, 191))
    assert_near(seen(scene_of(veil(RED, -1), veil(BLUE, 0), square(flat(GREEN))))[20, 20], (0, 128, 128, 255))


def test_a_veil_that_writes_depth_hides_later_ones():
    pixels = filmed(scene_of(veil(RED, 1, writes_depth=True), veil(BLUE, 0, order=1)))
    assert_near(pixels, (128, 0, 0, 128))


@pytest.mark.parametrize(
    ("wrap", "reds"), [("repeat", [1, 0, 1, 0]), ("clamp", [1, 0, 0, 0]), ("mirror", [1, 0, 0, 1])]
)
def test_a_texture_is_moved_and_wrapped(seen, wrap, reds):
    texture = texels((255, 0, 0, 255), (0, 0, 0, 255))
    material = flat(
        WHITE, texture, wraps=(wrap, "repeat"), is_pixelated=True, uv_transform=(0, 1, 2, 0, 0, 0)
    )
    assert_near(seen(scene_of(square(material)))[3::16, 20, 0], 255 * np.array(reds))


def test_vertex_colours_multiply_a_tint_replaces_and_glow_adds(seen):
    mesh = square(material := flat(RED, clearness="blend"), colors=np.float32([(1, 0.5, 1, 0.5)] * 4))
    scene = scene_of(mesh, tints={material: Tint(GREEN, 0.5, (0, 0, 0), material.uv_transform)})
    assert_near(seen(scene)[20, 20], (0, 32, 0, 64))
    assert_near(seen(replace(scene, tints={}))[20, 20], (128, 0, 0, 128))
    lamp = Material((0, 0, 0), gloss=0, emissive=(0.8, 1, 1), emissive_texture=HALF_CLEAR)
    assert_near(seen(scene_of(square(lamp)))[20, [16, 48]], [(204, 0, 0, 255), (0, 0, 0, 255)])


def test_only_the_outside_is_seen_even_when_mirrored_unless_it_is_two_sided(seen):
    turned, mirrored = (-1, 1, -1), (-1, 1, 1)
    assert not seen(scene_of(square(flat()), scale=turned)).any()
    assert_near(seen(scene_of(square(flat(is_two_sided=True)), scale=turned))[20, 20], 255)
    assert_near(seen(scene_of(square(flat()), scale=mirrored))[20, 20], 255)
    assert not seen(scene_of(ball(Material(RED, toon=Toon(BLUE, ink_width_m=0.1))), scale=(0, 0, 0))).any()


@pytest.mark.parametrize("size", [0.001, 500])
def test_normals_are_right_under_uneven_scale_at_any_size(seen, size):
    camera, material = replace(FRONT, eye=(0, 0, 5 * size)), Material((0.8, 0.8, 0.8))
    stretched = scene_of(square(material, normal=(0.8, 0, 0.6)), scale=(-4 * size, size, size))
    expected = filmed(scene_of(square(material, normal=(-0.2, 0, 0.6))))[20, 20]
    assert_near(seen(stretched, half=size, camera=camera)[20, 20], expected)


@pytest.mark.parametrize("shading", ["smooth", "toon"])
def test_a_toon_has_its_own_colour_from_the_front_its_shade_aside_and_its_ink_around(seen, shading):
    toon = Toon(BLUE, shift=-0.7, ink=(1, 1, 0), ink_width_m=0.15)
    across = seen(scene_of(ball(Material((1, 0.6, 0.2), toon=toon))), shading=shading)[32, [30, 52, 60, 63]]
    assert_near(across, [(255, 153, 51, 255), (0, 0, 255, 255), (255, 255, 0, 255), CLEAR])
    holed = Material(WHITE, HALF_CLEAR, clearness="cut", wraps=CLAMPED, toon=replace(toon, is_ink_lit=True))
    assert_near(
        seen(scene_of(ball(holed)), shading=shading)[32, [3, 48, 60]], [(255, 0, 0, 255), CLEAR, CLEAR]
    )


def test_an_outline_is_not_split_where_an_indexed_mesh_is():
    toon = Toon(WHITE, ink=RED, ink_width_m=0.3)
    left, right = (square(Material(WHITE, toon=toon), normal=(x, 0, -0.7)) for x in (-0.7, 0.7))
    ridge = np.float32([(0, -1, -1), (-1, -1, 0), (-1, 1, 0), (0, 1, -1)])
    arrays = {name: np.tile(getattr(left, name), (2, 1)) for name in ("nodes", "weights", "uvs")}
    roof = replace(
        left,
        positions=np.concatenate([ridge, ridge * np.float32([-1, 1, 1])]),
        normals=np.concatenate([left.normals, right.normals]),
        triangles=np.concatenate([left.triangles, 4 + left.triangles[:, ::-1]]),
        **arrays,
    )
    assert_near(filmed(scene_of(roof))[20], (255, 0, 0, 255))


def test_shadows_have_holes_and_veils_cast_none():
    def shadow(**more):
        scene = scene_of(square(flat(WHITE, HALF_CLEAR, is_two_sided=True, **more)))
        scene.transforms[0, :3] = [(1, 0, 0, 0), (0, 0, 1, 0.01), (0, -1, 0, 0)]
        pixels = filmed(scene, half=2, camera=Camera((0, 5, 0), (0, 0, 0), (0, 0, -1), True), has_shadow=True)
        return pixels[14, [24, 40], 3]  # Just beyond its far side.

    assert (shadow() > 10).all()
    assert shadow(clearness="cut").tolist() == [shadow()[0], 0]
    assert not shadow(clearness="blend").any()


def test_morphs_add_up_before_skinning_and_stay_within_the_extent(seen):
    widen = Morph(1, np.uint32([1, 2]), np.float32([(1, 0, 0)] * 2))
    lift = Morph(0, np.arange(4, dtype=np.uint32), np.float32([(0, 1, 0)] * 4))
    scene = scene_of(square(flat(), morphs=(widen, lift)), scale=(0.5, 0.25, 1))
    for weights, box in [
        ([], [16, 24, 48, 40]),
        ([0, 1], [16, 24, 64, 40]),
        ([-2, 0.5], [16, 40, 56, 56]),
        ([0, 0], [16, 24, 48, 40]),
    ]:
        morphed = replace(scene, weights=np.array(weights, float))
        down, across = np.nonzero(seen(morphed, 64)[..., 3] > 200)
        assert [across.min(), down.min(), across.max() + 1, down.max() + 1] == box
        assert extent(drawing_of(morphed).root)[2:] == pytest.approx((box[2] / 32 - 1, box[3] / 32 - 1))


def test_a_morph_turns_normals(seen):
    turn = Morph(
        0, np.arange(4, dtype=np.uint32), np.zeros((4, 3), np.float32), np.float32([(1, 0, -0.9)] * 4)
    )
    scene = scene_of(square(Material(RED, toon=Toon(BLUE)), morphs=(turn,)))
    assert_near(seen(scene)[20, 20], (255, 0, 0, 255))
    assert_near(seen(replace(scene, weights=np.ones(1)))[20, 20], (0, 0, 255, 255))


def test_the_last_of_the_most_nodes_is_followed():
    scene = scene_of(square(flat(), node=65_534))
    scene.transforms[-1, 0, 3] = 1
    assert filmed(scene)[20, [31, 32], 3].tolist() == [0, 255]


def test_a_vector_still_of_every_feature_looks_like_the_film():
    scene = replace(sampler(), weights=np.array([1, 0.5]))
    both = (way(scene, 192, half=4, shading="toon").astype(np.uint8) for way in (filmed, traced))
    assert_alike(
        *(Image.frombytes("RGBa", (192, 192), each.tobytes()) for each in both), mean=0.04, block=0.1
    )


def test_a_browser_is_sent_each_texture_once_and_then_only_the_pose():
    scene, differ = sampler(), PictureDiffer()
    model = differ.root(drawing_of(scene).root).children[0].model
    assert len(model.textures) == 2
    assert sum(len(mesh.textures) for mesh in model.meshes) == 10
    view = differ.root(drawing_of(replace(scene, weights=np.array([0.5, 2]))).root).children[0]
    assert (view.model, np.frombuffer(view.weights, "<f4").tolist()) == (model.id, [0.5, 2])
    assert PictureDiffer().root(drawing_of(scene).root).children[0].model.textures[0] is model.textures[0]
