"""The timeline's firings, and where they have led by any time, so that a seek works them out afresh."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from math import inf

from marotte.motion.moves.compiled import NEARLY_S, Firing
from marotte.motion.moves.mover import Mover, MovesState
from marotte.motion.rigs.rig import Rig

_FIRINGS_BETWEEN_BOOKMARKS = 200


@dataclass
class _Place:
    time_s: float = -inf
    fired: int = 0
    standing: MovesState = field(default_factory=MovesState)
    left_s: dict[str, float] = field(default_factory=dict)  # When each channel was last set.


class MoveHistory:
    def __init__(self, firings: Sequence[Firing], rig: Rig) -> None:
        self._firings = sorted(firings, key=lambda firing: firing.time_s)
        self._times_s = [firing.time_s for firing in self._firings]
        self._rig = rig
        self._bookmarks, self._latest = [_Place()], _Place()

    def __bool__(self) -> bool:
        return bool(self._firings)

    def between(self, after_s: float, until_s: float) -> list[Firing]:
        return self._firings[self._count_by(after_s) : self._count_by(until_s)]

    def standing(self, time_s: float) -> tuple[MovesState, dict[str, float]]:
        """And when each channel that was left somewhere was left there."""
        start = self._bookmarks[max(bisect_left([mark.time_s for mark in self._bookmarks], time_s) - 1, 0)]
        place = deepcopy(self._latest if start.time_s <= self._latest.time_s <= time_s else start)
        mover, left, rig = Mover(self._rig.moves), place.standing.left, self._rig
        mover.restore(place.standing)
        while place.time_s < time_s:
            next_firing_s = self._times_s[place.fired] if place.fired < len(self._times_s) else inf
            place.time_s = min(time_s, next_firing_s, mover.next_step_s())
            for firing in self._firings[place.fired : self._count_by(place.time_s)]:
                mover.fire(firing)
                place.fired += 1
            claims = mover.advance(
                place.time_s, 0, lambda name: left.get(name, rig.rest[rig.index[name]].item())
            )
            for name, (value, _, _) in claims.items():
                left[name], place.left_s[name] = value, place.time_s
            place.standing.runs, place.standing.nudges = mover.runs, mover.timeline_nudges
            place.standing.altered = mover.altered
            if place.fired >= self._bookmarks[-1].fired + _FIRINGS_BETWEEN_BOOKMARKS:
                self._bookmarks.append(deepcopy(place))
        self._latest = place
        return place.standing, place.left_s

    def _count_by(self, time_s: float) -> int:
        return bisect_right(self._times_s, time_s + NEARLY_S)
