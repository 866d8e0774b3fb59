"""Edits to where a skeleton's joints are, and to what each is like. Points are metres, at rest."""

from dataclasses import replace
from math import dist
from typing import Any, Literal

import numpy as np
from msgspec import field, structs

from marotte.bodies.rules import require_name
from marotte.bodies.skeleton import joint_transforms
from marotte.bodies.skeleton.body import SkeletonBody
from marotte.bodies.skeleton.parts import Feature, Freedom, Joints, Limits, Siblings, require_vector
from marotte.bodies.skeleton.symmetry import middle_x, mirrored, mirrored_limits, twin_name
from marotte.document.show import Puppet
from marotte.edits.base import changed
from marotte.edits.bodies import with_body
from marotte.edits.rig import RigEdit
from marotte.errors import MarotteError, require_known
from marotte.motion.rotations import unit
from marotte.picture.scene import Shading, Vector

_IN_LINE_M = 1e-3


def skeleton_of(puppet: Puppet) -> SkeletonBody:
    if not isinstance(puppet.body, SkeletonBody):
        raise MarotteError("That puppet is not a skeleton. Add one to the cast to model it.")
    return puppet.body


def changed_skeleton(body: SkeletonBody, **changes: Any) -> SkeletonBody:
    """A checked copy with these fields changed, and without alterations of joints that have gone."""
    fields = structs.asdict(body) | changes
    joints = fields["joints"]
    fields["alterations"] = {
        name: each
        for name, each in fields["alterations"].items()
        if each.joint in joints and (each.action != "sever" or joints[each.joint].parent)
    }
    return SkeletonBody(**fields)


def has_reflection(joints: Joints, name: str) -> bool:
    """Whether the joint is on the mirror plane, or its twin is at its reflection."""
    if not (twin := joints.get(twin_name(name))):
        return False
    x, y, z = joints[name].at
    return dist(twin.at, (2 * middle_x(joints, name) - x, y, z)) < _IN_LINE_M


class JointEdit(RigEdit, frozen=True, kw_only=True):
    """An edit to one joint. With `mirror` its twin is made its reflection, if their parents match."""

    joint: str  # The joint's name.
    mirror: bool = False  # Do the same to its twin on the other side.

    def changed_puppet(self, puppet: Puppet) -> Puppet:
        body = skeleton_of(puppet)
        require_known("joint", self.joint, body.joints)
        joints = self.changed_joints(body)
        if self.mirror and twin_name(self.joint) in joints.keys() - {self.joint}:
            joints = self.with_twin_changed(body, joints)
        return with_body(puppet, changed_skeleton(body, joints=joints), {})

    def with_twin_changed(self, body: SkeletonBody, joints: Joints) -> Joints:
        if (parent := joints[self.joint].parent) and not has_reflection(joints, parent):
            return joints
        changes = (name for name in body.layout.names if joints[name] is not body.joints[name])
        return mirrored(joints, [name for name in changes if twin_name(name) in joints])

    def changed_joints(self, body: SkeletonBody) -> Joints:
        raise NotImplementedError


class MoveJoint(JointEdit, frozen=True):
    """Moves a joint, or with a root, its whole object. With `mirror`, one on the mirror plane stays on it."""

    to: Vector  # Its new place.
    with_children: bool = True  # The joints beyond it go along.

    def changed_joints(self, body: SkeletonBody) -> Joints:
        require_vector("to", self.to)
        joint = body.joints[self.joint]
        is_centred = self.mirror and joint.parent and twin_name(self.joint) == self.joint
        is_centred = is_centred and has_reflection(body.joints, self.joint)
        by = np.subtract(self.to, joint.at) * (not is_centred, 1, 1)
        return joint_transforms.translated(
            body.joints, self.joint, joint_transforms.as_vector(by), with_children=self.with_children
        )


class LengthenJoint(JointEdit, frozen=True):
    factor: float  # Multiplies the length of its connection.

    def changed_joints(self, body: SkeletonBody) -> Joints:
        require_vector("factor", (self.factor,))
        return joint_transforms.lengthened(body.joints, self.joint, self.factor)


class TurnJoint(JointEdit, frozen=True):
    """`about` is the parent's connection, one of the joint's own axes, or any direction."""

    about: Literal["parent", "x", "y", "z"] | Vector  # The axis.
    degrees: float  # How far.
    with_children: bool = True  # About z, the joints beyond it turn too.

    def changed_joints(self, body: SkeletonBody) -> Joints:
        joints, name, degrees = body.joints, self.joint, self.degrees
        require_vector("degrees and about", (degrees, *(() if isinstance(self.about, str) else self.about)))
        match self.about:
            case "parent":
                return joint_transforms.rotated(joints, name, degrees)
            case "x" | "y":
                return joint_transforms.extended(
                    joints, name, degrees * (self.about == "x"), degrees * (self.about == "y")
                )
            case "z":
                return joint_transforms.reoriented(joints, name, degrees, with_children=self.with_children)
        return joint_transforms.turned(
            joints, name, joint_transforms.as_vector(unit(np.array(self.about, float)) * degrees)
        )


