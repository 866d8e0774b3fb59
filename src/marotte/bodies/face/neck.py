"""The neck, which bends between the shoulders and the head."""

import numpy as np

from marotte.bodies.face import palette
from marotte.bodies.face.look import Look
from marotte.bodies.face.palette import palette_of
from marotte.picture.curves import curve, joined, loop, path, points_of
from marotte.picture.drawing import Group, Path, Shape, Stroke, Transform
from marotte.picture.paints import faded, linear

NECK_PIVOT = 215j
NECK_HALF_WIDTH = 60.0

_NECK = curve(
    (NECK_HALF_WIDTH + 10, 130), (NECK_HALF_WIDTH, 230), (NECK_HALF_WIDTH + 2, 295), (88, 345), (0, 400),
    (-88, 345), (-NECK_HALF_WIDTH - 2, 295), (-NECK_HALF_WIDTH, 230), (-NECK_HALF_WIDTH - 10, 130),
)  # fmt: skip
_HEAD_SHARE = np.array([1, 0.6, 0.15, 0, 0, 0, 0.15, 0.6, 1])
_STEEL = linear(-80, 80, (0, palette.GLASS), (0.35, palette.STEEL_LIGHT), (1, palette.GLASS))
_RIBS = Shape(
    joined(path("MQ", (y * 1j - 130, (y + 24) * 1j, y * 1j + 130)) for y in range(200, 380, 22)),
    stroke=Stroke(palette.GLASS, 5),
)


def draw_neck(head: Path, on_neck: Transform, turn: complex, look: Look) -> Group:
    """`head` is the head's outline, `on_neck` its transform and `turn` its roll as a unit complex number."""
    colors = palette_of(look)
    across, down, shift = (complex(*on_neck[at : at + 2]) for at in (0, 2, 4))
    upright = _NECK.real * look.shoulder_width + 1j * _NECK.imag
    neck = loop(upright + _HEAD_SHARE * (upright - NECK_PIVOT) * (turn - 1), (0, len(_NECK) - 1))
    edge = points_of(head)
    shadow = path(head.verbs, edge.real * across + edge.imag * down + shift + 6 + 26j)
    if look.surface == "metal":
        return Group(
            (Shape(neck, _STEEL), Group((_RIBS, Shape(shadow, faded(palette.GLASS, 0.45))), clip=neck))
        )
    skin = linear(250j, 380j, (0, colors.skin_shade), (1, colors.skin))
    return Group(
        (
            Shape(neck, skin, Stroke(faded(colors.skin_deep, 0.75), 2.2)),
            Group((Shape(shadow, faded(colors.skin_deep, 0.45)),), clip=neck),
        )
    )
