"""The board that `marotte onboard` drives. It opens in the background, and again whenever it is lost."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

from marotte.document.links.board import Board, BoardLost, Outputs
from marotte.document.links.board_link import BoardLink
from marotte.document.links.port_config import PortConfig

_RETRY_S = 0.5
_GATHER_S = 0.1  # Ports come a few at a time, and one opening should do for them all.


class LocalBoard:
    def __init__(self, link: BoardLink, log: Callable[[str], None]) -> None:
        self.board: Board | None = None
        self.is_lost = False
        self._link, self._log, self._logged = link, log, ""
        self._configs: Sequence[PortConfig] = ()
        self._opener = ThreadPoolExecutor(1)
        self._opening: Future[tuple[Board, dict[int, float]]] | None = None
        self._open_s = 0.0
        self._is_stale = False  # What is being opened has other ports or inputs by now.

    def want_inputs(self, inputs: tuple[int, ...], now_s: float) -> None:
        if inputs != self._link.inputs:
            self._link = replace(self._link, inputs=inputs)
            self.reopen(now_s)

    def configure(self, configs: Sequence[PortConfig], now_s: float) -> None:
        self._configs, self._is_stale = configs, True
        self._attempt(lambda board: board.configure(configs), now_s)

    def reopen(self, now_s: float) -> None:
        """A board tells where its servos are only as it is opened."""
        self._close()
        self._is_stale, self._open_s = True, now_s + _GATHER_S

    def update(self, now_s: float) -> dict[int, float] | None:
        """Returns its servos' positions if it has just been opened."""
        self._attempt(lambda board: board.listen(), now_s)
        if self.board:
            self._log_once(f"Driving {self.board.name}{self.board.problem and ', but '}{self.board.problem}.")
        elif self._opening is None and now_s >= self._open_s:
            self._opening, self._is_stale = self._opener.submit(_opened, self._link, self._configs), False
        elif self._opening and self._opening.done():
            opening, self._opening = self._opening, None
            try:
                self.board, positions = opening.result()
            except (BoardLost, OSError) as error:
                self._on_lost(error, now_s)
                return None
            self.is_lost = False
            if not self._is_stale:
                return positions
            self._close()
        return None

    def is_free(self, now_s: float) -> bool:
        return self._attempt(lambda board: not board.is_busy(), now_s) is True

    def write(self, outputs: Outputs, is_stopped: bool, now_s: float) -> None:
        self._attempt(lambda board: board.write(outputs, is_stopped), now_s)

    def close(self) -> None:
        self._close()
        self._opener.shutdown()
        with suppress(BoardLost, OSError):
            if self._opening:
                self._opening.result()[0].close()

    def _attempt(self, act: Callable[[Board], object], now_s: float) -> object:
        try:
            return self.board and act(self.board)
        except (BoardLost, OSError) as error:
            self._on_lost(error, now_s)
            return None

    def _on_lost(self, error: Exception, now_s: float) -> None:
        self._close()
        self.is_lost, self._open_s = True, now_s + _RETRY_S
        self._log_once(f"Waiting for {self._link.to}: {error}.")

    def _close(self) -> None:
        if self.board:
            self.board.close()
        self.board = None

    def _log_once(self, text: str) -> None:
        if text != self._logged:
            self._log(text)
        self._logged = text


def _opened(link: BoardLink, configs: Sequence[PortConfig]) -> tuple[Board, dict[int, float]]:
    board = link.open()
    try:
        board.configure(configs)
        return board, board.positions()
    except (BoardLost, OSError):
        board.close()
        raise
