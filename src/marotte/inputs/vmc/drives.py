"""What a VMC performer asks of one puppet's channels."""

import math

import numpy as np

from marotte.bodies.facial.presets import shapes_of
from marotte.bodies.humanoid.bones import PARENTS
from marotte.bodies.humanoid.humanoid_pose import Humanoid, HumanPose
from marotte.document.show import Puppet
from marotte.formats.faces.arkit import ARKIT_SHAPES, HEAD_ANGLES
from marotte.formats.protocols.vmc import PRESETS, VmcState, shape_key, unity_name
from marotte.motion.channel import Floats
from marotte.motion.rotations import lengths, of_quaternions
from marotte.playback.vmc_avatars import Avatar

_KEYS = {bone: unity_name(bone).casefold() for bone in PARENTS}
_LEG = {"leftLowerLeg": "leftUpperLeg", "leftFoot": "leftLowerLeg"}
_FEELINGS = {"happy", "angry", "sad", "surprised"}
# A bone is passed over when the face drives a shape that moves it too.
_MOVED_BY = {"leftEye": "eyeLookUpLeft", "rightEye": "eyeLookUpRight", "jaw": "jawOpen"}
_SHORTEST_LEG_M = 0.01
_GAZE_DEGREES = 20.0  # Of an eye's bone, where the eyeLook shapes are full.


class Performer:
    """The sender's figure at one moment."""

    def __init__(self, heard: VmcState) -> None:
        self.places = {bone: heard.bones[key] for bone, key in _KEYS.items() if key in heard.bones}
        quaternions = np.array([place[3:] for place in (heard.root, *self.places.values())])
        root, *own = of_quaternions(quaternions)
        self.own_turns = dict(zip(self.places, own, strict=True))
        self.turns = {"": root}
        for bone, parent in PARENTS.items():
            self.turns[bone] = self.turns[parent] @ self.own_turns.get(bone, np.eye(3))
        self.root_m, self.shapes = heard.root[:3], heard.shapes


class VmcDrives:
    def __init__(self, puppet: Puppet, avatar: Avatar) -> None:
        self._avatar, self._controls = avatar, puppet.controls.keys()

    def of(self, performer: Performer) -> dict[str, float]:
        """A sender with no hips has only a face, and leaves the body alone."""
        avatar = self._avatar
        humanoid = avatar.humanoid if "hips" in performer.places else None
        drives = self._face(performer, {} if humanoid and "leftEye" in humanoid.bones else _gaze(performer))
        if humanoid:
            bones = [bone for bone in performer.places if _MOVED_BY.get(bone) not in drives]
            return drives | _body(humanoid, performer, bones)
        if avatar.has_head_angles and "head" in performer.places:
            drives |= _head_angles(performer.turns[""].T @ performer.turns["head"])
        return drives

    def _face(self, performer: Performer, gaze: dict[str, float]) -> dict[str, float]:
        """Many senders give one face in both ways at once, so only one way is taken, the better."""
        avatar, sent = self._avatar, performer.shapes
        own = {c: sent[shape_key(name)] for name, c in avatar.expressions.items() if shape_key(name) in sent}
        presets = {name: sent[shape_key(name)] for name in PRESETS if shape_key(name) in sent}
        shapes = {name: sent[shape_key(name)] for name in ARKIT_SHAPES if shape_key(name) in sent}
        if avatar.expressions.keys() & presets.keys() - {"neutral"}:
            # The ARKit channels that such a model has no shapes for would feed the same presets again.
            shapes = {name: shapes[name] for name in shapes.keys() & avatar.own_shapes.keys()}
            if "lookUp" not in avatar.expressions.keys() & presets.keys():
                shapes = shapes_of(gaze) | shapes
        elif not shapes:
            own |= {name: presets.pop(name) for name in _FEELINGS & presets.keys() & self._controls}
            shapes = shapes_of(presets | gaze)
        return own | {name: shapes[name] for name in avatar.shapes if name in shapes}


def _body(humanoid: Humanoid, performer: Performer, bones: list[str]) -> dict[str, float]:
    """The hips go as far as the performer's, in lengths of a leg."""
    places, at_m, scale = performer.places, humanoid.t_pose_m, 1.0
    if all(bone in places and bone in at_m for bone in _LEG):
        theirs_m = sum(float(lengths(places[bone][:3])) for bone in _LEG)
        ours_m = sum(float(lengths(at_m[bone] - at_m[parent])) for bone, parent in _LEG.items())
        scale = ours_m / theirs_m if theirs_m > _SHORTEST_LEG_M else 1.0
    hips_m = scale * (performer.root_m + performer.turns[""] @ places["hips"][:3])
    is_placed = bool(places["hips"][:3].any())  # Some senders give turns alone.
    pose = HumanPose(
        {bone: performer.turns[bone][None] for bone in bones}, hips_m[None] if is_placed else None
    )
    return {channel: values.item() for channel, values in humanoid.drives(pose).items()}


def _head_angles(turn: Floats) -> dict[str, float]:
    yaw, pitch = _aim(turn)
    return dict(
        zip(HEAD_ANGLES, (yaw, pitch, math.degrees(math.atan2(-turn[1, 0], turn[1, 1]))), strict=True)
    )


def _gaze(performer: Performer) -> dict[str, float]:
    """As presets, from an eye's bone."""
    if "leftEye" not in performer.own_turns:
        return {}
    left, up = (angle / _GAZE_DEGREES for angle in _aim(performer.own_turns["leftEye"]))
    ways = {"lookLeft": left, "lookRight": -left, "lookUp": up, "lookDown": -up}
    return {
        name: min(max(part, performer.shapes.get(shape_key(name), 0.0)), 1) for name, part in ways.items()
    }


def _aim(turn: Floats) -> tuple[float, float]:
    """How many degrees it faces to its left, and upwards."""
    left, up, ahead = turn[:, 2].tolist()
    return math.degrees(math.atan2(left, ahead)), math.degrees(math.atan2(up, math.hypot(left, ahead)))
