"""Servo links, as the Wire workspace and the timeline show them."""

from msgspec import Struct

from marotte.document.links.boards import Scale
from marotte.document.links.ports import Port
from marotte.links.boards.discovery import SerialDevice
from marotte.playback.servo_shortfalls import Shortfall
from marotte.runtime.links.machine_messages import MachineReport


class NewPort(Struct):
    """What a port starts as."""

    title: str  # Among the others of its kind, if there are any.
    port: Port
    numbers: tuple[int, ...]  # To offer first, if not all will do.


class BoardView(Struct):
    """A kind of board."""

    title: str
    port_word: str
    first_number: int  # Where port 0 lands when a link is moved to it.
    scale: Scale
    new_ports: dict[str, list[NewPort]]  # By kind. Where there are several, the user is asked.
    baud: int  # The usual one, or 0 if it has no serial line.
    has_inputs: bool
    has_motors: bool
    has_custom_pins: bool
    has_active_low: bool
    active_low_advice: str


class PluggedIn(Struct):
    """GET /api/devices"""

    devices: list[SerialDevice]


class Machines(Struct, tag="machines"):
    """GET /api/machines. A browser gets it some ten times a second while anything changes."""

    reports: dict[str, MachineReport]  # By the show's link.


class Shortfalls(Struct, tag="shortfalls"):
    """GET /api/shortfalls"""

    shortfalls: list[Shortfall]
    is_current: bool  # Otherwise they are of the show before its last edits.
