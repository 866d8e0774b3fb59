"""A board that is not there, with servos that lag as small ones do."""

import time
from collections.abc import Sequence

from marotte.document.links.link import Link
from marotte.document.links.patching import Outlet
from marotte.links.boards.base import Board, Outputs

_SHAFT_SPEED_US_S = 5500.0  # 60° in 0.12 s.


class SimulatedBoard(Board):
    name = "Simulated board"
    is_guarded = True

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._written_s = time.monotonic()

    def lay_out(self, outlets: Sequence[Outlet]) -> None:
        self._servos = {outlet.number for outlet in outlets if outlet.kind == "servo"}

    def write(self, outputs: Outputs, is_stopped: bool) -> None:
        was_s, self._written_s = self._written_s, time.monotonic()
        reach = _SHAFT_SPEED_US_S * (self._written_s - was_s)
        for number in self._servos:
            if (asked := outputs.get(number)) is not None:
                shaft = self.measured.get(number, asked)
                self.measured[number] = min(max(asked, shaft - reach), shaft + reach)
