"""A program in a real pty, and the screen that it makes."""

import fcntl
import os
import pty
import select
import signal
import struct
import subprocess
import termios
from contextlib import contextmanager, suppress

import numpy as np
import pyte
from running import wait_until

from marotte.film.terminal.painter import BLOCKS


class Terminal:
    def __init__(self, command, columns, lines, environment):
        self._ours, self.theirs = pty.openpty()
        self.screen, self.output = pyte.Screen(columns, lines), b""
        self._stream = pyte.ByteStream(self.screen)
        self._set_size(columns, lines)
        self.settings = termios.tcgetattr(self.theirs)
        inherited = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES", "NO_COLOR")}
        ends = dict.fromkeys(("stdin", "stdout", "stderr"), self.theirs)
        env = inherited | {"TERM": "xterm-256color", "COLORTERM": "truecolor"} | environment
        self.process = subprocess.Popen([*map(str, command)], env=env, start_new_session=True, **ends)

    def _set_size(self, columns, lines):
        fcntl.ioctl(self._ours, termios.TIOCSWINSZ, struct.pack("4H", lines, columns, 0, 0))

    def resize(self, columns, lines):
        self.screen.resize(lines, columns)
        self._set_size(columns, lines)

    def stop_echoing(self):
        """A pty that is read slowly echoes in the middle of an escape sequence."""
        settings = termios.tcgetattr(self.theirs)
        settings[3] &= ~termios.ECHO
        termios.tcsetattr(self.theirs, termios.TCSANOW, settings)

    def type(self, keys):
        os.write(self._ours, keys.encode())

    def read(self):
        while select.select([self._ours], [], [], 0)[0]:
            self.output += (data := os.read(self._ours, 1 << 16))
            self._stream.feed(data)
        return "\n".join(self.screen.display)

    def wait_for(self, condition):
        return wait_until(lambda: self.read() and condition())

    def wait_text(self, text):
        self.wait_for(lambda: text in self.read())

    def wait_end(self):
        self.wait_for(lambda: self.process.poll() is not None)
        self.read()
        return self.process.returncode

    def pixels(self):
        return screen_pixels(self.screen)

    def close(self):
        with suppress(ProcessLookupError):
            self.process.send_signal(signal.SIGKILL)
        self.process.wait()
        os.close(self._ours)
        os.close(self.theirs)


def screen_pixels(screen):
    """The part of the screen that holds block characters, with 4 by 8 pixels a cell."""
    cells = [(y, x, c) for y, row in screen.buffer.items() for x, c in row.items() if c.data in BLOCKS]
    pixels = np.zeros((screen.lines * 8, screen.columns * 4, 3), np.uint8)
    for y, x, cell in cells:
        front, behind = (np.frombuffer(bytes.fromhex(color), np.uint8) for color in (cell.fg, cell.bg))
        pixels[y * 8 : y * 8 + 8, x * 4 : x * 4 + 4] = np.where(BLOCKS[cell.data][..., None], front, behind)
    rows, columns = zip(*(cell[:2] for cell in cells), strict=True) if cells else ([0], [0])
    return pixels[min(rows) * 8 : max(rows) * 8 + 8, min(columns) * 4 : max(columns) * 4 + 4]


@contextmanager
def terminal(*command, columns=80, lines=24, **environment):
    opened = Terminal(command, columns, lines, environment)
    try:
        yield opened
    finally:
        opened.close()
