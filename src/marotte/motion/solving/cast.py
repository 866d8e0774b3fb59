"""The solvers of a whole cast: the order in which they run, and one tick of them."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from math import isfinite

import numpy as np

from marotte.motion.armature import padded
from marotte.motion.channel import Floats, Indices
from marotte.motion.moves.compiled import ALTERATION
from marotte.motion.solving.solver import SolverTick
from marotte.motion.solving.solver_pose import SolverPose
from marotte.motion.solving.solvers import Solvers

SolverStates = dict[str, Floats]  # By PUPPET.SOLVER.
# Solvers of one kind, each of another puppet: the puppet, and the solver's name.
SolverBatch = tuple[tuple[str, str], ...]


@dataclass(slots=True)
class PlacedSolvers:
    """One puppet's solvers in a rig."""

    solvers: Solvers
    channels: Indices  # Where the puppet's actuators are in the rig.
    alterations: tuple[str, ...]  # The rig's by number, under the puppet's own names. Another's is "".

    def initial_states(self, puppet: str) -> SolverStates:
        return {
            f"{puppet}.{n}": each.initial_state().astype(float) for n, each in self.solvers.by_name.items()
        }


def solver_batches(cast: Mapping[str, Solvers]) -> Iterator[SolverBatch]:
    """Every solver once, in its puppet's order, and after all those of the puppets that it reads.

    Where puppets read each other in a circle, one of them reads a pose that is not yet fully solved.
    """
    queues = {puppet: deque(own.by_name) for puppet, own in cast.items()}
    while heads := {puppet: cast[puppet].by_name[queue[0]] for puppet, queue in queues.items() if queue}:
        ready = [puppet for puppet, solver in heads.items() if heads.keys().isdisjoint(solver.reads())]
        # The longest queue goes first, which lines up the kinds that come last in each.
        first = max(ready or heads, key=lambda puppet: len(queues[puppet]))
        alike = [puppet for puppet in ready or [first] if heads[puppet].kind == heads[first].kind]
        yield tuple((puppet, queues[puppet].popleft()) for puppet in alike)


def solve_cast(
    cast: Mapping[str, PlacedSolvers],
    batches: Sequence[SolverBatch],
    values: Floats,
    states: SolverStates,
    altered: bytes,
    duration_s: float,
    is_jump: bool,
    number: int,
) -> Floats:
    """Returns the rig's `values` as the solvers leave them, and changes `states`.

    A puppet whose solvers give a value that is not finite stays as performed, and their states start again.
    """
    poses = {}
    for puppet, placed in cast.items():
        own, made = placed.solvers, _last_made(placed.alterations, altered)
        actuators = padded(values[placed.channels])
        poses[puppet] = SolverPose(own.armature, actuators, own.lowest, own.highest, own.joints, made)
    tick = SolverTick(duration_s, is_jump, poses, number)
    for batch in batches:
        entries = [(cast[p].solvers.by_name[name], poses[p], states[f"{p}.{name}"]) for p, name in batch]
        entries[0][0].solve_batch(entries, tick)
    solved = values.copy()
    for puppet, placed in cast.items():
        if isfinite(poses[puppet].values.sum()):
            solved[placed.channels] = poses[puppet].values[:-2]
        else:
            states |= placed.initial_states(puppet)
    return solved


@lru_cache(maxsize=64)
def _last_made(names: tuple[str, ...], log: bytes) -> Mapping[str, int]:
    """Each of the named alterations that is in the log, and its last place there."""
    places = dict(zip(np.frombuffer(log, ALTERATION).tolist(), count()))
    return {names[number]: place for number, place in places.items() if names[number]}
