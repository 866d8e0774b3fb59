"""Moves, compiled, and firings of them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from itertools import count
from zlib import crc32

import numpy as np

from marotte.motion.channel import Channel, ranges_of
from marotte.motion.rigs.checks import RigError
from marotte.motion.rigs.rigging import Move
from marotte.motion.swing_twist import ANGLES, RotationGroups

NEARLY_S = 1e-6  # Two times this close are the same moment.
ALTERATION = np.dtype("<u4")  # A log is the numbers of alterations, as bytes, in the order performed.
LIVE_RANK = 2**15 - 1
_MAX_FIRED_IN_ALL = 256  # By one pass of a move, at any depth.


@dataclass(frozen=True)
class CompiledStep:
    duration_s: float
    eased: bool
    sets: dict[str, float]
    nudges: dict[str, float]
    fires: tuple[str, ...]
    alters: bytes  # As in a log.
    groups: RotationGroups | None  # Among `sets`.


@dataclass(frozen=True)
class CompiledMove:
    steps: tuple[CompiledStep, ...]
    channels: tuple[str, ...]  # Those that it sets, which are its own for as long as it runs.
    choices: tuple[str, ...]

    def length_s(self, first_step: int = 0, end_step: int | None = None) -> float:
        return sum(step.duration_s for step in self.steps[first_step:end_step])


@dataclass(frozen=True)
class Firing:
    """A move performed one or more times in a row. Each time is a pass."""

    move: str  # PUPPET.MOVE
    time_s: float
    count: int = 1  # 0 repeats until released.
    released_s: float | None = None  # No pass but the first begins from here on.
    speed: float = 1.0
    first_step: int = 0  # Of the first pass.
    end_step: int | None = None  # Of the last pass.
    id: int = 0
    # Where two moves set one channel, the higher rank has it, and then the one that was fired later.
    rank: int = LIVE_RANK
    fired_s: float = 0.0

    def has_another_pass(self, passes_done: int, time_s: float) -> bool:
        """Whether a further pass begins at this time."""
        is_released = self.released_s is not None and time_s >= self.released_s - NEARLY_S
        return not is_released and (self.count == 0 or passes_done < self.count)

    def passes(self, move: CompiledMove, until_s: float) -> Iterator["Firing"]:
        """Each pass that begins before `until_s`, as a firing of its own."""
        time_s, first_step = self.time_s, self.first_step
        for done in count(1):
            if time_s >= until_s - NEARLY_S:
                return
            next_s = time_s + move.length_s(first_step) / self.speed
            is_last = not move.steps or not self.has_another_pass(done, next_s)
            end_step = self.end_step if is_last else None
            yield replace(
                self, time_s=time_s, count=1, released_s=None, first_step=first_step, end_step=end_step
            )
            if is_last:
                return
            time_s, first_step = next_s, 0


def altering_move(alteration: str) -> str:
    """The name of the generated move by which a guest's alteration is recorded as a firing."""
    return f"alter-{crc32(alteration.encode()):08x}"


def compile_moves(
    puppet: str, moves: Mapping[str, Move], own: Mapping[str, Channel], alterations: list[str]
) -> dict[str, CompiledMove]:
    """By PUPPET.MOVE. The alterations that they make are appended to `alterations`. Raises RigError."""
    altered = dict.fromkeys(name for move in moves.values() for step in move.steps for name in step.alter)
    numbers = {name: number for number, name in enumerate(altered, len(alterations))}
    alterations += (f"{puppet}.{name}" for name in altered)
    fired = {name: [other for step in move.steps for other in step.fire] for name, move in moves.items()}
    try:
        order = list(TopologicalSorter(fired).static_order())
    except CycleError as error:
        cycle = " → ".join(reversed(error.args[1]))
        raise RigError(puppet, ("moves",), f"these moves fire each other: {cycle}. Break the ring.") from None
    in_all: dict[str, int] = {}
    for name in order:
        in_all[name] = sum(1 + in_all[other] for other in fired[name])
        if in_all[name] > _MAX_FIRED_IN_ALL:
            raise RigError(puppet, ("moves", name), f"it fires more than {_MAX_FIRED_IN_ALL} moves in all.")

    def full(values: Mapping[str, float]) -> dict[str, float]:
        return {own[name].name: value for name, value in values.items()}

    compiled = {}
    for name, move in moves.items():
        steps = tuple(
            CompiledStep(
                s.duration_s,
                s.eased,
                full(s.set),
                full(s.nudge),
                tuple(f"{puppet}.{n}" for n in s.fire),
                np.array([numbers[name] for name in s.alter], ALTERATION).tobytes() if s.alter else b"",
                _groups_set(s.set, own),
            )
            for s in move.steps
        )
        channels = [own[channel] for channel in dict.fromkeys(c for step in move.steps for c in step.set)]
        choices = tuple(channel.name for channel in channels if channel.choices)
        compiled[f"{puppet}.{name}"] = CompiledMove(
            steps, tuple(channel.name for channel in channels), choices
        )
    return compiled


def _groups_set(sets: Mapping[str, float], own: Mapping[str, Channel]) -> RotationGroups | None:
    if not any(name.endswith(ANGLES) for name in sets):  # Most steps, and there may be thousands.
        return None
    return RotationGroups.among([*sets], *ranges_of([own[name] for name in sets]))
