"""The protocol of a solver, and the registry of its kinds."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from marotte.kinds.open_record import OpenRecord
from marotte.kinds.registry import Registry
from marotte.motion.channel import Floats
from marotte.motion.solving.solver_pose import SolverPose


@dataclass(slots=True)
class SolverTick:
    """What all solvers are told of one tick."""

    duration_s: float
    is_jump: bool  # The first tick, or the first after a seek or a rig edit. Momentum should be dropped.
    cast: Mapping[str, SolverPose]  # By puppet, to read only. Name those that you read in `Solver.reads`.
    number: int = 0  # One more than the last tick's, unless this is a jump.


class Solver(OpenRecord):
    """Adjusts one puppet's actuators at each tick, from the pose and its own state alone.

    A kind is a dataclass of numbers, text, arrays, and tuples or dataclasses of those, since it is sent to
    the engine and hashed. Its last field is `kind`, with the registered name as its default.
    """

    registry: ClassVar[Registry["Solver"]]
    kind: str

    def initial_state(self) -> Floats:
        """All that it remembers between ticks, as it is before the first. By default, nothing."""
        return np.zeros(0)

    def solve(self, pose: SolverPose, state: Floats, tick: SolverTick) -> None:
        """Changes `pose`, and `state` in place."""
        raise NotImplementedError

    @classmethod
    def solve_batch(cls, batch: Sequence[tuple[Self, SolverPose, Floats]], tick: SolverTick) -> None:
        """`solve` for one solver each of several puppets. Override it to be faster, with equal results."""
        for solver, pose, state in batch:
            solver.solve(pose, state, tick)

    def reads(self) -> Collection[str]:
        """The other puppets that it looks up in `SolverTick.cast`. Their solvers run before it."""
        return ()

    def pin_channels(self) -> Collection[int]:
        """Actuators by which it overrides the performed pose. Imported motion sets them to 0."""
        return ()


Solver.registry = Registry("solver", "solvers", Solver)
