"""The mouth: lips, teeth and tongue, and the folds around them."""

from functools import lru_cache

import numpy as np

from marotte.bodies.face import palette
from marotte.bodies.face.expression import Corner, Mouth, smoothstep
from marotte.bodies.face.head import jaw_travel, kept_inside
from marotte.bodies.face.lips import MIDDLE, MOUTH_CENTRE, Lips, shape_lips
from marotte.bodies.face.shading import faded, glow, linear, radial
from marotte.bodies.face.view import View, mirrored
from marotte.picture.curves import axes, between, crescents, curve, ellipse, joined, loop
from marotte.picture.drawing import Group, Path, Shape, Stroke

TONGUE_REACH = 60.0

_TEETH_PAINT = linear(
    -84, 84, (0, palette.TEETH_SHADE), (0.3, palette.TEETH), (0.7, palette.TEETH), (1, palette.TEETH_SHADE)
)
_UPPER_TEETH = (
    Shape(
        loop(curve((-112, -70), (112, -70), (104, -36), (56, 0), (0, 11), (-56, 0), (-104, -36)), (2, 6)),
        _TEETH_PAINT,
    ),
    Shape(
        crescents(*((x - 12j, x + (edge - 5) * 1j, x + (edge + 1) * 1j, 1.3) for x, edge in
                    ((0, 11), (21, 9), (-21, 9), (39, 5), (-39, 5)))),
        faded(palette.TEETH_SHADE, 0.45),
    ),
)  # fmt: skip
_LOWER_TEETH = (
    Shape(
        loop(curve((-60, 60), (60, 60), (84, -6), (46, 7), (0, 12), (-46, 7), (-84, -6)), (2, 6)),
        _TEETH_PAINT,
    ),
)
_TONGUE = (
    Shape(
        joined((ellipse(-13 + 15j, 32, 26), ellipse(13 + 15j, 32, 26))),
        radial(8j, 48, 26, (0.2, palette.TONGUE), (1, palette.TONGUE_SHADE)),
    ),
)
_TONGUE_TIP = curve((1, 0.45), (0.72, 0.85), (0, 1), (-0.72, 0.85), (-1, 0.45))


@lru_cache(maxsize=4)
def draw_mouth(mouth: Mouth, head: Path, view: View) -> Group:
    flat = shape_lips(mouth)
    lift = 4 + 12 * max(mouth.pucker, mouth.funnel) + 8 * mouth.jaw.forward
    turned = view.on_face(np.stack(flat), lift)
    lips = Lips(*kept_inside(turned, head, view))
    opening = between(lips.upper_edge, lips.lower_edge)
    top, edge, bottom = (complex(line[MIDDLE]) for line in (lips.top, lips.lower_edge, lips.bottom))
    lower_lip = linear(edge, bottom + 1j, (0, palette.UPPER_LIP), (0.55, palette.LOWER_LIP))
    cavity = linear(top, bottom + 1j, (0.2, palette.THROAT), (1, palette.MOUTH))
    gloss = axes(
        (edge + bottom) / 2 - 5, (19 - 6 * mouth.pucker) * view.narrowing, 0.24j * (bottom - edge).imag
    )
    under = complex(flat.bottom[MIDDLE])
    chin_line = view.lines((under - 24 + 21j, under + 15j, under + 24 + 21j, 3.6))
    squeezed = lips.top - turned[0]
    on_skin: tuple[Shape | Group, ...] = (
        glow(view.patch(under + 2 + 5j, 36, 13j), palette.SKIN_DEEP, 0.42),
        Shape(chin_line, faded(palette.SKIN_DEEP, 0.6 * mouth.shrug_lower)),
        *_folds(mouth.left, complex(flat.top[-1] + squeezed[-1]), 1, mouth, view, lift),
        *_folds(mouth.right, complex(flat.top[0] + squeezed[0]), -1, mouth, view, lift),
    )
    parts: tuple[Shape | Group, ...] = (
        Group(on_skin, clip=head),
        Shape(between(lips.lower_edge, lips.bottom), lower_lip),
        Shape(between(lips.top, lips.upper_edge), palette.UPPER_LIP),
        glow(gloss, palette.WHITE, 0.6),
        Shape(opening, cavity),
        Group(_inside(mouth, lips, view), clip=opening),
        Shape(opening, stroke=Stroke(palette.LIP_LINE, 2.6)),
        *_tongue_out(mouth.tongue_out, lips, view),
    )
    return Group(parts)


