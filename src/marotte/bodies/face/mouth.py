"""The mouth: lips, teeth and tongue, and the folds around them."""

from functools import lru_cache

import numpy as np

from marotte.bodies.face import palette
from marotte.bodies.face.extras import draw_moustache
from marotte.bodies.face.head import kept_inside
from marotte.bodies.face.head_projection import HeadProjection, mirrored
from marotte.bodies.face.look import Look
from marotte.bodies.face.nose import NOSE_TIP, SNOUT_JUT
from marotte.bodies.face.palette import Palette, palette_of
from marotte.bodies.face.robot_features import draw_lip_joints
from marotte.bodies.facial.feature_values import Corner, Mouth
from marotte.bodies.facial.lips import MIDDLE, MOUTH_CENTRE, Lips, jaw_travel, shape_lips
from marotte.motion.easing import smoothstep
from marotte.picture.curves import axes, between, crescents, curve, ellipse, joined, loop, path
from marotte.picture.drawing import Group, Path, Shape, Stroke
from marotte.picture.paints import faded, glow, linear, radial

TONGUE_REACH = 60.0
TONGUE_AT_LIPS = 0.25  # Up to this much tongueOut, the tongue only rises inside the mouth.

_UPPER_TEETH = loop(
    curve((-124, -70), (124, -70), (116, -36), (60, 1), (0, 12), (-60, 1), (-116, -36)), (2, 6)
)
_LOWER_TEETH = loop(curve((-60, 60), (60, 60), (84, -6), (46, 7), (0, 12), (-46, 7), (-84, -6)), (2, 6))
_TOOTH_GAPS = crescents(
    *((x - 12j, x + (edge - 5) * 1j, x + (edge + 1) * 1j, 1.3)
      for x, edge in ((0, 11), (21, 9), (-21, 9), (39, 5), (-39, 5)))
)  # fmt: skip
_FANGS = joined(loop(mirrored(curve((32, 0), (56, -6), (44, 21)), side), (0, 1, 2)) for side in (1, -1))
_GRILLE = joined(path("ML", (x - 70j, x + 60j)) for x in range(-90, 91, 20))
_TONGUE = (
    Shape(
        joined((ellipse(-13 + 15j, 32, 26), ellipse(13 + 15j, 32, 26))),
        radial(8j, 48, 26, (0.2, palette.TONGUE), (1, palette.TONGUE_SHADE)),
    ),
)
_RAISED_TONGUE = (
    Shape(
        ellipse(30j, 40, 30),
        linear(0, 34j, (0.2, palette.TONGUE), (1, palette.TONGUE_SHADE)),
        Stroke(palette.MOUTH, 2),
    ),
    Shape(crescents((7j, 18j, 30j, 4)), palette.TONGUE_SHADE),
)
_TONGUE_TIP = curve((1, 0.45), (0.72, 0.85), (0, 1), (-0.72, 0.85), (-1, 0.45))


@lru_cache(maxsize=16)
def _teeth(look: Look) -> tuple[tuple[Shape | Group, ...], ...]:
    """The upper row and the lower."""
    colors = palette_of(look)
    enamel = linear(
        -84, 84, (0, colors.teeth_shade), (0.3, colors.teeth), (0.7, colors.teeth), (1, colors.teeth_shade)
    )
    upper, lower = (
        Shape(_UPPER_TEETH, enamel, Stroke(faded(palette.THROAT, 0.6), 2)),
        Shape(_LOWER_TEETH, enamel),
    )
    if look.surface == "metal":
        bars = Shape(_GRILLE, stroke=Stroke(faded(palette.GLASS, 0.75), 3))
        return (upper, Group((bars,), clip=_UPPER_TEETH)), (lower, Group((bars,), clip=_LOWER_TEETH))
    fangs = (Shape(_FANGS, enamel),) if look.nose == "snout" else ()
    return (upper, *fangs, Shape(_TOOTH_GAPS, faded(colors.teeth_shade, 0.45))), (lower,)


@lru_cache(maxsize=16)
def draw_mouth(mouth: Mouth, head: Path, view: HeadProjection, look: Look) -> Group:
    colors, flat, is_metal = palette_of(look), lips_of(mouth, look), look.surface == "metal"
    jut = SNOUT_JUT if look.nose == "snout" else 0
    lift = 4 + jut + 12 * max(mouth.pucker, mouth.funnel) + 8 * mouth.jaw.forward
    turned = view.on_face(np.stack(flat), lift)
    lips = Lips(*kept_inside(turned, head, view))
    opening = between(lips.upper_edge, lips.lower_edge)
    top, edge, bottom = (complex(line[MIDDLE]) for line in (lips.top, lips.lower_edge, lips.bottom))
    lower_lip = linear(edge, bottom + 1j, (0, colors.upper_lip), (0.55, colors.lower_lip))
    cavity = linear(top, bottom + 1j, (0.2, palette.THROAT), (1, palette.MOUTH))
    gloss = axes(
        (edge + bottom) / 2 - 5, (19 - 6 * mouth.pucker) * view.narrowing, 0.24j * (bottom - edge).imag
    )
    under = complex(flat.bottom[MIDDLE])
    chin_line = view.lines((under - 24 + 21j, under + 15j, under + 24 + 21j, 4.4), lift=jut)
    squeezed = lips.top - turned[0]
    on_skin: list[Shape | Group] = [
        glow(view.patch(under + 2 + 5j, 36, 13j, jut), colors.skin_deep, 0.42),
        Shape(chin_line, faded(colors.skin_deep, 0.8 * mouth.shrug_lower)),
    ]
    for corner, end, side in ((mouth.left, -1, 1), (mouth.right, 0, -1)):
        on_skin += _folds(corner, complex(flat.top[end] + squeezed[end]), side, mouth, view, look, lift)
    if jut:
        cleft = path("ML", (view.on_face(NOSE_TIP, 1.6 * jut), top))
        on_skin.append(Shape(cleft, stroke=Stroke(colors.lip_line, 4)))
    # Thin lips need a firmer line, to be read from afar.
    line_width = 3.2 + 2.5 * max(1 - look.lip_fullness, 0) + mouth.left.press + mouth.right.press
    parts: tuple[Shape | Group, ...] = (
        Group(tuple(on_skin), clip=head),
        Shape(between(lips.lower_edge, lips.bottom), lower_lip),
        Shape(between(lips.top, lips.upper_edge), colors.upper_lip),
        draw_lip_joints(lips) if is_metal else glow(gloss, palette.WHITE, 0.6 * colors.lower_lip[0] ** 2),
        Shape(opening, palette.GLASS, Stroke(palette.GLASS, 13)) if is_metal else Shape(opening, cavity),
        Group(_inside(mouth, lips, view, look, jut), clip=opening),
        Shape(opening, stroke=Stroke(colors.lamp, 3) if is_metal else Stroke(colors.lip_line, line_width)),
        *((draw_moustache(lips, view, look),) if look.moustache else ()),
        *_tongue_out((mouth.tongue_out - TONGUE_AT_LIPS) / (1 - TONGUE_AT_LIPS), lips, view, colors),
    )
    return Group(parts)


