"""Follow-through: the end of each loose bone lags on a spring, and passes its lag on to its child."""

from dataclasses import dataclass

import numpy as np

from marotte.motion.channel import Floats, Indices
from marotte.motion.rotations import about, lengths, turn_between
from marotte.motion.solving.solver import Solver, SolverTick
from marotte.motion.solving.solver_pose import SolverPose

_TIGHTEST_HZ, _LOOSEST_HZ = 14.0, 2.0
_DAMPING = 0.55
_PASSED_ON = 0.9  # Below 1, so that no wave grows along a long tail.
_STEEPEST = 0.9  # Of a bone's length: how far its end may lag its start.


@dataclass
class FollowThrough(Solver):
    bones: Indices
    leaders: Indices  # Each one's parent as a place in `bones`, or -1 if that is not loose.
    looseness: Floats  # Above 0, and up to 1.
    chain_m: Floats  # From the first loose bone to each one's end, which is the most that it can lag.
    kind: str = "follow_through"

    def initial_state(self) -> Floats:
        """For each bone, the position and the velocity of its lagging end, on the stage."""
        return np.zeros((len(self.bones), 6))

    def solve(self, pose: SolverPose, state: Floats, tick: SolverTick) -> None:
        starts, ends = pose.transforms[self.bones, :3, 3], pose.ends_m[self.bones]
        if tick.is_jump:
            state[:, :3], state[:, 3:] = ends, 0
            return
        trailing, velocity, tick_s = state[:, :3], state[:, 3:], tick.duration_s
        # Implicit, and so stable at any rate.
        omega = 2 * np.pi * (_TIGHTEST_HZ * (_LOOSEST_HZ / _TIGHTEST_HZ) ** self.looseness)[:, None]
        pull = ends + _PASSED_ON * self._leading(trailing + velocity * tick_s - ends) - trailing
        velocity = (velocity + tick_s * omega**2 * pull) / (
            1 + omega * tick_s * (2 * _DAMPING + omega * tick_s)
        )
        lag = _at_most(trailing + velocity * tick_s - ends, self.chain_m)
        if np.abs(lag).max() > 1e-7:
            along, turned = ends - starts, pose.transforms.copy()
            aside = _at_most(lag - self._leading(lag), _STEEPEST * lengths(along))
            rotations = about(turn_between(along, along + aside)) @ turned[self.bones, :3, :3]
            turned[self.bones, :3, :3] = rotations
            pose.orient(self.bones, rotations, turned)
        state[:, :3], state[:, 3:] = ends + lag, velocity

    def _leading(self, lag: Floats) -> Floats:
        return np.asarray(lag[self.leaders] * (self.leaders >= 0)[:, None])


def _at_most(vectors: Floats, limits: Floats) -> Floats:
    return np.asarray(vectors * (limits / np.maximum(lengths(vectors), np.maximum(limits, 1e-30)))[:, None])
