"""A picture across the top of the terminal, under which an application's own text scrolls."""

import os
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from marotte.film.terminal.screen import RESTORE_CURSOR, SAVE_CURSOR, TerminalPane, fitting, write
from marotte.film.terminal.signals import is_in_background
from marotte.picture.drawing import Color, Drawing

_LONGEST_PAINT_S = 1.0


class Banner:
    """Only one thread calls `show`. Any thread, or a signal handler, may call `put_away`."""

    def __init__(self, backdrop: Color) -> None:
        self._backdrop = backdrop
        self._window: os.terminal_size | None = None
        self._painting = threading.Lock()
        self._hidden_count = 0

    def show(self, drawing: Drawing) -> None:
        with self._painting:
            if self._hidden_count or is_in_background():
                self._window = None
                return
            if (window := shutil.get_terminal_size()) != self._window:
                self._window = window
                _, rows = fitting(drawing, window.columns, window.lines * 7 // 10)
                self._pane = TerminalPane(0, 0, window.columns, rows, self._backdrop)
                # What was there goes up into the scroll-back, and is not painted over.
                write(f"\x1b[r\x1b[{window.lines}H{chr(10) * window.lines}\x1b[{rows + 1}r\x1b[{rows + 1}H")
            self._pane.show(drawing)

    @contextmanager
    def put_away(self) -> Iterator[None]:
        """Hides the picture for the block, so that the whole window scrolls."""
        try:
            self._hide()
            yield
        finally:
            self._hidden_count -= 1

    def close(self) -> None:
        self._hide()

    def _hide(self) -> None:
        # A signal may have struck inside a print, which then holds stdout's buffer, and the painter with it.
        has_lock = self._painting.acquire(timeout=_LONGEST_PAINT_S)
        try:
            self._hidden_count += 1
            if self._window:
                self._window = None
                with suppress(OSError, ValueError):  # The window has been closed.
                    os.write(sys.stdout.fileno(), f"{SAVE_CURSOR}\x1b[r{RESTORE_CURSOR}".encode())
        finally:
            if has_lock:
                self._painting.release()
