"""Plays fired moves, for the live engine, the bake and a seek alike."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from math import inf

import numpy as np

from marotte.motion.easing import smoothstep
from marotte.motion.moves.compiled import ALTERATION, LIVE_RANK, NEARLY_S, CompiledMove, CompiledStep, Firing

MAX_RUNS = 256  # Past this, the oldest is dropped, so that a flood of firings cannot stall a tick.
MAX_ALTERATIONS = 20_000  # Later ones are not made.

DriveOf = Callable[[str], float]


@dataclass
class MoveRun:
    """A firing under way. Times are on its own clock: the timeline's, or the live one."""

    firing: Firing
    step: int
    step_s: float  # When that step begins.
    values: dict[str, float] = field(default_factory=dict)  # Of the channels that the move sets.
    origins: dict[str, float] | None = None  # None until the step has begun.
    weight: float = 0.0
    passes_done: int = 0
    is_over: bool = False

    @property
    def is_live(self) -> bool:
        return self.firing.rank == LIVE_RANK


@dataclass
class MovesState:
    """The state of the timeline's moves at one moment."""

    runs: list[MoveRun] = field(default_factory=list)
    nudges: dict[str, float] = field(default_factory=dict)
    # The last values of channels that finished moves have set.
    left: dict[str, float] = field(default_factory=dict)
    altered: bytes = b""


class Mover:
    def __init__(self, moves: Mapping[str, CompiledMove]) -> None:
        self.moves = moves
        self.runs: list[MoveRun] = []
        self.timeline_nudges: dict[str, float] = {}
        self.live_nudges: dict[str, float] = {}
        self.altered = self._live_altered = b""  # Logs: of all moves, and of the live ones alone.
        self.snap_s: float | None = None  # When a held step of the timeline's last began.

    def fire(self, firing: Firing) -> MoveRun:
        run = MoveRun(firing, firing.first_step, firing.time_s)
        self.runs = [*self.runs[-MAX_RUNS:], run]
        return run

    def restore(self, state: MovesState) -> None:
        """Replaces the state of the timeline's moves. Live moves are not interrupted."""
        self.runs = [*deepcopy(state.runs), *(run for run in self.runs if run.is_live)]
        self.timeline_nudges = dict(state.nudges)
        self.altered = state.altered + self._live_altered

    def forget_live(self) -> None:
        """Drops live moves' nudges and all alterations. Call `restore` afterwards for the timeline's."""
        self.live_nudges.clear()
        self.altered = self._live_altered = b""

    def next_step_s(self) -> float:
        """When a step of the timeline's moves next begins or ends."""
        return min(
            (self._due_s(run) for run in self.runs if not run.is_live and not run.is_over), default=inf
        )

    def advance(
        self, timeline_s: float, live_s: float, drive_of: DriveOf
    ) -> dict[str, tuple[float, int, int]]:
        """For each channel that is being set: its value, its move's rank, and how many moves want it.

        A move that has just ended still gives its last values, once, and counts for none.
        """
        self.runs = [run for run in self.runs if not run.is_over]
        for run in self.runs:  # Which grows as steps fire other moves.
            self._advance(run, live_s if run.is_live else timeline_s, drive_of)
        claims: dict[str, tuple[float, int, int]] = {}
        for run in sorted(self.runs, key=lambda run: (not run.is_over, run.firing.rank, run.firing.fired_s)):
            for name, value in run.values.items():
                others = claims[name][2] if name in claims else 0
                claims[name] = value, run.firing.rank, others + (not run.is_over)
        return claims

    def _due_s(self, run: MoveRun) -> float:
        move = self.moves.get(run.firing.move)
        if move is None or run.origins is None or run.step >= len(move.steps):
            return run.step_s
        return run.step_s + move.steps[run.step].duration_s / run.firing.speed

    def _advance(self, run: MoveRun, now_s: float, drive_of: DriveOf) -> None:
        move, firing = self.moves.get(run.firing.move), run.firing
        if move is None or not move.steps:
            run.is_over = True
            return
        if len(run.values) != len(move.channels) or run.origins is None:
            run.values = {
                n: run.values[n] if n in run.values else self._start_value(n, drive_of) for n in move.channels
            }
        while not run.is_over and run.step_s <= now_s + NEARLY_S:
            if run.step >= len(move.steps):
                run.passes_done, run.step = run.passes_done + 1, 0
                run.is_over = not firing.has_another_pass(run.passes_done, run.step_s)
                continue
            if firing.end_step is not None and run.step >= firing.end_step:
                pass_end_s = run.step_s + move.length_s(run.step) / firing.speed
                if not firing.has_another_pass(run.passes_done + 1, pass_end_s):
                    run.is_over = True
                    break
            step = move.steps[run.step]
            if run.origins is None:
                self._begin(run, step, drive_of)
            end_s = run.step_s + step.duration_s / firing.speed
            is_done = now_s + NEARLY_S >= end_s
            part = 1.0 if is_done or not step.eased else max(now_s - run.step_s, 0) / (end_s - run.step_s)
            self._blend(run, move, step, smoothstep(part))
            if not is_done:
                break
            run.step, run.step_s, run.origins = run.step + 1, end_s, None

    def _start_value(self, name: str, drive_of: DriveOf) -> float:
        """The value that a move starts a channel from: that of a move which has just ended, or its drive."""
        ended = (run.values[name] for run in reversed(self.runs) if run.is_over and name in run.values)
        return next(ended, drive_of(name))

    def _begin(self, run: MoveRun, step: CompiledStep, drive_of: DriveOf) -> None:
        """Starts a step. A channel that it sets starts from its nudged value, and loses its nudges."""
        run.origins, run.weight = {}, 0.0
        for name in step.sets:
            nudged = self.timeline_nudges.pop(name, 0) + self.live_nudges.pop(name, 0)
            run.origins[name] = run.values.get(name, drive_of(name)) + nudged
        if step.alters and len(self.altered) < MAX_ALTERATIONS * ALTERATION.itemsize:
            self.altered += step.alters
            self._live_altered += step.alters * run.is_live
        if not (step.eased or run.is_live):
            self.snap_s = run.step_s
        for name in step.fires if len(self.runs) < 2 * MAX_RUNS else ():
            firing = run.firing
            inner = Firing(name, run.step_s, speed=firing.speed, rank=firing.rank, fired_s=firing.fired_s)
            self.runs.append(MoveRun(inner, 0, run.step_s))

    def _blend(self, run: MoveRun, move: CompiledMove, step: CompiledStep, weight: float) -> None:
        for name, target in step.sets.items():
            origin = target if name in move.choices else (run.origins or {}).get(name, target)
            run.values[name] = origin + (target - origin) * weight
        if (groups := step.groups) and 0 < weight < 1:
            names = np.array([*step.sets])[groups.channels]
            ends = [((run.origins or {}).get(name, target), target) for name, target in step.sets.items()]
            first, last = np.array(ends).T[:, groups.channels]
            angles = groups.blended(first, last, weight)
            run.values.update(zip(names.ravel().tolist(), angles.ravel().tolist(), strict=True))
        nudges = self.live_nudges if run.is_live else self.timeline_nudges
        for name, amount in step.nudges.items():
            nudges[name] = nudges.get(name, 0) + amount * (weight - run.weight)
        run.weight = weight
