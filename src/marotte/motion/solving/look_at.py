"""Turns a bone to face a point, or by the head angles of a face."""

from dataclasses import dataclass

import numpy as np

from marotte.motion.channel import Floats, Indices
from marotte.motion.rotations import about
from marotte.motion.solving.solver import Solver, SolverTick
from marotte.motion.solving.solver_pose import SolverPose

_X, _Y, _Z = np.eye(3)
_GIVES_UP_AT = np.radians((100, 160))  # So that it does not snap round when its target passes behind it.


@dataclass
class LookAtSolver(Solver):
    """Turns the side that faces the audience at rest. The turn is added to the bone's own channels."""

    bone: int
    rest: Floats  # The bone's rotation at rest, in the puppet's axes.
    aim: Indices  # Channels: a weight, and the target's x, y and z on the stage.
    head: Indices  # Channels: yaw, pitch and roll.
    kind: str = "look_at"

    def solve(self, pose: SolverPose, state: Floats, tick: SolverTick) -> None:
        (weight, *target), angles = pose.values[self.aim], np.radians(pose.values[self.head])
        if not (weight or angles.any()):
            return
        bones = np.array([self.bone])
        carried = pose.armature.unturned(pose.transforms, pose.values, bones)[0] @ self.rest.T
        if weight:
            x, y, z = (target - pose.ends_m[self.bone]) @ carried
            yaw, pitch = np.arctan2(x, z), np.arctan2(y, np.hypot(x, z))
            angles[:2] += np.array([yaw, pitch]) * weight * np.interp(abs(yaw), _GIVES_UP_AT, (1, 0))
        yaw, pitch, roll = about(angles[:, None] * (_Y, -_X, -_Z))
        pose.orient(bones, carried @ yaw @ pitch @ roll @ carried.T @ pose.transforms[bones, :3, :3])
