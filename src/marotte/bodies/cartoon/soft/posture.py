"""A humanoid cartoon's poses over some frames, as they are worked out for captured motion and stock moves."""

from collections.abc import Mapping

import numpy as np

from marotte.bodies.cartoon.soft.bone_tree import BoneTree, PosedBones
from marotte.bodies.cartoon.soft.bones import STRETCHES, CartoonBone, lineage
from marotte.bodies.humanoid.bones import SIDES
from marotte.motion.channel import Floats
from marotte.picture.curves import Curve

_LOWEST_DEGREES = -135  # Of a limb's lift. It is never turned through here, which is up and across the body.
_OVERHEAD_DEGREES = 112.0, 160.0
_HEAD_WIDTH = 1.15  # In lengths of its bone.
_MOST_REACH = 1.3
_FAN_DEGREES = 36  # Between arms on one side.


class FlatLimb:
    """An arm or a leg of two bones. Its `lift` is in degrees from hanging straight down, outwards."""

    def __init__(self, bones: Mapping[str, CartoonBone], tree: BoneTree, lower_name: str) -> None:
        name = bones[lower_name].parent
        self.upper, self.lower = upper, lower = tree.numbers[name], tree.numbers[lower_name]
        self.follows = follows = bones[name].follows or name
        self.splay, self.fold = bones[name].splay, bones[lower_name].fold
        self.side = "left" if follows.startswith("left") else "right"
        self.outwards, self.is_leg = SIDES[self.side], follows.endswith("Leg")
        self.tip = complex(tree.starts[lower] + tree.spans[lower])
        self.span = self.tip - complex(tree.starts[upper])
        self.length = float(np.abs(tree.spans[[upper, lower]]).sum())
        self.drawn_lifts = self.lifts(tree.spans[[upper, lower]])
        # The most lift at which it clears the head, and the stretch that would then take its hand above that.
        self.overhead, self.reach = _OVERHEAD_DEGREES[1], 1.0
        if (head := tree.numbers.get("head")) is not None:
            to_head = tree.starts[head] + tree.spans[head] / 2 - tree.starts[upper]
            half_angle = np.degrees(
                np.arcsin(min(_HEAD_WIDTH * abs(tree.spans[head]) / 2 / (abs(to_head) or 1), 1))
            )
            bearing = np.degrees(np.arctan2(self.outwards * to_head.real, to_head.imag)) % 360
            self.overhead = float(np.clip(bearing - half_angle - 12, *_OVERHEAD_DEGREES))
            self.reach = float(np.clip(-(to_head + tree.spans[head] / 2).imag / self.length, 1, _MOST_REACH))

    def lifts(self, ways: Curve) -> Floats:
        degrees = np.degrees(np.arctan2(self.outwards * ways.real, ways.imag))
        return np.asarray((degrees - _LOWEST_DEGREES) % 360 + _LOWEST_DEGREES)


def flat_limbs(bones: Mapping[str, CartoonBone], tree: BoneTree) -> list[FlatLimb]:
    """The pairs of bones that are, or follow, a humanoid's upper and lower arm or leg."""
    follows = {name: bone.follows or name for name, bone in bones.items()}
    uppers = {side + upper for side in SIDES for upper in ("UpperArm", "UpperLeg")}
    return [
        FlatLimb(bones, tree, name)
        for name, bone in bones.items()
        if follows.get(bone.parent) in uppers
        and follows[name] == follows[bone.parent].replace("Upper", "Lower")
    ]


