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

_REST_DIRECTIONS = {
    "UpperArm": (0.34, -0.94, -0.04),
    "LowerArm": (0.27, -0.95, 0.17),
}  # The left's directions.
_RESERVED = frozenset({*PARENTS, "morph", "expression", "gaze", "look", "turn", "lean", "sway"})
_UPRIGHT = (*TRUNK, "jaw", "leftEye", "rightEye")
_LEVEL = ("Foot", "Toes", "ThumbMetacarpal", "ThumbProximal", "ThumbDistal")  # Their Y is up.


class ModelLayout:
    """Joints by number, each after its parent. Arrays have one more row, for the whole object."""

    def __init__(
        self, joints: Mapping[str, ModelJoint], bones: Mapping[str, str], bounds: tuple[Vector, Vector]
    ) -> None:
        places = {bone: np.array(joints[name].at) for bone, name in bones.items()}
        self.is_humanoid = not lacking(bones) and uprightness(places) > 0.5
        parent_of = _parents_of(joints, bones if self.is_humanoid else {})
        depths = {name: len(_ancestry(parent_of, name)) for name in joints}
        self.names = sorted(joints, key=depths.__getitem__)
        self.joints = [joints[name] for name in self.names]
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.parents = np.array([self.numbers.get(parent_of[name], -1) for name in self.names], np.intp)
        self.bones = {bone: self.numbers[name] for bone, name in bones.items()}
        roles = {name: bone for bone, name in bones.items()}
        # The start of each joint's channels' names.
        self.prefixes = [roles.get(name) or _unreserved_name(name, joints) for name in self.names]
        self.is_reparented = [parent_of[name] != joints[name].parent for name in self.names]
        self._above_hips = {self.numbers[name] for name in _ancestry(parent_of, bones.get("hips", ""))[1:]}

        self.to_stage = _file_to_stage(np.array(bounds), places if self.is_humanoid else {})
        self.file_m = self.on_stage(np.array([*(joint.at for joint in self.joints), (0, 0, 0)]))
        self.file_m[-1] = 0
        self.size_m = max(float(np.ptp(bounds, axis=0).max()), 1e-6)
        self._to_rest, self.starts_m = self._rest_pose()
        self.axes, self.lengths_m = self._axes_and_lengths()

    def on_stage(self, points: Floats) -> Floats:
        return np.asarray(points @ self.to_stage[:3, :3].T + self.to_stage[:3, 3])

    @property
    def file_axes(self) -> Floats:
        """Each joint's axes in the file's own pose."""
        return np.asarray(self._to_rest.swapaxes(1, 2) @ self.axes)

    def _rest_pose(self) -> tuple[Floats, Floats]:
        """Each joint's turn from the file's pose to rest, and where it then is."""
        aims = {
            self.bones[side + part]: (self.bones.get(side + end), np.multiply(way, (sign, 1, 1)))
            for side, sign in (SIDES.items() if self.is_humanoid else ())
            for (part, way), end in zip(_REST_DIRECTIONS.items(), ARM[2:], strict=True)
        }
        turns, starts = np.tile(np.eye(3), (len(self.file_m), 1, 1)), self.file_m.copy()
        for number, parent in enumerate(self.parents.tolist()):
            starts[number] = starts[parent] + turns[parent] @ (self.file_m[number] - self.file_m[parent])
            turns[number] = turns[parent]
            if turn := self.joints[number].turn:
                turns[number] = turns[parent] @ about(self.to_stage[:3, :3] @ np.radians(turn))
            if number in aims:
                end, way = aims[number]
                along = self._to_children(number) if end is None else self.file_m[end] - self.file_m[number]
                turns[number] = about(turn_between(turns[parent] @ along, way)) @ turns[parent]
        return turns, starts

    def _to_children(self, number: int) -> Floats:
        """The vector from a joint to the middle of its children, in the file's pose."""
        children = self.file_m[:-1][self.parents == number]
        return np.asarray(children.mean(axis=0) - self.file_m[number]) if len(children) else np.zeros(3)

    def _axes_and_lengths(self) -> tuple[Floats, Floats]:
        axes, spans = np.tile(np.eye(3), (len(self.file_m), 1, 1)), np.zeros(len(self.names))
        family = parents_among(self.bones) if self.is_humanoid else {}
        next_bones = {parent: bone for bone, parent in family.items() if not parent.endswith("Hand")}
        for number, (joint, prefix) in enumerate(zip(self.joints, self.prefixes, strict=True)):
            along, parent = self._to_children(number), self.parents[number]
            if joint.spring:
                along = self.on_stage(np.array(joint.spring.to)) - self.file_m[number]
            elif prefix in family and prefix in _UPRIGHT:
                along = UP @ self._to_rest[number] * self.size_m / 20
            elif prefix in next_bones and not (
                prefix.endswith("LowerArm") and "Hand" not in next_bones[prefix]
            ):
                along = self.file_m[self.bones[next_bones[prefix]]] - self.file_m[number]
            elif prefix in family and prefix.endswith(_LEVEL[:2]):
                along = AHEAD * self.size_m / 20
            spans[number] = lengths(along)
            if number in self._above_hips and not joint.spring:
                continue
            axes[number] = axes[parent]
            if spans[number] > 1e-6 * self.size_m:
                hint = UP if prefix in family and prefix.endswith(_LEVEL) else AHEAD
                z = self._to_rest[number] @ unit(along)
                axes[number] = squared(
                    z, UP if abs(z @ hint) > 0.95 and hint is AHEAD else hint, np.eye(3)[0]
                )
        return axes, spans


