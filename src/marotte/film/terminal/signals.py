"""Lets a terminal be put right before a signal stops or ends the program."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass


def _known(*names: str) -> tuple[int, ...]:
    return tuple(getattr(signal, name) for name in names if hasattr(signal, name))


STOPPING = _known("SIGTSTP")
ENDING = _known("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")


@dataclass
class _Handler:
    act: Callable[[int], None]
    pid: int | None  # None once its block has ended.

    def __call__(self, number: int, _: object) -> None:
        current: object = signal.getsignal(number)
        if current is not self:  # The application's handler is passing it on.
            return
        # A forked child inherits the handler, but the terminal is not its to put right.
        (self.act if self.pid == os.getpid() else act_by_default)(number)


@contextmanager
def handling(numbers: Iterable[int], act: Callable[[int], None]) -> Iterator[None]:
    """Calls `act` on those of these signals that nothing else handles or ignores. Main thread only."""
    handler = _Handler(act, os.getpid())
    taken = [number for number in numbers if _is_main_thread() and _is_free(number)]
    for number in taken:
        signal.signal(number, handler)
    try:
        yield
    finally:
        handler.pid = None
        for number in taken:
            if _is_main_thread() and signal.getsignal(number) is handler:
                signal.signal(number, signal.SIG_DFL)


def act_by_default(number: int) -> None:
    """Does what the signal does by default: ends the program, or stops it until it is continued."""
    handler = signal.signal(number, signal.SIG_DFL)
    try:
        signal.raise_signal(number)
    finally:
        signal.signal(number, handler)


def stop_job() -> None:
    """Stops the whole process group, as Ctrl+Z does when the terminal is not in raw mode."""
    if sys.platform != "win32":
        os.killpg(os.getpgrp(), signal.SIGTSTP)


def is_in_background() -> bool:
    """Whether this is a background job, which must not paint in the terminal."""
    if sys.platform != "win32":
        with suppress(OSError, ValueError):  # It is not this session's terminal.
            return os.tcgetpgrp(sys.stdout.fileno()) != os.getpgrp()
    return False


def _is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def _is_free(number: int) -> bool:
    handler = signal.getsignal(number)
    return handler.pid != os.getpid() if isinstance(handler, _Handler) else handler == signal.SIG_DFL
