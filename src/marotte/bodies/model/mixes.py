"""The mixes that carry a face's channels to whatever bones and shapes a model has."""

from collections.abc import Iterator, Mapping

import numpy as np

from marotte.bodies.facial.shapes import FEELINGS, LOOKS
from marotte.bodies.humanoid.bones import ACROSS, AHEAD, SIDES, UP
from marotte.bodies.model.channels import GAZE
from marotte.bodies.model.layout import ModelLayout
from marotte.bodies.model.parts import Gaze, Range
from marotte.formats.faces.arkit import ARKIT_SHAPES, HEAD_ANGLES
from marotte.motion.channel import Floats
from marotte.motion.rigs.rigging import Curve, Mix
from marotte.motion.swing_twist import ANGLES

# For a VRM shape, the ARKit shapes that drive it if the model lacks those. Each side of a pair is half.
_SUBSTITUTES = {
    "happy": {"mouthSmile": 1.0},
    "sad": {"mouthFrown": 1.0, "browInnerUp": 0.3, "browDown": -0.45, "browOuterUp": -0.3},
    "angry": {"browDown": 1.0, "browInnerUp": -0.7},
    "surprised": {"eyeWide": 1.0},
    "blinkLeft": {"eyeBlinkLeft": 1.0},
    "blinkRight": {"eyeBlinkRight": 1.0},
    "blink": {"eyeBlink": 1.0},
    "aa": {"jawOpen": 1.4, "mouthClose": -1.4},
    "ou": {"mouthPucker": 1.0},
    "oh": {"mouthFunnel": 0.7},
    "ih": {"mouthStretch": 1.2},
}
_VISEMES = {"aa": "viseme_aa", "ou": "viseme_U", "oh": "viseme_O", "ih": "viseme_I"}
# Each bone's share of the head's turn. The head has the rest.
_FOLLOWING = {"neck": 0.25, "upperChest": 0.06, "chest": 0.1, "spine": 0.07}
_RESTING = 0.25  # A tracked face at rest reports up to this much of a frown or a smile.
_JAW_DEGREES = 22.0


def face_mixes(layout: ModelLayout, shapes: Mapping[str, str], gaze: Gaze) -> Iterator[Mix]:
    yield from (Mix(shape, shapes[shape]) for shape in ARKIT_SHAPES if shape in shapes)
    yield from _substitute_mixes(shapes)
    yield from _gaze_mixes(layout, shapes, gaze)
    if "jaw" in layout.bones and shapes.keys().isdisjoint(("jawOpen", "aa", "viseme_aa")):
        yield from _turn_mixes(layout, "jaw", "jawOpen", ACROSS, ((0, 0), (1, _JAW_DEGREES)))
    if "head" in layout.bones:
        shares = {
            b: s for b, s in _FOLLOWING.items() if b in layout.bones and (layout.is_humanoid or b == "neck")
        }
        for bone, share in (shares | {"head": 1 - sum(shares.values())}).items():
            for angle, axis in zip(HEAD_ANGLES, (UP, -ACROSS, -AHEAD), strict=True):
                yield from _turn_mixes(layout, bone, angle, axis, ((-90, -90 * share), (90, 90 * share)))


def _substitute_mixes(shapes: Mapping[str, str]) -> Iterator[Mix]:
    can_wink = {"blinkLeft", "blinkRight"} <= shapes.keys()
    for shape, sources in _SUBSTITUTES.items():
        target = shapes.get(shape) or shapes.get(_VISEMES.get(shape, ""))
        if not target or (shape.startswith("blink") and can_wink == (shape == "blink")):
            continue
        pairs = [(_sides(name), amount) for name, amount in sources.items()]
        if shapes.keys().isdisjoint(pairs[0][0]):
            for names, amount in pairs:
                yield from (
                    Mix(name, target, curve=((_RESTING * (shape in FEELINGS), 0), (1, amount / len(names))))
                    for name in names
                )


def _sides(name: str) -> list[str]:
    return [name] if name in ARKIT_SHAPES else [f"{name}Left", f"{name}Right"]


def _gaze_mixes(layout: ModelLayout, shapes: Mapping[str, str], gaze: Gaze) -> Iterator[Mix]:
    """Mixes from ARKit's looks to the gaze, and on to eye bones or shapes. A look of 1 is the eyes' limit."""
    has_shapes = not shapes.keys().isdisjoint((*LOOKS, "eyeLookUpLeft"))
    by_bone = gaze.by == "bone" or (gaze.by == "either" and not has_shapes)
    yaw, pitch = GAZE

    def limit(reach: Range) -> Range:
        angle, amount = max(reach[0], 1e-3), 1.0 if gaze.by == "either" and not by_bone else reach[1]
        return (angle, amount) if by_bone or amount <= 1 else (angle / amount, 1.0)

    inner, outer, down, up = map(limit, (gaze.inner, gaze.outer, gaze.down, gaze.up))
    for side, sign in SIDES.items():
        ways = {"Out": (yaw, sign * outer[0]), "In": (yaw, -sign * outer[0])}
        for way, (target, angle) in (ways | {"Up": (pitch, up[0]), "Down": (pitch, -down[0])}).items():
            if (source := f"eyeLook{way}{side.title()}") not in shapes or by_bone:
                yield Mix(source, target, curve=((0, 0), (1, angle / 2)))
        if by_bone and f"{side}Eye" in layout.bones:
            right, left = (inner, outer)[:: int(sign)]
            yield from _turn_mixes(layout, f"{side}Eye", yaw, UP, ((-right[0], -right[1]), (0, 0), left))
            yield from _turn_mixes(layout, f"{side}Eye", pitch, -ACROSS, ((-down[0], -down[1]), (0, 0), up))
    for shape, source, sign, (angle, amount) in zip(
        LOOKS, (pitch, pitch, yaw, yaw), (1, -1, 1, -1), (up, down, outer, outer), strict=True
    ):
        if shape in shapes and not by_bone:
            yield Mix(source, shapes[shape], curve=tuple(sorted([(0, 0), (sign * angle, amount)])))


def _turn_mixes(layout: ModelLayout, bone: str, source: str, axis: Floats, degrees: Curve) -> Iterator[Mix]:
    """Mixes that turn a bone about an axis of the stage, whichever way the bone lies."""
    for angle, share in zip(ANGLES, (axis @ layout.axes[layout.bones[bone]]).round(3).tolist(), strict=True):
        if np.abs(share) > 0.01:
            yield Mix(source, f"{bone}.{angle}", curve=tuple((x, y * share) for x, y in degrees))
