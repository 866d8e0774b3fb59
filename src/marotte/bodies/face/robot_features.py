"""A robot's features: plates, a visor with lit eyes, jointed brows and lips, a beard and an antenna."""

import cmath
import math
from functools import lru_cache

import numpy as np

from marotte.bodies.face import palette
from marotte.bodies.face.brows import brow_spine
from marotte.bodies.face.eyes import eye_centre, iris_places, lids, on_head
from marotte.bodies.face.head import knots
from marotte.bodies.face.head_projection import HeadProjection, both_sides, mirrored
from marotte.bodies.face.look import Look
from marotte.bodies.face.palette import Palette, palette_of
from marotte.bodies.facial.feature_values import Brow, Cheek, Eye, Jaw
from marotte.bodies.facial.lips import Lips, jaw_travel
from marotte.picture.curves import axes, between, curve, ellipse, joined, loop, normals, path, slab, straight
from marotte.picture.drawing import Group, Path, Shape, Stroke
from marotte.picture.paints import faded, glow, linear, radial

ANTENNA_HEIGHT = 125.0

_VISOR = both_sides(
    curve((0, -44), (80, -48), (150, -44), (178, -12), (178, 48), (150, 78), (84, 80), (36, 72), (0, 66))
)
_CROWN_PLATE = curve((-250, -160), (-150, -160), (-75, -166), (0, -168), (75, -166), (150, -160), (250, -160))
_CROWN_DEPTHS = np.array([10, 64, 100, 112, 100, 64, 10])
_CHIN_PLATE = curve((-124, 300), (-110, 232), (-88, 214), (88, 214), (110, 232), (124, 300))
_CHEEK_SEAM = curve((138, 80), (132, 130), (150, 172), (215, 186))
_RIVETS = curve((150, -138), (110, -190), (176, 160))
# Half a beard's plate, from the cheek to the chin: how far its edges are from the head's outline.
_BEARD_OUT = curve((5, 0), (13, 8), (16, 26), (14, 34), (0, 30))
_BEARD_IN = curve((-14, 8), (-24, -4), (-26, -20), (-6, -30), (0, -35))
_JOINTS = (3, 5, 6, 8, 9, 11)
_LENS = (
    Shape(ellipse(0, 0.86, 0.86), stroke=Stroke(faded(palette.GLASS, 0.45), 0.07)),
    Shape(ellipse(0, 0.56, 0.56), palette.GLASS),
    Shape(ellipse(-0.2 - 0.22j, 0.17, 0.17), palette.WHITE),
)


@lru_cache(maxsize=16)
def draw_plates(jaw: Jaw, view: HeadProjection, look: Look) -> Group:
    """The head's plates and visor. The caller clips them to the head."""
    colors = palette_of(look)
    seam, shade = Stroke(colors.skin_line, 3), faded(colors.skin_deep, 0.3)
    crown = np.append(_CROWN_PLATE + _CROWN_DEPTHS * view.parallax, (300 - 330j, -300 - 330j))
    crest = view.on_face(curve((-34, -330), (34, -330), (26, -160), (-26, -160)), -40)
    parts: list[Shape | Group] = [
        Shape(straight(crown, is_closed=True), shade, seam),
        Shape(
            straight(crest, is_closed=True),
            linear(-240j, -160j, (0, colors.hair_shade), (1, colors.hair)),
            seam,
        ),
        glow(view.patch(-96 - 128j, 70, 24j), palette.WHITE, 0.55),
    ]
    if not look.beard:
        parts.append(
            Shape(straight(view.on_face(_CHIN_PLATE + jaw_travel(jaw), -20), is_closed=True), shade, seam)
        )
    for side in (1, -1):
        cheek = np.append(
            view.on_face(mirrored(_CHEEK_SEAM, side)), mirrored(curve((300, 186), (300, 70)), side)
        )
        rivets = joined(ellipse(at, 6, 6) for at in view.on_face(mirrored(_RIVETS, side), -15).tolist())
        parts += (Shape(straight(cheek, is_closed=True), shade, seam), Shape(rivets, colors.skin_light, seam))
    glass = linear(-50j, 90j, (0, palette.GLASS), (1, palette.blended(palette.GLASS, colors.lamp, 0.16)))
    visor = loop(view.on_face(_VISOR))
    parts += (
        Shape(visor, stroke=Stroke(colors.skin_light, 14)),
        Shape(visor, glass, Stroke(palette.STEEL, 6)),
    )
    return Group(tuple(parts))


