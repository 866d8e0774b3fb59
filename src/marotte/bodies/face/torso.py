"""The neck, and shoulders in a collared sweater."""

import numpy as np

from marotte.bodies.face import palette
from marotte.bodies.face.shading import faded, linear, radial
from marotte.bodies.face.view import mirrored
from marotte.picture.curves import Curve, crescents, curve, ellipse, joined, loop, path, points_of
from marotte.picture.drawing import Group, Path, Shape, Stroke

NECK_HALF_WIDTH = 60.0
HEM = 850.0

_NECK = curve(
    (NECK_HALF_WIDTH + 10, 130), (NECK_HALF_WIDTH, 230), (NECK_HALF_WIDTH + 2, 295), (88, 345), (0, 400),
    (-88, 345), (-NECK_HALF_WIDTH - 2, 295), (-NECK_HALF_WIDTH, 230), (-NECK_HALF_WIDTH - 10, 130),
)  # fmt: skip
_HEAD_SHARE = np.array([1, 0.6, 0.15, 0, 0, 0, 0.15, 0.6, 1])
_NECK_PAINT = linear(250j, 380j, (0, palette.SKIN_SHADE), (1, palette.SKIN))


def _both_sides(half: Curve) -> Curve:
    """A whole outline from its right half, which starts and ends on the centre line."""
    return np.concatenate((half, mirrored(half[-2:0:-1], -1)))


def _clothes() -> Group:
    half = curve(
        (0, 372), (48, 356), (76, 320), (140, 346), (214, 376), (262, 436), (286, 540), (298, 670),
        (296, HEM - 70), (240, HEM - 22), (120, HEM - 4), (0, HEM),
    )  # fmt: skip
    knit = radial(
        -50 + 430j, 400, 420, (0, palette.SWEATER_LIGHT), (0.55, palette.SWEATER), (1, palette.SWEATER_SHADE)
    )
    parts = [Shape(loop(_both_sides(half), (2, 2 * len(half) - 4)), knit)]
    flap = curve((0, 372), (44, 348), (68, 306), (106, 326), (126, 366), (104, 410), (56, 426), (18, 408))
    collar = linear(310j, 400j, (0, palette.COLLAR_SHADE), (0.7, palette.COLLAR))
    for side in (1, -1):
        sleeve = (mirrored(196 + 480j, side), mirrored(194 + 620j, side), mirrored(206 + 830j, side), 9.0)
        parts += (
            Shape(crescents(sleeve), faded(palette.SWEATER_SHADE, 0.7)),
            Shape(loop(mirrored(flap, side) + 3 + 10j, (0, 2)), faded(palette.SWEATER_SHADE, 0.5)),
        )
    for side in (1, -1):
        parts.append(Shape(loop(mirrored(flap, side), (0, 2)), collar, Stroke(palette.COLLAR_SHADE, 2)))
    buttons = joined(ellipse(y * 1j, 9, 9) for y in range(446, 800, 56))
    return Group((*parts, Shape(buttons, palette.GOLD, Stroke(palette.GOLD_SHADE, 1.5))))


CLOTHES = _clothes()


def draw_neck(head: Path, turn: complex, shift: complex) -> Group:
    """A point of the head, whose outline this is, lies at `point * turn + shift` beside the shoulders."""
    neck = loop(_NECK + _HEAD_SHARE * (_NECK * (turn - 1) + shift), (0, len(_NECK) - 1))
    shadow = path(head.verbs, points_of(head) * turn + shift + 6 + 26j)
    return Group(
        (
            Shape(neck, _NECK_PAINT, Stroke(faded(palette.SKIN_DEEP, 0.75), 2.2)),
            Group((Shape(shadow, faded(palette.SKIN_DEEP, 0.45)),), clip=neck),
        )
    )
