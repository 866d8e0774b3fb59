"""What any face may wear or grow: glasses, a beard, a moustache, whiskers and wrinkles."""

from functools import lru_cache

import numpy as np

from marotte.bodies.face import palette
from marotte.bodies.face.eyes import eye_centre
from marotte.bodies.face.head import knots
from marotte.bodies.face.head_projection import HeadProjection, mirrored
from marotte.bodies.face.look import Look
from marotte.bodies.face.palette import palette_of
from marotte.bodies.facial.feature_values import Cheek
from marotte.bodies.facial.lips import MIDDLE, Lips
from marotte.picture.curves import crescents, curve, ellipse, joined, loop, path, points_of, resampled, slab
from marotte.picture.drawing import Group, Path, Shape, Stroke
from marotte.picture.paints import faded, linear

# From one ear round the chin to the other: how far a beard reaches beyond the head's outline, and within it.
_BEARD_KNOTS = slice(3, 16)
_BEARD_OUT = np.array([0, 2, 6, 12, 20, 30, 36, 30, 20, 12, 6, 2, 0])
_BEARD_IN = np.array([4, 13, 22, 36, 32, 22, 26, 22, 32, 36, 22, 13, 4])
_MOUSTACHE_HEIGHTS = np.array([0, 17, 24, 25, 17])


@lru_cache(maxsize=16)
def draw_glasses(view: HeadProjection, look: Look) -> Group:
    centre = eye_centre(look) + 2
    half = min(24 + 50 * look.eye_size, centre.real - 12)
    is_round = look.glasses == "round"
    lens = ellipse(centre + 3j, half, 0.9 * half) if is_round else slab(centre + 2j, half, 0.76 * half, 22)
    color, width = (palette.GOLD_SHADE, 6) if is_round else (palette.GLASS, 9)
    inner = centre - half - 8j
    wires = [path("MQ", view.on_face(np.array([-inner.conjugate(), inner.imag * 1j - 16j, inner]), 14))]
    lenses = []
    for side in (1, -1):
        lenses.append(path(lens.verbs, view.on_face(mirrored(points_of(lens), side), 14)))
        ear = side * (194 - 20 * abs(view.parallax.real)) + 6j + 30j * view.parallax.imag
        wires.append(path("ML", (view.on_face(mirrored(centre + half - 8j, side), 14), ear)))
    sheen = linear(-40j, 90j, (0, faded(palette.WHITE, 0.02)), (1, faded(palette.WHITE, 0.2)))
    frame = Stroke(color, width)
    return Group((Shape(joined(wires), stroke=frame), Shape(joined(lenses), sheen, frame)))


@lru_cache(maxsize=16)
def draw_beard(outline: Path, look: Look) -> Group:
    """A beard along the jaw. It leaves the mouth clear, so that the lips can still be read."""
    colors, jaw = palette_of(look), knots(outline)[_BEARD_KNOTS]
    rays = jaw - (jaw[1] + jaw[-2]) / 2 - 40j
    rays /= np.abs(rays)
    outer, inner = jaw + rays * (_BEARD_OUT + 2), jaw - rays * _BEARD_IN
    along = np.linspace(0.14, 0.86, 27)
    roots, ends = resampled(inner, along), resampled(outer, along)
    starts = roots + (ends - roots) * np.resize([0.15, 0.45, 0.3], len(along))
    hairs = (
        (a, a + 0.2 * (b - r) + 2, a + 0.4 * (b - r) + 4j, 3.2)
        for a, r, b in zip(starts.tolist(), roots.tolist(), ends.tolist(), strict=True)
    )
    fill = linear(0, 300j, (0, colors.hair), (0.6, colors.hair_light), (1, colors.hair))
    corners = (0, len(jaw) - 1, len(jaw), 2 * len(jaw) - 1)
    return Group(
        (
            Shape(
                loop(np.concatenate((outer, inner[::-1])), corners), fill, Stroke(faded(colors.hair, 0.3), 7)
            ),
            Shape(crescents(*hairs), faded(colors.hair_shine, 0.4)),
        )
    )


def draw_moustache(lips: Lips, view: HeadProjection, look: Look) -> Shape:
    """A moustache that follows the upper lip."""
    colors, halves = palette_of(look), []
    for side in (1, -1):
        lower = lips.top[MIDDLE + side * np.array([7, 4, 2, 1, 0])] - 1j
        lower += mirrored(curve((16, 3), (7, -2), (3, 0), (0, 0), (0, -3)), side) * view.narrowing
        upper = lower - 1j * _MOUSTACHE_HEIGHTS
        halves.append(loop(np.concatenate((upper, lower[:0:-1])), (0, 4, 5)))
    top = complex(lips.top[MIDDLE])
    fill = linear(top - 26j, top + 4j, (0, colors.hair_light), (1, colors.hair_shade))
    return Shape(joined(halves), fill, Stroke(faded(colors.hair_shade, 0.6), 2))


@lru_cache(maxsize=32)
def draw_whiskers(cheek: Cheek, view: HeadProjection) -> Shape:
    lift = -1j * (22 * cheek.smile + 14 * cheek.squint)
    arcs = []
    for root, reach in ((84 + 116j, 170 - 26j), (90 + 128j, 184 + 8j), (88 + 140j, 160 + 42j)):
        start = view.on_face(mirrored(root + lift, cheek.side), 16)
        end = start + mirrored(reach + lift, cheek.side) * (1 - 0.6 * abs(view.parallax.real))
        arcs.append((start, (start + end) / 2 - 9j, end, 3.0))
    return Shape(crescents(*arcs), faded(palette.blended(palette.LASH, palette.COLLAR_SHADE, 0.35), 0.85))


@lru_cache(maxsize=16)
def draw_wrinkles(view: HeadProjection, look: Look) -> Shape:
    eye, size = eye_centre(look), look.eye_size
    corner, bag = eye + 64 * size, eye + 50j * size
    arcs = (
        (corner - 4j, corner + 11 - 10j, corner + 21 - 19j, 3),
        (corner + 2 + 5j, corner + 14 + 5j, corner + 26 + 3j, 3),
        (corner + 13j, corner + 11 + 19j, corner + 19 + 27j, 3),
        (bag - 30 - 4j, bag + 4 + 6j, bag + 40 - 6j, 3.4),
        (bag - 18 + 12j, bag + 8 + 18j, bag + 34 + 11j, 2.6),
        (146 + 112j, 138 + 146j, 116 + 176j, 3.6),
    )
    lines = joined(view.lines(*arcs, side=side) for side in (1, -1))
    return Shape(lines, faded(palette_of(look).skin_deep, 0.65 * look.wrinkles))
