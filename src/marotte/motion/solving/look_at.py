"""Turns a bone to face a point, or by the head angles of a face."""

from dataclasses import dataclass

import numpy as np

from marotte.motion.channel import Floats, Indices
from marotte.motion.rotations import about
from marotte.motion.solving.solver_pose import SolverPose

_X, _Y, _Z = np.eye(3)
_GIVES_UP_AT = np.radians((100, 160))  # So that it does not snap round when its target passes behind it.


@dataclass(slots=True)
class LookAtSolver:
    """What faces the audience at rest is turned, on top of the bone's own channels."""

    bone: int
    rest: Floats  # In the object's axes.
    aim: Indices  # A weight, and the target's x, y and z on the stage.
    head: Indices  # Yaw, pitch and roll.

    def solve(self, work: SolverPose) -> None:
        (weight, *target), angles = work.values[self.aim], np.radians(work.values[self.head])
        if not (weight or angles.any()):
            return
        bones = np.array([self.bone])
        carried = work.armature.unturned(work.pose, work.values, bones)[0] @ self.rest.T
        if weight:
            x, y, z = (target - work.armature.ends(work.pose, work.values)[self.bone]) @ carried
            yaw, pitch = np.arctan2(x, z), np.arctan2(y, np.hypot(x, z))
            angles[:2] += np.array([yaw, pitch]) * weight * np.interp(abs(yaw), _GIVES_UP_AT, (1, 0))
        yaw, pitch, roll = about(angles[:, None] * (_Y, -_X, -_Z))
        work.face(bones, carried @ yaw @ pitch @ roll @ carried.T @ work.pose[bones, :3, :3])