class Postures:
    """Arrays have a row for each frame, and a column for each bone. It starts at rest."""

    def __init__(self, bones: Mapping[str, CartoonBone], frames: int) -> None:
        self._bones, self.tree = bones, BoneTree(bones)
        self.limbs = flat_limbs(bones, self.tree)
        self.legs = [limb for limb in self.limbs if limb.is_leg]
        self.bends, self.stretches = np.zeros((frames, len(bones))), np.ones((frames, len(bones)))
        self.shift: Curve = np.zeros(frames, complex)  # Of every root.

    def posed(self) -> PosedBones:
        return self.tree.posed(self.bends, self.stretches, self.shift[:, None] * (self.tree.parents < 0))

    def turn(self, bone: int, degrees: Floats) -> None:
        """Turns a bone so far from rest on the sheet, whatever its parents do."""
        outer = [self.tree.numbers[name] for name in lineage(self._bones, self.tree.names[bone])[1:]]
        self.bends[:, bone] = degrees - self.bends[:, outer].sum(axis=1)

    def lift(self, limb: FlatLimb, upper_degrees: Floats, lower_degrees: Floats) -> None:
        """If it cannot fold so far, its upper bone makes up most of the difference."""
        wanted = lower_degrees - upper_degrees
        fold = wanted.clip(-limb.fold, limb.fold)
        upper_degrees = upper_degrees + 0.7 * (wanted - fold)
        self.turn(limb.upper, -limb.outwards * (upper_degrees - limb.drawn_lifts[0]))
        self.bends[:, limb.lower] = -limb.outwards * (fold - _wrapped(np.diff(limb.drawn_lifts)))

    def raise_arm(self, arm: FlatLimb, upper_degrees: Floats, lower_degrees: Floats) -> None:
        """Lifts an arm, which stretches as it goes overhead. Those on one side keep their order, in a fan."""
        heights = [self.tree.starts[each.upper].imag for each in self.limbs if each.follows == arm.follows]
        own = self.tree.starts[arm.upper].imag
        least = _FAN_DEGREES + _FAN_DEGREES * sum(height > own for height in heights)
        most = arm.overhead - _FAN_DEGREES * sum(height < own for height in heights)
        growth = np.interp(upper_degrees, (80, arm.overhead), (1, arm.reach if len(heights) == 1 else 1))
        self.stretches[:, [arm.upper, arm.lower]] *= growth[:, None]
        if len(heights) > 1:
            fold = (lower_degrees - upper_degrees) / len(heights)
            upper_degrees = np.interp(upper_degrees, (arm.splay, arm.overhead), (least, max(most, least)))
            lower_degrees = upper_degrees + fold
        self.lift(arm, upper_degrees, lower_degrees)

    def tips(self, limb: FlatLimb) -> Curve:
        """Where its wrist or its ankle is."""
        return self.tree.carried(self.posed(), limb.lower, limb.tip)

    def reach(self, limb: FlatLimb, targets: Curve) -> None:
        """Turns and stretches a limb as a whole, so that it keeps its shape and ends at the targets."""
        bases = self.posed().starts[:, limb.upper]
        spans = self.tips(limb) - bases
        change = (targets - bases) / np.where(spans == 0, 1, spans)
        self.bends[:, limb.upper] += np.degrees(np.angle(change))
        self.stretches[:, [limb.upper, limb.lower]] *= np.abs(change)[:, None]
        self.stretches = self.stretches.clip(*STRETCHES)

    def level_feet(self, leg: FlatLimb, share: Floats) -> None:
        """At a share of 1 its feet lie as they were drawn, and at 0 they turn with the shin."""
        shin_degrees = np.degrees(self.posed().radians[:, leg.lower])
        for foot in np.flatnonzero(self.tree.parents == leg.lower):
            self.bends[:, foot] = -share * shin_degrees

    def drives(self) -> dict[str, Floats]:
        """By channel."""
        drives: dict[str, Floats] = {}
        for number, (name, bone) in enumerate(self._bones.items()):
            drives |= {f"{name}.bend": self.bends[:, number], f"{name}.stretch": self.stretches[:, number]}
            if not bone.parent:
                drives |= {f"{name}.shift.x": self.shift.real, f"{name}.shift.y": -self.shift.imag}
        return drives


def _wrapped(degrees: Floats) -> Floats:
    return (degrees + 180) % 360 - 180
