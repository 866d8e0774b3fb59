"""The three kinds of nose, and the crinkles that a sneer puts above them."""

from functools import lru_cache

import numpy as np

from marotte.bodies.face import palette
from marotte.bodies.face.head_projection import HeadProjection, both_sides, mirrored
from marotte.bodies.face.look import Look
from marotte.bodies.face.palette import Palette, palette_of
from marotte.picture.curves import axes, curve, ellipse, joined, loop, path, ribbon
from marotte.picture.drawing import Group, Shape, Stroke
from marotte.picture.paints import faded, glow, linear

NOSE_TIP = 94j
NOSE_LIFT = 30.0
SNOUT_JUT = 26.0

_UNDERSIDE = curve((-28, 6), (-15, 3), (0, 6), (15, 3), (28, 6), (20, 17), (0, 23), (-20, 17))
_UNDERSIDE_LIFTS = np.array([0.15, 0.7, 1, 0.7, 0.15, 0.25, 0.45, 0.25]) * NOSE_LIFT
_PROFILE = curve((10, -72), (10, -46), (14, -22), (19, -3), (15, 12), (3, 20))
_PROFILE_LIFTS = np.array([0, 0.25, 0.7, 1, 0.8, 0.45]) * NOSE_LIFT
_PROFILE_WIDTHS = np.array([0, 2, 3.2, 4.2, 4, 0])
_SNOUT_TIP = loop(both_sides(curve((0, -20), (24, -17), (35, -5), (24, 12), (8, 23), (0, 25))))
_VENT = loop(curve((-11, -8), (11, -8), (24, 26), (-24, 26)), (0, 1, 2, 3))
_SLATS = joined(path("ML", (y * 1j - half, y * 1j + half)) for y, half in ((2, 7), (10, 10), (18, 13)))


@lru_cache(maxsize=16)
def draw_nose(
    sneer_left: float, sneer_right: float, pull: complex, view: HeadProjection, look: Look
) -> Group:
    """`pull` is how far the upper lip drags the tip."""
    colors, size, sneer = palette_of(look), look.nose_size, (sneer_left + sneer_right) / 2
    tip = NOSE_TIP + pull - 11j * sneer
    if look.nose == "human":
        shapes = _human_nose(sneer_left, sneer_right, tip, view, colors)
        nose = Group(shapes, axes(view.on_face(tip + 4j, 10) * (1 - size), size, 1j * size))
    else:
        shapes, lift = (_snout(colors), 2 * SNOUT_JUT) if look.nose == "snout" else (_vent(colors), 10)
        across = size * complex(1 + 0.15 * sneer, 0.15 * (sneer_right - sneer_left))
        nose = Group(shapes, view.patch(tip, across, 1j * size, lift))
    ink = colors.lamp if look.surface == "metal" else colors.skin_line
    arcs = (
        (4 + 20j, 15 + 23j, 26 + 33j, 4),
        (5 + 35j, 17 + 39j, 28 + 51j, 4),
        (7 + 50j, 19 + 54j, 30 + 66j, 3.4),
    )
    crinkles = (
        Shape(view.lines(*arcs, side=side, lift=5), faded(ink, 0.8 * amount**2))
        for side, amount in ((1, sneer_left), (-1, sneer_right))
    )
    return Group((*crinkles, nose))


@lru_cache(maxsize=16)
def _snout(colors: Palette) -> tuple[Shape | Group, ...]:
    leather = linear(-20j, 22j, (0, colors.lower_lip), (0.6, palette.LASH))
    return (
        glow(axes(2 + 20j, 46, 22j), colors.skin_deep, 0.4),
        Shape(_SNOUT_TIP, leather, Stroke(palette.LASH, 2)),
        Shape(joined(ellipse(x + 5j, 7, 5) for x in (-15, 15)), palette.PUPIL),
        glow(axes(-7 - 11j, 19, 7j), palette.WHITE, 0.85),
    )


@lru_cache(maxsize=16)
def _vent(colors: Palette) -> tuple[Shape | Group, ...]:
    return (
        Shape(
            _VENT,
            linear(-20, 24, (0, colors.skin_light), (1, colors.skin_shade)),
            Stroke(colors.skin_line, 3),
        ),
        Shape(_SLATS, stroke=Stroke(colors.skin_line, 3.5)),
    )


def _human_nose(
    sneer_left: float, sneer_right: float, tip: complex, view: HeadProjection, colors: Palette
) -> tuple[Shape | Group, ...]:
    """Mostly shading, with a profile that appears as the head turns."""
    flare = np.where(_UNDERSIDE.real > 0, sneer_left, sneer_right) * np.abs(_UNDERSIDE.real) / 28
    underside = tip + _UNDERSIDE + flare * (3 * np.sign(_UNDERSIDE.real) - 8j)
    front = view.on_face(tip, 0.6 * NOSE_LIFT)
    shade = linear(
        front + 1j, front + 22j, (0, faded(colors.skin_deep, 0)), (1, faded(colors.skin_deep, 0.8))
    )
    far_side = 1 if view.parallax.real > 0 else -1
    profile = view.on_face(tip + mirrored(_PROFILE, far_side)) + _PROFILE_LIFTS * view.parallax
    parts: list[Shape | Group] = [
        glow(view.patch(tip + 5 + 22j, 32, 13j, 4), colors.skin_shade, 0.7),
        glow(view.patch(tip + 17 - 26j, 15 + 2j, 5 + 50j, 8), colors.skin_shade, 0.55),
        glow(view.patch(tip + 1j, 38, 28j, 0.7 * NOSE_LIFT), colors.blush, 0.42),
        Shape(loop(view.on_face(underside) + _UNDERSIDE_LIFTS * view.parallax), shade),
        Shape(ribbon(profile, _PROFILE_WIDTHS), faded(colors.skin_deep, 1.5 * abs(view.parallax.real))),
        glow(view.patch(tip - 3 - 36j, 9, 36j, 0.4 * NOSE_LIFT), colors.skin_light, 0.7),
        glow(view.patch(tip - 4 - 7j, 13, 9j, NOSE_LIFT), palette.WHITE, 0.75 * colors.skin[0] ** 2),
    ]
    for side, sneer in ((1, sneer_left), (-1, sneer_right)):
        wing = mirrored(tip, side) + sneer * (3 - 7j)
        seen = 1 - 1.8 * max(side * view.parallax.real, 0)
        nostril = (wing + 7 + 17j + 3j * sneer, wing + 13 + 13j, wing + 21 + 13j, 5 + 2 * sneer)
        rim = (wing + 24 - 7j, wing + 30 + 5j, wing + 23 + 16j, 3)
        parts += (
            Shape(view.lines(nostril, side=side, lift=11), faded(colors.skin_line, 0.9 * seen)),
            Shape(view.lines(rim, side=side, lift=4), faded(colors.skin_deep, (0.5 + 0.4 * sneer) * seen)),
        )
    return tuple(parts)
