"""The timeline's firings, and the state of its moves at any time, for a seek."""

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
class _Bookmark:
    time_s: float = -inf
    fired: int = 0
    state: MovesState = field(default_factory=MovesState)
    left_s: dict[str, float] = field(default_factory=dict)  # When each channel was last set.


class MoveHistory:
    def __init__(self, firings: Sequence[Firing], rig: Rig) -> None:
        self._firings = sorted(firings, key=lambda firing: firing.time_s)
        self._times_s = [firing.time_s for firing in self._firings]
        self._rig = rig
        self._bookmarks, self._latest = [_Bookmark()], _Bookmark()

    def __bool__(self) -> bool:
        return bool(self._firings)

    def between(self, after_s: float, until_s: float) -> list[Firing]:
        return self._firings[self._count_by(after_s) : self._count_by(until_s)]

    def state_at(self, time_s: float) -> tuple[MovesState, dict[str, float]]:
        """The state of the moves at this time, and when a move last set each channel in its `left`."""
        start = self._bookmarks[max(bisect_left([mark.time_s for mark in self._bookmarks], time_s) - 1, 0)]
        bookmark = deepcopy(self._latest if start.time_s <= self._latest.time_s <= time_s else start)
        mover, left, rig = Mover(self._rig.moves), bookmark.state.left, self._rig
        mover.restore(bookmark.state)
        while bookmark.time_s < time_s:
            next_firing_s = self._times_s[bookmark.fired] if bookmark.fired < len(self._times_s) else inf
            bookmark.time_s = min(time_s, next_firing_s, mover.next_step_s())
            for firing in self._firings[bookmark.fired : self._count_by(bookmark.time_s)]:
                mover.fire(firing)
                bookmark.fired += 1
            claims = mover.advance(
                bookmark.time_s, 0, lambda name: left.get(name, rig.rest[rig.index[name]].item())
            )
            for name, (value, _, _) in claims.items():
                left[name], bookmark.left_s[name] = value, bookmark.time_s
            bookmark.state.runs, bookmark.state.nudges = mover.runs, mover.timeline_nudges
            bookmark.state.altered = mover.altered
            if bookmark.fired >= self._bookmarks[-1].fired + _FIRINGS_BETWEEN_BOOKMARKS:
                self._bookmarks.append(deepcopy(bookmark))
        self._latest = bookmark
        return bookmark.state, bookmark.left_s

    def _count_by(self, time_s: float) -> int:
        return bisect_right(self._times_s, time_s + NEARLY_S)
