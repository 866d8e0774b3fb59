"""A tree of bones as flat arrays, and its forward kinematics.

A bone starts at its parent's end and runs along its own Z. `values` are always a puppet's actuators in their
order, `padded`, so that a freedom with no channel can point at a constant.
"""

from dataclasses import dataclass
from math import cos, radians, sin

import numpy as np

from marotte.motion.channel import Floats, Indices
from marotte.motion.rotations import applied, rigid, spun, swung

ONE, ZERO = -2, -1  # Indices into padded values.
# Columns of `Armature.freedoms`. ROTATE is about the parent's Z, and SHIFT along the parent's axes.
ANGLES, ROTATE, LENGTH, SHIFT = slice(0, 3), 3, 4, slice(5, 8)


def padded(values: Floats) -> Floats:
    """Appends the constants that the indices ONE and ZERO point at."""
    return np.concatenate([values, (1.0, 0.0)])


@dataclass(slots=True)
class Armature:
    parents: Indices  # A root's is -1, which is the whole puppet: the last row of every array of transforms.
    rest: Floats  # Each bone's rotation in its parent's axes.
    origins_m: Floats  # From its parent's end to its start, in the parent's axes.
    lengths_m: Floats
    freedoms: Indices  # A row for each bone: the channels that move it.
    whole: Indices  # The channels of the whole puppet's x, y, z and heading.

    @classmethod
    def empty(cls) -> "Armature":
        """No bones, standing at the stage's origin."""
        none, freedoms = np.zeros(0, np.intp), np.zeros((0, SHIFT.stop), np.intp)
        return cls(none, np.zeros((0, 3, 3)), np.zeros((0, 3)), np.zeros(0), freedoms, np.full(4, ZERO))

    def reaches_m(self, values: Floats) -> Floats:
        """Each bone's length as its length channel scales it, and last a 0 for the whole puppet."""
        return np.concatenate([self.lengths_m * values[self.freedoms[:, LENGTH]], (0.0,)])

    def local(self, values: Floats, share: float = 1.0) -> Floats:
        """Each bone's matrix in its parent, with `share` of each angle. Last, the puppet's on the stage."""
        own = values[self.freedoms]
        rotations = self.rest @ swung(np.radians(own[:, ANGLES]) * share)
        if own[:, ROTATE].any():
            rotations = spun(rotations, np.radians(own[:, ROTATE]) * share)
        offsets = self.origins_m + own[:, SHIFT]
        offsets[:, 2] += self.reaches_m(values)[self.parents]
        return np.concatenate([rigid(rotations, offsets), [self.placing(values)]])

    def placing(self, values: Floats) -> Floats:
        """The 4 by 4 matrix from the puppet's coordinates to the stage's."""
        x, y, z, heading = values[self.whole].tolist()
        cosine, sine = cos(radians(heading)), sin(radians(heading))
        return np.array([(cosine, 0, sine, x), (0, 1, 0, y), (-sine, 0, cosine, z), (0, 0, 0, 1)])

    def posed(self, values: Floats) -> Floats:
        """Each bone's 4 by 4 matrix on the stage, and last the whole puppet's."""
        return chained(self.local(values), self.parents)

    def unturned(self, pose: Floats, values: Floats, bones: Indices) -> Floats:
        """The rotations on the stage that these bones would have with no swing or twist of their own."""
        rotated = spun(self.rest[bones], np.radians(values[self.freedoms[bones, ROTATE]]))
        return np.asarray(pose[self.parents[bones], :3, :3] @ rotated)

    def ends(self, pose: Floats, values: Floats) -> Floats:
        """Where each bone ends on the stage, given the matrices from `posed`."""
        return np.asarray(pose[:, :3, 3] + pose[:, :3, 2] * self.reaches_m(values)[:, None])


def chained(local: Floats, parents: Indices) -> Floats:
    """Local matrices multiplied down the tree, to give those on the stage. A parent of -2 is the stage."""
    pose = np.concatenate([local[:-1], np.eye(4)[None], local[-1:]])
    stage = len(pose) - 2
    jump = np.concatenate([parents, (-2, -2)]) % len(pose)
    while (jump != stage).any():  # Each round doubles how far up the products reach.
        pose, jump = pose.take(jump, axis=0) @ pose, jump.take(jump)
    pose[stage] = pose[-1]
    return pose[:-1]


def placed_points(matrices: Floats, points: Floats) -> Floats:
    return np.asarray(applied(matrices[..., :3, :3], points) + matrices[..., :3, 3])
