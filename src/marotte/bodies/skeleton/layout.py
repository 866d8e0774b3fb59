"""Where a skeleton's connections lie at rest, and which way each is turned."""

from collections.abc import Iterator

import numpy as np

from marotte.bodies.skeleton.parts import Joints, Kind
from marotte.motion.rotations import lengths, squared, unit

NO_LENGTH_M = 1e-9
_ROOT_AXES = np.array([[-1.0, 0, 0], [0, 0, 1], [0, 1, 0]])  # Z is up, and Y towards the audience.


def children_of(joints: Joints) -> dict[str, list[str]]:
    """Roots are the children of ""."""
    children: dict[str, list[str]] = {name: [] for name in ("", *joints)}
    for name, joint in joints.items():
        children[joint.parent].append(name)
    return children


def subtree(children: dict[str, list[str]], name: str) -> Iterator[str]:
    """A joint and all beyond it, each before its children."""
    waiting = [name]
    while waiting:
        yield (name := waiting.pop())
        waiting += reversed(children[name])


class SkeletonLayout:
    """Joints by number, each after its parent. A connection with no length points as its parent's does."""

    def __init__(self, joints: Joints) -> None:
        self.children = children_of(joints)
        self.names = [*subtree(self.children, "")][1:]
        self.joints = [joints[name] for name in self.names]
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.parents = np.array([self.numbers.get(joint.parent, -1) for joint in self.joints], np.intp)
        self.ends = np.array([joint.at for joint in self.joints], float).reshape(-1, 3)
        self.starts = np.where(self.parents[:, None] < 0, self.ends, self.ends[self.parents])
        self.lengths_m = lengths(self.ends - self.starts)
        z = unit(self.ends - self.starts)
        for number in np.flatnonzero(self.lengths_m < NO_LENGTH_M).tolist():
            z[number] = z[self.parents[number]] if self.parents[number] >= 0 else _ROOT_AXES[:, 2]
        y_hints = np.array([joint.y_axis for joint in self.joints], float).reshape(-1, 3)
        self.axes = squared(z, y_hints, np.broadcast_to(_ROOT_AXES[:, 0], z.shape))

    def family(self, name: str) -> list[str]:
        return [*subtree(self.children, name)]

    def kind(self, name: str) -> Kind:
        joint, count = self.joints[self.numbers[name]], len(self.children[name])
        if joint.spinal and joint.parent and count:
            return "spinal"
        return "central" if count > 1 or not joint.parent else "flexible" if count else "end"
