"""Which firings count at which ticks, where a punch-in has recorded moves over earlier ones."""

from collections import defaultdict
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from marotte.motion.moves.compiled import Firing
from marotte.motion.rigs.rig import Rig


class PunchedFiring(NamedTuple):
    """A pass of a move, with the range of the punch that it is in."""

    start_tick: int
    end_tick: int
    firing: Firing


class Lifetime(NamedTuple):
    """At a tick outside `from_tick` up to `end_tick`, the timeline plays as if the firing did not exist."""

    from_tick: float
    end_tick: float
    firing: Firing


def lifetimes(firings: Sequence[Firing], punched: Sequence[PunchedFiring], rig: Rig) -> list[Lifetime]:
    """A punch-in's firings count until it ends. Lower ones that it replaces count only after that."""
    fired: defaultdict[tuple[int, int, int], set[str]] = defaultdict(set)
    for start_tick, end_tick, firing in punched:
        fired[start_tick, end_tick, firing.rank].add(firing.move)
    replaced = {punch: _replaced_by(moves, rig) for punch, moves in fired.items()}

    def from_tick(firing: Firing) -> float:
        tick = round(firing.time_s * rig.rate_hz)
        ends = (
            end_tick
            for (start_tick, end_tick, rank), moves in replaced.items()
            if firing.rank < rank and start_tick <= tick < end_tick and firing.move in moves
        )
        return max(ends, default=-inf)

    ending = [*((inf, firing) for firing in firings), *((each.end_tick, each.firing) for each in punched)]
    return [Lifetime(from_tick(firing), end_tick, firing) for end_tick, firing in ending]


def _replaced_by(moves: set[str], rig: Rig) -> set[str]:
    """These moves, and all that only set channels which these set too, such as other moods."""
    touched = {channel for name in moves for channel in rig.moves[name].channels}
    return moves | {
        name
        for name, move in rig.moves.items()
        if touched.issuperset(move.channels) and not any(s.nudges or s.fires or s.alters for s in move.steps)
    }
