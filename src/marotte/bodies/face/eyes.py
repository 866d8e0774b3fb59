"""An eye: its lids, lashes and eyeball. Drawn about its own centre, with x towards the ear."""

import cmath
from functools import lru_cache

import numpy as np

from marotte.bodies.face import palette
from marotte.bodies.face.expression import Eye, smoothstep
from marotte.bodies.face.shading import faded, glow, linear, radial
from marotte.bodies.face.view import View, mirrored
from marotte.picture.curves import Curve, axes, between, crescents, curve, ellipse, joined, normals, path
from marotte.picture.drawing import Group, Shape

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
_LOWER_LINE_WIDTHS = np.array([0, 1, 1.3, 1.6, 2, 2.6, 3.2, 3.4, 0])
_CREASE_HEIGHTS = np.array([4, 9, 14, 18, 20, 21, 20, 17, 8])
# The lid point where each lash grows, and its tip with the eye open and shut.
_LASHES = ((8, 21 - 19j, 20 + 3j), (7, 21 - 23j, 16 + 16j), (6, 17 - 25j, 11 + 20j))


def _iris() -> tuple[Shape | Group, ...]:
    rays = [cmath.rect(1, 0.27 * turn) for turn in range(-2, 15)]
    fibres = crescents(
        *((0.56 * ray, 0.7 * ray, (0.8 + index % 2 * 0.08) * ray, 0.045) for index, ray in enumerate(rays))
    )
    rings = ((0.45, palette.IRIS_LIGHT), (0.76, palette.IRIS), (0.88, palette.IRIS), (0.97, palette.IRIS_RIM))
    shade = linear(-0.75j, 0.35j, (0, faded(palette.IRIS_RIM, 0.92)), (1, faded(palette.IRIS_RIM, 0)))
    disc = ellipse(0, 1, 1)
    return (
        Shape(disc, radial(0, 1, 1, *rings)),
        glow(axes(0.1 + 0.56j, 0.62, 0.36j), palette.IRIS_GLOW, 0.85),
        Shape(fibres, faded(palette.IRIS_GLOW, 0.3)),
        Shape(disc, shade),
        Shape(ellipse(0, 0.52, 0.52), palette.PUPIL),
    )


_IRIS = _iris()
_CATCHLIGHTS = (
    Shape(joined((ellipse(-0.36 - 0.36j, 0.25, 0.24), ellipse(0.42 + 0.3j, 0.1, 0.1))), palette.WHITE),
)


@lru_cache(maxsize=8)
def draw_eye(eye: Eye, view: View) -> Group:
    upper, lower, crease = _lids(eye)
    outwards = normals(upper)
    liner = upper + outwards * _LINER_WIDTHS * (1 - 0.25 * eye.blink)
    lower_line = lower - normals(lower) * _LOWER_LINE_WIDTHS
    flat = np.stack(
        (upper, lower, liner, lower_line, crease, crease + 2.6j * _ARCH, upper + 13j * _ARCH**0.5)
    )
    lashes = _lashes(upper, liner, eye)
    upper, lower, liner, lower_line, crease, under_crease, shadow = view.on_face(
        mirrored(flat + EYE_CENTRE, eye.side)
    )
    centre = mirrored(EYE_CENTRE, eye.side)
    middle = view.on_face(centre)
    opening = between(upper, lower)
    sclera = radial(middle + 6j, 66, 60, (0.62, palette.SCLERA), (1, palette.SCLERA_SHADE))
    eyeball = (
        Shape(opening, sclera),
        *_iris_and_light(eye, view, Shape(between(upper, shadow), faded(palette.EYE_SHADOW, 0.2))),
    )
    lid = linear(
        middle - 62j,
        middle + 30j,
        (0, faded(palette.EYELID, 0.6 - 0.35 * eye.blink)),
        (1, faded(palette.EYELID, 0.22)),
    )
    return Group(
        (
            glow(view.patch(centre - 22j, 82, 66j), palette.SKIN_SHADE, 0.8),
            Shape(between(crease, upper), lid),
            Shape(between(crease, under_crease), faded(palette.SKIN_LINE, 0.55 - 0.4 * eye.blink)),
            _pouch(eye, view),
            Group(eyeball, clip=opening),
            Shape(between(lower, lower_line), faded(palette.SKIN_LINE, 0.9)),
            Shape(between(liner, upper), palette.LASH),
            Shape(
                path("MQQZ" * len(_LASHES), view.on_face(mirrored(lashes + EYE_CENTRE, eye.side))),
                palette.LASH,
            ),
        )
    )


def _lids(eye: Eye) -> tuple[Curve, Curve, Curve]:
    """The upper lid's edge, the lower lid's edge and the crease above them."""
    down = eye.gaze.imag
    droop = (13 if down > 0 else 7) * down + 12 * eye.squint + 3 * eye.cheek - 15 * eye.wide
    slant = 19 * eye.scowl * (1 - 0.6 * eye.worry) * _INNER + eye.worry * (9 * _OUTER - 3 * _INNER)
    # A rising cheek lowers the outer corner, which makes the eye merry and not sly.
    tilt = 11 * eye.cheek * (1 - eye.scowl) * _CORNER
    upper = _UPPER + 1j * (droop * _ARCH + slant + tilt)
    rise = eye.cheek * _CHEEK_RISE + 22 * eye.squint * (1 - eye.cheek) * _ARCH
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


def _iris_and_light(eye: Eye, view: View, lid_shadow: Shape) -> tuple[Shape | Group, ...]:
    gaze = complex(eye.gaze.real * GAZE_REACH.real, eye.gaze.imag * GAZE_REACH.imag)
    # Set slightly towards the nose, or wide-set eyes seem to look past the viewer.
    centre = view.on_face(mirrored(EYE_CENTRE - 3 - 3j, eye.side) + gaze, lift=-6)
    radius = IRIS_RADIUS * (1 - 0.08 * eye.wide)
    facing = 1 - 0.1 * eye.gaze.real**2 - 0.5 * max(eye.side * view.parallax.real, 0)
    across, down = radius * facing, 1.04j * radius
    return (
        Group(_IRIS, axes(centre, across, down)),
        lid_shadow,
        Group(_CATCHLIGHTS, axes(centre - 0.15 * gaze, across, down)),
    )


def _pouch(eye: Eye, view: View) -> Shape:
    """The fold where a rising cheek or a tightening lid bunches the skin."""
    under = EYE_CENTRE + (52 - 25 * eye.cheek - 14 * eye.squint * (1 - eye.cheek)) * 1j
    bow = (7 * eye.squint - 9 * eye.cheek) * 1j
    fold = view.lines((under - 30 - bow, under + 8, under + 48 - bow - 5j, 3.2), side=eye.side)
    return Shape(fold, faded(palette.SKIN_DEEP, 0.5 * max(eye.cheek, eye.squint) ** 1.5))
