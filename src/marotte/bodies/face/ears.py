"""The ears. Each is drawn for the viewer's right, about its root. An animal's follow the mood."""

import cmath
import math
from functools import lru_cache

import numpy as np

from marotte.bodies.face import palette
from marotte.bodies.face.hair import STYLES
from marotte.bodies.face.head_projection import HeadProjection, mirrored
from marotte.bodies.face.look import Look
from marotte.bodies.face.palette import Palette, palette_of
from marotte.bodies.facial.feature_values import Brow
from marotte.picture.curves import axes, crescents, curve, ellipse, joined, loop, ribbon, slab
from marotte.picture.drawing import Group, Shape, Stroke
from marotte.picture.paints import faded, glow, linear, radial

Parts = tuple[Shape | Group, ...]

SIDE_ROOT = 190 + 50j
TOP_ROOT = 112 - 160j
HEIGHTS = {"pointed": 205.0, "round": 135.0}  # Of the ears that stand on top, above their roots.


def _human(colors: Palette) -> Parts:
    helix = ribbon(curve((8, -16), (20, -29), (32, -24), (33, -4), (26, 14)), np.array([0, 5, 5, 3.5, 0]))
    return (
        Shape(
            loop(curve((-22, -22), (8, -40), (32, -44), (46, -22), (42, 10), (27, 36), (8, 50), (-22, 36))),
            linear(0, 46, (0, colors.skin_shade), (0.8, colors.skin)),
            Stroke(faded(colors.skin_deep, 0.7), 2),
        ),
        glow(axes(18 - 2j, 22, 34j), colors.blush, 0.55),
        Shape(joined((helix, crescents((8 - 12j, 19 + 3j, 9 + 22j, 6)))), faded(colors.skin_deep, 0.8)),
    )


def _dial(colors: Palette) -> Parts:
    edge = Stroke(colors.skin_line, 4)
    paint = linear(-60j, 20j, (0, colors.hair_light), (0.4, colors.hair), (1, colors.hair_shade))
    steel = linear(-90j, 50j, (0, palette.STEEL), (0.3, palette.STEEL_LIGHT), (1, palette.STEEL))
    return (
        Shape(slab(38 - 22j, 22, 38, 14), paint, edge),
        Shape(slab(2 - 22j, 36, 64, 18), steel, edge),
        Shape(slab(24 - 22j, 3, 34, 3), colors.lamp),
    )


def _pointed(colors: Palette) -> Parts:
    outside = curve((-56, 56), (-76, -50), (-46, -140), (0, -208), (54, -140), (80, -50), (44, 56))
    inside = curve((-40, 30), (-46, -44), (-28, -108), (1, -156), (34, -106), (52, -42), (30, 30))
    fluff = curve(
        (-44, 30), (-42, -66), (-22, -50), (-14, -98), (4, -60), (22, -88), (26, -48), (48, -60), (32, 30)
    )
    coat = linear(
        0,
        -200j,
        (0, colors.skin_shade),
        (0.5, colors.skin),
        (0.68, colors.skin_shade),
        (0.86, colors.hair_deep),
    )
    return (
        Shape(loop(outside, (3,)), coat),
        Shape(loop(inside, (3,)), linear(-30j, -150j, (0, colors.blush), (1, colors.skin_line))),
        Shape(
            loop(fluff, tuple(range(9))), linear(0, -70j, (0, colors.pale_fur_shade), (1, colors.pale_fur))
        ),
    )


def _round(colors: Palette) -> Parts:
    return (
        Shape(ellipse(-58j, 76, 80), linear(0, -130j, (0, colors.skin_shade), (1, colors.skin))),
        Shape(ellipse(-56j, 45, 50), linear(-10j, -100j, (0, colors.skin_deep), (1, colors.pale_fur_shade))),
    )


@lru_cache(maxsize=16)
def _ear(look: Look) -> Parts:
    if look.ears == "none":
        return ()
    build, lobe = {
        "human": (_human, 12 + 44j), "dials": (_dial, 26 + 50j),
        "pointed": (_pointed, 76 - 74j), "round": (_round, 72 - 74j),
    }[look.ears]  # fmt: skip
    gold = radial(
        lobe - 3 - 4j, 15, 15, (0.1, palette.GOLD_LIGHT), (0.45, palette.GOLD), (1, palette.GOLD_SHADE)
    )
    return build(palette_of(look)) + ((Shape(ellipse(lobe, 10, 10), gold),) if look.earrings else ())


def droop_degrees(brow: Brow) -> float:
    """How far an animal's ear droops: down with worry or anger, and up with surprise."""
    worry = brow.inner_up * (1 - brow.outer_up)
    return min(48 * worry + 26 * brow.down + 14 * brow.sneer - 17 * brow.outer_up - 6 * brow.smile, 58)


def draw_ear(brow: Brow, view: HeadProjection, look: Look) -> Group:
    return _placed_ear(brow.side, droop_degrees(brow) if look.ears in HEIGHTS else 0, view, look)


@lru_cache(maxsize=32)
def _placed_ear(side: int, droop_degrees: float, view: HeadProjection, look: Look) -> Group:
    away = side * view.parallax.real
    if look.ears not in HEIGHTS:
        root = mirrored(SIDE_ROOT - 56 * abs(away), side) + 30j * view.parallax.imag
        return Group(_ear(look), axes(root, side * (1 - 0.3 * away), 1j * view.shortening))
    turn = cmath.rect(1, math.radians(24 + droop_degrees))
    root = TOP_ROOT + STYLES[look.hair].depth * (0.55 - 0.75j) + droop_degrees * (0.3 + 0.45j)
    root = mirrored(complex(root.real, root.imag * view.shortening), side) + 38 * view.parallax
    return Group(_ear(look), axes(root, mirrored(turn * (1 - 0.3 * away), side), mirrored(1j * turn, side)))
