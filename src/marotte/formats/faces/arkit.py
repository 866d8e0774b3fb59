"""The names of ARKit's 52 face shapes. Left and right are the character's own."""

import re

ARKIT_SHAPES = (
    "eyeBlinkLeft", "eyeLookDownLeft", "eyeLookInLeft", "eyeLookOutLeft", "eyeLookUpLeft", "eyeSquintLeft",
    "eyeWideLeft", "eyeBlinkRight", "eyeLookDownRight", "eyeLookInRight", "eyeLookOutRight",
    "eyeLookUpRight", "eyeSquintRight", "eyeWideRight", "jawForward", "jawLeft", "jawRight", "jawOpen",
    "mouthClose", "mouthFunnel", "mouthPucker", "mouthLeft", "mouthRight", "mouthSmileLeft",
    "mouthSmileRight", "mouthFrownLeft", "mouthFrownRight", "mouthDimpleLeft", "mouthDimpleRight",
    "mouthStretchLeft", "mouthStretchRight", "mouthRollLower", "mouthRollUpper", "mouthShrugLower",
    "mouthShrugUpper", "mouthPressLeft", "mouthPressRight", "mouthLowerDownLeft", "mouthLowerDownRight",
    "mouthUpperUpLeft", "mouthUpperUpRight", "browDownLeft", "browDownRight", "browInnerUp",
    "browOuterUpLeft", "browOuterUpRight", "cheekPuff", "cheekSquintLeft", "cheekSquintRight",
    "noseSneerLeft", "noseSneerRight", "tongueOut",
)  # fmt: skip

# In degrees. Positive turns to the character's left, looks up, and tips the crown to the character's left.
HEAD_ANGLES = ("headYaw", "headPitch", "headRoll")

FACE_VALUES = (*ARKIT_SHAPES, *HEAD_ANGLES)
Reading = dict[str, float]  # What a tracker saw at one moment: some or all of FACE_VALUES.

OPPOSITES = {
    name: re.sub("(Left|Right)$", lambda side: "Right" if side[0] == "Left" else "Left", name)
    for name in FACE_VALUES
}


def mirrored(reading: Reading) -> Reading:
    return {
        OPPOSITES[name]: -value if name in ("headYaw", "headRoll") else value
        for name, value in reading.items()
    }