def _inside(
    mouth: Mouth, lips: Lips, view: HeadProjection, look: Look, jut: float
) -> tuple[Shape | Group, ...]:
    # The teeth draw back from rounded lips, which leaves "oo" a dark hole.
    hidden = 24j * max(mouth.funnel, mouth.pucker)
    # So do the lower teeth from a grin, and from corners pulled down, where they would show as fangs.
    pulled = max(mouth.left.frown, mouth.right.frown, mouth.left.stretch, mouth.right.stretch)
    sunk = 26j * mouth.grin * (1 - 0.7 * mouth.jaw.open) + 16j * pulled * mouth.jaw.open**2
    jaw = MOUTH_CENTRE + jaw_travel(mouth.jaw) + (5 * mouth.jaw.open - 13 * mouth.jaw.forward) * 1j
    tongue_drop = (10 + 15 * mouth.grin) * (1 - mouth.jaw.open) - 7 * mouth.jaw.open
    tongue = view.patch(jaw + hidden / 2 + 1j * tongue_drop, 1, 1j, jut - 14)
    shadow = lips.upper_edge + 5j * np.sin(np.linspace(0, np.pi, len(lips.top)))
    upper_teeth, lower_teeth = _teeth(look)
    raised = smoothstep(mouth.tongue_out / TONGUE_AT_LIPS)
    floor, roof = complex(lips.lower_edge[MIDDLE]), complex(lips.upper_edge[MIDDLE])
    tip = axes(floor + 14j + raised * (0.72 * (roof - floor) - 14j), 0.72 * view.narrowing, 1.2j)
    return (
        Group(_TONGUE, tongue),
        Group(lower_teeth, view.patch(jaw + hidden + sunk, 1, 1j, jut + 14 * mouth.jaw.forward - 6)),
        Group(upper_teeth, view.patch(MOUTH_CENTRE - hidden - 4j * mouth.grin, 1, 1j, jut - 2)),
        Group(_RAISED_TONGUE if raised else (), tip),
        Shape(between(lips.upper_edge, shadow), faded(palette.MOUTH, 0.2)),
    )


def _tongue_out(amount: float, lips: Lips, view: HeadProjection, colors: Palette) -> tuple[Shape, ...]:
    """The tongue outside the mouth, grown from the lower lip's edge so that it starts with no area."""
    if amount <= 0:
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
    outline = Stroke(faded(colors.lip_line, 0.7 * emerged), 2)
    return (
        Shape(loop(np.concatenate((root, tip))), fill, outline),
        Shape(groove, faded(palette.TONGUE_SHADE, 0.8 * emerged)),
    )


def _folds(
    corner: Corner, at: complex, side: int, mouth: Mouth, view: HeadProjection, look: Look, lift: float
) -> tuple[Shape, ...]:
    colors, at = palette_of(look), mirrored(at, side)
    slope = 0.5 + 0.4 * corner.smile - 1.3 * corner.frown - 0.7 * corner.stretch
    along = (
        complex(slope, 1)
        / abs(complex(slope, 1))
        * (7 + 5 * corner.smile + 5 * corner.press + 9 * mouth.puff)
    )
    tuck = (at - along - 2, at + 2 - 1j * slope, at + along - 1, 3)
    tucked = 0.65 * (1 - max(mouth.pucker, mouth.funnel)) * (1 - mouth.jaw.open)
    snarl = max(corner.sneer, 0.6 * corner.upper_up)
    wing, cheek = 9 + 30 * look.nose_size + (96 - 8 * corner.sneer) * 1j, at + 15 + 2j * corner.sneer
    fold = (wing, (wing + cheek) / 2 + 8 - 7j, cheek, 3.6)
    dimple = (at + 12 - 11j, at + 17 - 1j, at + 13 + 10j, 4.4)
    return (
        Shape(view.lines(tuck, side=side, lift=lift), faded(colors.skin_line, tucked)),
        Shape(
            view.lines(fold, side=side),
            faded(colors.skin_deep, max(0.3 * corner.smile**2, 0.8 * snarl, 0.6 * look.wrinkles)),
        ),
        Shape(view.lines(dimple, side=side), faded(colors.skin_deep, 0.8 * corner.dimple**1.5)),
    )


def lips_of(mouth: Mouth, look: Look) -> Lips:
    return shape_lips(mouth, look.mouth_width, look.lip_fullness, is_cleft=look.nose == "snout")
