"""The face body: a drawn character moved by ARKit's 52 shapes and three head angles."""

import cmath
import math

import msgspec
import numpy as np

from marotte.bodies.face.brows import draw_brow, draw_forehead
from marotte.bodies.face.expression import SIDES, read_brow, read_cheek, read_eye, read_mouth
from marotte.bodies.face.eyes import draw_eye
from marotte.bodies.face.hair import draw_hair
from marotte.bodies.face.head import draw_ears, draw_skin, head_outline
from marotte.bodies.face.mouth import draw_mouth
from marotte.bodies.face.nose import draw_nose
from marotte.bodies.face.torso import CLOTHES, draw_neck
from marotte.bodies.face.view import View
from marotte.formats.arkit import ARKIT_SHAPES, HEAD_ANGLES
from marotte.motion.channel import Channel, Floats
from marotte.picture.curves import axes
from marotte.picture.drawing import Box, Drawing, Group, Shape

BOX: Box = (-440.0, -375.0, 440.0, 505.0)
NECK_PIVOT = 215j
WAIST_PIVOT = 700j
SHOULDER_SHARE_OF_ROLL = 0.08

_SECTIONS = {
    "brow": "Brows", "eye": "Eyes", "cheek": "Cheeks and nose", "nose": "Cheeks and nose", "jaw": "Jaw",
    "mouth": "Mouth", "tongue": "Mouth",
}  # fmt: skip
_ACTUATORS = (
    *(
        Channel(name, section=section)
        for name in ARKIT_SHAPES
        for prefix, section in _SECTIONS.items()
        if name.startswith(prefix)
    ),
    *(
        Channel(name, -limit, limit, unit="°", section="Head")
        for name, limit in zip(HEAD_ANGLES, (40.0, 25.0, 25.0), strict=True)
    ),
)
_MINIMA = np.array([channel.minimum for channel in _ACTUATORS])
_MAXIMA = np.array([channel.maximum for channel in _ACTUATORS])


class FaceBody(msgspec.Struct, frozen=True, tag="face", tag_field="kind", forbid_unknown_fields=True):
    def actuators(self) -> tuple[Channel, ...]:
        return _ACTUATORS

    def draw(self, values: Floats) -> Drawing:
        """The face at these values, given in actuator order. Values beyond a range stop at its end."""
        *weights, yaw, pitch, roll = np.clip(values, _MINIMA, _MAXIMA).tolist()
        shapes = dict(zip(ARKIT_SHAPES, weights, strict=True))
        view = View.turned(yaw, pitch)
        mouth = read_mouth(shapes)
        left_brow, right_brow = (read_brow(shapes, side) for side in SIDES)
        left_cheek, right_cheek = (read_cheek(shapes, side) for side in SIDES)

        outline = head_outline(mouth.jaw, left_cheek, right_cheek, view)
        skin, colouring = draw_skin(outline, mouth.jaw, left_cheek, right_cheek, view)
        back_hair, hair_shadow, front_hair = draw_hair(view)
        nose_pull = complex(6 * mouth.sideways, 3 * mouth.jaw.open - 3 * mouth.shrug_upper)
        head: tuple[Shape | Group, ...] = (
            draw_ears(view),
            skin,
            Group((colouring, draw_forehead(left_brow, right_brow, view), hair_shadow), clip=outline),
            *(draw_eye(read_eye(shapes, side), view) for side in SIDES),
            draw_mouth(mouth, outline, view),
            draw_nose(mouth.left.sneer, mouth.right.sneer, nose_pull, view),
            front_hair,
            # Over the fringe, so that a raised brow still reads.
            draw_brow(left_brow, view),
            draw_brow(right_brow, view),
        )

        lean = cmath.rect(1, math.radians(roll * SHOULDER_SHARE_OF_ROLL))
        turn = cmath.rect(1, math.radians(roll)) / lean
        shift = NECK_PIVOT * (1 - turn)
        on_neck = axes(shift, turn, 1j * turn)
        figure = (
            Group((back_hair,), on_neck),
            draw_neck(outline, turn, shift),
            CLOTHES,
            Group(head, on_neck),
        )
        sway = WAIST_PIVOT * (1 - lean) + 14 * view.parallax.real
        return Drawing(Group(figure, axes(sway, lean, 1j * lean)), BOX)
