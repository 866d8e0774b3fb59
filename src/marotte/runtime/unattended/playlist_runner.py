"""Gives the transport commands that play a playlist's routines."""

import random
from collections.abc import Iterable
from math import inf

from marotte.document.playlist import Playlist, Span, Trigger
from marotte.runtime.recorder.messages import (
    Pause,
    Play,
    Seek,
    SetLoop,
    SetRange,
    Transport,
    TransportCommand,
)

_REPEAT_AFTER_S = 10.0  # A recorder that was killed may have lost the commands that it was sent.


class PlaylistRunner:
    def __init__(self, playlist: Playlist, routines: list[str], spans: dict[str, Span], loops: bool) -> None:
        self._playlist, self._routines, self._spans = playlist, routines, spans
        self._is_endless = loops or bool(playlist.triggers)
        self._gap_s = playlist.gap_s if playlist.gap_s is not None else inf if playlist.triggers else 0
        self.routine = ""  # Playing, or about to.
        self.begun = 0
        self._coming: list[str] = []
        self._last = ""
        self._ended_s = -inf
        self._due_s: float | None = None
        self._runs: int | None = None  # The transport's, when it was told to begin what is wanted.
        self._commanded_s = -inf

    @property
    def is_over(self) -> bool:
        return not (self._is_endless or self.routine or self.begun < len(self._routines))

    def commands(
        self, transport: Transport, fired: Iterable[Trigger], now_s: float
    ) -> list[TransportCommand]:
        if self._due_s is None:
            self._due_s = now_s + self._gap_s if self._playlist.triggers else now_s
        if self._runs is not None and transport.runs > self._runs:
            if self.routine:
                self._ended_s, self._due_s = now_s, now_s + self._gap_s
            self._begin("")
        for trigger in fired:
            if trigger.interrupt if self.routine else now_s - self._ended_s >= trigger.cooldown_s:
                self._begin(trigger.routine or self._next())
        if not self.routine and now_s >= self._due_s and not self.is_over:
            self._begin(self._next())
        return [] if self.is_over else self._transport_commands(transport, now_s)

    def _begin(self, routine: str) -> None:
        self.routine, self._runs, self._commanded_s = routine, None, -inf
        self.begun += bool(routine)

    def _next(self) -> str:
        if not self._coming:
            self._coming = [*self._routines]
            if self._playlist.shuffle:
                random.shuffle(self._coming)
                if self._coming[0] == self._last:
                    self._coming.append(self._coming.pop(0))
        self._last = self._coming.pop(0)
        return self._last

    def _transport_commands(self, transport: Transport, now_s: float) -> list[TransportCommand]:
        """Each part begins from a pause, so that the transport's count of runs tells when it is over."""
        name, is_paused = self.routine or self._playlist.idle, transport.mode == "paused"
        is_overdue = now_s - self._commanded_s > _REPEAT_AFTER_S
        if not is_paused and self._runs is None and is_overdue:
            self._commanded_s = now_s
            return [Pause()]
        if not (is_paused and name and (self._runs is None or is_overdue)):
            return []
        self._runs, self._commanded_s = transport.runs, now_s
        start_s, end_s = self._spans[name]
        if self.routine:
            return [SetLoop(False), Seek(start_s), Play(end_s - start_s)]
        return [SetRange((start_s, end_s)), SetLoop(True), Seek(start_s), Play()]
