"""Moves, turns and lengthens a joint, with its subtree. Angles are degrees."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from marotte.bodies.skeleton.layout import NO_LENGTH_M, SkeletonLayout
from marotte.bodies.skeleton.parts import Joints
from marotte.motion.channel import Floats
from marotte.motion.rotations import about, lengths, squared, unit
from marotte.picture.scene import Vector

_DECIMALS = 6  # So that the file stays readable.


def as_vector(numbers: Floats) -> Vector:
    x, y, z = (round(each, _DECIMALS) + 0.0 for each in numbers.tolist())
    return x, y, z


def transformed_joints(
    layout: SkeletonLayout, names: Iterable[str], turn: Floats, pivot: Floats, shift: Floats
) -> Joints:
    """Only these joints, rotated or reflected by `turn` about `pivot`, and then shifted."""

    def place(point: Vector) -> Vector:
        return as_vector(pivot + shift + turn @ (point - pivot))

    moved = {}
    for name in names:
        joint, y_axis = layout.joints[number := layout.numbers[name]], turn @ layout.axes[number, :, 1]
        features = (replace(f, at=place(f.at), facing=as_vector(turn @ f.facing)) for f in joint.features)
        moved[name] = replace(joint, at=place(joint.at), y_axis=as_vector(y_axis), features=tuple(features))
    return moved


def y_axis_after(axes: Floats, along: Floats) -> Vector:
    """A `y_axis` for a connection that now lies along a vector, as near as it can be to that of `axes`."""
    z = unit(along) if lengths(along) >= NO_LENGTH_M else axes[:, 2]
    return as_vector(squared(z, axes[:, 1], axes[:, 0])[:, 1])


def translated(joints: Joints, name: str, by: Vector, *, with_children: bool = True) -> Joints:
    layout, shift = SkeletonLayout(joints), np.array(by, float)
    names = layout.family(name) if with_children else [name]
    moved = joints | transformed_joints(layout, names, np.eye(3), np.zeros(3), shift)
    for each in (name, *(() if with_children else layout.children[name])):
        if parent := joints[each].parent:
            along = np.subtract(moved[each].at, moved[parent].at)
            moved[each] = replace(moved[each], y_axis=y_axis_after(layout.axes[layout.numbers[each]], along))
    return moved


def lengthened(joints: Joints, name: str, factor: float) -> Joints:
    """Scales a joint's connection. A negative factor keeps Y and flips X, so that it stays right-handed."""
    joint = joints[name]
    along = np.subtract(joint.at, joints[joint.parent or name].at)
    return translated(joints, name, as_vector(along * (factor - 1)))


def rotated(joints: Joints, name: str, degrees: float) -> Joints:
    """Turns a joint about its parent's connection, or a root about the vertical."""
    return _turned(
        joints,
        name,
        degrees,
        lambda layout, n: layout.axes[layout.numbers[joints[name].parent or name], :, 2],
    )


def extended(joints: Joints, name: str, x_degrees: float, y_degrees: float) -> Joints:
    """Turns a joint about its own X and Y, as one turn."""
    return _turned(joints, name, 1, lambda layout, number: layout.axes[number] @ (x_degrees, y_degrees, 0))


def turned(joints: Joints, name: str, turn_degrees: Vector) -> Joints:
    """Turns a joint about its parent's position, or a root about itself, by an axis times degrees."""
    return _turned(joints, name, 1, lambda *_: np.array(turn_degrees))


def reoriented(joints: Joints, name: str, degrees: float, *, with_children: bool) -> Joints:
    """Turns its X and Y, and so its cover, about the connection."""
    whole = _turned(joints, name, degrees, lambda layout, number: layout.axes[number, :, 2])
    return whole if with_children else joints | {name: whole[name]}


def _turned(
    joints: Joints, name: str, degrees: float, axis: Callable[[SkeletonLayout, int], Floats]
) -> Joints:
    layout = SkeletonLayout(joints)
    turn = about(np.radians(degrees) * axis(layout, number := layout.numbers[name]))
    return joints | transformed_joints(layout, layout.family(name), turn, layout.starts[number], np.zeros(3))
