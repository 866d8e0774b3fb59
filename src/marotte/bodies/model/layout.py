"""Where a model's joints lie on the stage, and the axes that their channels turn about.

As in a skeleton, Z runs along a bone and Y is towards the front. A humanoid's channels are zero when it
stands at ease, whatever its file's pose, so that one rig suits them all.
"""

from collections.abc import Mapping

import numpy as np

from marotte.bodies.humanoid.bones import AHEAD, ARM, PARENTS, SIDES, TRUNK, UP, lacking, parents_among
from marotte.bodies.humanoid.stance import body_axes, pelvis_of, uprightness
from marotte.bodies.model.parts import ModelJoint
from marotte.motion.channel import Floats
from marotte.motion.rotations import about, lengths, nearest_rotations, rigid, squared, turn_between, unit
from marotte.picture.scene import Vector

_AT_EASE = {"UpperArm": (0.34, -0.94, -0.04), "LowerArm": (0.27, -0.95, 0.17)}  # The left's directions.
_TAKEN = frozenset({*PARENTS, "morph", "expression", "gaze", "look", "turn", "lean", "sway"})
_UPRIGHT = (*TRUNK, "jaw", "leftEye", "rightEye")
_LEVEL = ("Foot", "Toes", "ThumbMetacarpal", "ThumbProximal", "ThumbDistal")  # Their Y is up.


class ModelLayout:
    """Joints by number, each after its parent. Arrays have one more row, for the whole object."""

    def __init__(
        self, joints: Mapping[str, ModelJoint], bones: Mapping[str, str], bounds: tuple[Vector, Vector]
    ) -> None:
        places = {bone: np.array(joints[name].at) for bone, name in bones.items()}
        self.is_humanoid = not lacking(bones) and uprightness(places) > 0.5
        hung = _hung(joints, bones if self.is_humanoid else {})
        depths = {name: len(_line(hung, name)) for name in joints}
        self.names = sorted(joints, key=depths.__getitem__)
        self.joints = [joints[name] for name in self.names]
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.parents = np.array([self.numbers.get(hung[name], -1) for name in self.names], np.intp)
        self.bones = {bone: self.numbers[name] for bone, name in bones.items()}
        roles = {name: bone for bone, name in bones.items()}
        self.stems = [roles.get(name) or _untaken(name, joints) for name in self.names]  # Of its channels.
        self.is_rehung = [hung[name] != joints[name].parent for name in self.names]
        self._above_hips = {self.numbers[name] for name in _line(hung, bones.get("hips", ""))[1:]}

        self.to_stage = _placing(np.array(bounds), places if self.is_humanoid else {})
        self.filed_m = self.on_stage(np.array([*(joint.at for joint in self.joints), (0, 0, 0)]))
        self.filed_m[-1] = 0
        self.size_m = max(float(np.ptp(bounds, axis=0).max()), 1e-6)
        self._easing, self.starts_m = self._eased()
        self.axes, self.lengths_m = self._aimed()

    def on_stage(self, points: Floats) -> Floats:
        return np.asarray(points @ self.to_stage[:3, :3].T + self.to_stage[:3, 3])

    @property
    def filed_axes(self) -> Floats:
        """In the file's own pose."""
        return np.asarray(self._easing.swapaxes(1, 2) @ self.axes)

    def _eased(self) -> tuple[Floats, Floats]:
        """Each joint's turn from the file's pose, and where it then is."""
        aims = {
            self.bones[side + part]: (self.bones.get(side + end), np.multiply(way, (sign, 1, 1)))
            for side, sign in (SIDES.items() if self.is_humanoid else ())
            for (part, way), end in zip(_AT_EASE.items(), ARM[2:], strict=True)
        }
        turns, starts = np.tile(np.eye(3), (len(self.filed_m), 1, 1)), self.filed_m.copy()
        for number, parent in enumerate(self.parents.tolist()):
            starts[number] = starts[parent] + turns[parent] @ (self.filed_m[number] - self.filed_m[parent])
            turns[number] = turns[parent]
            if turn := self.joints[number].turn:
                turns[number] = turns[parent] @ about(self.to_stage[:3, :3] @ np.radians(turn))
            if number in aims:
                end, way = aims[number]
                along = self._onward(number) if end is None else self.filed_m[end] - self.filed_m[number]
                turns[number] = about(turn_between(turns[parent] @ along, way)) @ turns[parent]
        return turns, starts

    def _onward(self, number: int) -> Floats:
        """To the middle of its children, in the file's pose."""
        children = self.filed_m[:-1][self.parents == number]
        return np.asarray(children.mean(axis=0) - self.filed_m[number]) if len(children) else np.zeros(3)

    def _aimed(self) -> tuple[Floats, Floats]:
        axes, spans = np.tile(np.eye(3), (len(self.filed_m), 1, 1)), np.zeros(len(self.names))
        family = parents_among(self.bones) if self.is_humanoid else {}
        next_bones = {parent: bone for bone, parent in family.items() if not parent.endswith("Hand")}
        for number, (joint, stem) in enumerate(zip(self.joints, self.stems, strict=True)):
            along, parent = self._onward(number), self.parents[number]
            if joint.spring:
                along = self.on_stage(np.array(joint.spring.to)) - self.filed_m[number]
            elif stem in family and stem in _UPRIGHT:
                along = UP @ self._easing[number] * self.size_m / 20
            elif stem in next_bones and not (stem.endswith("LowerArm") and "Hand" not in next_bones[stem]):
                along = self.filed_m[self.bones[next_bones[stem]]] - self.filed_m[number]
            elif stem in family and stem.endswith(_LEVEL[:2]):
                along = AHEAD * self.size_m / 20
            spans[number] = lengths(along)
            if number in self._above_hips and not joint.spring:
                continue
            axes[number] = axes[parent]
            if spans[number] > 1e-6 * self.size_m:
                hint = UP if stem in family and stem.endswith(_LEVEL) else AHEAD
                z = self._easing[number] @ unit(along)
                axes[number] = squared(
                    z, UP if abs(z @ hint) > 0.95 and hint is AHEAD else hint, np.eye(3)[0]
                )
        return axes, spans


