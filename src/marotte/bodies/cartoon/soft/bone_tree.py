"""Forward kinematics for a cartoon's bones. A point is x + yj on the sheet. Angles turn clockwise."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from marotte.bodies.cartoon.soft.bones import CartoonBone, limb_of, lineage
from marotte.motion.channel import Floats, Indices, Mask
from marotte.picture.curves import Curve


class PosedBones(NamedTuple):
    """Bones are first stretched where they lie, and then turned. The last axis counts bones."""

    radians: Floats  # From rest, with their parents'. Never wrapped, so that neighbours blend the right way.
    stretches: Floats
    unturned: Curve  # Where each starts once stretched.
    starts: Curve

    def of(self, bones: Indices) -> "PosedBones":
        return PosedBones(
            self.radians[bones], self.stretches[bones], self.unturned[bones], self.starts[bones]
        )


class BoneTree:
    def __init__(self, bones: Mapping[str, CartoonBone]) -> None:
        self.names = [*bones]
        self.numbers = {name: number for number, name in enumerate(bones)}
        self.starts = np.array([complex(*bone.start) for bone in bones.values()], complex)
        self.spans = np.array([complex(*bone.end) for bone in bones.values()], complex) - self.starts
        self.ways = self.spans / np.abs(self.spans)
        self.parents = np.array([self.numbers.get(bone.parent, -1) for bone in bones.values()], np.intp)
        self.is_in_limb = np.array([bool(limb_of(bones, name)) for name in bones], bool)
        self.begins_arm_or_leg = np.array(
            [(bone.follows or name).endswith(("UpperArm", "UpperLeg")) for name, bone in bones.items()], bool
        )
        self._has_parent = self.parents >= 0
        self._carries = np.zeros((len(bones), len(bones)))  # Whether a row's bone moves a column's.
        for number, name in enumerate(bones):
            self._carries[[self.numbers[each] for each in lineage(bones, name)], number] = 1
        self._offsets = self.starts - self.starts[self.parents] * self._has_parent
        ways = self.ways[self.parents] * self._has_parent
        self._offsets_along = ways * (self._offsets * ways.conj()).real

    def carries(self, bone: int) -> Mask:
        """Which bones move with one, as it does itself."""
        return np.asarray(self._carries[bone] > 0)

    def posed(self, bends_degrees: Floats, stretches: Floats, shifts: Curve) -> PosedBones:
        """Each bend is within the bone's parent. `shifts` is 0 for all but roots."""
        radians = np.radians(bends_degrees) @ self._carries
        offsets = self._offsets + (stretches[..., self.parents] - 1) * self._offsets_along
        turned = offsets * np.exp(1j * radians[..., self.parents] * self._has_parent) + shifts
        return PosedBones(radians, stretches, offsets @ self._carries, turned @ self._carries)

    def carried(self, posed: PosedBones, bone: int, point: complex) -> Curve:
        """Where a point that moves with one bone alone has gone."""
        own, way = point - self.starts[bone], self.ways[bone]
        stretched = own + (posed.stretches[..., bone] - 1) * way * (own * way.conjugate()).real
        return np.asarray(posed.starts[..., bone] + np.exp(1j * posed.radians[..., bone]) * stretched)
