"""Holds frames back for a link's time offset."""

from collections import deque
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Delay(Generic[Item]):
    def __init__(self) -> None:
        self.delay_s = 0.0
        self._waiting: deque[tuple[float, Item]] = deque()

    def add(self, item: Item | None, now_s: float) -> None:
        if item is not None:
            self._waiting.append((now_s, item))

    def newest(self, now_s: float) -> Item | None:
        """Of those that have fallen due since the last call."""
        item = None
        while self._waiting and self._waiting[0][0] + self.delay_s <= now_s:
            item = self._waiting.popleft()[1]
        return item

    def wait_s(self, now_s: float, longest_s: float) -> float:
        due_s = self._waiting[0][0] + self.delay_s - now_s if self._waiting else longest_s
        return min(max(due_s, 0), longest_s)
