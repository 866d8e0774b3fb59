"""One puppet's actuators and joints while its solvers adjust them."""

from collections.abc import Mapping, Sequence

import numpy as np

from marotte.motion.armature import ANGLES, Armature
from marotte.motion.channel import Floats, Indices
from marotte.motion.rotations import angles_of


class SolverPose:
    """`values`, `lowest` and `highest` have the body's actuators in order, `padded`. Angles are degrees."""

    def __init__(
        self,
        armature: Armature,
        values: Floats,
        lowest: Floats,
        highest: Floats,
        joints: Sequence[str] = (),
        altered: Mapping[str, int] | None = None,
    ) -> None:
        self.armature, self.values, self.lowest, self.highest = armature, values, lowest, highest
        self.performed = values.copy()  # Before any solver.
        self.altered = altered or {}  # Its alterations so far. The later made, the higher the number.
        self._joints = joints
        self._transforms: Floats | None = None

    @property
    def transforms(self) -> Floats:
        """Each bone's 4 by 4 matrix on the stage, at its start, and last the whole puppet's."""
        if self._transforms is None:
            self._transforms = self.armature.posed(self.values)
        return self._transforms

    @transforms.setter
    def transforms(self, transforms: Floats) -> None:
        self._transforms = transforms

    @property
    def has_transforms(self) -> bool:
        """Whether they have been worked out since an actuator was last set."""
        return self._transforms is not None

    @property
    def ends_m(self) -> Floats:
        """Where on the stage each bone ends."""
        return self.armature.ends(self.transforms, self.values)

    def bone(self, joint: str) -> int | None:
        """The row of `transforms` and `ends_m` for the joint of this name."""
        return self._joints.index(joint) if joint in self._joints else None

    def set(self, channels: Indices | int, values: Floats | float) -> None:
        """Sets actuators, each clipped to its limits."""
        self.values[channels] = np.minimum(np.maximum(values, self.lowest[channels]), self.highest[channels])
        self._transforms = None

    def orient(self, bones: Indices, rotations: Floats, transforms: Floats | None = None) -> None:
        """Turns bones to these 3 by 3 rotations on the stage, as far as their limits allow.

        Their parents are taken to be as in `transforms`, if that is given.
        """
        transforms = self.transforms if transforms is None else transforms
        angles = angles_of(
            self.armature.unturned(transforms, self.values, bones).swapaxes(-1, -2) @ rotations
        )
        self.set(self.armature.freedoms[bones, ANGLES], np.degrees(angles))
