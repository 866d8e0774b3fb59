"""A show's links: where frames go, and what each destination is to get."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from math import isfinite
from typing import Literal

from marotte.document.links.boards import BOARDS, BoardKind
from marotte.document.links.ports import Port
from marotte.document.specs import Spec, parse_link
from marotte.errors import InnerFault, require
from marotte.formats.protocols.osc import USUAL_PATTERN
from marotte.motion.rigs.rig import Rig

Shapes = Literal["both", "arkit", "presets"]

_MAX_ARGUMENTS = 200  # With the longest address, such a message still fits one datagram.
_ADDRESS = re.compile(r"(/[^\s#*,/?\[\]{}\x00-\x1f]+)+")
_MAX_ADDRESS_BYTES = 200
_OWN_KEYS = {
    "puppets": ("osc", "vmc", "frames"),
    "pattern": ("osc",),
    "messages": ("osc",),
    "shapes": ("vmc",),
    "nodes": ("frames",),
    "ports": tuple(BOARDS),
    "stay_parked": tuple(BOARDS),
    "hold_parked": tuple(BOARDS),
    "inputs": tuple(kind for kind, board in BOARDS.items() if board.inputs),
    "baud": tuple(kind for kind, board in BOARDS.items() if board.baud),
    "clock_hz": ("pca9685",),
    "custom_pins": tuple(kind for kind, board in BOARDS.items() if board.usual_ports),
}
EARLIEST_S, LATEST_S = -0.5, 2.0


def _require_address(key: str, address: str) -> None:
    require(
        bool(_ADDRESS.fullmatch(address)) and len(address.encode()) <= _MAX_ADDRESS_BYTES,
        f"{key} must be an OSC address such as /head/turn: up to {_MAX_ADDRESS_BYTES} bytes, "
        "with a / before each part, and no space or any of #*,?[]{}",
    )


def _filled(pattern: str, puppet: str, channel: str) -> str:
    return pattern.replace("{puppet}", puppet).replace("{channel}", channel)


@dataclass(frozen=True)
class OscMessage:
    address: str
    channels: tuple[str, ...]  # PUPPET.CHANNEL, each one float.
    range: tuple[float, float] | None = None  # What each channel's minimum and maximum become.

    def __post_init__(self) -> None:
        _require_address("address", self.address)
        require(0 < len(self.channels) <= _MAX_ARGUMENTS, f"channels must name from 1 to {_MAX_ARGUMENTS}")
        require(
            all(isfinite(end) and abs(end) <= 1e9 for end in self.range or ()),
            "range must be two numbers within ±1,000,000,000",
        )


@dataclass(frozen=True)
class Link:
    to: str  # KIND:TARGET
    puppets: tuple[str, ...] = ()  # By default all, or for VMC the first that it can carry.
    pattern: str = ""  # An address for every channel. With no `messages`, it is Marotte's usual one.
    messages: tuple[OscMessage, ...] = ()
    shapes: Shapes = "both"  # Under which names VMC carries a face.
    nodes: bool = True  # Whether the frame stream carries 3D puppets' nodes and morphs.
    offset_s: float = 0.0  # How long after the sound its frames leave.
    ports: tuple[Port, ...] = ()
    inputs: tuple[int, ...] = ()  # The board's, to be read.
    stay_parked: bool = False  # Its ports follow nothing and only jog, while their ends are being set.
    hold_parked: bool = False  # Servos do not go limp once they are parked.
    baud: int = 0  # By default, the board's usual one.
    clock_hz: int = 25_000_000  # A PCA9685's, which may be several per cent out.
    custom_pins: bool = False  # It is not an Uno with the sketch as it comes, so any port may do.

    def __post_init__(self) -> None:
        try:
            spec = self.spec
            require(not spec.puppet, "choose the puppet with the key 'puppets', and end this at the port")
        except ValueError as error:
            raise InnerFault(("to",), str(error)) from None
        for key, kinds in _OWN_KEYS.items():
            is_given, named = getattr(self, key) != getattr(Link, key), "' or '".join(kinds)
            require(spec.kind in kinds or not is_given, f"{key} is only for a link of the kind '{named}'")
        require(
            EARLIEST_S <= self.offset_s <= LATEST_S, f"offset_s must be from {EARLIEST_S} to {LATEST_S:g}"
        )
        if spec.is_servo:
            self._require_fit(spec.kind)
        require(
            spec.kind != "vmc" or len(self.puppets) <= 1,
            "puppets can name only one for VMC. Give each puppet a link and a port of its own",
        )
        if self.pattern:
            require(
                "{channel}" in self.pattern, f"pattern must have {{channel}} in it, as {USUAL_PATTERN} has"
            )
            _require_address("pattern, but for {puppet} and {channel},", _filled(self.pattern, "p", "c"))

    def _require_fit(self, kind: str) -> None:
        board, taken = BOARDS[kind], set[int]()
        require(not self.baud or 1200 <= self.baud <= 4_500_000, "baud must be from 1200 to 4,500,000")
        require(20e6 <= self.clock_hz <= 30e6, "clock_hz must be from 20,000,000 to 30,000,000")
        for number in self.inputs:
            require(number in board.inputs, f"inputs has {number}, which a {board.title} link lacks")
        for port in self.ports:
            try:
                port.require_fit(board)
                require(not port.fine or kind == "artnet", "fine is only for Art-Net")
                require(not port.motor or kind in ("onboard", "simulated"), "a motor needs an onboard link")
                is_dimmable = kind != "maestro" or port.kind != "dimmer" or port.number in board.dimmers
                require(
                    is_dimmable, "a Mini Maestro 12 dims only channel 8, and an 18 or a 24 only channel 12"
                )
                require(taken.isdisjoint(own := {port.number, port.number + port.fine}), "it is used twice")
                require(kind != "maestro" or port.number not in self.inputs, "it is among the inputs too")
            except ValueError as error:
                raise ValueError(f"ports, number {port.number}: {error}") from None
            taken |= own

    @property
    def board(self) -> BoardKind:
        """Of a servo link."""
        return BOARDS[self.spec.kind]

    @property
    def spec(self) -> Spec:
        return parse_link(self.to)

    @property
    def target(self) -> str:
        return self.spec.target

    def carries(self, puppet: str, guests: Collection[str]) -> bool:
        """A guest's puppet only if it is named."""
        return puppet in self.puppets if self.puppets else puppet not in guests

    def patterned(self, rig: Rig) -> Iterator[tuple[str, str]]:
        """The address and the channel of each message that the pattern makes."""
        if pattern := self.pattern or ("" if self.messages else USUAL_PATTERN):
            for name in rig.index:
                puppet, _, own = name.partition(".")
                if self.carries(puppet, rig.guests):
                    yield _filled(pattern, puppet, own), name


def lead_s(links: Iterable[Link]) -> float:
    """No frame can leave before it is made, so for a link to be early, the sound waits this long."""
    return max([0.0, *(-link.offset_s for link in links)])


def delay_s(link: Link, links: Iterable[Link]) -> float:
    return link.offset_s + lead_s(links)


def links_by_target(links: Iterable[Link]) -> dict[str, Link]:
    """Of two that lead to one place, the first counts."""
    found: dict[str, Link] = {}
    for link in links:
        found.setdefault(link.target, link)
    return found
