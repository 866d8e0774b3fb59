"""A rig split into small messages, so that the engine can decode a large one between its ticks."""

import secrets
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import TypeVar

import numpy as np
from msgspec import field

from marotte.ipc.messages import Kept
from marotte.motion.channel import Floats
from marotte.motion.moves.compiled import CompiledMove
from marotte.motion.rigs.rig import Level, MoveBinding, Rig
from marotte.motion.solving.cast import PlacedSolvers

Item = TypeVar("Item")

# Of each, a part has as many as take about 0.2 ms to decode.
_MOVES, _NAMES, _BINDINGS, _KEYS = 32, 1024, 256, 8192


class RigPart(Kept, omit_defaults=True, kw_only=True):
    serial: int = 0  # The same for all the parts of one rig.
    number: int = 0
    is_last: bool = False
    outline: Rig | None = None  # In the first: the rig without what the others have.
    key_count: int = 0  # Of the behaviours.
    keys: tuple[int, Floats, Floats] | None = None  # The first one's place, their ticks and their values.
    index: dict[str, int] = field(default_factory=dict)
    moves: dict[str, CompiledMove] = field(default_factory=dict)
    move_bindings: tuple[MoveBinding, ...] = ()
    levels: tuple[Level, ...] = ()
    solvers: dict[str, PlacedSolvers] = field(default_factory=dict)

    @property
    def key(self) -> str:
        return str(self.number)


def rig_parts(rig: Rig) -> list[RigPart]:
    behaviours, nothing = rig.behaviours, np.zeros(0)
    ticks, values = (behaviours.key_ticks, behaviours.key_values) if behaviours else (nothing, nothing)
    behaviours = behaviours and replace(behaviours, key_ticks=nothing, key_values=nothing)
    outline = replace(rig, behaviours=behaviours, index={}, moves={}, move_bindings=(), levels=(), solvers={})
    parts = [
        RigPart(outline=outline, key_count=len(ticks)),
        *(
            RigPart(keys=(n, ticks[n : n + _KEYS], values[n : n + _KEYS]))
            for n in range(0, len(ticks), _KEYS)
        ),
        *(RigPart(index=dict(some)) for some in _batches(rig.index.items(), _NAMES)),
        *(RigPart(moves=dict(some)) for some in _batches(rig.moves.items(), _MOVES)),
        *(RigPart(move_bindings=some) for some in _batches(rig.move_bindings, _BINDINGS)),
        *(RigPart(levels=(level,)) for level in rig.levels),
        *(RigPart(solvers={puppet: placed}) for puppet, placed in rig.solvers.items()),
    ]
    serial = secrets.randbits(63)
    for number, part in enumerate(parts):
        part.serial, part.number, part.is_last = serial, number, part is parts[-1]
    return parts


class RigAssembler:
    """Joins a rig's parts. Parts of an older rig, which a late joiner is also sent, are ignored."""

    def __init__(self) -> None:
        self._rig: Rig | None = None
        self._serial = 0

    def add(self, part: RigPart) -> Rig | None:
        """Returns the rig that this completes."""
        if part.outline:
            self._rig, self._serial = part.outline, part.serial
            if behaviours := part.outline.behaviours:
                behaviours.key_ticks, behaviours.key_values = np.empty((2, part.key_count))
        if (rig := self._rig) is None or part.serial != self._serial:
            return None
        if part.keys and rig.behaviours:
            first, ticks, values = part.keys
            own = slice(first, first + len(ticks))
            rig.behaviours.key_ticks[own], rig.behaviours.key_values[own] = ticks, values
        rig.index |= part.index
        rig.moves |= part.moves
        rig.move_bindings += part.move_bindings
        rig.levels += part.levels
        rig.solvers |= part.solvers
        self._rig = None if part.is_last else rig
        return rig if part.is_last else None


def discard_some_moves(moves: dict[str, CompiledMove]) -> None:
    """Frees some of an old rig's moves. Freeing them all at once could take a whole tick."""
    for _ in range(min(len(moves), 8 * _MOVES)):
        moves.popitem()


def _batches(items: Iterable[Item], size: int) -> Iterator[tuple[Item, ...]]:
    remaining = iter(items)
    while batch := tuple(islice(remaining, size)):
        yield batch
