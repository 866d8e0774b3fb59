"""The face, judged by its pixels."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from marotte.bodies.face.body import FaceBody
from marotte.bodies.face.figure import BOX
from marotte.bodies.face.head import head_outline
from marotte.bodies.face.head_projection import HeadProjection
from marotte.bodies.face.looks import LOOKS
from marotte.bodies.face.mouth import draw_mouth
from marotte.bodies.facial.feature_values import SIDES, read_cheek, read_mouth
from marotte.film.skia_painter import paint
from marotte.formats.faces.arkit import ARKIT_SHAPES, HEAD_ANGLES
from marotte.picture.drawing import Drawing, Group, Shape

ACTUATORS = {channel.name: channel for channel in FaceBody().actuators()}
HEAD_BOX = (-250, -150, 250, 350)
SIZE_PX = 200  # Of HEAD_BOX: the scale at which the whole figure is 352 pixels high.


def drawn(**values):
    return FaceBody().draw(np.array([values.get(name, 0.0) for name in ACTUATORS]))


def pixels(root, box=HEAD_BOX, size_px=SIZE_PX):
    return paint(Drawing(root, box), size_px, size_px).astype(np.int16)


def picture(**values):
    return pixels(drawn(**values).root)


def both(**values):
    return {name + side: value for name, value in values.items() for side in SIDES}


@cache
def at_full(name):
    return picture(**{name: ACTUATORS[name].maximum})


def changed(first, second):
    """The pixels that plainly differ."""
    blue, green, red, _ = (np.abs(first - second) > 24).transpose(2, 0, 1)
    return blue | green | red


def centre(mask):
    """From the middle of the picture, x towards the viewer's right and y down."""
    y, x = np.nonzero(mask)
    return complex(x.mean(), y.mean()) - (SIZE_PX - 1) / 2 * (1 + 1j)


