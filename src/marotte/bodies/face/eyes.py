"""An eye: its lids, lashes and eyeball. Drawn about its own centre, with x towards the ear."""

import cmath
from functools import lru_cache

import numpy as np

from marotte.bodies.face import palette
from marotte.bodies.face.head_projection import HeadProjection, mirrored
from marotte.bodies.face.look import Look
from marotte.bodies.face.palette import Palette, palette_of
from marotte.bodies.facial.feature_values import Eye
from marotte.motion.easing import smoothstep
from marotte.picture.curves import Curve, axes, between, crescents, curve, ellipse, joined, normals, path
from marotte.picture.drawing import Group, Shape, Transform
from marotte.picture.paints import faded, glow, linear, radial

EYE_CENTRE = 94 + 22j
IRIS_RADIUS = 38.0
GAZE_REACH = 27 + 21j

# Lids run from the inner corner to the outer.
_UPPER = curve(
    (-52, 16), (-49, -6), (-37, -28), (-18, -42), (4, -46), (26, -41), (44, -28), (54, -13), (58, 1)
)
_LOWER = curve((-52, 16), (-46, 24), (-35, 32), (-17, 38), (4, 40), (25, 36), (42, 27), (53, 14), (58, 1))
_SHUT = curve((-52, 16), (-46, 19), (-35, 24), (-17, 28), (4, 29), (25, 26), (42, 19), (53, 12), (58, 7))
_ARCH = np.array([0, 0.3, 0.64, 0.92, 1, 0.92, 0.66, 0.33, 0])
_INNER = np.array([0, 0.6, 1, 0.95, 0.68, 0.36, 0.12, 0.02, 0])
_OUTER = _INNER[::-1]
_CORNER = np.array([0, 0, 0, 0, 0, 0.08, 0.35, 0.75, 1])
_CHEEK_RISE = np.array([0, 7, 17, 27, 31, 28, 20, 10, 0])
_LINER_WIDTHS = np.array([0, 3.2, 5.5, 7.5, 9, 10.5, 12, 12, 0])
_PLAIN_LINER_WIDTHS = np.array([0, 3.6, 5.5, 6.8, 7.4, 7.4, 7, 5.5, 0])
_LOWER_LINE_WIDTHS = np.array([0, 1, 1.3, 1.6, 2, 2.6, 3.2, 3.4, 0])
_CREASE_HEIGHTS = np.array([4, 9, 14, 18, 20, 21, 20, 17, 8])
# The lid point where each lash grows, and its tip with the eye open and shut.
_LASHES = ((8, 21 - 19j, 20 + 3j), (7, 21 - 23j, 16 + 16j), (6, 17 - 25j, 11 + 20j))


@lru_cache(maxsize=16)
def _iris(colors: Palette) -> tuple[Shape | Group, ...]:
    rays = [cmath.rect(1, 0.27 * turn) for turn in range(-2, 15)]
    fibres = crescents(
        *((0.56 * ray, 0.7 * ray, (0.8 + index % 2 * 0.08) * ray, 0.045) for index, ray in enumerate(rays))
    )
    rings = ((0.45, colors.iris_light), (0.76, colors.iris), (0.88, colors.iris), (0.97, colors.iris_rim))
    shade = linear(-0.75j, 0.35j, (0, faded(colors.iris_rim, 0.92)), (1, faded(colors.iris_rim, 0)))
    disc = ellipse(0, 1, 1)
    return (
        Shape(disc, radial(0, 1, 1, *rings)),
        glow(axes(0.1 + 0.56j, 0.62, 0.36j), colors.iris_glow, 0.85),
        Shape(fibres, faded(colors.iris_glow, 0.3)),
        Shape(disc, shade),
        Shape(ellipse(0, 0.52, 0.52), palette.PUPIL),
    )


_CATCHLIGHTS = (
    Shape(joined((ellipse(-0.36 - 0.36j, 0.25, 0.24), ellipse(0.42 + 0.3j, 0.1, 0.1))), palette.WHITE),
)


def eye_centre(look: Look) -> complex:
    return complex(EYE_CENTRE.real * look.eye_spacing, EYE_CENTRE.imag)


def on_head(flat: Curve, side: int, view: HeadProjection, look: Look) -> Curve:
    """Projects points that are drawn about the eye's centre onto the head."""
    return view.on_face(mirrored(flat * look.eye_size + eye_centre(look), side))


