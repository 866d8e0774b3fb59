"""All that `step` remembers between ticks, as one copyable value."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import repeat

import numpy as np

from marotte.motion.channel import Floats, Indices, Samples, Sources
from marotte.motion.rigs.rig import Rig
from marotte.motion.solving.follow_through import MEMORY_ROWS

# The rows of `State.numbers`. Takes store them, so rows may be added but never reordered.
VALUE, TRAVEL, SMOOTHED, POSITION, VELOCITY, TARGET, RESIDUE, FADE_TICKS, SOLVED = range(9)
ROW_COUNT = SOLVED + 1 + MEMORY_ROWS
MEMORY = slice(SOLVED + 1, ROW_COUNT)  # The solvers' own. SOLVED is what they have added to VALUE.


@dataclass(slots=True)
class State:
    numbers: Floats  # Rows × channels.
    sources: Sources  # Who drove each channel last tick, behaviours included.
    tick: int | None = None  # None before the first step, which starts settled.
    hand_over_all: bool = False
    # Derived from the above, and kept because most ticks leave them as they are.
    asked: bytes | None = None
    running_behaviours: Indices | None = None
    any_printed: bool = False
    fade_ticks: int = 0

    @classmethod
    def at_rest(cls, rig: Rig) -> "State":
        numbers = np.zeros((ROW_COUNT, len(rig.rest)))
        numbers[[VALUE, SMOOTHED, POSITION]] = rig.rest
        return cls(numbers, np.zeros(len(rig.rest), np.int32))

    @classmethod
    def holding(cls, rig: Rig, names: Sequence[str], values: Samples) -> "State":
        """Standing still at a known frame, from which the next step moves on without a jump."""
        numbers = np.zeros((ROW_COUNT, len(names)))
        numbers[[VALUE, SMOOTHED, POSITION]] = values
        return cls(numbers, np.zeros(len(names), np.int32), tick=0).carried(names, rig)

    def copy(self) -> "State":
        return replace(self, numbers=self.numbers.copy(), sources=self.sources.copy())

    def carried(self, names: Sequence[str], rig: Rig) -> "State":
        """This state, whose channels are `names`, for another rig. Whatever differs is cross-faded."""
        old, new = shared_channels(names, rig)
        state = State.at_rest(rig)
        state.numbers[:, new], state.sources[new] = self.numbers[:, old], self.sources[old]
        state.numbers[SOLVED] = 0
        state.tick, state.hand_over_all = self.tick, True
        return state

    def take_up(self, numbers: Floats) -> None:
        """Go on from numbers that were kept from the same rig."""
        self.numbers[:] = numbers
        self.fade_ticks = int(numbers[FADE_TICKS].max(initial=0))

    @property
    def frame(self) -> Samples:
        return np.asarray(self.numbers[VALUE] + self.numbers[SOLVED], np.float32)


def shared_channels(names: Sequence[str], rig: Rig) -> tuple[Indices, Indices]:
    """Where in `names`, and where in the rig, the channels that both have are."""
    places = np.fromiter(map(rig.index.get, names, repeat(-1)), np.intp, len(names))  # No Python loop.
    for number in np.flatnonzero(places < 0).tolist() if rig.aliases else ():
        places[number] = rig.index.get(rig.aliases.get(names[number], ""), -1)
    in_names = np.flatnonzero(places >= 0)
    return in_names, places[in_names]
