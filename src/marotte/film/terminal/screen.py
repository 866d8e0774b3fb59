"""The terminal that a face is shown in."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rich.console import Console

from marotte.film.terminal.painter import CellWriter, Colors, paint_cells
from marotte.picture.drawing import Color, Drawing

SAVE_CURSOR, RESTORE_CURSOR = "\x1b7", "\x1b8"
_HOLD_PAINTING, _PAINT = "\x1b[?2026h", "\x1b[?2026l"  # Terminals that know these never show half a frame.
_MAX_ROWS = 100  # A larger face would only be slower.


def terminal_colors() -> Colors:
    console = Console(force_terminal=True, legacy_windows=False)
    if console.no_color or console.color_system is None:
        return "none"
    return "true" if console.color_system == "truecolor" else "256"


def write(text: str) -> None:
    """Writes to the terminal in one call, so that the application's own output cannot come in the middle."""
    with suppress(OSError, ValueError):  # The window has been closed.
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()


def fitting(drawing: Drawing, columns: int, rows: int) -> tuple[int, int]:
    """The most columns and rows, within these, that keep the drawing's shape."""
    left, top, right, bottom = drawing.box
    columns_a_row = 2 * (right - left) / (bottom - top)
    rows = max(min(rows, int(columns / columns_a_row), _MAX_ROWS), 1)
    return max(min(round(rows * columns_a_row), columns), 1), rows


class TerminalPane:
    """A place in the window, where a picture is kept up to date without moving the cursor."""

    def __init__(self, top: int, left: int, columns: int, rows: int, backdrop: Color) -> None:
        self._size, self._backdrop = (columns, rows), backdrop
        self._writer = CellWriter(terminal_colors(), top, left)

    def show(self, drawing: Drawing) -> None:
        if changes := self._writer.changes(paint_cells(drawing, *self._size, self._backdrop)):
            write(_HOLD_PAINTING + SAVE_CURSOR + changes + RESTORE_CURSOR + _PAINT)


@contextmanager
def whole_window() -> Iterator[None]:
    """Uses the alternate screen, with no cursor and no wrapping, for the block."""
    try:
        write("\x1b[?1049h\x1b[?25l\x1b[?7l")
        yield
    finally:
        write(f"{_PAINT}\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l")
