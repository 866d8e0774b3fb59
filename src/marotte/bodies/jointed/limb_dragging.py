"""Dragging a 3D limb with the pointer, which moves its reach target if it has one, and else bends it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from marotte.bodies.jointed.picking import unproject
from marotte.motion.armature import Armature, padded
from marotte.motion.channel import Floats, Indices
from marotte.motion.rotations import lengths
from marotte.motion.solving.inverse_kinematics import ChainGoals, bend_chains
from marotte.motion.solving.solver_pose import SolverPose
from marotte.motion.solving.solvers import Solvers
from marotte.picture.scene import Camera

_LEVERAGE = 3  # At most.
_TWIST = 2  # Its column of an armature's freedoms.


class Limb(NamedTuple):
    armature: Armature
    bones: Indices  # One row of bones, from the limb's base.
    names: Sequence[str]  # The bones' names.
    reachers: Sequence[str]  # The first of these joints that has a target is moved by that instead.


class LimbGrip:
    """One drag. Each position is solved from the pose at its start, so dragging back restores that pose."""

    def __init__(
        self,
        limb: Limb,
        solvers: Solvers,
        index: Mapping[str, int],
        values: Floats,
        camera: Camera,
        held_at: Floats,
    ) -> None:
        self._armature, self._bones, self._solvers, self._index = limb.armature, limb.bones, solvers, index
        self._values, self._camera, self._held_at = padded(values), camera, held_at
        self._target = next((f"{name}.reach" for name in limb.reachers if f"{name}.reach.x" in index), "")
        bends = (f"{name}.extend.{axis}" for name in limb.names for axis in "xy")
        wanted = (f"{self._target}.{axis}" for axis in "xyz") if self._target else bends
        self.channels = [name for name in wanted if name in self._index]

    def reach(self, point: complex) -> dict[str, float]:
        """The channels' values, for a pointer in the drawing's coordinates."""
        shift_m = unproject(self._camera, point, self._held_at) - self._held_at
        numbers = np.array([self._index[name] for name in self.channels], np.intp)
        lowest, highest = self._solvers.lowest.copy(), self._solvers.highest.copy()
        twists = self._armature.freedoms[self._bones, _TWIST]
        lowest[twists] = highest[twists] = self._values[twists]
        pose = SolverPose(self._armature, self._values.copy(), lowest, highest)
        if self._target:
            pose.set(numbers, pose.values[numbers] + shift_m @ pose.transforms[-1, :3, :3])
        else:
            end_m = pose.ends_m[self._bones[:, -1]]
            # The limb's end must go further than a point part of the way along it.
            spans_m = lengths(np.vstack([end_m, self._held_at]) - pose.transforms[self._bones[0, 0], :3, 3])
            leverage = np.clip(spans_m[0] / max(spans_m[1], 1e-9), 1, _LEVERAGE)
            bend_chains([ChainGoals(pose, self._bones, end_m + shift_m * leverage)])
        return dict(zip(self.channels, pose.values[numbers].tolist(), strict=True))