def _line(parents: Mapping[str, str], name: str) -> list[str]:
    """It and its ancestors. Raises ValueError for a loop."""
    line: list[str] = []
    while name:
        if len(line) > len(parents):
            raise ValueError(f"'{name}' would hang from itself, so look at its parent and at the bones")
        line.append(name)
        name = parents[name]
    return line


def _hung(joints: Mapping[str, ModelJoint], bones: Mapping[str, str]) -> dict[str, str]:
    """Each one's parent. Rigs made for inverse kinematics leave limbs loose, and those are joined up."""
    hung = {name: joint.parent for name, joint in joints.items()}
    for bone, parent in parents_among(bones).items():
        if parent and bones[parent] not in _line(hung, bones[bone]):
            hung[bones[bone]] = bones[parent]
    for name in joints if bones else ():  # Rigify hangs the face and more from twins of the bones.
        twin = f"DEF_{name.removeprefix('ORG_')}"
        if name.startswith("ORG_") and twin in joints and name not in _line(hung, twin):
            hung[name] = twin
    trunk = {bones[bone]: np.array(joints[bones[bone]].at) for bone in TRUNK if bone in bones}
    for name in joints if bones else ():  # Exported without the twins, they hang from nothing.
        if (
            name.startswith("DEF_")
            and not hung[name].startswith(("DEF_", "ORG_", "MCH_"))
            and name not in _line(hung, bones["hips"])
        ):
            nearest = min(trunk, key=lambda each: float(lengths(trunk[each] - joints[name].at)))
            hung[name] = bones["head"] if nearest == bones.get("neck") else nearest
    return hung


def _untaken(name: str, joints: Mapping[str, ModelJoint]) -> str:
    stem = name
    while stem in _TAKEN or (stem != name and stem in joints):
        stem += "_"
    return stem


def _placing(bounds: Floats, places: Mapping[str, Floats]) -> Floats:
    """It stands on the middle of the ground. A humanoid is turned by right angles to face the audience."""
    turn = np.eye(3)
    if places:
        own = body_axes(places)
        turn = nearest_rotations(np.sign(own) * (np.abs(own) == np.abs(own).max(axis=1, keepdims=True)))
    middle = turn @ (pelvis_of(places) if places else bounds.mean(axis=0))
    middle[1] = (np.vstack([bounds, *places.values()]) @ turn.T)[:, 1].min()
    return rigid(turn, -middle)
