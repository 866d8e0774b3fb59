"""A port of a servo link, as the show's file has it."""

from dataclasses import dataclass
from math import isfinite

from marotte.document.links.boards import PORTS_A_BOARD, BoardKind, PortKind
from marotte.errors import require

LONGEST_ON_S = 3600

_OWN_KEYS = {
    **dict.fromkeys(("centre", "park", "speed", "acceleration", "relax_s", "motor"), ("servo",)),
    **dict.fromkeys(("minimum", "maximum", "reverse", "fine"), ("servo", "dimmer")),
    "longest_on_s": ("switch",),
    "active_low": ("switch", "dimmer"),
}


@dataclass(frozen=True)
class Motor:
    """A plain motor that an onboard computer makes a servo of, with a potentiometer on its shaft.

    Its drive, from -1 to 1, is p × the error + i × its integral − d × the speed, in seconds and in
    parts of the potentiometer's whole turn.
    """

    input: int
    p: float = 4.0
    i: float = 0.0
    d: float = 0.0

    def __post_init__(self) -> None:
        for key in "pid":
            require(0 <= getattr(self, key) <= 100, f"{key} must be from 0 to 100")


@dataclass(frozen=True)
class Port:
    """A servo's positions are in its board's unit, and a dimmer's from 0 to 1."""

    number: int
    channel: str = ""  # PUPPET.CHANNEL. With none, it stays parked or off.
    kind: PortKind = "servo"
    minimum: float | None = None
    centre: float | None = None
    maximum: float | None = None
    reverse: bool = False
    range: tuple[float, float] | None = None  # The part of the channel that reaches from end to end.
    park: float | None = None  # By default, where the channel's rest goes.
    speed: float | None = None  # A second.
    acceleration: float | None = None  # A second, each second.
    relax_s: float | None = None  # It goes limp after standing still this long.
    longest_on_s: float = 10.0
    fine: bool = False  # DMX: it takes two slots.
    motor: Motor | None = None
    active_low: bool = False  # It is on when its pin is low, as most relay modules are.

    def __post_init__(self) -> None:
        require(
            self.kind != "switch" or not self.reverse,
            "reverse is not for a switch. For a relay that is on when low, use active_low",
        )
        for key, kinds in _OWN_KEYS.items():
            is_given = getattr(self, key) != getattr(Port, key)
            require(self.kind in kinds or not is_given, f"{key} is only for a {' or a '.join(kinds)}")
        require(
            self.kind != "servo" or None not in (self.minimum, self.maximum),
            "a servo needs a minimum and a maximum, since only you know how far it can safely go",
        )
        low, high = self.ends
        require(
            low < high,
            "minimum must be below maximum. Move the other end first, or to turn it round, use reverse",
        )
        for key in ("centre", "park"):
            value = getattr(self, key)
            require(value is None or low <= value <= high, f"{key} must be from {low:g} to {high:g}")
        for key, most in (("speed", 1e6), ("acceleration", 1e8)):
            value = getattr(self, key)
            require(value is None or 1 <= value <= most, f"{key} must be from 1 to {most:,.0f}")
        require(self.relax_s is None or 0.2 <= self.relax_s <= 3600, "relax_s must be from 0.2 to 3600")
        require(0 < self.longest_on_s <= LONGEST_ON_S, f"longest_on_s must be above 0, up to {LONGEST_ON_S}")
        require(
            not self.motor or self.motor.input // PORTS_A_BOARD == self.number // PORTS_A_BOARD,
            "the motor's input must be on the same board as its port",
        )
        if self.range:
            first, last = self.range
            require(isfinite(last - first) and first < last, "range must be two numbers, the lower first")

    @property
    def ends(self) -> tuple[float, float]:
        return 0.0 if self.minimum is None else self.minimum, 1.0 if self.maximum is None else self.maximum

    def require_fit(self, board: BoardKind) -> None:
        """Raises ValueError."""
        numbers, scale = board.numbers, board.scale
        require(
            self.number in numbers and self.number + self.fine in numbers,
            f"number is a {board.title} {board.port_word}, from {numbers[0]} to {numbers[-1] - self.fine}",
        )
        require(self.kind in board.kinds, f"a {board.title} link has only servos")
        require(not (self.active_low and board.is_dmx), "active_low is not for DMX, where 0 is always off")
        low, high, unit = (
            (scale.lowest, scale.highest, f" {scale.unit}") if self.kind == "servo" else (0, 1, "")
        )
        require(
            low <= self.ends[0] and self.ends[1] <= high,
            f"minimum and maximum must be from {low:g} to {high:g}{unit}",
        )
