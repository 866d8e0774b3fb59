"""Fires moves live, for buttons, programs and a cued script, and notes each firing for the take."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from itertools import count

from marotte.motion.moves.compiled import NEARLY_S, Firing
from marotte.motion.moves.mover import Mover, MoveRun
from marotte.motion.moves.script import ScriptLine

_LINES_A_TICK = 8  # Some may be shorter than a tick.


class LiveFirings:
    def __init__(self, mover: Mover, first_id: int = 1) -> None:
        self.now_s = 0.0
        self.unrecorded: list[Firing] = []  # For the take: new firings, and changed ones under the same id.
        self.line: ScriptLine | None = None
        self.lines_begun = 0
        self.speed = 1.0
        self._mover, self._ids = mover, count(first_id)
        self._lines: deque[ScriptLine] = deque()
        self._line_runs: list[MoveRun] = []
        self._line_end_s = 0.0

    def fire(self, firing: Firing) -> MoveRun:
        """Starts it now, ignoring its `time_s`."""
        return self._fire(replace(firing, time_s=self.now_s, fired_s=self.now_s))

    def release(self, run: MoveRun) -> None:
        """Lets it finish its current pass, and start no other."""
        if not run.is_over and run.firing.released_s is None:
            run.firing = replace(run.firing, released_s=self.now_s)
            self.unrecorded.append(run.firing)

    def release_move(self, move: str) -> None:
        for run in self.live_runs():
            if run.firing.move == move:
                self.release(run)

    def live_runs(self) -> list[MoveRun]:
        """Those fired live and not yet over, without those that another move fired."""
        return [run for run in self._mover.runs if run.is_live and run.firing.id and not run.is_over]

    def add_lines(self, lines: Iterable[ScriptLine]) -> None:
        self._lines.extend(lines)

    def release_line(self) -> None:
        for run in self._line_runs:
            self.release(run)
        self._line_end_s = min(self._line_end_s, self.now_s)

    def end_script(self) -> None:
        self.release_line()
        self._lines.clear()
        self.line, self._line_runs, self.lines_begun = None, [], 0

    @property
    def is_idle(self) -> bool:
        return self.line is None and not self._lines

    def set_speed(self, speed: float) -> None:
        """Sets the script's speed, which each running move takes on at its next step."""
        self._line_end_s = self.now_s + max(self._line_end_s - self.now_s, 0) * self.speed / speed
        self.speed = speed

    def advance(self) -> None:
        """Call this before the mover advances to `now_s`."""
        self._line_runs = [self._at_speed(run) for run in self._line_runs]
        for _ in range(_LINES_A_TICK):
            if self.is_idle or not self._next_line():
                break

    def _next_line(self) -> bool:
        start_s = self.now_s
        if self.line is not None:
            start_s = max([self._line_end_s, *map(self._end_s, self._line_runs)])
            if start_s > self.now_s + NEARLY_S:
                return False
        self.line, self._line_runs = self._lines.popleft() if self._lines else None, []
        if self.line:
            self.lines_begun += 1
            self._line_end_s = start_s + self.line.wait_s / self.speed
            self._line_runs = [
                self._fire(Firing(part.move, start_s, part.count, speed=self.speed, fired_s=start_s))
                for part in self.line.parts
            ]
        return True

    def _fire(self, firing: Firing) -> MoveRun:
        run = self._mover.fire(replace(firing, id=next(self._ids)))
        self.unrecorded.append(run.firing)
        return run

    def _end_s(self, run: MoveRun) -> float:
        """When it ends, if that is with this pass. Otherwise later than now."""
        move = self._mover.moves.get(run.firing.move)
        if run.is_over or move is None or not move.steps:
            return run.step_s
        end_s = run.step_s + move.length_s(run.step) / run.firing.speed
        return (
            max(end_s, self.now_s + 1) if run.firing.has_another_pass(run.passes_done + 1, end_s) else end_s
        )

    def _at_speed(self, run: MoveRun) -> MoveRun:
        """If the script's speed has changed and the run's step is over, fires the rest at the new speed."""
        firing, move = run.firing, self._mover.moves.get(run.firing.move)
        if firing.speed == self.speed or run.is_over or move is None or run.step >= len(move.steps):
            return run
        cut_s = run.step_s + move.steps[run.step].duration_s / firing.speed
        ends_pass = run.step + 1 == len(move.steps)
        if cut_s > self.now_s + NEARLY_S or (
            ends_pass and not firing.has_another_pass(run.passes_done + 1, cut_s)
        ):
            return run
        run.firing = replace(firing, count=run.passes_done + 1, end_step=run.step + 1)
        self.unrecorded.append(run.firing)
        left = firing.count and firing.count - run.passes_done - ends_pass
        first_step = 0 if ends_pass else run.step + 1
        return self._fire(replace(firing, time_s=cut_s, count=left, speed=self.speed, first_step=first_step))
