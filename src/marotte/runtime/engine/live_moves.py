"""The engine's moves: from buttons, commands and a cued script, and noted for the take."""

import time
from dataclasses import replace

from marotte.motion.drivers.arbiter import Arbiter
from marotte.motion.drivers.buttons import Buttons
from marotte.motion.moves.compiled import Firing
from marotte.motion.moves.live_firings import LiveFirings
from marotte.motion.moves.mover import MoveRun
from marotte.motion.rigs.rig import MoveBinding, Rig
from marotte.motion.rigs.rigging import RELEASE, STOP
from marotte.runtime.engine.messages import EndScript, Fire, Prompting, Release, ScriptLines, SetScriptSpeed

MoveOrder = Fire | Release | SetScriptSpeed | EndScript | ScriptLines
_NO_SCRIPT = -1


class LiveMoves:
    def __init__(self, rig: Rig, arbiter: Arbiter) -> None:
        # Ids from the clock, so that an engine that restarts within a take repeats none.
        self.buttons, self.firings = Buttons(rig), LiveFirings(arbiter.mover, first_id=time.time_ns() // 1000)
        self.is_stop_pressed = False
        self._arbiter = arbiter
        self._held: list[tuple[MoveBinding, MoveRun]] = []
        self._stepping: MoveRun | None = None
        self._orders: list[MoveOrder] = []
        self._cue, self._ended_cue, self._script = 0, 0, ""

    def order(self, order: MoveOrder) -> None:
        self._orders.append(order)

    def halt(self) -> None:
        """Ends the script and every live move at once, for STOP."""
        self._orders = [EndScript()]
        for run in self._arbiter.mover.runs:
            run.is_over |= run.is_live

    def advance(self, elapsed_s: float) -> float:
        """Returns the time on the live moves' clock."""
        firings = self.firings
        firings.now_s += elapsed_s
        if self._orders:
            for order in self._orders:
                self._carry_out(order)
            self._orders = []
        if self._stepping and self._stepping.is_over:
            self._arbiter.hold_against_timeline(self._stepping.values)
            self._stepping = None
        for binding in self.buttons.advance():
            self._press(binding)
        if self._held:
            for binding, run in self._held:
                if not self.buttons.is_down(binding):
                    firings.release(run)
            self._held = [(binding, run) for binding, run in self._held if run.firing.released_s is None]
        if not firings.is_idle:
            firings.advance()
        return firings.now_s

    def firings_for_take(self, take_s: float, is_first: bool) -> list[Firing]:
        """Those new or changed since the last call, or all running if `is_first`, with now as `take_s`."""
        firings = self.firings
        fired = [run.firing for run in firings.live_runs()] if is_first else firings.unrecorded

        def in_take(time_s: float) -> float:
            return take_s + (time_s - firings.now_s)

        timed = [
            replace(
                firing,
                time_s=in_take(firing.time_s),
                fired_s=in_take(firing.fired_s),
                released_s=None if firing.released_s is None else in_take(firing.released_s),
            )
            for firing in fired
        ]
        firings.unrecorded = []
        return timed

    def prompting(self) -> Prompting:
        firings = self.firings
        moves = sorted(
            {run.firing.move for run in self._arbiter.mover.runs if run.is_live and not run.is_over}
        )
        line = firings.line.number if firings.line else 0
        return Prompting(self._cue, self._script, line, firings.lines_begun, firings.speed, moves)

    def _press(self, binding: MoveBinding) -> None:
        if binding.move.rpartition(".")[2] == RELEASE:
            self.firings.release_line()
        elif binding.move.rpartition(".")[2] == STOP:  # Armed or not.
            self.is_stop_pressed = True
        elif self._arbiter.is_armed(binding.move):
            run = self.firings.fire(Firing(binding.move, 0, count=0 if binding.repeat else 1))
            self._held += [(binding, run)] if binding.repeat else []

    def _carry_out(self, order: MoveOrder) -> None:
        firings = self.firings
        match order:
            case Fire(move, count, None):
                firings.fire(Firing(move, 0, count))
            case Fire(move, _, int(step)):
                self._stepping = firings.fire(Firing(move, 0, first_step=step, end_step=step + 1))
            case Release(None):
                firings.release_line()
            case Release(str(move)):
                firings.release_move(move)
            case SetScriptSpeed(speed):
                firings.set_speed(speed)
            case EndScript():
                firings.end_script()
                self._cue, self._ended_cue, self._script = _NO_SCRIPT, self._cue, ""
            case ScriptLines(cue, name, lines) if cue != self._ended_cue:
                if cue != self._cue:
                    firings.end_script()
                    self._cue, self._ended_cue, self._script = cue, self._cue, name
                firings.add_lines(lines)
