"""The head's outline, its skin and its ears."""

from functools import lru_cache

import numpy as np

from marotte.bodies.face import palette
from marotte.bodies.face.expression import Cheek, Jaw
from marotte.bodies.face.shading import faded, glow, linear, radial
from marotte.bodies.face.view import View, mirrored
from marotte.picture.curves import Curve, axes, crescents, curve, ellipse, joined, loop, points_of, ribbon
from marotte.picture.drawing import Group, Path, Shape, Stroke

CHIN = 246j
JAW_DROP = 56.0
JAW_SWING = 30.0
EAR_ROOT = 190 + 50j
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

_FRECKLES = (
    Shape(
        joined(
            ellipse(complex(x, y), radius, radius)
            for x, y, radius in (
                (-34, -6, 1.9), (-18, 3, 2.4), (-4, -6, 1.8), (6, 8, 2.2), (20, -3, 2.3), (-28, 13, 1.6),
                (32, 8, 1.6),
            )
        ),
        faded(palette.FRECKLE, 0.5),
    ),
)  # fmt: skip

_EAR = (
    Shape(
        loop(curve((-22, -22), (8, -40), (32, -44), (46, -22), (42, 10), (27, 36), (8, 50), (-22, 36))),
        linear(0, 46, (0, palette.SKIN_SHADE), (0.8, palette.SKIN)),
        Stroke(faded(palette.SKIN_DEEP, 0.7), 2),
    ),
    glow(axes(18 - 2j, 22, 34j), palette.BLUSH, 0.55),
    Shape(
        joined(
            (
                ribbon(
                    curve((8, -16), (20, -29), (32, -24), (33, -4), (26, 14)), np.array([0, 5, 5, 3.5, 0])
                ),
                crescents((8 - 12j, 19 + 3j, 9 + 22j, 6)),
            )
        ),
        faded(palette.SKIN_DEEP, 0.8),
    ),
    Shape(
        ellipse(12 + 44j, 10, 10),
        radial(9 + 40j, 15, 15, (0.1, palette.GOLD_LIGHT), (0.45, palette.GOLD), (1, palette.GOLD_SHADE)),
    ),
)


def jaw_travel(jaw: Jaw) -> complex:
    """How far the chin has moved on the front view."""
    return complex(JAW_SWING * jaw.sideways, JAW_DROP * jaw.open + 10 * jaw.forward)


@lru_cache(maxsize=4)
def head_outline(jaw: Jaw, left: Cheek, right: Cheek, view: View) -> Path:
    raised = np.where(_X > 0, left.smile + left.squint, right.smile + right.squint)
    width = 30 * left.puff * _PUFF_SHARE + (4 * raised - 7 * jaw.open) * _SMILE_SHARE
    flat = _X + _SIDE * (width + 9 * jaw.forward * _JAW_SHARE) + 1j * view.shortening * _Y
    # Turning shows the far cheek's curve and the near jaw's angle, which lie at different depths.
    depth = _NEAR_DEPTH + (_SIDE * view.parallax.real > 0) * (_FAR_DEPTH - _NEAR_DEPTH)
    moved = (jaw_travel(jaw) + 26 * jaw.forward * view.parallax) * _JAW_SHARE
    return loop(flat + moved + depth * view.parallax.real + 1j * _NEAR_DEPTH * view.parallax.imag)


def kept_inside(points: Curve, outline: Path, view: View) -> Curve:
    """Points that near the head's edge, softly squeezed so that they never reach it."""
    middle = view.on_face(60j)
    edge, rays = points_of(outline)[:-1:3] - middle, points - middle
    share = np.abs(rays) / np.interp(np.angle(rays), np.angle(edge), np.abs(edge), period=2 * np.pi)
    room, beyond = SQUEEZE_END - SQUEEZE_START, np.maximum(share - SQUEEZE_START, 0)
    squeezed: Curve = middle + rays * (SQUEEZE_START + room * np.tanh(beyond / room)) / (
        SQUEEZE_START + beyond
    )
    return squeezed


@lru_cache(maxsize=4)
def draw_skin(outline: Path, jaw: Jaw, left: Cheek, right: Cheek, view: View) -> tuple[Shape, Group]:
    """The head, and the colouring that has to be clipped to it."""
    travel = jaw_travel(jaw)
    tone = radial(
        -16 + 15j + 70 * view.parallax + travel / 2,
        236 + 20 * left.puff,
        262 + travel.imag / 2,
        (0.1, palette.SKIN_LIGHT),
        (0.68, palette.SKIN),
        (1, palette.SKIN_SHADE),
    )
    chin = view.patch(CHIN - 22j + travel, 34 + 12 * jaw.forward, 15j, 26 * jaw.forward)
    colouring: list[Shape | Group] = [glow(chin, palette.SKIN_LIGHT, 0.55 + 0.4 * jaw.forward)]
    for cheek in (left, right):
        colouring += _cheek(cheek, view)
    return Shape(outline, tone, Stroke(faded(palette.SKIN_DEEP, 0.75), 2.2)), Group(tuple(colouring))


def _cheek(cheek: Cheek, view: View) -> tuple[Group, ...]:
    lift = 9 * cheek.smile + 12 * cheek.squint
    apple = mirrored(120 + (104 - lift) * 1j + cheek.puff * (14 + 22j), cheek.side)
    size = 1 + 0.25 * cheek.puff
    flush = 0.42 + 0.1 * cheek.smile + 0.14 * cheek.squint + 0.12 * cheek.puff
    return (
        glow(view.patch(apple, 68 * size, 48j * size), palette.BLUSH, flush),
        glow(
            view.patch(apple - 8 - 10j, 22 * size, 13j * size), palette.SKIN_LIGHT, 0.25 + 0.55 * cheek.puff
        ),
        Group(_FRECKLES, view.patch(mirrored(88 + (88 - lift) * 1j, cheek.side), cheek.side, 1j)),
    )


@lru_cache(maxsize=4)
def draw_ears(view: View) -> Group:
    ears = []
    for side in (1, -1):
        away = side * view.parallax.real
        root = mirrored(EAR_ROOT - 56 * abs(away), side) + 30j * view.parallax.imag
        ears.append(Group(_EAR, axes(root, side * (1 - 0.3 * away), 1j * view.shortening)))
    return Group(tuple(ears))
