"""Follow-through: the end of each loose bone trails on a spring, and hands its lag on to the next."""

from dataclasses import dataclass

import numpy as np

from marotte.motion.channel import Floats, Indices
from marotte.motion.rotations import about, lengths, turn_between
from marotte.motion.solving.solver_pose import SolverPose

MEMORY_ROWS = 6  # An end's position and velocity.

_TIGHTEST_HZ, _LOOSEST_HZ = 14.0, 2.0
_DAMPING = 0.55
_HANDED_ON = 0.9  # Below 1, so that no wave grows along a long tail.
_STEEPEST = 0.9  # Of a bone's length: how far its end may lag its start.


@dataclass(slots=True)
class FollowThrough:
    bones: Indices
    leaders: Indices  # Within `bones`: each one's parent, or -1 if that does not trail.
    looseness: Floats  # Above 0, and up to 1.
    hosts: Indices  # For each, a channel whose column of the state holds its memory.
    chain_m: Floats  # From the first loose bone to its end.

    def solve(self, work: SolverPose, memory: Floats, tick_s: float, is_afresh: bool) -> Floats:
        """Returns the new memory, a row for each bone."""
        starts = work.pose[self.bones, :3, 3]
        ends = work.armature.ends(work.pose, work.values)[self.bones]
        if is_afresh:
            return np.hstack([ends, np.zeros_like(ends)])
        trailing, velocity = memory[:, :3], memory[:, 3:]
        # Implicit, and so stable at any rate.
        omega = 2 * np.pi * (_TIGHTEST_HZ * (_LOOSEST_HZ / _TIGHTEST_HZ) ** self.looseness)[:, None]
        pull = ends + _HANDED_ON * self._leading(trailing + velocity * tick_s - ends) - trailing
        velocity = (velocity + tick_s * omega**2 * pull) / (
            1 + omega * tick_s * (2 * _DAMPING + omega * tick_s)
        )
        lag = _at_most(trailing + velocity * tick_s - ends, self.chain_m)
        if np.abs(lag).max() > 1e-7:
            along, pose = ends - starts, work.pose.copy()
            aside = _at_most(lag - self._leading(lag), _STEEPEST * lengths(along))
            pose[self.bones, :3, :3] = about(turn_between(along, along + aside)) @ pose[self.bones, :3, :3]
            work.face(self.bones, pose[self.bones, :3, :3], pose)
        return np.hstack([ends + lag, velocity])

    def _leading(self, lag: Floats) -> Floats:
        return np.asarray(lag[self.leaders] * (self.leaders >= 0)[:, None])


def _at_most(vectors: Floats, limits: Floats) -> Floats:
    return np.asarray(vectors * (limits / np.maximum(lengths(vectors), np.maximum(limits, 1e-30)))[:, None])
