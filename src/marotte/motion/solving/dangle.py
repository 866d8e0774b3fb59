"""Dangling in a plane: a part's tip lags on a spring as its pivot moves, and hangs as that turns."""

from dataclasses import dataclass

import numpy as np

from marotte.motion.channel import Floats, Indices
from marotte.motion.solving.solver import Solver, SolverTick
from marotte.motion.solving.solver_pose import SolverPose

_TIGHTEST_HZ, _LOOSEST_HZ = 6.0, 1.2
_DAMPING = 0.28
_HANGING = 0.6  # Of a turn, that the loosest part undoes if it points down.
_XY = np.array([1, 1j])


@dataclass
class Dangle(Solver):
    """Each array has a row for each part. Points have x and then y, which runs down, in any one unit."""

    swings: Indices  # The channel that it adds its swing to, in degrees clockwise.
    looseness: Floats  # Above 0, and up to 1.
    pivots: Floats
    spans: Floats  # From its pivot to its tip.
    # The channels that move it, the outermost first. Each turns about a centre, and then shifts.
    links: Indices
    centres: Floats
    turns: Floats  # Radians for each unit of the channel.
    shifts: Floats  # For each unit of the channel.
    kind: str = "dangle"

    def initial_state(self) -> Floats:
        """For each part, the position and the velocity of its lagging tip, and its last swing."""
        return np.zeros((len(self.swings), 5))

    def solve(self, pose: SolverPose, state: Floats, tick: SolverTick) -> None:
        values = pose.values.copy()
        if not tick.is_jump:  # A part follows the swing of one that it hangs from, a tick late.
            values[self.swings] += state[:, 4]
        amounts, centres, spans = values[self.links], self.centres @ _XY, self.spans @ _XY
        own = np.exp(1j * amounts * self.turns)
        whole = own.cumprod(axis=1)
        moves = whole / own * (centres * (1 - own) + amounts * (self.shifts @ _XY))
        along = whole[:, -1] * spans
        tips = moves.sum(axis=1) + whole[:, -1] * (self.pivots @ _XY) + along
        trailing, velocity = (tips, 0 * tips) if tick.is_jump else (state[:, :2] @ _XY, state[:, 2:4] @ _XY)
        # Implicit, and so stable at any rate.
        omega, tick_s = (
            2 * np.pi * _TIGHTEST_HZ * (_LOOSEST_HZ / _TIGHTEST_HZ) ** self.looseness,
            tick.duration_s,
        )
        velocity = (velocity + tick_s * omega**2 * (tips - trailing)) / (
            1 + omega * tick_s * (2 * _DAMPING + omega * tick_s)
        )
        lag = (trailing + velocity * tick_s - tips) / along
        lag /= np.maximum(np.abs(lag), 1)
        hanging = _HANGING * self.looseness * (spans.imag / np.abs(spans)).clip(0) * whole[:, -1].imag
        swings, trailing = np.degrees(np.arctan(lag.imag) - hanging).round(3), tips + lag * along
        state[:] = np.column_stack([trailing.real, trailing.imag, velocity.real, velocity.imag, swings])
        pose.set(self.swings, pose.values[self.swings] + swings)