@lru_cache(maxsize=32)
def draw_eye(eye: Eye, view: HeadProjection, look: Look) -> Group:
    colors, size = palette_of(look), look.eye_size
    upper, lower, crease = lids(eye)
    widths = _LINER_WIDTHS if look.lashes else _PLAIN_LINER_WIDTHS
    liner = upper + normals(upper) * widths * (1 - 0.25 * eye.blink)
    lower_line = lower - normals(lower) * _LOWER_LINE_WIDTHS
    flat = np.stack(
        (upper, lower, liner, lower_line, crease, crease + 2.6j * _ARCH, upper + 13j * _ARCH**0.5)
    )
    lashes = []
    if look.lashes:
        tips = on_head(_lashes(upper, liner, eye), eye.side, view, look)
        lashes.append(Shape(path("MQQZ" * len(_LASHES), tips), palette.LASH))
    upper, lower, liner, lower_line, crease, under_crease, shadow = on_head(flat, eye.side, view, look)
    centre = mirrored(eye_centre(look), eye.side)
    middle = view.on_face(centre)
    opening = between(upper, lower)
    sclera = radial(middle + 6j, 66 * size, 60 * size, (0.62, palette.SCLERA), (1, palette.SCLERA_SHADE))
    iris, catchlights = iris_places(eye, view, look)
    eyeball = (
        Shape(opening, sclera),
        Group(_iris(colors), iris),
        Shape(between(upper, shadow), faded(palette.EYE_SHADOW, 0.2)),
        Group(_CATCHLIGHTS, catchlights),
    )
    lid = linear(
        middle - 62j,
        middle + 30j,
        (0, faded(colors.eyelid, 0.6 - 0.35 * eye.blink)),
        (1, faded(colors.eyelid, 0.22)),
    )
    return Group(
        (
            glow(view.patch(centre - 22j * size, 82 * size, 66j * size), colors.skin_shade, 0.8),
            Shape(between(crease, upper), lid),
            Shape(between(crease, under_crease), faded(colors.skin_line, 0.55 - 0.4 * eye.blink)),
            _pouch(eye, view, look),
            Group(eyeball, clip=opening),
            Shape(between(lower, lower_line), faded(colors.skin_line, 0.9)),
            Shape(between(liner, upper), palette.LASH),
            *lashes,
        )
    )


def lids(eye: Eye) -> tuple[Curve, Curve, Curve]:
    """The upper lid's edge, the lower lid's edge and the crease above them."""
    down = eye.gaze.imag
    droop = (13 if down > 0 else 7) * down + 8 * eye.squint + 3 * eye.cheek - 15 * eye.wide
    slant = 19 * eye.scowl * (1 - 0.6 * eye.worry) * _INNER + eye.worry * (9 * _OUTER - 3 * _INNER)
    # A rising cheek lowers the outer corner, as in a true smile.
    tilt = 11 * eye.cheek * (1 - eye.scowl) * _CORNER
    upper = _UPPER + 1j * (droop * _ARCH + slant + tilt)
    rise = eye.cheek * _CHEEK_RISE + 27 * eye.squint * (1 - eye.cheek) * _ARCH
    lower = _LOWER + 1j * ((4 * down + 4 * eye.wide) * _ARCH - rise + tilt)
    lower += 1j * np.maximum(upper.imag - lower.imag, 0)
    # A squeezed eye shuts into a smiling arch.
    shut = _SHUT - 50j * _squeeze(eye) * _ARCH + 0.7j * tilt
    heights = _CREASE_HEIGHTS * (1 - 0.25 * eye.wide) * (1 - 0.7 * eye.blink)
    crease = upper + normals(upper) * heights + 6j * eye.blink * _ARCH
    return upper + eye.blink * (shut - upper), lower + eye.blink * (shut - lower), crease


def _squeeze(eye: Eye) -> float:
    return 1 - (1 - 0.55 * eye.squint) * (1 - 0.7 * smoothstep(2 * eye.cheek))


def _lashes(upper: Curve, liner: Curve, eye: Eye) -> Curve:
    # On an arched lid they stay turned up, or they would cross it.
    droop = eye.blink * (1 - smoothstep(1.6 * _squeeze(eye)))
    points: list[complex] = []
    roots = ((upper + liner) / 2).tolist()
    for index, open_tip, shut_tip in _LASHES:
        root = roots[index]
        heel = root + 0.8 * (roots[index - 1] - root)
        reach = (open_tip + droop * (shut_tip - open_tip)) * (1 - 0.3 * (eye.blink - droop))
        bend = 0.6 * reach + 4 - 6 * droop + (5 - 3 * droop) * 1j
        points += (
            root,
            root + bend,
            root + reach,
            (root + heel) / 2 + 0.8 * bend + (3 * droop - 1) * 1j,
            heel,
        )
    return np.array(points)


def iris_places(eye: Eye, view: HeadProjection, look: Look) -> tuple[Transform, Transform]:
    """The transforms of the unit disc for the iris, and for its catchlights, which lag behind the gaze."""
    size = look.eye_size
    gaze = size * complex(eye.gaze.real * GAZE_REACH.real, eye.gaze.imag * GAZE_REACH.imag)
    # Set slightly towards the nose, or wide-set eyes seem to look past the viewer.
    centre = view.on_face(mirrored(eye_centre(look) - (3 + 3j) * size, eye.side) + gaze, lift=-6)
    radius = IRIS_RADIUS * size * (1 - 0.2 * eye.wide)
    facing = 1 - 0.1 * eye.gaze.real**2 - 0.5 * max(eye.side * view.parallax.real, 0)
    # It stays round on a head that is stretched.
    stretch = (look.head_width / look.head_height) ** 0.5
    across, down = radius * facing / stretch, 1.04j * radius * stretch
    return axes(centre, across, down), axes(centre - 0.15 * gaze, across, down)


def _pouch(eye: Eye, view: HeadProjection, look: Look) -> Shape:
    """The fold where a rising cheek or a tightening lid bunches the skin."""
    size = look.eye_size
    under = eye_centre(look) + (52 - 25 * eye.cheek - 18 * eye.squint * (1 - eye.cheek)) * size * 1j
    bow = (7 * eye.squint - 9 * eye.cheek) * size * 1j
    fold = view.lines((under - 34 * size - bow, under + 8, under + 52 * size - bow - 5j, 4), side=eye.side)
    return Shape(fold, faded(palette_of(look).skin_deep, 0.75 * max(eye.cheek, eye.squint) ** 1.5))
