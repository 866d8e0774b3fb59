"""The nose: mostly shading, with a profile that appears as the head turns."""

from functools import lru_cache

import numpy as np

from marotte.bodies.face import palette
from marotte.bodies.face.shading import faded, glow, linear
from marotte.bodies.face.view import View, mirrored
from marotte.picture.curves import curve, loop, ribbon
from marotte.picture.drawing import Group, Shape

NOSE_TIP = 94j
NOSE_LIFT = 30.0

_UNDERSIDE = curve((-28, 6), (-15, 3), (0, 6), (15, 3), (28, 6), (20, 17), (0, 23), (-20, 17))
_UNDERSIDE_LIFTS = np.array([0.15, 0.7, 1, 0.7, 0.15, 0.25, 0.45, 0.25]) * NOSE_LIFT
_PROFILE = curve((10, -72), (10, -46), (14, -22), (19, -3), (15, 12), (3, 20))
_PROFILE_LIFTS = np.array([0, 0.25, 0.7, 1, 0.8, 0.45]) * NOSE_LIFT
_PROFILE_WIDTHS = np.array([0, 2, 3.2, 4.2, 4, 0])


@lru_cache(maxsize=4)
def draw_nose(sneer_left: float, sneer_right: float, pull: complex, view: View) -> Group:
    """`pull` is how far the upper lip drags the tip."""
    tip = NOSE_TIP + pull - 4j * (sneer_left + sneer_right)
    flare = np.where(_UNDERSIDE.real > 0, sneer_left, sneer_right) * np.abs(_UNDERSIDE.real) / 28
    underside = tip + _UNDERSIDE + flare * (3 * np.sign(_UNDERSIDE.real) - 8j)
    front = view.on_face(tip, 0.6 * NOSE_LIFT)
    shade = linear(
        front + 1j, front + 22j, (0, faded(palette.SKIN_DEEP, 0)), (1, faded(palette.SKIN_DEEP, 0.8))
    )
    far_side = 1 if view.parallax.real > 0 else -1
    profile = view.on_face(tip + mirrored(_PROFILE, far_side)) + _PROFILE_LIFTS * view.parallax
    parts: list[Shape | Group] = [
        glow(view.patch(tip + 5 + 22j, 32, 13j, 4), palette.SKIN_SHADE, 0.7),
        glow(view.patch(tip + 17 - 26j, 15 + 2j, 5 + 50j, 8), palette.SKIN_SHADE, 0.55),
        glow(view.patch(tip + 1j, 38, 28j, 0.7 * NOSE_LIFT), palette.BLUSH, 0.42),
        Shape(loop(view.on_face(underside) + _UNDERSIDE_LIFTS * view.parallax), shade),
        Shape(ribbon(profile, _PROFILE_WIDTHS), faded(palette.SKIN_DEEP, 1.5 * abs(view.parallax.real))),
        glow(view.patch(tip - 3 - 36j, 9, 36j, 0.4 * NOSE_LIFT), palette.SKIN_LIGHT, 0.7),
        glow(view.patch(tip - 4 - 7j, 13, 9j, NOSE_LIFT), palette.WHITE, 0.75),
    ]
    for side, sneer in ((1, sneer_left), (-1, sneer_right)):
        wing = mirrored(tip, side) + sneer * (3 - 7j)
        seen = 1 - 1.8 * max(side * view.parallax.real, 0)
        nostril = (wing + 7 + 17j + 3j * sneer, wing + 13 + 13j, wing + 21 + 13j, 5 + 2 * sneer)
        rim = (wing + 24 - 7j, wing + 30 + 5j, wing + 23 + 16j, 3)
        crinkles = view.lines(
            (7 + 34j, 18 + 38j, 28 + 49j, 3), (9 + 49j, 20 + 54j, 29 + 66j, 3), side=side, lift=5
        )
        parts += (
            Shape(view.lines(nostril, side=side, lift=11), faded(palette.SKIN_LINE, 0.9 * seen)),
            Shape(view.lines(rim, side=side, lift=4), faded(palette.SKIN_DEEP, (0.5 + 0.4 * sneer) * seen)),
            Shape(crinkles, faded(palette.SKIN_DEEP, 0.75 * sneer**1.3)),
        )
    return Group(tuple(parts))
