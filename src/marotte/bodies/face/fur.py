"""An animal's coat: its pale mask, the ruffs on its cheeks, and its muzzle."""

from functools import lru_cache

import numpy as np

from marotte.bodies.face.head import knots
from marotte.bodies.face.head_projection import HeadProjection, mirrored
from marotte.bodies.face.look import Look
from marotte.bodies.face.nose import SNOUT_JUT
from marotte.bodies.face.palette import palette_of
from marotte.bodies.facial.feature_values import Cheek, Jaw
from marotte.bodies.facial.lips import jaw_travel
from marotte.picture.curves import curve, joined, loop
from marotte.picture.drawing import Group, Path, Shape
from marotte.picture.paints import faded, glow, radial

# The mask's upper edge, from the nose outwards, and each point's share of a rising cheek.
_MASK = curve((30, 88), (62, 84), (108, 80), (156, 60))
_MASK_LIFTS = np.array([SNOUT_JUT, 8, 0, 0])
_MASK_RISE = np.array([0.1, 0.6, 1, 0.6])
# Tips and notches, as offsets from the knots of the head's outline.
_RUFF_KNOTS = np.array([4, 4, 4, 5, 5, 5, 6, 6, 7])
_RUFF = curve((2, -4), (30, 16), (66, 26), (32, 14), (62, 38), (16, 44), (42, 26), (-8, 34), (-2, 2))
_TOPKNOT = curve((-52, 16), (-50, -22), (-24, -8), (-6, -46), (10, -12), (42, -32), (46, 16))


@lru_cache(maxsize=16)
def draw_coat(outline: Path, jaw: Jaw, left: Cheek, right: Cheek, view: HeadProjection, look: Look) -> Group:
    """The mask, ruffs and topknot. They lie over the skin, and jut out beyond the head's outline."""
    colors, edge = palette_of(look), knots(outline)
    halves = []
    for cheek in (left, right):
        side = cheek.side
        flat = _MASK - 1j * (8 * cheek.smile + 18 * cheek.squint) * _MASK_RISE
        upper = view.on_face(mirrored(flat, side)) + _MASK_LIFTS * view.parallax
        ruff = edge[side * _RUFF_KNOTS] + mirrored(_RUFF, side)
        halves.append(np.concatenate((upper, ruff, edge[[side * 8]] + 2j)))
    points = np.concatenate((halves[0], edge[[9]] + 2j, halves[1][::-1]))
    tips = tuple(index for at in (4, 6, 7, 8, 9, 10) for index in (at, len(points) - 1 - at))
    middle = view.on_face(130j) + jaw_travel(jaw) / 2
    pale = radial(middle, 290, 170 + 28 * jaw.open, (0.45, colors.pale_fur), (1, colors.pale_fur_shade))
    stripes = [
        view.lines((x - 222j, x * 0.9 - 196j, x * 0.6 - (160 + abs(x) / 2) * 1j, 12), lift=-50)
        for x in (-36, 0, 36)
    ]
    return Group(
        (
            Shape(loop(edge[0] + _TOPKNOT, tuple(range(7))), colors.skin_shade),
            Shape(joined(stripes), faded(colors.skin_deep, 0.35)),
            Shape(loop(points, tips), pale),
        )
    )


@lru_cache(maxsize=16)
def draw_muzzle(jaw: Jaw, view: HeadProjection, look: Look) -> Group:
    """The light and shade that bring a snout forward."""
    colors, drop = palette_of(look), jaw_travel(jaw) / 2
    return Group(
        (
            glow(view.patch(168j + drop, 150, 104j + drop.imag * 1j, 8), colors.pale_fur_shade, 0.9),
            glow(view.patch(142j + drop, 128, 84j + drop.imag * 1j, SNOUT_JUT), colors.pale_fur, 1),
            glow(view.patch(138j, 96, 54j, SNOUT_JUT), colors.pale_fur, 1),
            *(glow(view.patch(x + 62j, 17, 40j + 0.3 * x, 10), colors.skin_shade, 0.6) for x in (-38, 38)),
            glow(view.patch(44j, 26, 62j, SNOUT_JUT), colors.skin_light, 0.9),
        )
    )
