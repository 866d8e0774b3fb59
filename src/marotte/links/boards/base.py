"""What every board has. A board only translates: whatever it is given has been through the guard."""

from collections.abc import Mapping, Sequence

from marotte.document.links.patching import Outlet

# By port: a servo's position, or None for limp; a dimmer's level from 0 to 1; a switch's 0 or 1.
Outputs = Mapping[int, float | None]


class BoardLost(Exception):
    """It cannot be opened, or has gone, or has restarted. It is then closed, and met afresh until it is back.

    The message tells the user what to do.
    """


class BoardChanged(BoardLost):
    """Nothing is wrong, but it must be met afresh."""


class Board:
    """A subclass is made from a `Link`, and opens its device then. That may block for a few seconds.

    Nothing may move until `write` says so. Any method may raise BoardLost or OSError.
    """

    name = ""  # What was found, and where.
    problem = ""  # Something that the user should mend, while it is so.
    errors = 0  # Bad or lost packets, and faults that the device reported.
    is_silent = False  # It has never answered, so it may not be listening.
    is_guarded = False  # It is known to make itself safe if this computer dies.

    def __init__(self) -> None:
        self.inputs: dict[int, float] = {}  # From 0 to 1.
        self.measured: dict[int, float] = {}  # Where shafts really are, if the device can tell.

    def lay_out(self, outlets: Sequence[Outlet]) -> None:
        """Comes first, and again when the ports change or a jog goes past an end. It must not block then."""
        raise NotImplementedError

    def positions(self) -> dict[int, float]:
        """Of the servos that the device can tell. Asked once, before the first `write`. It may block."""
        return {}

    def is_busy(self) -> bool:
        """Whether the line is still carrying the last frame. No frame is written while it is."""
        return False

    def write(self, outputs: Outputs, is_stopped: bool) -> None:
        """Comes at the show's rate and at least 20 times a second, even if nothing has changed."""
        raise NotImplementedError

    def listen(self) -> None:
        """Take in what the device has sent, without waiting."""

    def close(self) -> None:
        """Leaves the outputs as they were last written. It never raises."""
