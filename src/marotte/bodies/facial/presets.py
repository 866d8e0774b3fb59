"""Converts between ARKit's shapes and VRM 1.0's preset expressions, for a face that has only one kind."""

from collections.abc import Mapping

from marotte.bodies.facial.expressions import EMOTIONS, EYES, GAZES, MOUTHS, ONE_SIDED, Pose
from marotte.formats.faces.arkit import ARKIT_SHAPES

_WIDEST_JAW = 0.7  # As lip sync opens it, and stretches the lips.
_WIDEST_STRETCH = 0.45


def _stretched(stretch: float, jaw: float) -> Pose:
    return {"jawOpen": jaw, "mouthStretchLeft": stretch, "mouthStretchRight": stretch}


# A preset's left is the face's own.
_POSES: dict[str, Pose] = {
    "aa": {"jawOpen": _WIDEST_JAW},
    "ih": _stretched(_WIDEST_STRETCH, 0.07) | {"mouthLowerDownLeft": 0.5, "mouthLowerDownRight": 0.5},
    "ou": {"mouthPucker": 1.0, "jawOpen": 0.1},
    "ee": _stretched(_WIDEST_STRETCH, _WIDEST_JAW / 2),
    "oh": {"mouthFunnel": 1.0, "jawOpen": 0.4},
    **{name: EMOTIONS[name] for name in ("happy", "angry", "sad", "surprised")},
    "relaxed": MOUTHS["smile"],
    "blink": EYES["eyes-shut"],
    "blinkLeft": ONE_SIDED["wink-right"],
    "blinkRight": ONE_SIDED["wink-left"],
    "lookUp": GAZES["gaze-up"],
    "lookDown": GAZES["gaze-down"],
    "lookLeft": GAZES["gaze-right"],
    "lookRight": GAZES["gaze-left"],
}


def shapes_of(presets: Mapping[str, float]) -> Pose:
    """ARKit weights for these VRM presets. Shapes that none of them uses are left out."""
    shapes: Pose = {}
    for preset, weight in presets.items():
        for name, amount in _POSES.get(preset, {}).items():
            if name in ARKIT_SHAPES:
                shapes[name] = min(shapes.get(name, 0.0) + weight * amount, 1.0)
    return shapes


def presets_of(shapes: Mapping[str, float]) -> Pose:
    """VRM preset weights for these ARKit shapes. The vowels' sum is at most 1, and so is each eye's blink."""

    def mean(*names: str) -> float:
        return sum(shapes.get(name, 0.0) for name in names) / len(names)

    def both(name: str) -> float:
        return mean(f"{name}Left", f"{name}Right")

    jaw = min(max(mean("jawOpen") - mean("mouthClose"), 0) / _WIDEST_JAW, 1)
    oh = mean("mouthFunnel")
    ou = mean("mouthPucker") * (1 - oh)
    spread = min(both("mouthStretch") / _WIDEST_STRETCH, 1) * (1 - oh - ou)
    ee = spread * min(2 * jaw, 1)
    blink, worry = min(mean("eyeBlinkLeft"), mean("eyeBlinkRight")), mean("browInnerUp")
    return {
        "aa": jaw * (1 - oh - ou - spread),
        "ih": spread - ee,
        "ou": ou,
        "ee": ee,
        "oh": oh,
        "happy": both("mouthSmile"),
        "angry": both("browDown") * (1 - worry),
        "sad": both("mouthFrown") * worry,
        "surprised": both("eyeWide") * both("browOuterUp"),
        "blink": blink,
        "blinkLeft": mean("eyeBlinkLeft") - blink,
        "blinkRight": mean("eyeBlinkRight") - blink,
        "lookUp": both("eyeLookUp"),
        "lookDown": both("eyeLookDown"),
        "lookLeft": mean("eyeLookOutLeft", "eyeLookInRight"),
        "lookRight": mean("eyeLookInLeft", "eyeLookOutRight"),
    }
