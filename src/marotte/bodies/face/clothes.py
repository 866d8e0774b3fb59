"""The shoulders, and what they wear."""

from collections.abc import Iterator
from functools import lru_cache

from marotte.bodies.face import palette
from marotte.bodies.face.head_projection import both_sides, mirrored
from marotte.bodies.face.look import Look
from marotte.bodies.face.palette import Palette, palette_of
from marotte.picture.curves import axes, crescents, curve, ellipse, joined, loop, path, slab
from marotte.picture.drawing import Color, Group, Shape, Stroke
from marotte.picture.paints import faded, glow, linear, radial

HEM = 850.0

Parts = Iterator[Shape | Group]

_HALF = curve(
    (0, 372), (48, 356), (76, 320), (140, 346), (214, 376), (262, 436), (286, 540), (298, 670),
    (296, HEM - 70), (240, HEM - 22), (120, HEM - 4), (0, HEM),
)  # fmt: skip
_TRUNK = loop(both_sides(_HALF), (2, 2 * len(_HALF) - 4))
_NECKBAND = loop(
    both_sides(curve((0, 356), (44, 342), (68, 308), (92, 324), (62, 368), (0, 386))), (2, 3, 7, 8)
)


def _trunk(light: Color, color: Color, shade: Color) -> Parts:
    yield Shape(_TRUNK, radial(-50 + 430j, 400, 420, (0, light), (0.55, color), (1, shade)))
    sleeves = (
        (mirrored(196 + 480j, s), mirrored(194 + 620j, s), mirrored(206 + 830j, s), 9.0) for s in (1, -1)
    )
    yield Shape(crescents(*sleeves), faded(shade, 0.7))


def _blouse(colors: Palette) -> Parts:
    yield from _trunk(colors.cloth_light, colors.cloth, colors.cloth_shade)
    flap = curve((0, 372), (44, 348), (68, 306), (106, 326), (126, 366), (104, 410), (56, 426), (18, 408))
    collar = linear(310j, 400j, (0, palette.COLLAR_SHADE), (0.7, palette.COLLAR))
    for side in (1, -1):
        yield Shape(loop(mirrored(flap, side) + 3 + 10j, (0, 2)), faded(colors.cloth_shade, 0.5))
    for side in (1, -1):
        yield Shape(loop(mirrored(flap, side), (0, 2)), collar, Stroke(palette.COLLAR_SHADE, 2))
    buttons = joined(ellipse(y * 1j, 9, 9) for y in range(446, 800, 56))
    yield Shape(buttons, palette.GOLD, Stroke(palette.GOLD_SHADE, 1.5))


def _jacket(colors: Palette) -> Parts:
    yield from _trunk(colors.cloth_light, colors.cloth, colors.cloth_shade)
    shirt = both_sides(curve((0, 370), (48, 352), (78, 322), (62, 520), (50, HEM - 2), (0, HEM)))
    yield Shape(loop(shirt, (2, 4, 6, 8)), linear(330j, 470j, (0, palette.COLLAR_SHADE), (1, palette.COLLAR)))
    yield Shape(_NECKBAND, palette.COLLAR, Stroke(palette.COLLAR_SHADE, 2))
    lapel = curve((70, 296), (116, 322), (152, 396), (116, 408), (138, 440), (48, 600), (62, 400))
    for side in (1, -1):
        yield Shape(loop(mirrored(lapel + 5 + 9j, side), tuple(range(6))), faded(colors.cloth_shade, 0.6))
        yield Shape(
            loop(mirrored(lapel, side), tuple(range(6))), colors.cloth_light, Stroke(colors.cloth_shade, 2.5)
        )


def _stripes(colors: Palette) -> Parts:
    yield from _trunk(colors.cloth_light, colors.cloth, colors.cloth_shade)
    bands = joined(path("MQ", (y * 1j - 310, (y + 64) * 1j, y * 1j + 310)) for y in range(392, 820, 62))
    yield Group((Shape(bands, stroke=Stroke(faded(palette.COLLAR, 0.88), 24)),), clip=_TRUNK)
    yield Shape(_NECKBAND, colors.cloth_shade)


def _scarf(colors: Palette) -> Parts:
    """A scarf on bare shoulders."""
    yield from _trunk(colors.skin_light, colors.skin, colors.skin_shade)
    yield Shape(ellipse(600j, 132, 236), linear(380j, 520j, (0, colors.pale_fur_shade), (1, colors.pale_fur)))
    cloth = radial(
        -30 + 370j, 190, 150, (0, colors.cloth_light), (0.55, colors.cloth), (1, colors.cloth_shade)
    )
    for tail in (
        curve((70, 370), (150, 392), (196, 450), (112, 432)),
        curve((70, 370), (116, 420), (112, 496), (62, 432)),
    ):
        yield Shape(loop(tail, (0, 2)), cloth, Stroke(colors.cloth_shade, 2.5))
    wrap = both_sides(curve((0, 316), (48, 306), (74, 284), (112, 318), (108, 366), (60, 402), (0, 412)))
    yield Shape(loop(wrap, (2, 10)), cloth, Stroke(colors.cloth_shade, 2.5))
    folds = crescents((-92 + 322j, -20 + 354j, 70 + 342j, 7), (-84 + 360j, -20 + 384j, 50 + 380j, 6))
    yield Shape(folds, faded(colors.cloth_shade, 0.7))
    yield Shape(ellipse(78 + 378j, 27, 24), cloth, Stroke(colors.cloth_shade, 3))


def _plates(colors: Palette) -> Parts:
    edge = Stroke(palette.blended(colors.cloth_shade, palette.GLASS, 0.5), 4)
    plate = radial(
        -60 + 400j, 380, 360, (0, colors.cloth_light), (0.55, colors.cloth), (1, colors.cloth_shade)
    )
    for side in (1, -1):
        yield Shape(slab(side * 236 + 660j, 42, 185, 30), palette.STEEL, edge)
        paint = radial(
            side * 226 + 416j, 110, 110, (0, colors.hair_light), (0.5, colors.hair), (1, colors.hair_shade)
        )
        yield Shape(ellipse(side * 226 + 446j, 70, 76), paint, edge)
    yield Shape(slab(600j, 192, 250, 70), plate, edge)
    yield Shape(slab(346j, 96, 22, 16), plate, edge)
    yield Shape(slab(450j, 104, 44, 18), palette.GLASS, Stroke(palette.STEEL, 6))
    yield glow(axes(-58 + 450j, 44, 44j), colors.lamp, 0.7)
    yield Shape(ellipse(-58 + 450j, 19, 19), colors.lamp_core, Stroke(colors.lamp, 6))
    bars = ((-4, 10), (18, 22), (40, 15), (62, 26), (84, 8))
    yield Shape(joined(slab(x - 6 + 450j, 6, height, 4) for x, height in bars), colors.lamp)
    yield Shape(
        joined(ellipse(complex(x, y), 6, 6) for x in (-150, 150) for y in range(410, 820, 76)),
        colors.cloth_light,
        edge,
    )


_OUTFITS = {"blouse": _blouse, "jacket": _jacket, "stripes": _stripes, "scarf": _scarf, "plates": _plates}


@lru_cache(maxsize=16)
def draw_clothes(look: Look) -> Group:
    return Group(tuple(_OUTFITS[look.clothes](palette_of(look))), axes(0, look.shoulder_width, 1j))
