"""The kinds of board that a servo link may lead to: their units, ports and lines."""

from dataclasses import dataclass, field
from typing import Literal

PortKind = Literal["servo", "dimmer", "switch"]

PORTS_A_BOARD = 100  # On a shared line, port 203 is output 3 of the board whose address is 2.


@dataclass(frozen=True)
class Scale:
    """What a board measures a servo's position in."""

    unit: str
    lowest: float
    highest: float
    middle: float
    per_us: float  # How many of its units turn a shaft as far as 1 µs turns a hobby servo's.


_PULSES = Scale("µs", 400, 2600, 1500, 1)
_COUNTS = Scale("counts", 0, 4095, 2048, 4096 / 4000)


@dataclass(frozen=True)
class BoardKind:
    title: str
    port_word: str  # What its maker calls a port.
    numbers: range
    scale: Scale
    kinds: tuple[PortKind, ...] = ("servo", "dimmer", "switch")
    baud: int = 0  # The usual one, on a serial line.
    frame_bytes: tuple[int, int] = (0, 0)  # Of a frame in which all ports move: once, and for each port.
    inputs: range = range(0)
    dimmers: tuple[int, ...] = field(default=(), kw_only=True)  # On the usual board, if not every port can.
    alone: str = field(default="", kw_only=True)  # What stays on if this computer dies.
    usual_ports: range = field(default=range(0), kw_only=True)  # An Uno's, where a sketch decides.
    usual_inputs: range = field(default=range(0), kw_only=True)
    low_at_start: range = field(default=range(0), kw_only=True)  # Usual ports that its sketch drives low.
    active_low_advice: str = field(default="", kw_only=True)
    is_dmx: bool = field(default=False, kw_only=True)


_HOLDING = "Its servos keep holding if this computer dies."
_PULSING = "If this computer dies, servos keep holding, and a switch would stay on."

BOARDS = {
    "simulated": BoardKind("Simulated board", "port", range(512), _PULSES),
    "onboard": BoardKind(
        "Marotte onboard", "port", range(16 * PORTS_A_BOARD), _PULSES,
        baud=115_200, frame_bytes=(13, 2), inputs=range(16 * PORTS_A_BOARD), dimmers=(9, 4, 3, 1),
        usual_ports=range(12), usual_inputs=range(5),
    ),
    "maestro": BoardKind(
        "Pololu Maestro", "channel", range(24), _PULSES, baud=115_200, frame_bytes=(0, 4), inputs=range(24),
        dimmers=(8, 12),
        active_low_advice="In Control Center, set this channel to Go to 2000 on startup or error.",
        alone=f"{_PULSING} A serial timeout in Control Center prevents that.",
    ),
    # Under 544, Firmata takes a number as degrees.
    "firmata": BoardKind(
        "Firmata", "pin", range(2, 128), Scale("µs", 544, 2400, 1500, 1),
        baud=57_600, frame_bytes=(0, 3), inputs=range(16), dimmers=(11, 6, 5, 3),
        usual_ports=range(2, 20), usual_inputs=range(6), low_at_start=range(2, 14),
        active_low_advice="Use an analogue pin. On the others it would be on while the board starts.",
        alone=f"{_PULSING} Marotte's own firmware does not.",
    ),
    "dynamixel": BoardKind(
        "Dynamixel", "id", range(253), _COUNTS, ("servo",), 57_600, (14, 5), alone=_HOLDING
    ),
    "feetech": BoardKind(
        "Feetech STS", "id", range(254), _COUNTS, ("servo",), 1_000_000, (8, 3), alone=_HOLDING
    ),
    "pca9685": BoardKind(
        "PCA9685", "channel", range(16), _PULSES, alone=_PULSING,
        active_low_advice="It is on until Power has first been on, so supply its load only after that.",
    ),
    "artnet": BoardKind(
        "Art-Net", "slot", range(1, 513), Scale("DMX levels", 0, 255, 127.5, 255 / 2000),
        alone="Most nodes hold their last levels if this computer dies. Set yours to go dark.", is_dmx=True,
    ),
}  # fmt: skip