class ChangeJoint(JointEdit, frozen=True):
    """`limits` are merged with those that it has. An `aim` below 0 removes it. A twin stays where it is."""

    onward: bool = False  # Also all the joints beyond it.
    plump: bool = False  # Its girths become half its length, which makes a ball round.
    spinal: bool | None = None  # It bends little, and one cover spans it.
    limits: dict[Freedom, Limits] = field(default_factory=dict)  # The least and most of each freedom.
    cover: str | None = None  # A cover's name, or empty for none.
    girths: tuple[float, float] | None = None  # Radii in metres, at the parent and here.
    flipped: bool | None = None  # The cover is mirrored in X.
    apart: bool | None = None  # The cover does not meet its parent's.
    siblings: Siblings | None = None  # How its children's covers join.
    color: str | None = None  # Of its cover.
    texture: str | None = None  # An image in assets/, or empty for none.
    reach: int | None = None  # How many connections bend to put it at a target.
    pinned: bool | None = None  # That target stays where it is as the body moves.
    aim: float | None = None  # How much it faces a target, from 0 to 1.
    follow: float | None = None  # How loosely it trails, from 0 to 1.
    absent: bool | None = None  # Until an alteration grows it.

    def changed_joints(self, body: SkeletonBody) -> Joints:
        skipped = ("puppet", "joint", "mirror", "onward", "plump", "limits", "aim")
        values = {key: value for key, value in structs.asdict(self).items() if key not in skipped}
        joints, layout = dict(body.joints), body.layout
        for name in layout.family(self.joint) if self.onward else [self.joint]:
            joints[name] = changed(joints[name], limits=joints[name].limits | self.limits, **values)
            if self.plump and (girth := round(float(layout.lengths_m[layout.numbers[name]]) / 2, 4)):
                joints[name] = replace(joints[name], girths=(girth, girth))
            if self.aim is not None:
                joints[name] = replace(joints[name], aim=None if self.aim < 0 else self.aim)
        return joints

    def with_twin_changed(self, body: SkeletonBody, joints: Joints) -> Joints:
        limits = mirrored_limits(self.limits)
        flipped = None if self.flipped is None else not self.flipped
        twin = structs.replace(self, joint=twin_name(self.joint), limits=limits, flipped=flipped)
        return joints | {
            name: j for name, j in twin.changed_joints(body).items() if j is not body.joints[name]
        }


class SetFeature(JointEdit, frozen=True):
    """Adds an eye or a mouth, or changes or removes the one at `index`. With `mirror`, eyes come in pairs."""

    feature: Feature | None  # None removes it.
    index: int | None = None  # Counted from 0 among the joint's. By default, a new one.

    def changed_joints(self, body: SkeletonBody) -> Joints:
        features: list[Feature | None] = [*body.joints[self.joint].features]
        index = len(features) if self.index is None else self.index
        if self.index is not None and not 0 <= index < len(features):
            raise ValueError(f"'{self.joint}' has no feature {index}")
        features += [None] * (self.index is None)
        old, new = features[index], self.feature
        if self.mirror and twin_name(self.joint) == self.joint and has_reflection(body.joints, self.joint):
            middle = middle_x(body.joints, self.joint)
            if new and (new.kind == "mouth" or abs(new.at[0] - middle) < new.size / 3):
                new = replace(new, at=(middle, *new.at[1:]), facing=(0.0, *new.facing[1:]))
            twin, old_twin = (_reflected(each, middle) for each in (new, old))
            if old_twin and old_twin in features:
                features[features.index(old_twin)] = twin
            else:
                features.append(twin)
        features[index] = new
        return body.joints | {
            self.joint: replace(body.joints[self.joint], features=tuple(filter(None, features)))
        }


def _reflected(feature: Feature | None, middle: float) -> Feature | None:
    if not feature or feature.at[0] == middle:
        return None
    (x, y, z), (across, up, out) = feature.at, feature.facing
    return replace(feature, at=(round(2 * middle - x, 6), y, z), facing=(0 - across, up, out))


class RenameJoint(RigEdit, frozen=True):
    """A twin is renamed too, if the new name has a side."""

    joint: str  # The joint's name.
    name: str  # Its new name.

    def changed_puppet(self, puppet: Puppet) -> Puppet:
        body, name = skeleton_of(puppet), self.name.strip()
        require_known("joint", self.joint, body.joints)
        require_name("a joint's name", name)
        now = {self.joint: name}
        if twin_name(self.joint) in body.joints.keys() - now.keys() and twin_name(name) != name:
            now[twin_name(self.joint)] = twin_name(name)
        if taken := (body.joints.keys() - now.keys()) & set(now.values()):
            raise ValueError(f"there is a joint '{min(taken)}' already, so choose another name")
        joints = {
            now.get(n, n): replace(j, parent=now.get(j.parent, j.parent)) for n, j in body.joints.items()
        }
        alterations = {n: replace(a, joint=now.get(a.joint, a.joint)) for n, a in body.alterations.items()}
        return with_body(puppet, changed_skeleton(body, joints=joints, alterations=alterations), now)


class ChangeSkeleton(RigEdit, frozen=True):
    smoothing: int | None = None  # How often the surface is subdivided, from 0 to 3.
    shading: Shading | None = None  # How the surface is lit.
    shadow: bool | None = None  # It casts a shadow on the floor.

    def changed_puppet(self, puppet: Puppet) -> Puppet:
        return with_body(puppet, skeleton_of(puppet).with_settings(self.given()), {})