def _ancestry(parents: Mapping[str, str], name: str) -> list[str]:
    """A joint and its ancestors. Raises ValueError for a cycle."""
    line: list[str] = []
    while name:
        if len(line) > len(parents):
            raise ValueError(f"'{name}' would hang from itself, so look at its parent and at the bones")
        line.append(name)
        name = parents[name]
    return line


def _parents_of(joints: Mapping[str, ModelJoint], bones: Mapping[str, str]) -> dict[str, str]:
    """Each joint's parent. Limbs that a rig for inverse kinematics leaves loose are joined to the trunk."""
    parent_of = {name: joint.parent for name, joint in joints.items()}
    for bone, parent in parents_among(bones).items():
        if parent and bones[parent] not in _ancestry(parent_of, bones[bone]):
            parent_of[bones[bone]] = bones[parent]
    for name in joints if bones else ():  # Rigify hangs the face and more from twins of the bones.
        twin = f"DEF_{name.removeprefix('ORG_')}"
        if name.startswith("ORG_") and twin in joints and name not in _ancestry(parent_of, twin):
            parent_of[name] = twin
    trunk = {bones[bone]: np.array(joints[bones[bone]].at) for bone in TRUNK if bone in bones}
    for name in joints if bones else ():  # Exported without the twins, they hang from nothing.
        if (
            name.startswith("DEF_")
            and not parent_of[name].startswith(("DEF_", "ORG_", "MCH_"))
            and name not in _ancestry(parent_of, bones["hips"])
        ):
            nearest = min(trunk, key=lambda each: float(lengths(trunk[each] - joints[name].at)))
            parent_of[name] = bones["head"] if nearest == bones.get("neck") else nearest
    return parent_of


def _unreserved_name(name: str, joints: Mapping[str, ModelJoint]) -> str:
    prefix = name
    while prefix in _RESERVED or (prefix != name and prefix in joints):
        prefix += "_"
    return prefix


def _file_to_stage(bounds: Floats, places: Mapping[str, Floats]) -> Floats:
    """The matrix that centres the model on the ground, and turns a humanoid to face the audience."""
    turn = np.eye(3)
    if places:
        own = body_axes(places)
        turn = nearest_rotations(np.sign(own) * (np.abs(own) == np.abs(own).max(axis=1, keepdims=True)))
    middle = turn @ (pelvis_of(places) if places else bounds.mean(axis=0))
    middle[1] = (np.vstack([bounds, *places.values()]) @ turn.T)[:, 1].min()
    return rigid(turn, -middle)
