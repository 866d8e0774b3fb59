"""Rigs the expressions on a puppet: as controls, for any intensity and blend, and as its keyboard's moves."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from marotte.bodies.facial.expressions import (
    BROWS,
    EMOTIONS,
    EXPRESSIONS,
    EYES,
    GAZES,
    MOUTHS,
    NOSE_AND_CHEEKS,
    Pose,
)
from marotte.formats.audio.speech import SPEAKING
from marotte.formats.faces.arkit import FACE_VALUES
from marotte.motion.rigs.rigging import Control, Mix, Move, Physics, Rigging, Step

AnyRigging = TypeVar("AnyRigging", bound=Rigging)

_CHANGE_S = 0.14
_SIDES = {"left": "Right", "right": "Left"}  # The audience's, and the face's own.
_SPRING = Physics(spring_hz=3.0, damping=0.85)


def with_expressions(rigging: AnyRigging, names: Iterable[str], channels: Collection[str]) -> AnyRigging:
    """Gives each a pose, and a control that fades it in. What the rig has under that name already is kept."""
    for name in names:
        pose = rigging.poses.get(name) or _within(EXPRESSIONS[name], channels)
        mixes = [Mix(name, pose=name)]
        if SPEAKING in rigging.controls and pose.get("jawOpen"):  # Lips cannot meet across an open jaw.
            mixes.append(Mix(name, "jawOpen", curve=((0.0, 0.0), (1.0, -pose["jawOpen"])), scale_by=SPEAKING))
        is_mixed = any(mix.source == name for mix in rigging.mixes)
        rigging = replace(
            rigging,
            controls=rigging.controls | {name: rigging.controls.get(name, Control())},
            physics=rigging.physics | {name: rigging.physics.get(name, _SPRING)},
            poses=rigging.poses | {name: pose},
            mixes=(*rigging.mixes, *([] if is_mixed else mixes)),
        )
    return rigging


def has_face(channels: Collection[str]) -> bool:
    return "jawOpen" in channels and "eyeBlinkLeft" in channels


def keyboard_moves(channels: Collection[str], poses: Mapping[str, Pose]) -> dict[str, Move]:
    """A move for each shape of a feature, and for each emotion. An emotion uses the puppet's own pose."""
    if not has_face(channels):
        return {}
    whole = _at_rest("brow", "eyeBlink", "eyeSquint", "eyeWide", "cheek", "nose", "jaw", "mouth", "head")
    feelings = {f"feel-{name}": whole | poses.get(name, pose) for name, pose in EMOTIONS.items()}
    moves = {
        name: Move((Step(_CHANGE_S, set=_within(pose, channels)),))
        for name, pose in (feelings | _FEATURES).items()
    }
    lids = _within(_at_rest("eyeBlink"), channels)
    blink = Step(0.07, nudge=dict.fromkeys(lids, 1.0)), Step(0.13, nudge=dict.fromkeys(lids, -1.0))
    return moves | {"eyes-blink": Move(blink)}


def _within(pose: Pose, channels: Collection[str]) -> Pose:
    return {name: value for name, value in pose.items() if name in channels}


def _at_rest(*prefixes: str) -> Pose:
    return {name: 0.0 for name in FACE_VALUES if name.startswith(prefixes)}


def _shaped(feature: Pose, pose: Pose, side: str = "") -> Pose:
    """`pose` on all of the feature's channels, or one side's, with 0 for the rest so that they are reset."""
    return {name: pose.get(name, 0.0) for name in feature if name.endswith(side)}


def _feature_poses() -> dict[str, Pose]:
    brows, lids = _at_rest("brow"), _at_rest("eyeBlink", "eyeSquint", "eyeWide")
    nose, mouth = _at_rest("nose", "cheek"), _at_rest("jaw", "mouth", "tongue")
    across, upright = _at_rest("eyeLookIn", "eyeLookOut"), _at_rest("eyeLookUp", "eyeLookDown")
    eyes: dict[str, Pose] = {"eyes-open": {}, **EYES}
    poses = {"brows-rest": brows} | {name: _shaped(brows, pose) for name, pose in BROWS.items()}
    poses |= {name: _shaped(lids, pose) for name, pose in eyes.items()}
    for seen, own in _SIDES.items():
        poses[f"{seen}-brow-raised"] = _shaped(brows, BROWS["brows-arched"], own)
        poses[f"{seen}-brow-lowered"] = _shaped(brows, BROWS["brows-angry"], own)
        poses |= {
            name.replace("eyes", f"{seen}-eye"): _shaped(lids, pose, own) for name, pose in eyes.items()
        }
    poses["gaze-ahead"] = across | upright
    for name, pose in GAZES.items():  # Each leaves the other axis alone, so that two make a diagonal.
        poses[name] = _shaped(across if pose.keys() & across else upright, pose)
    poses |= {"nose-rest": nose} | NOSE_AND_CHEEKS
    for name, pose in ({"mouth-rest": {}} | MOUTHS).items():  # The nose and cheeks go with the mouth.
        poses[f"mouth-{name.removeprefix('mouth-')}"] = _shaped(mouth | nose, pose)
    return poses | {"head-rest": _at_rest("head")}


_FEATURES = _feature_poses()
