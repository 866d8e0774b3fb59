"""The brows, and the lines they press into the forehead."""

from functools import lru_cache

import numpy as np

from marotte.bodies.face import palette
from marotte.bodies.face.expression import Brow
from marotte.bodies.face.shading import faded, linear
from marotte.bodies.face.view import View, mirrored
from marotte.picture.curves import curve, loop, normals
from marotte.picture.drawing import Group, Shape

# From the nose outwards, and how far each point goes under each pull.
_SPINE = curve((43, -60), (62, -68), (88, -75), (115, -76), (139, -68), (159, -53))
_HALF_WIDTHS = np.array([7.5, 9, 8.6, 7.2, 4.8, 0])
_DOWN = curve((-13, 36), (-11, 33), (-8, 26), (-6, 16), (-4, 8), (-3, 2))
_INNER_UP = curve((-3, -40), (-2, -29), (-1, -14), (0, -4), (0, 1), (0, 3))
_OUTER_UP = curve((0, -3), (0, -12), (0, -24), (0, -31), (0, -31), (0, -26))
_SNEER = curve((-4, 14), (-3, 11), (-2, 6), (0, 2), (0, 0), (0, 0))
_SMILE = curve((0, -8), (0, -9), (0, -8), (0, -5), (0, -2), (0, 1))


@lru_cache(maxsize=8)
def draw_brow(brow: Brow, view: View) -> Shape:
    # Raised and lowered at once, the brows knit into worry instead of cancelling.
    down = _DOWN.real + 1j * _DOWN.imag * (1 - 0.7 * brow.inner_up)
    spine = (
        _SPINE
        + brow.down * down
        + brow.inner_up * _INNER_UP
        + brow.outer_up * _OUTER_UP
        + brow.sneer * _SNEER
        + brow.smile * (1 - max(brow.down, brow.inner_up)) * _SMILE
    )
    across = normals(spine) * _HALF_WIDTHS
    head = spine[:1] + across[0] * -0.75j
    flat = np.concatenate((head, spine + across, (spine - across)[-2::-1]))
    outline = view.on_face(mirrored(flat, brow.side), lift=4)
    fill = linear(complex(outline[0]), complex(outline[3]), (0, palette.BROW_LIGHT), (1, palette.BROW))
    return Shape(loop(outline, (len(spine),)), fill)


@lru_cache(maxsize=4)
def draw_forehead(left: Brow, right: Brow, view: View) -> Group:
    worry = view.lines((-42 - 120j, -129j, 42 - 120j, 3.4), (-30 - 139j, -146j, 38 - 139j, 2.8))
    lines = [Shape(worry, faded(palette.SKIN_DEEP, 0.5 * left.inner_up**1.5))]
    for brow in (left, right):
        rise = -22j * brow.inner_up
        furrow = view.lines((18 - 58j + rise, 13 - 38j + rise, 17 - 16j + rise, 4), side=brow.side)
        arch = view.lines((66 - 116j, 100 - 127j, 136 - 119j, 3), side=brow.side)
        lines += (
            Shape(furrow, faded(palette.SKIN_DEEP, 0.7 * brow.down**1.5)),
            Shape(arch, faded(palette.SKIN_DEEP, 0.4 * brow.outer_up**1.5)),
        )
    return Group(tuple(lines))