def irises(image):
    """Only they are green, above the shoulders."""
    green = image[..., 1] > image[..., 2] + 20
    green[SIZE_PX * 3 // 4 :] = False
    return green


def random_faces(count):
    """Many shapes at once, half the time all at full, with the head at any angle up to its limits."""
    chance = np.random.default_rng(7)
    for number in range(count):
        weights = (chance.random(52) < chance.uniform(0.1, 0.7)) * (chance.random(52) if number % 2 else 1.0)
        angles = np.clip(chance.uniform(-2, 2, 3), -1, 1) * [ACTUATORS[name].maximum for name in HEAD_ANGLES]
        yield dict(zip(ACTUATORS, [*weights.tolist(), *angles.tolist()], strict=True))


def test_the_actuators_are_the_arkit_shapes_and_the_head_angles():
    assert tuple(ACTUATORS) == ARKIT_SHAPES + HEAD_ANGLES


def test_every_actuator_is_visible():
    rest = picture()
    assert [name for name in ACTUATORS if changed(at_full(name), rest).sum() < 40] == []


def test_no_two_actuators_look_alike():
    alike = [pair for pair in combinations(ACTUATORS, 2) if changed(*map(at_full, pair)).sum() < 40]
    assert alike == []


@pytest.mark.parametrize(("side", "sign"), [("Left", 1), ("Right", -1)])
def test_left_and_right_are_the_characters_own(side, sign):
    rest = picture()
    for name in ACTUATORS:
        if name.endswith(side) and name not in (f"jaw{side}", f"mouth{side}"):
            assert sign * centre(changed(at_full(name), rest)).real > 4, name


@pytest.mark.parametrize(("side", "sign"), [("Left", 1), ("Right", -1)])
@pytest.mark.parametrize("part", ["jaw", "mouth"])
def test_the_jaw_and_the_mouth_slide_to_the_characters_own_side(part, side, sign):
    lips = (at_full(part + side)[..., 1] < 130)[115:140, 60:140]
    assert sign * (np.nonzero(lips)[1].mean() - 39.5) > 3


@pytest.mark.parametrize(
    ("gaze", "towards"),
    [
        ({"eyeLookOutLeft": 1, "eyeLookInRight": 1}, 1),
        ({"eyeLookInLeft": 1, "eyeLookOutRight": 1}, -1),
        (both(eyeLookDown=1), 1j),
        (both(eyeLookUp=1), -1j),
        ({"headYaw": 20}, 1),
        ({"headYaw": -20}, -1),
        ({"headPitch": 15}, -1j),
        ({"headPitch": -15}, 1j),
        ({"headRoll": 15}, 1),
        ({"headRoll": -15}, -1),
    ],
)
def test_the_eyes_go_where_the_gaze_and_the_head_angles_say(gaze, towards):
    moved = (centre(irises(picture(**gaze))) - centre(irises(picture()))) / towards
    assert moved.real > 4 + abs(moved.imag)


@pytest.mark.parametrize("name", ACTUATORS)
def test_an_actuator_moves_the_picture_without_a_pop(name):
    channel = ACTUATORS[name]
    values = np.linspace(channel.minimum, channel.maximum, 13)
    images = [pixels(drawn(**{name: value}).root, size_px=64) for value in values]
    steps = np.abs(np.diff(images, axis=0)).sum(axis=(1, 2, 3))
    assert steps.max() < 0.3 * steps.sum()
    # Parts come and go at zero, so that is where a pop is likeliest.
    assert changed(picture(**{name: -1e-4}), picture(**{name: 1e-4})).sum() < 12


def test_a_blink_hides_its_own_iris_whatever_else_the_face_does():
    wink = irises(at_full("eyeBlinkLeft"))
    assert wink[:, : SIZE_PX // 2].sum() > 100
    assert not wink[:, SIZE_PX // 2 :].any()
    for values in (both(eyeWide=1), *random_faces(20)):
        assert not irises(picture(**values | both(eyeBlink=1))).any()


def teeth_and_dark(**values):
    """How many pixels of teeth, and of the inside of the mouth, show."""
    mouth = picture(**values)[110:150, 72:128, :3]
    return (mouth.min(axis=2) > 235).sum(), (mouth.max(axis=2) < 120).sum()


def test_mouth_close_seals_an_open_jaw():
    assert teeth_and_dark(jawOpen=1)[1] > 300
    assert teeth_and_dark(jawOpen=1, mouthClose=1) == (0, 0)


def test_a_smile_shows_teeth_and_rounded_lips_hide_them():
    assert teeth_and_dark(**both(mouthSmile=1))[0] > 150
    teeth, dark = teeth_and_dark(mouthFunnel=1)
    assert teeth == 0 and dark > 80


def test_no_backdrop_shows_through_the_head():
    above_chin = slice(0, 130)
    for values in random_faces(40):
        solid = pixels(drawn(**values).root, BOX)[..., 3] > 250
        enclosed = np.ones_like(solid)
        for turns in range(4):
            enclosed &= np.rot90(np.maximum.accumulate(np.rot90(solid, turns)), -turns)
        assert (enclosed & ~solid)[above_chin].sum() < 3, values


def test_the_mouth_stays_inside_the_head():
    grimace = both(mouthFrown=1, mouthStretch=1, mouthLowerDown=1) | {"mouthLeft": 1, "headPitch": -25}
    for values in (dict.fromkeys(ACTUATORS, 0.0) | grimace, *random_faces(60)):
        mouth = read_mouth(values | {"tongueOut": 0})  # A tongue may hang over the chin.
        view = HeadProjection.turned(values["headYaw"], values["headPitch"])
        outline = head_outline(mouth.jaw, *(read_cheek(values, side) for side in SIDES), view, LOOKS["girl"])
        head = pixels(Group((Shape(outline, (0, 0, 0, 1)),)))[..., 3]
        assert not pixels(draw_mouth(mouth, outline, view, LOOKS["girl"]))[head == 0].any(), values


def test_values_beyond_a_range_stop_at_its_end():
    assert_array_equal(picture(jawOpen=9, mouthPucker=-9, headYaw=400), picture(jawOpen=1, headYaw=40))