def _inside(mouth: Mouth, lips: Lips, view: View) -> tuple[Shape | Group, ...]:
    # The teeth draw back from rounded lips, which leaves "oo" a dark hole.
    hidden = 24j * max(mouth.funnel, mouth.pucker)
    # So do the lower teeth from a grin, and from corners pulled down, where they would show as fangs.
    pulled = max(mouth.left.frown, mouth.right.frown, mouth.left.stretch, mouth.right.stretch)
    sunk = 26j * mouth.grin * (1 - 0.7 * mouth.jaw.open) + 16j * pulled * mouth.jaw.open
    jaw = MOUTH_CENTRE + jaw_travel(mouth.jaw) + (5 * mouth.jaw.open - 13 * mouth.jaw.forward) * 1j
    tongue_drop = (10 + 15 * mouth.grin) * (1 - mouth.jaw.open) - 7 * mouth.jaw.open
    tongue = view.patch(jaw + hidden / 2 + 1j * tongue_drop, 1, 1j, -14)
    shadow = lips.upper_edge + 5j * np.sin(np.linspace(0, np.pi, len(lips.top)))
    return (
        Group(_TONGUE, tongue),
        Group(_LOWER_TEETH, view.patch(jaw + hidden + sunk, 1, 1j, 14 * mouth.jaw.forward - 6)),
        Group(_UPPER_TEETH, view.patch(MOUTH_CENTRE - hidden - 4j * mouth.grin, 1, 1j, -2)),
        Shape(between(lips.upper_edge, shadow), faded(palette.MOUTH, 0.2)),
    )


def _tongue_out(amount: float, lips: Lips, view: View) -> tuple[Shape, ...]:
    """The tongue grows both ways from the lower lip's edge, so that it starts with no area at all."""
    if amount == 0:
        return ()
    span = slice(MIDDLE - 3, MIDDLE + 4)
    edge, roof = lips.lower_edge[span], lips.upper_edge[span]
    gap = float(abs(edge[3] - roof[3]))
    arch = np.array([0, 0.7, 0.95, 1, 0.95, 0.7, 0])
    emerged = smoothstep(2.5 * amount)
    root = edge + (roof - edge) * arch * (emerged * min(1, 24 / (gap + 1e-6)))
    reach = TONGUE_REACH * amount * (1j + 0.5 * view.parallax.real)
    beneath = np.interp(_TONGUE_TIP.real, (-1, -0.68, 0, 0.68, 1), edge[[0, 1, 3, 5, 6]])
    tip = beneath + reach * _TONGUE_TIP.imag
    start, end = complex(root[3]), complex(tip[2])
    fill = linear(start, end + 1j, (0, palette.TONGUE_SHADE), (0.45, palette.TONGUE))
    groove = crescents((start + 0.08 * (end - start), (2 * start + end) / 3, end - 0.3 * (end - start), 3.5))
    outline = Stroke(faded(palette.LIP_LINE, 0.7 * emerged), 2)
    return (
        Shape(loop(np.concatenate((root, tip))), fill, outline),
        Shape(groove, faded(palette.TONGUE_SHADE, 0.8 * emerged)),
    )


def _folds(
    corner: Corner, at: complex, side: int, mouth: Mouth, view: View, lift: float
) -> tuple[Shape, ...]:
    at = mirrored(at, side)
    slope = 0.5 + 0.4 * corner.smile - 1.3 * corner.frown - 0.7 * corner.stretch
    along = (
        complex(slope, 1)
        / abs(complex(slope, 1))
        * (7 + 5 * corner.smile + 5 * corner.press + 9 * mouth.puff)
    )
    tuck = (at - along - 2, at + 2 - 1j * slope, at + along - 1, 3)
    tucked = 0.65 * (1 - max(mouth.pucker, mouth.funnel)) * (1 - mouth.jaw.open)
    snarl = max(corner.sneer, 0.6 * corner.upper_up)
    wing, cheek = 39 + (96 - 8 * corner.sneer) * 1j, at + 15 + 2j * corner.sneer
    fold = (wing, (wing + cheek) / 2 + 8 - 7j, cheek, 3.6)
    dimple = (at + 12 - 11j, at + 17 - 1j, at + 13 + 10j, 4.4)
    return (
        Shape(view.lines(tuck, side=side, lift=lift), faded(palette.SKIN_LINE, tucked)),
        Shape(
            view.lines(fold, side=side), faded(palette.SKIN_DEEP, max(0.25 * corner.smile**2, 0.55 * snarl))
        ),
        Shape(view.lines(dimple, side=side), faded(palette.SKIN_DEEP, 0.8 * corner.dimple**1.5)),
    )
