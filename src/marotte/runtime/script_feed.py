"""Sends a script of any length to the engine, a few hundred lines ahead of the one being performed."""

import queue
import secrets
import threading
from collections import deque
from collections.abc import Iterator

from marotte.errors import MarotteError
from marotte.motion.moves.script import ScriptLine, SpokenLine
from marotte.runtime.engine.messages import Prompting, ScriptLines
from marotte.runtime.speech.messages import SayLine

_LINES_AHEAD = 512


class ScriptFeed:
    """`lines` is read in a thread, since a pipe may keep it waiting."""

    def __init__(self, name: str, lines: Iterator[ScriptLine]) -> None:
        self._sayings: list[SpokenLine] = []  # Of lines that have begun.
        self.is_over = False
        self.error: MarotteError | None = None  # All the lines before it are performed first.
        self._name = name
        self._read: queue.Queue[ScriptLine | None] = queue.Queue(_LINES_AHEAD)
        self._waiting: deque[ScriptLine] = deque()  # Sent, but not begun.
        self._is_read = False
        self._start_cue()
        threading.Thread(target=self._fill, args=(lines,), daemon=True).start()

    def _start_cue(self) -> None:
        self._cue, self._begun, self._is_sent, self._is_taken = 1 + secrets.randbits(48), 0, False, False

    def _fill(self, lines: Iterator[ScriptLine]) -> None:
        try:
            for line in lines:
                self._put(line)
                if self.is_over:
                    return
        except MarotteError as error:
            self.error = error
        self._put(None)

    def _put(self, line: ScriptLine | None) -> None:
        while not self.is_over:
            try:
                return self._read.put(line, timeout=1)
            except queue.Full:
                continue
        return None

    def orders(self, engine: Prompting | None) -> list[ScriptLines | SayLine]:
        """The messages to publish now, given the engine's latest report."""
        lines, sayings, self._sayings = self._more(engine), self._sayings, []
        return [*filter(None, [lines]), *map(SayLine, sayings)]

    def _more(self, engine: Prompting | None) -> ScriptLines | None:
        """The lines to send now.

        `engine` is None while it restarts, and unbegun lines are then sent again.
        """
        if engine is None or (self._is_taken and engine.cue == 0):
            self._start_cue()
            return None
        if engine.cue == self._cue:
            self._is_taken = True
            for _ in range(engine.lines_begun - self._begun):
                self._sayings += filter(None, [self._waiting.popleft().saying])
            self._begun = engine.lines_begun
            self.is_over |= self._is_read and not self._waiting and not engine.line
        elif self._is_taken:  # It was ended, or another was cued.
            self.is_over = True
        lines = [] if self._is_sent else list(self._waiting)
        while not self._is_read and len(self._waiting) < _LINES_AHEAD and not self._read.empty():
            if (line := self._read.get()) is None:
                self._is_read = True
            else:
                self._waiting.append(line)
                lines.append(line)
        if self.is_over or (self._is_sent and not lines):
            return None
        self._is_sent = True
        return ScriptLines(self._cue, self._name, lines)
