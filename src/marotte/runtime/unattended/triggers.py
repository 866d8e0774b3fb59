"""Turns signals' levels into the firings of triggers."""

from collections.abc import Sequence
from math import inf

from marotte.document.playlist import Trigger


class Triggers:
    """One that is active from the start has not fired, as a sensor that is warming up shows."""

    def __init__(self, triggers: Sequence[Trigger]) -> None:
        self._triggers = triggers
        self._is_ready = [False] * len(triggers)  # It has been seen at rest since it last fired.
        self._due_s = [inf] * len(triggers)
        self._pressed_s = [-inf] * len(triggers)

    def note_level(self, signal: str, is_high: bool, now_s: float) -> None:
        for number, trigger in enumerate(self._triggers):
            is_active = is_high != trigger.invert
            if trigger.input != signal:
                continue
            if trigger.is_message:
                if is_active and now_s - self._pressed_s[number] >= trigger.debounce_s:
                    self._due_s[number] = self._pressed_s[number] = now_s
            elif not is_active:
                self._is_ready[number] = True
                self._due_s[number] = self._due_s[number] if self._due_s[number] <= now_s else inf
            elif self._is_ready[number]:
                self._is_ready[number], self._due_s[number] = False, now_s + trigger.debounce_s

    def fired(self, now_s: float) -> list[Trigger]:
        numbers = [number for number, due_s in enumerate(self._due_s) if due_s <= now_s]
        for number in numbers:
            self._due_s[number] = inf
        return [self._triggers[number] for number in numbers]
