"""Changes to a skeleton's tree, for the modeller and for alterations during a show."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from marotte.bodies.skeleton.joint_transforms import transformed_joints, y_axis_after
from marotte.bodies.skeleton.layout import SkeletonLayout, children_of, subtree
from marotte.bodies.skeleton.parts import Alteration, Joint, Joints
from marotte.picture.scene import Vector


def with_child(joints: Joints, parent: str, name: str, at: Vector) -> Joints:
    """Adds a joint, oriented as its last sibling or else its parent is, and with its parent's colour."""
    if not parent:
        return joints | {name: Joint(at)}
    layout, base = SkeletonLayout(joints), joints[parent]
    model = (layout.children[parent] or [parent])[-1]
    y_axis = y_axis_after(layout.axes[layout.numbers[model]], np.subtract(at, base.at))
    girth = base.girths[1] * (0.6 if layout.children[parent] else 1)
    child = Joint(at, parent, y_axis, girths=(girth, girth), color=base.color, texture=base.texture)
    return joints | {name: replace(child, follow=base.follow)}


def pruned(joints: Joints, name: str) -> Joints:
    gone = set(subtree(children_of(joints), name))
    return {other: joint for other, joint in joints.items() if other not in gone}


def spliced(joints: Joints, name: str) -> Joints:
    """Removes a joint. Its children stay where they are, and hang from its parent."""
    layout, parent = SkeletonLayout(joints), joints[name].parent
    kept = {other: joint for other, joint in joints.items() if other != name}
    for child in layout.children[name]:
        along = np.subtract(joints[child].at, joints[parent or child].at)
        y_axis = y_axis_after(layout.axes[layout.numbers[child]], along)
        kept[child] = replace(joints[child], parent=parent, y_axis=y_axis)
    return kept


def severed(joints: Joints, name: str, root: str) -> Joints:
    """Hangs a limb from a new root, at the place of its old parent."""
    joint = joints[name]
    stump = Joint(joints[joint.parent].at, girths=(joint.girths[0],) * 2, color=joint.color)
    return joints | {root: stump, name: replace(joint, parent=root)}


def attached(joints: Joints, at: str, other: Joints, top: str, names: Mapping[str, str]) -> Joints:
    """Adds a copy of all that hangs from `top` in `other`, hung from `at` and renamed by `names`."""
    layout = SkeletonLayout(other)
    shift = np.subtract(joints[at].at, other[top].at)
    copies = transformed_joints(layout, layout.family(top)[1:], np.eye(3), np.zeros(3), shift)
    now = {**names, top: at}
    return joints | {now[name]: replace(joint, parent=now[joint.parent]) for name, joint in copies.items()}


def altered(joints: Joints, alterations: Iterable[Alteration]) -> tuple[Joints, frozenset[str]]:
    """The joints that are there after these, and those of them that are severed."""
    children = children_of(joints)
    actions = {name: "prune" for name, joint in joints.items() if joint.absent}
    covers: dict[str, str] = {}
    for alteration in alterations:
        if alteration.action == "cover":
            covers[alteration.joint] = alteration.cover
        elif alteration.action == "grow":
            actions.pop(alteration.joint, None)
        elif actions.get(alteration.joint) != "prune":
            actions[alteration.joint] = alteration.action
    gone = {each for name, action in actions.items() if action == "prune" for each in subtree(children, name)}
    there = {
        name: replace(joint, cover=covers[name]) if name in covers else joint
        for name, joint in joints.items()
        if name not in gone
    }
    for name in [name for name, action in actions.items() if action == "splice" and name in there]:
        there = spliced(there, name)
    loose = frozenset(name for name, action in actions.items() if action == "sever" and name in there)
    return there | {name: replace(there[name], apart=True) for name in loose}, loose
