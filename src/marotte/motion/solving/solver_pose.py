"""One puppet's actuators while solvers work on them."""

import numpy as np

from marotte.motion.armature import ANGLES, Armature
from marotte.motion.channel import Floats, Indices
from marotte.motion.rotations import angles_of


class SolverPose:
    """`values`, `lowest` and `highest` are padded."""

    def __init__(self, armature: Armature, values: Floats, lowest: Floats, highest: Floats) -> None:
        self.armature, self.values, self.lowest, self.highest = armature, values, lowest, highest
        self._pose: Floats | None = None

    @property
    def pose(self) -> Floats:
        if self._pose is None:
            self._pose = self.armature.posed(self.values)
        return self._pose

    def set(self, channels: Indices, values: Floats) -> None:
        """Within their limits."""
        self.values[channels] = np.clip(values, self.lowest[channels], self.highest[channels])
        self._pose = None

    def face(self, bones: Indices, rotations: Floats, pose: Floats | None = None) -> None:
        """Turns bones as nearly as they can to these rotations on the stage, if `pose` has their parents."""
        unturned = self.armature.unturned(self.pose if pose is None else pose, self.values, bones)
        angles = angles_of(unturned.swapaxes(-1, -2) @ rotations)
        self.set(self.armature.freedoms[bones, ANGLES], np.degrees(angles))
