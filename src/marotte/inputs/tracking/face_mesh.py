"""From the 478 points of MediaPipe's face mesh to head angles and ARKit weights.

Expressions are measured in the head's own frame (x to its left, y up, z forward), in spans: the distance
between the eyes' outer corners, some 90 mm. So they are the same however the head is placed.
"""

import math
from dataclasses import dataclass

import numpy as np

from marotte.formats.faces.arkit import HEAD_ANGLES, Reading
from marotte.motion.channel import Floats

MESH_POINTS = 478


@dataclass(frozen=True)
class Side:
    """Numbers of the points on one side of the face."""

    name: str
    outward: int  # Along x.
    eye_corners: list[int]  # Outer, inner.
    temples: list[int]
    upper_lid: list[int]
    lower_lid: list[int]
    iris: int
    inner_brow: list[int]
    outer_brow: list[int]
    mouth_corner: int


LEFT = Side(
    "Left", 1, [263, 362], [356, 454], [385, 386, 387], [380, 374, 373], 473, [336, 285], [300, 293], 291
)
RIGHT = Side(
    "Right", -1, [33, 133], [127, 234], [158, 159, 160], [153, 145, 144], 468, [107, 55], [70, 63], 61
)
FOREHEAD, NOSE_BASE, UPPER_LIP, LOWER_LIP = 10, 2, 13, 14

# Moving across the picture turns the head that way, since a face has no channel for where it is.
LEAN_DEGREES = 30.0  # For the picture's whole height.

# In eye widths. The mesh's lids never quite meet.
_OPEN_EYE, _SHUT_EYE, _WIDER_EYE = 0.28, 0.1, 0.16
_GAZE_ACROSS, _GAZE_UP = 0.15, 0.12
# In spans: how far a point goes from its neutral for a weight of 1.
_BROW_UP, _BROW_DOWN = 0.07, 0.05
_JAW_OPEN, _SMILE, _FROWN, _STRETCH, _PUCKER, _MOUTH_ASIDE = 0.35, 0.08, 0.06, 0.08, 0.16, 0.12
# As the lips part, this much of the gap lowers the corners, and this much narrows the mouth.
_CORNER_DROP, _NARROWING = 0.4, 0.15
_SLACK = 0.06  # A weight below this is the mesh's own wobble.
_FUNNEL_JAW = 0.25  # Narrowed lips are all funnel, and no pucker, with the jaw this far open.

# Faces differ in where these rest, but little in how far they go from there.
UNBOUNDED = frozenset(
    ["browInnerUp", "mouthPucker"]
    + [
        shape + side.name
        for shape in (
            "eyeWide",
            "browDown",
            "browOuterUp",
            "mouth",
            "mouthSmile",
            "mouthFrown",
            "mouthStretch",
        )
        for side in (LEFT, RIGHT)
    ]
)


def solve(landmarks: Floats, aspect: float) -> Reading | None:
    """Weights have yet to be measured from a neutral, and may be beyond 0 to 1. None if it is no face.

    `landmarks` is as MediaPipe gives it: x and z in the picture's widths, and y down, in its heights.
    """
    points = (landmarks - (0.5, 0.5, 0)) * (aspect, -1, -aspect)
    lefts, rights = (points[side.eye_corners + side.temples] for side in (LEFT, RIGHT))
    centre = (lefts + rights).mean(axis=0) / 2
    with np.errstate(all="ignore"):
        across = _unit((lefts - rights).sum(axis=0))
        forward = _unit(np.cross(across, points[FOREHEAD] - points[NOSE_BASE]))
        up = np.cross(forward, across)
        own = (points - centre) @ np.array([across, up, forward]).T / np.linalg.norm(lefts[0] - rights[0])
        angles = (
            math.degrees(math.atan2(forward[0], forward[2])) + LEAN_DEGREES * centre[0],
            math.degrees(math.atan2(forward[1], math.hypot(forward[0], forward[2])))
            + LEAN_DEGREES * centre[1],
            math.degrees(math.atan2(-across[1], up[1])),
        )
        reading = dict(zip(HEAD_ANGLES, angles, strict=True)) | _eyes(own) | _brows(own) | _mouth(own)
    return (
        {name: float(value) for name, value in reading.items()}
        if np.isfinite([*reading.values()]).all()
        else None
    )


