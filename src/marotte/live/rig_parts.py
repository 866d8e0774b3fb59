"""A rig in parts for the engine, which unpacks them between ticks. A large cast's takes many ticks."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from msgspec import Struct, field

from marotte.live.message import decoder, encode
from marotte.live.messages import Kept
from marotte.motion.moves import CompiledMove
from marotte.motion.rig import Level, MoveBinding, Rig
from marotte.motion.solving.solvers import PlacedSolvers

Item = TypeVar("Item")

_MOVES_A_PART, _NAMES_A_PART = 32, 1024  # Each takes about 0.2 ms.


class _Part(Struct, omit_defaults=True):
    index: dict[str, int] = field(default_factory=dict)
    moves: dict[str, CompiledMove] = field(default_factory=dict)
    move_bindings: tuple[MoveBinding, ...] = ()
    levels: tuple[Level, ...] = ()
    solvers: tuple[PlacedSolvers, ...] = ()


_decode_rig, _decode_part = decoder(Rig).decode, decoder(_Part).decode


class RigParts(Kept):
    rest: bytes  # The rig without what the parts have.
    parts: list[bytes]

    @classmethod
    def of(cls, rig: Rig) -> "RigParts":
        parts = [
            *(_Part(index=dict(some)) for some in _batches(rig.index.items(), _NAMES_A_PART)),
            *(_Part(moves=dict(some)) for some in _batches(rig.moves.items(), _MOVES_A_PART)),
            *(_Part(move_bindings=some) for some in _batches(rig.move_bindings, _NAMES_A_PART // 4)),
            *(_Part(levels=(level,)) for level in rig.levels),
            *(_Part(solvers=(placed,)) for placed in rig.solvers),
        ]
        rest = replace(rig, index={}, moves={}, move_bindings=(), levels=(), solvers=())
        return cls(encode(rest), [*map(encode, parts)])

    def whole(self) -> Rig:
        return next(filter(None, self.unpack()))

    def unpack(self) -> Iterator[Rig | None]:
        """Yields None between parts, and at last the rig."""
        rig: Rig = _decode_rig(self.rest)
        for data in self.parts:
            yield None
            part: _Part = _decode_part(data)
            rig.index |= part.index
            rig.moves |= part.moves
            rig.move_bindings += part.move_bindings
            rig.levels += part.levels
            rig.solvers += part.solvers
        yield rig


def discard(rig: Rig) -> Iterator[None]:
    """Frees a rig's moves a few at a time, which takes as long as a tick if done at once."""
    while rig.moves:
        for _ in range(min(len(rig.moves), 4 * _MOVES_A_PART)):
            rig.moves.popitem()
        yield


def _batches(items: Iterable[Item], size: int) -> Iterator[tuple[Item, ...]]:
    remaining = iter(items)
    while batch := tuple(islice(remaining, size)):
        yield batch
