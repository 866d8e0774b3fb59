"""Bones bend pictures, and loose pictures swing."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image as Bitmap
from PIL import ImageDraw
from scipy import ndimage

from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.cartoon.parts import Element, Picture
from marotte.bodies.cartoon.soft.bone_tree import BoneTree
from marotte.bodies.cartoon.soft.bones import CartoonBone
from marotte.bodies.cartoon.soft.skinning import SkinnedPoints
from marotte.film.skia_painter import paint
from marotte.motion.drives import TOUCH, Drives
from marotte.motion.rigs.rig import compile_rig
from marotte.motion.rigs.rigging import Rigging
from marotte.motion.state import State
from marotte.motion.step import step
from marotte.picture.art import BlankArt
from marotte.picture.drawing import Image

SHEET = 0, 0, 400, 400
RED, BLUE = (255, 0, 0, 255), (0, 0, 255, 255)
BONES = {
    "trunk": CartoonBone((100, 350), (100, 100)),
    "upper": CartoonBone((140, 120), (240, 120), "trunk", limb=True),
    "lower": CartoonBone((240, 120), (340, 120), "upper"),
}


class OneImage(BlankArt):
    def __init__(self, *boxes):
        pen = ImageDraw.Draw(sheet := Bitmap.new("RGBA", (400, 400)))
        for box, color in boxes:
            pen.rectangle(box, color)
        self._image = Image(np.asarray(sheet), SHEET)

    def image(self, asset):
        return self._image


ART = OneImage(((60, 80, 140, 360), BLUE), ((140, 100, 350, 140), RED))
RASTER = Picture((200, 200), elements=(Element(1, "image", shows="a.png"),), bones=(*BONES,))
TRUNK = Element(1, "path", path="M60 80L140 80L140 360L60 360Z", fill="#0000ff", color="")
ARM = Element(2, "path", path="M140 100L350 100L350 140L140 140Z", fill="#ff0000", color="")
VECTOR = Picture(elements=(TRUNK, ARM), bones=(*BONES,))
either = pytest.mark.parametrize("picture", [RASTER, VECTOR], ids=["raster", "vector"])


def poser_of(art=ART, bones=BONES, **pictures):
    return CartoonBody(SHEET, pictures=pictures, bones=bones).poser(art)


def values_of(poser, **named):
    values = poser.rest.copy()
    for name, value in named.items():
        values[poser.index[name.replace("_", ".")]] = value
    return values


def seen(poser, **named):
    """Rows of RGBA."""
    return paint(poser.draw(values_of(poser, **named)), 400, 400, (0, 0, 0, 0))[..., [2, 1, 0, 3]].astype(int)


@pytest.mark.parametrize("seed", range(5))
def test_skinning_is_rigid_for_one_bone_and_keeps_distances_from_a_joint(seed):
    random, tree = np.random.default_rng(seed), BoneTree(BONES)
    points = random.uniform(0, 400, (50, 2)) @ (1, 1j)
    posed = tree.posed(random.uniform(-170, 170, 3), random.uniform(0.5, 2, 3), np.array([5 - 7j, 0, 0]))
    alone = SkinnedPoints(points, np.eye(3)[[2] * 50], tree.starts, tree.ways).moved(posed)
    assert alone == pytest.approx([tree.carried(posed, 2, point).item() for point in points])
    assert tree.carried(posed, 1, tree.starts[2]) == pytest.approx(posed.starts[2])
    posed = tree.posed(random.uniform(-170, 170, 3), np.ones(3), np.zeros(3))
    shares = random.uniform(0, 1, (50, 1))
    blended = SkinnedPoints(points, np.hstack([0 * shares, shares, 1 - shares]), tree.starts, tree.ways)
    assert np.abs(blended.moved(posed) - posed.starts[2]) == pytest.approx(np.abs(points - tree.starts[2]))


@either
def test_a_mesh_that_is_barely_bent_looks_as_the_picture_does(picture):
    poser = poser_of(it=picture)
    assert np.abs(seen(poser, lower_bend=0.01) - seen(poser))[..., 3].mean() < 0.3


@either
@pytest.mark.parametrize("degrees", [-90, 90, 120])
def test_an_elbow_neither_tears_nor_collapses(picture, degrees):
    pixels = seen(poser_of(it=picture), lower_bend=degrees)
    is_solid, hand = pixels[..., 3] > 127, 240 + 120j + 90 * np.exp(1j * np.radians(degrees))
    assert pixels[int(hand.imag), int(hand.real)].tolist() == [*RED]
    assert not is_solid[120, 330]
    assert ndimage.label(is_solid)[1] == ndimage.label(~is_solid)[1] == 1
    assert ndimage.distance_transform_edt(is_solid)[120, 240] > 17  # It was 20.


def test_an_arm_does_not_pull_the_body_that_it_hangs_beside():
    art = OneImage(((60, 80, 200, 360), BLUE), ((200, 80, 230, 110), RED), ((206, 80, 230, 340), RED))
    bones = {"trunk": BONES["trunk"], "arm": CartoonBone((218, 95), (218, 340), "trunk", limb=True)}
    poser = poser_of(art, bones, it=replace(RASTER, bones=(*bones,)))
    lifted = seen(poser, arm_bend=-90)
    assert np.abs(lifted - seen(poser))[160:, :203].mean() < 0.2
    assert not lifted[160:, 204:, 3].any()


@pytest.mark.parametrize(
    "pictures",
    [
        {"it": RASTER},
        {
            "a": Picture(elements=(TRUNK,), bones=("trunk",)),
            "b": Picture(elements=(ARM,), bones=("upper", "lower")),
        },
    ],
    ids=["in one image", "among pictures"],
)
def test_an_arm_passes_behind_the_body(pictures):
    poser = poser_of(**pictures)
    across = {"upper_bend": 60, "lower_bend": 110}
    assert seen(poser, **across)[220, 110].tolist() == [*RED]
    assert seen(poser, **across, upper_order=0)[220, 110].tolist() == [*BLUE]


def test_a_picture_with_no_bones_rides_on_its_parent():
    ring = Element(9, "path", path="M315 115L325 115L325 125L315 125Z", fill="#00ff00", color="")
    poser = poser_of(it=RASTER, ring=Picture(parent="it", elements=(ring,)))
    assert seen(poser, lower_bend=90, trunk_shift_x=30)[200, 270].tolist() == [0, 255, 0, 255]


def test_what_has_not_changed_is_the_same_object():
    poser = poser_of(it=RASTER)

    def warped(**named):
        [node] = poser.draw(values_of(poser, **named)).root.children
        while hasattr(node, "children"):
            [node] = node.children
        return node

    bent = warped(lower_bend=30)
    assert warped(lower_bend=30, trunk_bend=20, trunk_shift_x=9) is bent
    assert warped(lower_bend=40) is not bent
    assert warped(lower_bend=40).mesh is bent.mesh


def test_a_dangling_picture_bends_and_does_not_turn_stiffly():
    tail = replace(RASTER, pivot=(0, -150), bones=(), dangle=0.5)
    alphas = seen(poser_of(OneImage(((195, 50, 205, 350), RED)), {}, tail=tail), tail_swing=20)[..., 3]
    near, far = ((200 - np.flatnonzero(alphas[y]).mean()) / (y - 50) for y in (100, 300))
    assert far > 3 * near > 0


def test_hair_lags_behind_a_head_that_turns_and_then_settles():
    body = CartoonBody(pictures={"head": Picture(role="head"), "hair": Picture(parent="head", dangle=0.7)})
    rig = compile_rig({"p": (body.actuators(), Rigging())}, 60, {"p": body.solvers})
    state, drives = (
        State.at_rest(rig),
        Drives(rig.rest.astype(np.float32), np.full(len(rig.rest), TOUCH, np.int32)),
    )
    swings = []
    for tick in range(300):
        drives.values[rig.index["p.headYaw"]] = min(3 * tick, 30)
        swings.append(step(rig, state, drives, tick)[rig.index["p.hair.swing"]])
    assert swings[0] == 0 and swings[8] > 5 and min(swings) < -1
    assert swings[-1] == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize(
    ("bones", "fault"),
    [
        ({}, "'it' names 'trunk', which is no bone"),
        (BONES | {"trunk": replace(BONES["trunk"], parent="lower")}, "would hang from each other"),
    ],
)
def test_bad_bones_are_refused_by_name(bones, fault):
    with pytest.raises(ValueError, match=fault):
        poser_of(bones=bones, it=RASTER)
