"""Which drawn mouth and which drawn view of a head the face's channels call for."""

from collections.abc import Collection, Mapping
from math import dist
from typing import Literal

# Left and right are the audience's.
Cue = Literal[
    "", "rest", "open", "m", "s", "d", "ee", "aa", "uh", "oh", "oo", "w", "r", "f", "l", "smile", "frown",
    "surprised", "front", "left quarter", "left profile", "right quarter", "right profile",
]  # fmt: skip

VIEW_YAWS: dict[Cue, float] = {
    "front": 0, "left quarter": -20, "left profile": -38, "right quarter": 20, "right profile": 38,
}  # fmt: skip

# For each shape: twice the gap between the lips, then funnel, pucker, stretch, press, tuck and tongue.
_SHAPES = {
    "rest": (0, 0, 0, 0, 0, 0, 0),
    "m": (0, 0, 0, 0, 0.6, 0.1, 0),
    "s": (0.34, 0, 0, 0.3, 0, 0, 0),
    "d": (0.56, 0, 0, 0.3, 0, 0, 0),
    "ee": (0.82, 0, 0, 0.27, 0, 0, 0),
    "aa": (1.25, 0, 0, 0.1, 0, 0, 0),
    "uh": (0.75, 0.25, 0.1, 0.05, 0, 0, 0),
    "oh": (0.65, 0.7, 0.35, 0, 0, 0, 0),
    "r": (0.35, 0.3, 0.35, 0.15, 0, 0, 0),
    "oo": (0.25, 0.5, 0.8, 0, 0, 0, 0),
    "w": (0, 0.25, 0.95, 0, 0, 0, 0),
    "f": (0.12, 0, 0, 0.1, 0, 0.7, 0),
    "l": (0.7, 0, 0, 0.13, 0, 0, 0.55),
}
_GRIN, _GASP = (0.45, 0, 0, 0, 0, 0, 0), (1.5, 0.4, 0, 0, 0, 0, 0)
# What is shown for each shape: the first of these that is drawn.
_STAND_INS = {
    "rest": "rest m smile s", "m": "m rest", "s": "s d ee open uh aa", "d": "d s ee open uh aa",
    "ee": "ee open uh aa d s", "aa": "aa open ee uh oh d s", "uh": "uh open ee oh aa",
    "oh": "oh uh oo w open aa", "r": "r oo oh s d open aa", "oo": "oo w oh r open uh aa",
    "w": "w oo oh r open", "f": "f s m rest", "l": "l ee open aa d", "smile": "smile rest m",
    "frown": "frown rest m", "grin": "smile open rest m", "surprised": "surprised oh aa open",
}  # fmt: skip
_FELT = 0.4  # How strong a smile, a frown or a stare is before it has its own mouth.


def both(shapes: Mapping[str, float], name: str) -> float:
    return (shapes[f"{name}Left"] + shapes[f"{name}Right"]) / 2


def lip_gap(shapes: Mapping[str, float]) -> float:
    parted = shapes["jawOpen"] + 0.2 * both(shapes, "mouthLowerDown") - shapes["mouthClose"]
    return max(parted, 0) * (1 - both(shapes, "mouthPress"))


def mouth_cue(shapes: Mapping[str, float], drawn: Collection[str]) -> str:
    """The one of `drawn` that is most like the face's mouth. Speech wins over a mood."""
    now = (
        2 * lip_gap(shapes), shapes["mouthFunnel"], shapes["mouthPucker"], both(shapes, "mouthStretch"),
        both(shapes, "mouthPress"), shapes["mouthRollLower"], 3 * min(shapes["tongueOut"], 0.25),
    )  # fmt: skip
    is_smiling = both(shapes, "mouthSmile") > _FELT
    known = _SHAPES | ({"grin": _GRIN} if is_smiling else {})
    known |= {"surprised": _GASP} if both(shapes, "eyeWide") > _FELT else {}
    shape = min(known, key=lambda name: dist(now, known[name]))
    if shape == "rest":
        shape = "smile" if is_smiling else "frown" if both(shapes, "mouthFrown") > _FELT else shape
    wanted = f"{_STAND_INS[shape]} {'' if shape == 'rest' else _STAND_INS['aa']} {_STAND_INS['rest']}"
    return next((cue for cue in wanted.split() if cue in drawn), min(drawn))


def view_cue(yaw_degrees: float, drawn: Collection[Cue]) -> Cue:
    return min(sorted(drawn), key=lambda cue: abs(VIEW_YAWS[cue] - yaw_degrees))
