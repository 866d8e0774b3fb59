"""What every kind of input has, and what it reports to."""

from collections.abc import Collection, Mapping
from typing import Protocol

from marotte.motion.drivers.streams import Streamer


class Sink(Protocol):
    def connect(self, device: str, lasting: bool = False) -> None: ...

    def disconnect(self, device: str) -> None: ...

    def signal(self, device: str, name: str, value: float) -> bool:
        """For bindings. False if there is no room for it."""

    def touch(self, values: Mapping[str, float], let_go: Collection[str] = ()) -> None:
        """Straight onto channels."""

    def stream(self, streamer: Streamer, values: Mapping[str, float], is_last: bool = False) -> None:
        """Onto channels, for as long as more keep coming. Those that the show lacks are passed over."""


class Input:
    summary = ""
    ok = True
    received = 0
    dropped = 0
    channels: Collection[str] = ()  # The show's, kept up to date from outside.
    moves: Collection[str] = ()
    wanted: Collection[str] | None = None  # Signals that something answers to. None is all, as for Learn.

    def look_again(self) -> None:
        """The user is about to move something, perhaps newly plugged in."""

    def read(self, sink: Sink, timeout_s: float) -> None:
        """Pass on all that has happened, waiting at most this long for something to."""
        raise NotImplementedError
