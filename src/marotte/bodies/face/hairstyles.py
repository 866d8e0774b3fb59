"""The styles of hair that lie close to the skull."""

import cmath

import numpy as np

from marotte.bodies.face.hair_shapes import Hairdo, Lock, crown_paint, tuft
from marotte.bodies.face.head_projection import both_sides, mirrored
from marotte.bodies.face.palette import Palette
from marotte.picture.curves import crescents, curve, ellipse, joined, loop, resampled
from marotte.picture.drawing import Shape
from marotte.picture.paints import faded, radial

# From the crown to the sideburn, and back along the hairline.
_CAP_OUTSIDE = curve((0, -278), (112, -258), (182, -204), (211, -124), (208, -44), (188, 16))
_CAP_HAIRLINE = curve((178, -30), (172, -96), (148, -152), (76, -172), (0, -174))
_CAP = loop(both_sides(np.concatenate((_CAP_OUTSIDE, _CAP_HAIRLINE))), (5, 15))


def _capped(colors: Palette, locks: list[Lock], behind: list[Shape]) -> Hairdo:
    fill = crown_paint(colors)
    temples = [tuft(side * 160 - 180j, side * 194 - 90j, side * 189 + 12j, 34) for side in (1, -1)]
    front = [Shape(_CAP, fill), *(shape for lock in temples + locks for shape in lock.shapes(fill, colors))]
    hairline = joined((_CAP, *(lock.outline() for lock in locks)))
    # A turned head would otherwise leave a gap inside the far temple.
    backing = Shape(loop(both_sides(np.append(_CAP_OUTSIDE, 10j)), (5, 7)), colors.hair_shade)
    return Hairdo(front, hairline, [*behind, backing])


def short(colors: Palette) -> Hairdo:
    """Parted at the side, and swept up and over."""
    locks = [
        tuft(-104 - 232j, -176 - 190j, -212 - 84j, 62, 0.35),
        tuft(-100 - 190j, -156 - 160j, -182 - 84j, 48),
        tuft(-112 - 236j, 10 - 288j, 150 - 278j, 70, 0.45),
        tuft(-108 - 214j, 50 - 256j, 210 - 208j, 78, 0.42),
        tuft(-104 - 190j, 60 - 212j, 222 - 128j, 76, 0.4),
        tuft(-100 - 176j, 20 - 182j, 150 - 138j, 46, 0.4),
    ]
    return _capped(colors, locks, [])


def spiky(colors: Palette) -> Hairdo:
    whorl = 30 - 236j
    crest = (
        (-150 - 190j, -204 - 160j, -248 - 92j), (-110 - 220j, -186 - 226j, -254 - 196j),
        (-50 - 236j, -124 - 280j, -196 - 286j), (0 - 240j, -38 - 302j, -100 - 340j),
        (150 - 190j, 204 - 160j, 244 - 98j), (110 - 220j, 180 - 230j, 244 - 208j),
        (60 - 236j, 122 - 282j, 184 - 292j), (whorl, 34 - 300j, 76 - 348j),
    )  # fmt: skip
    fringe = (
        (-128 - 190j, -182 - 96j), (150 - 180j, 184 - 92j), (-68 - 196j, -122 - 144j),
        (100 - 196j, 124 - 146j), (-12 - 198j, -52 - 154j), (44 - 196j, 30 - 156j),
    )  # fmt: skip
    locks = [tuft(root, middle, tip, 88) for root, middle, tip in crest]
    locks += [tuft(whorl + 0.5 * middle.real - 14 - 8j, middle, tip, 72, 0.4) for middle, tip in fringe]
    return _capped(colors, locks, [])


def bun(colors: Palette) -> Hairdo:
    """Parted in the middle, and gathered on top."""
    knot = radial(-24 - 336j, 130, 104, (0, colors.hair_light), (0.55, colors.hair), (1, colors.hair_shade))
    coils = ((x * 0.55 - 262j, x - 322j, x * 0.25 - 378j, 4.0) for x in (-74, -46, -16, 16, 46, 74))
    behind = [Shape(ellipse(-308j, 96, 76), knot), Shape(crescents(*coils), faded(colors.hair_deep, 0.3))]
    edges = (
        (
            curve((0, -276), (84, -282), (172, -234), (226, -150), (232, -62), (196, 18)),
            curve((0, -226), (70, -226), (136, -186), (182, -122), (198, -50), (196, 18)),
        ),
        (
            curve((0, -238), (76, -240), (148, -198), (196, -130), (210, -54), (186, 20)),
            curve((0, -186), (52, -172), (112, -150), (158, -104), (178, -44), (186, 20)),
        ),
    )
    locks = [Lock(mirrored(a, side), mirrored(b, side), 0.36) for a, b in edges for side in (1, -1)]
    return _capped(colors, locks, behind)


def curls(colors: Palette) -> Hairdo:
    """Rows of tight curls, each over the one behind it."""
    outermost = curve(
        (-196, -70), (-200, -160), (-140, -250), (0, -282), (140, -250), (200, -160), (196, -70)
    )
    innermost = curve(
        (-190, -70), (-178, -136), (-116, -182), (0, -194), (116, -182), (178, -136), (190, -70)
    )
    plain, random = _capped(colors, [], []), np.random.default_rng(3)
    front, rows = plain.front[:1], []
    for share, count, radius in ((0, 19, 35), (0.36, 18, 29), (0.7, 17, 27), (1, 18, 24)):
        along = np.linspace(0, 1, count)
        centres = resampled(outermost + share * (innermost - outermost), along)
        centres += random.uniform(-5, 5, count) + 1j * random.uniform(-5, 5, count)
        # They are clipped shorter towards the ears.
        radii = radius * (0.5 + 0.5 * np.sin(np.pi * along) ** 0.5) * random.uniform(0.9, 1.1, count)
        row = list(
            zip(centres.tolist(), radii.tolist(), random.uniform(-0.9, 0.3, count).tolist(), strict=True)
        )
        rows.append(joined(ellipse(centre, size, size) for centre, size, _ in row))
        front.append(Shape(rows[-1], crown_paint(colors)))
        for color, start in ((faded(colors.hair_shine, 0.55), -2.6), (faded(colors.hair_deep, 0.5), 0.5)):
            arcs = []
            for centre, size, turn in row:
                a, b, c = (centre + cmath.rect(0.62 * size, start + turn + step) for step in (0, 1, 2))
                arcs.append((a, b, c, 0.16 * size))
            front.append(Shape(crescents(*arcs), color))
    return plain._replace(front=front, hairline=rows[-1])
