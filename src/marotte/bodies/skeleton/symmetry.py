"""Joints are twins if their names differ only by left and right, which are the puppet's own."""

import re
from dataclasses import replace

import numpy as np

from marotte.bodies.skeleton.joint_transforms import transformed_joints
from marotte.bodies.skeleton.layout import SkeletonLayout
from marotte.bodies.skeleton.parts import Freedom, Joints, Limits

_SIDES = re.compile(r"(?<![a-z])(left|right)(?![a-z])|(Left|Right)(?![a-z])")
_OTHER = {"left": "right", "right": "left", "Left": "Right", "Right": "Left"}
# A twin's X is the opposite of a reflection, to stay right-handed. So these turn the other way.
OPPOSED = ("extend.y", "twist", "rotate")


def twin_name(name: str) -> str:
    """The name with left and right swapped. A joint on neither side is its own twin."""
    return _SIDES.sub(lambda side: _OTHER[side[0]], name)


def middle_x(joints: Joints, name: str) -> float:
    """The x of the mirror plane, which passes through the joint's root."""
    while joints[name].parent:
        name = joints[name].parent
    return joints[name].at[0] if twin_name(name) == name else 0.0


def mirrored_limits(limits: dict[Freedom, Limits]) -> dict[Freedom, Limits]:
    return {
        key: (0 - high, 0 - low) if key in OPPOSED else (low, high) for key, (low, high) in limits.items()
    }


def mirrored(joints: Joints, names: list[str]) -> Joints:
    """With the twins of these joints made, or made again, as their reflections. Parents come first."""
    if not (names := [name for name in names if twin_name(name) != name]):
        return joints
    pivot, joints = np.array([middle_x(joints, names[0]), 0, 0]), dict(joints)
    for name, joint in transformed_joints(
        SkeletonLayout(joints), names, np.diag([-1.0, 1, 1]), pivot, np.zeros(3)
    ).items():
        parent = twin if (twin := twin_name(joint.parent)) in joints else joint.parent
        limits = mirrored_limits(joint.limits)
        joints[twin_name(name)] = replace(joint, parent=parent, limits=limits, flipped=not joint.flipped)
    return joints
