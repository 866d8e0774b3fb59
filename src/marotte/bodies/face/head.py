"""The head's outline and its skin."""

from functools import lru_cache

import numpy as np

from marotte.bodies.face.head_projection import HeadProjection, both_sides, mirrored
from marotte.bodies.face.look import Look
from marotte.bodies.face.palette import Palette, palette_of
from marotte.bodies.facial.feature_values import Cheek, Jaw
from marotte.bodies.facial.lips import jaw_travel
from marotte.picture.curves import Curve, curve, ellipse, joined, loop, points_of
from marotte.picture.drawing import Group, Path, Shape, Stroke
from marotte.picture.paints import faded, glow, radial

CHIN = 246j
# As shares of the way from the middle of the face to its edge.
SQUEEZE_START, SQUEEZE_END = 0.78, 0.94

# Half the outline, from the crown to the chin.
_HALF = np.array(
    [
        # x, y, depth when near, depth when far, share of the jaw's travel, of a puff, of a smile
        (0, -240, 40, 40, 0, 0, 0),
        (120, -205, 40, 40, 0, 0, 0),
        (184, -120, 40, 36, 0, 0, 0),
        (196, -35, 50, 16, 0, 0, 0),
        (196, 30, 56, 2, 0, 0.05, 0.2),
        (192, 88, 56, 24, 0.08, 0.55, 1),
        (171, 146, 58, 34, 0.36, 1, 0.8),
        (128, 196, 76, 56, 0.72, 0.75, 0.2),
        (63, 233, 108, 100, 0.96, 0.15, 0),
        (0, CHIN.imag, 124, 124, 1, 0, 0),
    ]
)
_ROWS = np.concatenate((_HALF, _HALF[-2:0:-1] * (-1, 1, 1, 1, 1, 1, 1)))
_X, _Y, _NEAR_DEPTH, _FAR_DEPTH, _JAW_SHARE, _PUFF_SHARE, _SMILE_SHARE = _ROWS.T
_SIDE = np.sign(_X)
# How far the points go for each unit of jaw_width, and for a head of metal.
_WIDER_JAW = both_sides(curve(*[(0, 0)] * 5, (10, 0), (56, 20), (90, 44), (70, 22), (0, 0)))
_BOXY = both_sides(
    curve((0, 12), (26, -11), (8, -34), (2, -20), (2, 0), (5, 0), (17, 14), (22, 20), (14, 4), (0, -4))
)

_FRECKLES = joined(
    ellipse(complex(x, y), radius, radius)
    for x, y, radius in (
        (-34, -6, 1.9), (-18, 3, 2.4), (-4, -6, 1.8), (6, 8, 2.2), (20, -3, 2.3),
        (-28, 13, 1.6), (32, 8, 1.6),
    )
)  # fmt: skip


@lru_cache(maxsize=16)
def head_outline(jaw: Jaw, left: Cheek, right: Cheek, view: HeadProjection, look: Look) -> Path:
    raised = np.where(_X > 0, left.smile + left.squint, right.smile + right.squint)
    width = 30 * left.puff * _PUFF_SHARE + (4 * raised - 7 * jaw.open) * _SMILE_SHARE
    flat = _X + _SIDE * (width + 9 * jaw.forward * _JAW_SHARE) + 1j * view.shortening * _Y
    flat += (look.jaw_width - 1) * _WIDER_JAW + (look.surface == "metal") * _BOXY
    # Turning shows the far cheek's curve and the near jaw's angle, which lie at different depths.
    depth = _NEAR_DEPTH + (_SIDE * view.parallax.real > 0) * (_FAR_DEPTH - _NEAR_DEPTH)
    moved = (jaw_travel(jaw) + 26 * jaw.forward * view.parallax) * _JAW_SHARE
    return loop(flat + moved + depth * view.parallax.real + 1j * _NEAR_DEPTH * view.parallax.imag)


def knots(outline: Path) -> Curve:
    """The outline's 18 points: from the crown, down the viewer's right to the chin at 9, and up again."""
    return points_of(outline)[:-1:3]


def kept_inside(points: Curve, outline: Path, view: HeadProjection) -> Curve:
    """The points, with those near the head's edge softly squeezed so that they never reach it."""
    middle = view.on_face(60j)
    edge, rays = knots(outline) - middle, points - middle
    share = np.abs(rays) / np.interp(np.angle(rays), np.angle(edge), np.abs(edge), period=2 * np.pi)
    room, beyond = SQUEEZE_END - SQUEEZE_START, np.maximum(share - SQUEEZE_START, 0)
    squeezed: Curve = middle + rays * (SQUEEZE_START + room * np.tanh(beyond / room)) / (
        SQUEEZE_START + beyond
    )
    return squeezed


@lru_cache(maxsize=16)
def draw_skin(outline: Path, jaw: Jaw, puff: float, view: HeadProjection, look: Look) -> Shape:
    colors, travel = palette_of(look), jaw_travel(jaw)
    roomy = 1.14 if look.surface == "metal" else 1
    tone = radial(
        -16 + 15j + 70 * view.parallax + travel / 2,
        236 * roomy + 20 * puff,
        262 * roomy + travel.imag / 2,
        (0.1, colors.skin_light),
        (0.68, colors.skin),
        (1, colors.skin_shade),
    )
    edges = {"skin": Stroke(faded(colors.skin_deep, 0.75), 2.2), "metal": Stroke(colors.skin_line, 4)}
    return Shape(outline, tone, edges.get(look.surface))


@lru_cache(maxsize=16)
def draw_chin(jaw: Jaw, view: HeadProjection, look: Look) -> Group:
    place = view.patch(CHIN - 22j + jaw_travel(jaw), 34 + 12 * jaw.forward, 15j, 26 * jaw.forward)
    return glow(place, palette_of(look).skin_light, 0.55 + 0.4 * jaw.forward)


@lru_cache(maxsize=32)
def draw_cheek(cheek: Cheek, view: HeadProjection, look: Look) -> Group:
    colors = palette_of(look)
    lift = 9 * cheek.smile + 16 * cheek.squint
    apple = mirrored(120 + (104 - lift) * 1j + cheek.puff * (14 + 22j), cheek.side)
    size = 1 + 0.25 * cheek.puff
    flush = 0.42 * look.blush + 0.1 * cheek.smile + 0.22 * cheek.squint + 0.12 * cheek.puff
    shine = 0.25 + 0.55 * cheek.puff + 0.4 * cheek.squint
    return Group(
        (
            glow(view.patch(apple, 68 * size, 48j * size), colors.blush, flush),
            glow(view.patch(apple - 8 - 10j, 22 * size, 13j * size), colors.skin_light, shine),
        )
    )


@lru_cache(maxsize=32)
def draw_freckles(cheek: Cheek, view: HeadProjection, look: Look) -> Group:
    middle = mirrored(88 + (88 - 9 * cheek.smile - 16 * cheek.squint) * 1j, cheek.side)
    return Group(_freckles(palette_of(look)), view.patch(middle, cheek.side, 1j))


@lru_cache(maxsize=16)
def _freckles(colors: Palette) -> tuple[Shape]:
    return (Shape(_FRECKLES, faded(colors.skin_deep, 0.65)),)