@lru_cache(maxsize=32)
def draw_cheek_lamp(cheek: Cheek, view: HeadProjection, look: Look) -> Group:
    colors = palette_of(look)
    lit = min(0.25 * look.blush + 0.3 * cheek.smile + 0.6 * cheek.squint + 0.4 * cheek.puff, 1)
    centre = mirrored(162 + (122 - 14 * cheek.squint) * 1j, cheek.side)
    bulb = Shape(
        ellipse(0, 1, 1),
        palette.blended(colors.hair_shade, colors.hair_shine, lit),
        Stroke(colors.skin_line, 0.2),
    )
    return Group(
        (
            glow(view.patch(centre, 44, 44j), colors.hair_light, lit),
            Group((bulb,), view.patch(centre, 15, 15j)),
        )
    )


@lru_cache(maxsize=32)
def draw_lit_eye(eye: Eye, view: HeadProjection, look: Look) -> Group:
    colors, size = palette_of(look), look.eye_size
    upper, lower, _ = lids(eye)
    opening = between(*on_head(np.stack((upper, lower)), eye.side, view, look))
    middle = view.on_face(mirrored(eye_centre(look), eye.side))
    light = radial(middle, 62 * size, 56 * size, (0.35, colors.lamp_core), (1, colors.lamp))
    return Group(
        (
            Shape(opening, stroke=Stroke(faded(colors.lamp, 0.12), 26)),
            Shape(opening, stroke=Stroke(faded(colors.lamp, 0.22), 14)),
            Shape(opening, light),
            Group((Group(_LENS, iris_places(eye, view, look)[0]),), clip=opening),
            Shape(opening, stroke=Stroke(colors.lamp, 5)),
        )
    )


@lru_cache(maxsize=32)
def draw_jointed_brow(brow: Brow, view: HeadProjection, look: Look) -> Group:
    colors = palette_of(look)
    spine = brow_spine(brow, look)[[0, 3, 5]] + np.array(
        [-12j + 12j * brow.down, -4j * brow.down, -9j - 8j * brow.down]
    )
    across = normals(spine) * 9 * look.brow_weight
    bar = view.on_face(mirrored(np.concatenate((spine + across, (spine - across)[::-1])), brow.side), 8)
    pins = view.on_face(mirrored(spine[1:2], brow.side), 8)
    paint = linear(complex(bar[1]), complex(bar[4]), (0, colors.hair_light), (1, colors.hair))
    return Group(
        (
            Shape(straight(bar, is_closed=True), paint, Stroke(colors.hair_deep, 4)),
            Shape(ellipse(complex(pins[0]), 5, 5), colors.hair_deep),
        )
    )


@lru_cache(maxsize=16)
def draw_beard_plate(outline: Path, look: Look) -> Group:
    """A grooved plate, cut to the jaw."""
    colors, jaw = palette_of(look), knots(outline)[5:14]
    outer, inner = (jaw + np.append(half, mirrored(half[-2::-1], -1)) for half in (_BEARD_OUT, _BEARD_IN))
    paint = linear(90j, 300j, (0, colors.hair_light), (1, colors.hair))
    tops, bottoms = (np.append(edge[2:-2], (edge[2:-3] + edge[3:-2]) / 2) for edge in (inner, outer))
    inset = 0.25 * (bottoms - tops)
    grooves = path("ML" * len(tops), np.column_stack((tops + inset, bottoms - inset)).ravel())
    return Group(
        (
            Shape(
                straight(np.append(outer, inner[::-1]), is_closed=True), paint, Stroke(colors.hair_deep, 4)
            ),
            Shape(grooves, stroke=Stroke(colors.hair_shade, 5)),
        )
    )


def draw_lip_joints(lips: Lips) -> Shape:
    ends = [line[index] for pair in (lips[:2], lips[2:]) for index in _JOINTS for line in pair]
    return Shape(path("ML" * (len(ends) // 2), ends), stroke=Stroke(palette.GLASS, 2))


@lru_cache(maxsize=16)
def _antenna(colors: Palette) -> tuple[Shape | Group, ...]:
    bulb = (24 - ANTENNA_HEIGHT) * 1j
    light = radial(bulb - 6 - 7j, 28, 28, (0.1, colors.lamp_core), (0.8, colors.lamp))
    edge = Stroke(palette.STEEL, 3)
    return (
        Shape(slab(-30j, 5, 60, 4), palette.STEEL_LIGHT, edge),
        Shape(slab(4j, 24, 26, 10), palette.STEEL_LIGHT, edge),
        glow(axes(bulb, 50, 50j), colors.lamp, 0.6),
        Shape(ellipse(bulb, 21, 21), light),
    )


@lru_cache(maxsize=16)
def draw_antenna(root: complex, droop_degrees: float, look: Look) -> Group:
    turn = cmath.rect(1, math.radians(0.7 * max(droop_degrees, 0)))
    return Group(_antenna(palette_of(look)), axes(root, turn, 1j * turn))