def untangle(measured: Reading) -> Reading:
    """Takes weights measured from the neutral, and shares out movements that two shapes have in common."""
    shapes = {
        name: value if name in HEAD_ANGLES else max(value - _SLACK, 0) / (1 - _SLACK)
        for name, value in measured.items()
    }
    funnel = min(shapes["jawOpen"] / _FUNNEL_JAW, 1)
    shapes["mouthFunnel"] = shapes["mouthPucker"] * funnel
    shapes["mouthPucker"] *= 1 - funnel
    openness = 1 - min(shapes["eyeBlinkLeft"], shapes["eyeBlinkRight"])
    for side in (LEFT.name, RIGHT.name):
        shapes[f"mouthStretch{side}"] = max(shapes[f"mouthStretch{side}"] - shapes[f"mouthSmile{side}"], 0)
        for way in ("Up", "Down", "In", "Out"):
            shapes[f"eyeLook{way}{side}"] *= min(2 * openness, 1)  # A hidden iris is only a guess.
    return shapes


def _unit(vector: Floats) -> Floats:
    return vector / np.linalg.norm(vector)


def _eyes(own: Floats) -> Reading:
    """Both look the same way, so that they never squint, and the more open one has more say in which."""
    shapes, gazes, says = {}, [], []
    for side in (LEFT, RIGHT):
        outer, inner = own[side.eye_corners, :2]
        width = np.linalg.norm(outer - inner)
        opening = (own[side.upper_lid, 1] - own[side.lower_lid, 1]).mean() / width
        shapes[f"eyeBlink{side.name}"] = (_OPEN_EYE - opening) / (_OPEN_EYE - _SHUT_EYE)
        shapes[f"eyeWide{side.name}"] = (opening - _OPEN_EYE) / _WIDER_EYE
        gazes.append((own[side.iris, :2] - (outer + inner) / 2) / width / (_GAZE_ACROSS, _GAZE_UP))
        says.append(max(opening - _SHUT_EYE, 1e-3))
    gaze = np.average(gazes, axis=0, weights=says)
    for side in (LEFT, RIGHT):
        outward, upward = gaze[0] * side.outward, gaze[1]
        for way, amount in (("Out", outward), ("In", -outward), ("Up", upward), ("Down", -upward)):
            shapes[f"eyeLook{way}{side.name}"] = max(amount, 0)
    return shapes


def _brows(own: Floats) -> Reading:
    shapes = {"browInnerUp": 0.0}
    for side in (LEFT, RIGHT):
        eye_level = own[side.eye_corners, 1].mean()
        inner, outer = (own[brow, 1].mean() - eye_level for brow in (side.inner_brow, side.outer_brow))
        shapes["browInnerUp"] += inner / _BROW_UP / 2
        shapes[f"browOuterUp{side.name}"] = outer / _BROW_UP
        shapes[f"browDown{side.name}"] = -inner / _BROW_DOWN
    return shapes


def _mouth(own: Floats) -> Reading:
    gap = own[UPPER_LIP, 1] - own[LOWER_LIP, 1]
    left_x, right_x = own[[LEFT.mouth_corner, RIGHT.mouth_corner], 0]
    width = left_x - right_x + _NARROWING * gap
    shapes = {"jawOpen": gap / _JAW_OPEN, "mouthPucker": -width / _PUCKER}
    for side in (LEFT, RIGHT):
        lift = own[side.mouth_corner, 1] - own[UPPER_LIP, 1] + _CORNER_DROP * gap
        shapes[f"mouthSmile{side.name}"] = lift / _SMILE
        shapes[f"mouthFrown{side.name}"] = -lift / _FROWN
        shapes[f"mouthStretch{side.name}"] = width / 2 / _STRETCH
        shapes[f"mouth{side.name}"] = side.outward * own[[UPPER_LIP, LOWER_LIP], 0].mean() / _MOUTH_ASIDE
    return shapes
