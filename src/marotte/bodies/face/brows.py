"""The brows, and the lines they press into the forehead."""

from functools import lru_cache

import numpy as np

from marotte.bodies.face.eyes import EYE_CENTRE, eye_centre
from marotte.bodies.face.head_projection import HeadProjection, mirrored
from marotte.bodies.face.look import Look
from marotte.bodies.face.palette import palette_of
from marotte.bodies.facial.feature_values import Brow
from marotte.picture.curves import Curve, curve, loop, normals
from marotte.picture.drawing import Group, Shape
from marotte.picture.paints import faded, linear

# From the nose outwards, and how far each point goes under each pull.
_SPINE = curve((43, -60), (62, -68), (88, -75), (115, -76), (139, -68), (159, -53))
_HALF_WIDTHS = np.array([7.5, 9, 8.6, 7.2, 4.8, 0])
_DOWN = curve((-13, 36), (-11, 33), (-8, 26), (-6, 16), (-4, 8), (-3, 2))
_INNER_UP = curve((-3, -40), (-2, -29), (-1, -14), (0, -4), (0, 1), (0, 3))
_OUTER_UP = curve((0, -3), (0, -17), (0, -31), (0, -36), (0, -31), (0, -20))
_SAG = curve((0, -10), (0, 2), (0, 16), (0, 26), (0, 30), (0, 28))
_SNEER = curve((-4, 12), (-3, 12), (-2, 10), (0, 8), (0, 6), (0, 4))
_SMILE = curve((0, -8), (0, -9), (0, -8), (0, -5), (0, -2), (0, 1))


def _placed(points: Curve, look: Look) -> Curve:
    """A brow's points, moved and scaled to the look's eye."""
    across = eye_centre(look).real + (points.real - EYE_CENTRE.real) * look.eye_size**0.4
    placed: Curve = across + 1j * (points.imag + 42 * (1 - look.eye_size))
    return placed


def brow_spine(brow: Brow, look: Look) -> Curve:
    # Raised and lowered at once, the brows knit into worry instead of cancelling.
    down = _DOWN.real + 1j * _DOWN.imag * (1 - 0.7 * brow.inner_up)
    return _placed(
        _SPINE
        + brow.down * down
        + brow.down * brow.inner_up * (1 - brow.outer_up) * _SAG
        + brow.inner_up * _INNER_UP
        + brow.outer_up * _OUTER_UP
        + brow.sneer * _SNEER
        + brow.smile * (1 - max(brow.down, brow.inner_up)) * _SMILE,
        look,
    )


@lru_cache(maxsize=32)
def draw_brow(brow: Brow, view: HeadProjection, look: Look) -> Shape:
    colors, spine = palette_of(look), brow_spine(brow, look)
    across = normals(spine) * (_HALF_WIDTHS * look.brow_weight)
    head = spine[:1] + across[0] * -0.75j
    flat = np.concatenate((head, spine + across, (spine - across)[-2::-1]))
    outline = view.on_face(mirrored(flat, brow.side), lift=4)
    fill = linear(complex(outline[0]), complex(outline[3]), (0, colors.brow_light), (1, colors.brow))
    return Shape(loop(outline, (len(spine),)), fill)


@lru_cache(maxsize=16)
def draw_forehead(left: Brow, right: Brow, view: HeadProjection, look: Look) -> Group:
    crease, age = palette_of(look).skin_line, 0.3 * look.wrinkles
    low = 30j * (1 - look.eye_size)
    worry = view.lines(
        (-56 - 119j + low, -128j + low, 56 - 119j + low, 4.6),
        (-46 - 137j + low, -145j + low, 52 - 137j + low, 4),
    )
    lines = [Shape(worry, faded(crease, age + 0.7 * left.inner_up**1.5))]
    for brow in (left, right):
        rise = -22j * brow.inner_up
        furrow = view.lines((17 - 62j + rise, 11 - 40j + rise, 15 - 16j + rise, 5), side=brow.side)
        arch = view.lines(
            (60 - 121j + low, 98 - 133j + low, 138 - 123j + low, 4.4),
            (62 - 139j + low, 92 - 149j + low, 122 - 143j + low, 3.4),
            side=brow.side,
        )
        lines += (
            Shape(furrow, faded(crease, 0.75 * brow.down**1.5)),
            Shape(arch, faded(crease, 0.6 * age + 0.55 * brow.outer_up**1.5)),
        )
    return Group(tuple(lines))
