"""The geometry of the lips on the front view: four curves that share the mouth's corners and never cross."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from marotte.bodies.facial.feature_values import Jaw, Mouth, read_mouth
from marotte.formats.faces.arkit import ARKIT_SHAPES
from marotte.motion.easing import smoothstep
from marotte.picture.curves import Curve, normals

JAW_DROP = 56.0
JAW_SWING = 30.0
MOUTH_CENTRE = 163j
MOUTH_HALF_WIDTH = 56.0
UPPER_LIP_HEIGHT = 12.0
LOWER_LIP_HEIGHT = 18.0
RESTING_SMILE = 11.0
SEALING_PRESS = 0.6
LEAST_SEALING_CLOSE = 0.1

# Points run from the viewer's left to right, crowding at the corners, where an open mouth curves most.
POINT_COUNT = 15
MIDDLE = POINT_COUNT // 2
_ACROSS = -np.cos(np.linspace(0, np.pi, POINT_COUNT))
_OUTNESS = _ACROSS**2
_LENS = 1 - _OUTNESS
_ROUND = np.sqrt(_LENS)
_LEFTNESS = 0.5 + 0.5 * np.sin(np.pi / 2 * np.clip(1.4 * _ACROSS, -1, 1))
_SIDE_SHARES = np.stack((_LEFTNESS, 1 - _LEFTNESS))
_SNARL = _ROUND * (0.7 + 1.1 * _OUTNESS)
_CLEFT = np.array([0, 0, 0, 2, 5, 7, 3, -7, 3, 7, 5, 2, 0, 0, 0])
_CUPIDS_BOW = np.where(np.arange(POINT_COUNT) == MIDDLE, 0.78, 1.0)


class Lips(NamedTuple):
    top: Curve
    upper_edge: Curve
    lower_edge: Curve
    bottom: Curve


def jaw_travel(jaw: Jaw) -> complex:
    """How far the chin has moved on the front view."""
    return complex(JAW_SWING * jaw.sideways, JAW_DROP * jaw.open + 10 * jaw.forward)


def shape_lips(mouth: Mouth, width: float = 1.0, thickness: float = 1.0, is_cleft: bool = False) -> Lips:
    """`width` and `thickness` are factors. A cleft upper lip is an animal's."""
    smile, frown, dimple, stretch, press, lower_down, upper_up, sneer = (
        np.array((mouth.left, mouth.right)).T @ _SIDE_SHARES
    )
    jaw, funnel, pucker = mouth.jaw, mouth.funnel, mouth.pucker
    travel = jaw_travel(jaw)
    # mouthClose takes back the jaw's opening, and the sealed lips then ride halfway down.
    gape = max(jaw.open - mouth.close, 0.0)
    sealed = jaw.open - gape
    clamp = mouth.close - sealed
    pout = 1 - (1 - pucker) * (1 - 0.75 * funnel)
    grin = mouth.grin * (1 - pout)

    spread = 33 * smile + 25 * stretch + 13 * dimple + 6 * press + 3 * frown
    narrowing = pout * (0.52 - 0.16 * gape)
    half_width = (MOUTH_HALF_WIDTH * width ** (1 - pout) + spread / (1 + spread / 150)) * (
        (1 - narrowing) * (1 - 0.1 * jaw.open) * (1 - 0.25 * mouth.puff) * (1 - 0.08 * clamp)
    )
    resting = RESTING_SMILE * (1 - pout) * (1 - 0.7 * mouth.puff) * (1 - gape)
    corner_drop = 34 * frown + 17 * stretch + 7 * press + 4 * sneer - 4 * dimple - resting
    corner_drop += 13 * mouth.shrug_lower - 8 * mouth.sideways * _ACROSS - (19 + 15 * gape) * smile
    rise = (
        12 * mouth.shrug_lower + 7 * mouth.shrug_upper + 4 * clamp + 3 * jaw.forward
        + 3 * mouth.roll_lower - 3 * mouth.roll_upper
    )  # fmt: skip
    seam = (
        MOUTH_CENTRE
        + _ACROSS * half_width
        + mouth.sideways * (30 + 8 * _LENS)
        + 0.45 * travel.real
        + 1j * (corner_drop * _OUTNESS - 4 * frown * _LENS + 26 * sealed + 22 * gape - rise)
    )

    if is_cleft:
        seam += 1j * _CLEFT * (1 - pout) * (1 - gape) * (1 - lower_down) * (1 - upper_up) * (1 - mouth.bite)

    roundness = min(0.3 + 0.9 * gape + funnel + pucker + 0.5 * grin, 1.0)
    profile = _LENS + roundness * (_ROUND - _LENS)
    closed = smoothstep(mouth.close / max(jaw.open, LEAST_SEALING_CLOSE))
    parted = (1 - closed) * np.maximum(1 - (press / SEALING_PRESS) ** 2, 0) * (1 - 0.8 * mouth.puff)
    # A lower lip that is pushed up meets the upper one.
    parted *= 1 - mouth.shrug_lower**2
    lifted = (15 * funnel + 7 * pucker + grin * (13 - 6 * gape) + 3 * mouth.shrug_upper) * profile
    # Trackers report a grin as lips drawn back too, which must not open it twice over.
    lifted += (21 * upper_up + 7 * sneer) * _SNARL * (1 - 0.6 * grin)
    lifted += 9 * mouth.bite * profile
    dropped = (17 * funnel + 8 * pucker + grin * (27 - 14 * gape) + 7 * jaw.forward + 5 * stretch) * profile
    dropped += 19 * lower_down * _SNARL * (1 - 0.7 * grin)
    tongue_room = 13 * smoothstep(2 * mouth.tongue_out) * (1 - gape) * (1 - grin)
    yawn = gape * (1 - 0.25 * pout)
    upper_edge = seam - 1j * (lifted * parted * (1 - mouth.roll_upper) + 24 * yawn * profile)
    lower_edge = seam + 1j * (dropped * parted * (1 - mouth.roll_lower) + (42 * yawn + tongue_room) * profile)
    lower_edge += 0.3 * travel.real * _LENS * gape

    fullness = (1 + 0.45 * pout - 0.25 * smile - 0.2 * stretch - 0.25 * gape) * (1 - 0.55 * press)
    # Even thin lips swell into a ring when they are rounded.
    fullness *= thickness ** (1 - 0.5 * pout)
    fullness *= _LENS + (0.1 + 0.8 * pout) * (_ROUND - _LENS)
    upper = UPPER_LIP_HEIGHT * (1 - 0.9 * mouth.roll_upper) * (1 + 0.45 * mouth.shrug_upper - 0.25 * clamp)
    lower = (
        LOWER_LIP_HEIGHT
        * (1 - (0.9 - 0.35 * mouth.bite) * mouth.roll_lower)
        * (1 + 0.45 * mouth.shrug_lower - 0.25 * clamp)
    )
    top = upper_edge + normals(upper_edge) * (upper * _CUPIDS_BOW * fullness)
    jutting = 13 * mouth.shrug_lower * pucker * _LENS
    bottom = (
        lower_edge
        - normals(lower_edge) * (lower * fullness + jutting)
        + 0.25 * travel.real * _LENS * (1 - gape)
    )
    return Lips(top, upper_edge, lower_edge, bottom)


_RESTING_EDGE = shape_lips(read_mouth(dict.fromkeys(ARKIT_SHAPES, 0.0))).upper_edge


def unit_opening(shapes: Mapping[str, float]) -> tuple[Curve, Curve]:
    """The mouth's upper and lower edges, for other bodies. At rest it is one unit across, about 0."""
    lips = shape_lips(read_mouth(shapes))
    centre, width = _RESTING_EDGE[MIDDLE], abs(_RESTING_EDGE[-1] - _RESTING_EDGE[0])
    return (lips.upper_edge - centre) / width, (lips.lower_edge - centre) / width
