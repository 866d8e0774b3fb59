"""The actuators' values, sorted by the feature they move. Each record is the key to that feature's cache."""

from collections.abc import Mapping
from typing import NamedTuple

from marotte.motion.easing import smoothstep

# The sign of x on each side. Left is the character's own, so the viewer's right.
SIDES = {"Left": 1, "Right": -1}


class Eye(NamedTuple):
    side: int
    blink: float
    gaze: complex  # Towards the viewer's right, and down.
    squint: float
    wide: float
    cheek: float
    scowl: float
    worry: float


class Brow(NamedTuple):
    side: int
    down: float
    inner_up: float
    outer_up: float
    sneer: float
    smile: float


class Cheek(NamedTuple):
    side: int
    squint: float
    smile: float
    puff: float


class Jaw(NamedTuple):
    open: float
    sideways: float
    forward: float


class Corner(NamedTuple):
    """One half of the mouth."""

    smile: float
    frown: float
    dimple: float
    stretch: float
    press: float
    lower_down: float
    upper_up: float
    sneer: float


class Mouth(NamedTuple):
    left: Corner
    right: Corner
    jaw: Jaw
    close: float
    funnel: float
    pucker: float
    sideways: float
    roll_lower: float
    roll_upper: float
    shrug_lower: float
    shrug_upper: float
    puff: float
    tongue_out: float

    @property
    def grin(self) -> float:
        """How far a smile on both sides has parted the lips."""
        return smoothstep((self.left.smile + self.right.smile - 0.8) / 1.2)

    @property
    def bite(self) -> float:
        """How far the top teeth are bared on a tucked lower lip, as for f and v."""
        return self.roll_lower * smoothstep(1.5 * (self.left.upper_up + self.right.upper_up))


def side_of(x: float, width: float, face_middle_x: float) -> str:
    """The face's own side that a part is on, or "" for one that lies across the middle."""
    return "" if abs(x - face_middle_x) <= width / 4 else "Left" if x > face_middle_x else "Right"


def _damp_idle(value: float) -> float:
    """Damps low values and keeps high ones, since trackers idle near 0.2 on some shapes."""
    return 0.15 * value + 0.85 * smoothstep(value**1.15)


def read_eye(shapes: Mapping[str, float], side: str) -> Eye:
    outwards = shapes[f"eyeLookOut{side}"] - shapes[f"eyeLookIn{side}"]
    downwards = shapes[f"eyeLookDown{side}"] ** 1.9 - shapes[f"eyeLookUp{side}"]
    return Eye(
        side=SIDES[side],
        # Trackers idle near 0.3 and seldom reach 1.
        blink=smoothstep((shapes[f"eyeBlink{side}"] / 0.94) ** 1.7),
        gaze=complex(SIDES[side] * outwards, downwards),
        squint=shapes[f"eyeSquint{side}"],
        wide=shapes[f"eyeWide{side}"],
        cheek=1 - (1 - shapes[f"cheekSquint{side}"]) * (1 - 0.4 * shapes[f"mouthSmile{side}"]),
        scowl=min(shapes[f"browDown{side}"] + 0.35 * shapes[f"noseSneer{side}"], 1.0),
        worry=shapes["browInnerUp"] * (1 - shapes[f"browOuterUp{side}"]),
    )


def read_brow(shapes: Mapping[str, float], side: str) -> Brow:
    return Brow(
        side=SIDES[side],
        down=shapes[f"browDown{side}"],
        inner_up=shapes["browInnerUp"],
        outer_up=shapes[f"browOuterUp{side}"],
        sneer=shapes[f"noseSneer{side}"],
        smile=shapes[f"mouthSmile{side}"],
    )


def read_cheek(shapes: Mapping[str, float], side: str) -> Cheek:
    return Cheek(SIDES[side], shapes[f"cheekSquint{side}"], shapes[f"mouthSmile{side}"], shapes["cheekPuff"])


def read_mouth(shapes: Mapping[str, float]) -> Mouth:
    return Mouth(
        left=_read_corner(shapes, "Left"),
        right=_read_corner(shapes, "Right"),
        jaw=Jaw(shapes["jawOpen"], shapes["jawLeft"] - shapes["jawRight"], shapes["jawForward"]),
        close=shapes["mouthClose"],
        funnel=_damp_idle(shapes["mouthFunnel"]),
        pucker=_damp_idle(shapes["mouthPucker"]),
        sideways=shapes["mouthLeft"] - shapes["mouthRight"],
        roll_lower=shapes["mouthRollLower"],
        roll_upper=shapes["mouthRollUpper"],
        shrug_lower=_damp_idle(shapes["mouthShrugLower"]),
        shrug_upper=shapes["mouthShrugUpper"],
        puff=shapes["cheekPuff"],
        tongue_out=shapes["tongueOut"],
    )


def _read_corner(shapes: Mapping[str, float], side: str) -> Corner:
    return Corner(
        smile=shapes[f"mouthSmile{side}"],
        frown=_damp_idle(shapes[f"mouthFrown{side}"]),
        dimple=shapes[f"mouthDimple{side}"],
        stretch=_damp_idle(shapes[f"mouthStretch{side}"]),
        press=shapes[f"mouthPress{side}"],
        lower_down=_damp_idle(shapes[f"mouthLowerDown{side}"]),
        upper_up=shapes[f"mouthUpperUp{side}"],
        sneer=shapes[f"noseSneer{side}"],
    )
