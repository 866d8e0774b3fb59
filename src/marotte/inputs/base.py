"""The protocol of an input, and what it reports to."""

from collections.abc import Collection, Mapping
from typing import Protocol

from marotte.document.input_kinds import InputKind
from marotte.document.specs import Spec
from marotte.ipc.bus import Ticket
from marotte.motion.drivers.streams import Streamer


class Sink(Protocol):
    """Takes what an input has read to the engine. No method blocks."""

    def connect(self, device: str, lasting: bool = False) -> None:
        """Comes before a device's signals, and may be repeated. `device` is any name of up to 80 characters.

        A `lasting` device's signals keep their values when the input's process ends.
        """

    def disconnect(self, device: str) -> None:
        """Its signals hold for a moment, and then ease to rest."""

    def signal(self, device: str, name: str, value: float) -> bool:
        """Sets the signal `name`, such as `gpio:17`, for bindings. False if the device has too many."""

    def touch(self, values: Mapping[str, float], let_go: Collection[str] = ()) -> None:
        """Drives channels, by `PUPPET.CHANNEL`, until they are let go."""

    def stream(self, streamer: Streamer, values: Mapping[str, float], is_last: bool = False) -> None:
        """Drives channels for as long as more values keep coming. Unknown channels are ignored."""


class Input(InputKind):
    """A kind of input. It is read in a process of its own, which is restarted if it raises."""

    summary = ""  # For the list of devices. By default, its title.
    ok = True  # False while the device is missing or faulty.
    received = 0
    dropped = 0  # Messages that were malformed or unknown.
    # Marotte keeps these three up to date.
    channels: Collection[str] = ()
    moves: Collection[str] = ()
    wanted: Collection[str] | None = None  # Signals that are bound or watched. None is all, as during Learn.

    def __init__(self, spec: Spec) -> None:
        """Opens the device. Raises OSError or MarotteError."""

    @classmethod
    def open(cls, spec: Spec, ticket: Ticket) -> "Input":
        """Override it to return another class, or to join the show's message bus with `ticket`."""
        return cls(spec)

    def read(self, sink: Sink, timeout_s: float) -> None:
        """Reports all that has happened, waiting at most this long for something. It is called in a loop."""
        raise NotImplementedError

    def rescan(self) -> None:
        """Learn has begun, so look for devices that are newly plugged in."""
