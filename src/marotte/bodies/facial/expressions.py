"""Feature shapes and emotions, as poses over ARKit's shapes.

They suit any body that has those. Left and right in a pose's name are the audience's. In a shape's name they
are the face's own.
"""

from marotte.errors import require_known
from marotte.formats.faces.arkit import ARKIT_SHAPES

Pose = dict[str, float]


def _pose(*parts: Pose, **weights: float) -> Pose:
    """Merges poses, and then weights. A paired shape named without its side is set on both."""
    pose = {name: weight for part in parts for name, weight in part.items()}
    for name, weight in weights.items():
        is_paired = f"{name}Left" in ARKIT_SHAPES
        pose |= dict.fromkeys((f"{name}Left", f"{name}Right") if is_paired else (name,), weight)
    return pose


BROWS = {
    "brows-arched": _pose(browInnerUp=0.68, browOuterUp=1.0),
    "brows-fearful": _pose(browInnerUp=1.0, browOuterUp=0.45, browDown=0.35),
    "brows-sad": _pose(browInnerUp=1.0, browDown=0.55),
    "brows-angry": _pose(browDown=1.0),
    "forehead-wrinkled": _pose(browInnerUp=1.0, browOuterUp=0.85),
}
EYES = {
    "eyes-wide": _pose(eyeWide=1.0),
    "eyes-raised": _pose(eyeSquint=0.8),
    "eyes-tense": _pose(eyeWide=1.0, eyeSquint=0.7),
    "eyes-squinting": _pose(eyeSquint=1.0, eyeBlink=0.42),
    "eyes-drooping": _pose(eyeBlink=0.52, eyeLookDown=0.3),
    "eyes-shut": _pose(eyeBlink=1.0),
}
GAZES = {
    "gaze-left": _pose(eyeLookInLeft=1.0, eyeLookOutRight=1.0),
    "gaze-right": _pose(eyeLookOutLeft=1.0, eyeLookInRight=1.0),
    "gaze-up": _pose(eyeLookUp=1.0),
    "gaze-down": _pose(eyeLookDown=1.0),
}
NOSE_AND_CHEEKS = {
    "nose-raised": _pose(noseSneer=0.5, mouthShrugUpper=0.9),
    "nose-crinkled": _pose(noseSneer=1.0),
    "cheeks-raised": _pose(cheekSquint=1.0),
}
MOUTHS = {
    "smile": _pose(mouthSmile=0.55, cheekSquint=0.2),
    "grin": _pose(mouthSmile=1.0, mouthUpperUp=0.3, cheekSquint=0.4),
    "laugh": _pose(mouthSmile=1.0, jawOpen=0.6, mouthUpperUp=0.35, cheekSquint=1.0, eyeSquint=0.5),
    "pout": _pose(mouthPucker=0.6, mouthShrugLower=1.0, mouthFrown=0.35),
    "mouth-dropped": _pose(jawOpen=0.85, mouthFunnel=0.45),
    "mouth-stretched": _pose(
        mouthStretch=1.0, jawOpen=0.3, mouthLowerDown=0.8, mouthFrown=0.35, mouthUpperUp=0.15
    ),
    "mouth-pressed": _pose(mouthPress=1.0, mouthFrown=0.45, mouthRollLower=0.2, mouthRollUpper=0.2),
    "snarl": _pose(
        mouthUpperUp=0.8, mouthLowerDown=1.0, mouthStretch=0.4, mouthFrown=0.45, jawForward=0.2, jawOpen=0.06
    ),
    "mouth-curled": _pose(
        NOSE_AND_CHEEKS["nose-raised"],
        mouthUpperUpLeft=1.0,
        mouthUpperUpRight=0.5,
        mouthFrown=0.75,
        mouthShrugLower=0.35,
    ),
    "mouth-down": _pose(mouthFrown=1.0, mouthShrugLower=0.4),
    "smirk": _pose(mouthSmileLeft=0.6, mouthDimpleLeft=1.0, mouthLeft=0.4, mouthFrownRight=0.3),
}
ONE_SIDED = {
    "wink-left": _pose(eyeBlinkRight=1.0, cheekSquintRight=0.6),
    "wink-right": _pose(eyeBlinkLeft=1.0, cheekSquintLeft=0.6),
    "doubt-left": _pose(browOuterUpRight=1.0, browDownLeft=0.7),
    "doubt-right": _pose(browOuterUpLeft=1.0, browDownRight=0.7),
}
EMOTIONS = {
    "happy": _pose(MOUTHS["grin"], jawOpen=0.25, cheekSquint=0.6, browOuterUp=0.3, browInnerUp=0.3),
    "sad": _pose(
        BROWS["brows-sad"],
        MOUTHS["mouth-down"],
        eyeBlink=0.38,
        eyeLookDown=0.45,
        headPitch=-8.0,
        headRoll=-3.0,
    ),
    "surprised": _pose(BROWS["brows-arched"], EYES["eyes-wide"], MOUTHS["mouth-dropped"], headPitch=4.0),
    "afraid": _pose(BROWS["brows-fearful"], EYES["eyes-tense"], MOUTHS["mouth-stretched"], eyeSquint=0.35),
    "angry": _pose(BROWS["brows-angry"], MOUTHS["snarl"], eyeSquint=0.7, headPitch=-5.0),
    "disgusted": _pose(
        MOUTHS["mouth-curled"],
        noseSneer=1.0,
        eyeSquintLeft=1.0,
        eyeSquintRight=0.7,
        eyeBlinkLeft=0.45,
        cheekSquintLeft=0.4,
        browInnerUp=0.4,
        browDownLeft=0.8,
        browDownRight=0.3,
        mouthLeft=0.3,
        eyeLookOutLeft=0.45,
        eyeLookInRight=0.45,
        headYaw=-13.0,
        headPitch=5.0,
    ),
    "contemptuous": _pose(
        MOUTHS["smirk"], eyeBlink=0.52, browOuterUpLeft=0.8, browDownRight=0.3, headPitch=9.0, headRoll=-4.0
    ),
}
EXPRESSIONS = EMOTIONS | BROWS | EYES | GAZES | ONE_SIDED | NOSE_AND_CHEEKS | MOUTHS

_NOUNS = {
    "happiness": "happy", "joy": "happy", "sadness": "sad", "surprise": "surprised", "fear": "afraid",
    "anger": "angry", "disgust": "disgusted", "contempt": "contemptuous",
}  # fmt: skip


def expression_name(said: str) -> str:
    """An expression's own name. `said` may be in any letter case, have spaces, or be an emotion's noun."""
    name = "-".join(said.casefold().replace("_", " ").split())
    require_known("expression", name := _NOUNS.get(name, name), EXPRESSIONS)
    return name
