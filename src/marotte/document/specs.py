"""`KIND:TARGET`, which names an input or a link."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from ipaddress import IPv4Address, ip_address

from marotte.document.links.boards import BOARDS
from marotte.errors import require, suggest
from marotte.formats.protocols.frame_stream import FRAMES_PORT
from marotte.formats.protocols.vmc import VMC_PORT

LOOPBACK = "127.0.0.1"
EVERY_NETWORK = "0.0.0.0"
ARTNET_PORT = 6454
ONBOARD_PORT = 9750

_USUAL_PORTS = {"vmc": VMC_PORT, "frames": FRAMES_PORT, "artnet": ARTNET_PORT, "onboard": ONBOARD_PORT}
LINK_KINDS = ("osc", "vmc", "frames", *BOARDS)

_HOST = re.compile(r"[A-Za-z0-9][A-Za-z0-9.-]{0,252}")
_PORT = re.compile(r"[0-9]{1,5}")
_SERIAL_DEVICE = re.compile(
    r"/[^\x00-\x1f]{1,200}|COM[0-9]{1,3}|usb(-[0-9a-f]{4}){2}(-[A-Za-z0-9]{1,100})?|", re.I
)
_I2C_CHIP = re.compile(r"(?:(?:/dev/i2c-)?([0-9]{1,3}))?(?::0x([4-7][0-9a-f]))?", re.I)


@dataclass(frozen=True)
class Spec:
    kind: str
    host: str = ""
    port: int = 0
    path: str = ""  # A file or a device, or an Art-Net universe.
    puppet: str = ""  # The only one that it is for.

    def __str__(self) -> str:
        return f"{self.target}/{self.puppet}" if self.puppet else self.target

    @property
    def target(self) -> str:
        """Spelled in full, so that equal texts are the same place."""
        if self.port:
            return f"{self.kind}:{self.host}:{self.port}/{self.path}".removesuffix("/")
        return f"{self.kind}:{self.path}".removesuffix(":")

    @property
    def is_servo(self) -> bool:
        """Whether it leads to a board, whose ports pass through the guard."""
        return self.kind in BOARDS

    @property
    def needs_power(self) -> bool:
        """As a link that the command line names."""
        return self.is_servo or not self.is_loopback

    @property
    def is_loopback(self) -> bool:
        return is_loopback(self.host)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.casefold() == "localhost"


def require_one_machine(address: IPv4Address) -> None:
    is_many = address.is_multicast or address.packed[-1] == 255
    require(not is_many, "that is a broadcast or multicast address. Give one device's own")


def parse_link(text: str) -> Spec:
    """Raises ValueError. A host's name is checked again when it is looked up."""
    kind, target = _split(text, LINK_KINDS)
    if kind in BOARDS:
        return _board(kind, target)
    target, _, puppet = target.partition("/")
    return replace(_one_listener(kind, target), puppet=puppet)


def _board(kind: str, target: str) -> Spec:
    if kind == "simulated":
        require(
            bool(re.fullmatch(r"[\w-]{0,40}", target)), "write 'simulated', or simulated:NAME for a second"
        )
        return Spec(kind, path=target)
    if kind == "pca9685":
        if not (chip := _I2C_CHIP.fullmatch(target)):
            raise ValueError("write pca9685:BUS:ADDRESS, such as pca9685:1:0x40")
        return Spec(kind, path=f"{int(chip[1] or 1)}:0x{(chip[2] or '40').lower()}")
    if kind == "artnet":
        target, _, universe = target.partition("/")
        is_universe = bool(_PORT.fullmatch(universe or "0")) and int(universe or 0) < 32768
        require(is_universe, "end it with a universe from 0 to 32767, such as artnet:192.168.1.20/0")
        return replace(_one_listener(kind, target), path=str(int(universe or 0)))
    if _SERIAL_DEVICE.fullmatch(target):
        return Spec(kind, path=target.upper() if target[:3].upper() == "COM" else target)
    require(kind == "onboard", f"name a serial port, such as {kind}:/dev/ttyACM0 or {kind}:COM3")
    return _one_listener(kind, target)


def _one_listener(kind: str, target: str) -> Spec:
    spec = parse_address(kind, target, _USUAL_PORTS.get(kind, 0))
    if not spec.host.strip("0123456789."):
        address = _in_numbers(spec.host)
        require_one_machine(address)
        require(not address.is_unspecified, f"give the address of the machine that listens, or {LOOPBACK}")
    return spec


def _split(text: str, kinds: Collection[str]) -> tuple[str, str]:
    kind, _, target = text.strip().partition(":")
    kind = kind.casefold()
    require(kind != "arduino" or "onboard" not in kinds, "for an Arduino, write 'onboard' or 'firmata'")
    if kind not in kinds:
        raise ValueError(f"'{kind:.60}' is no known kind. {suggest(kind, kinds)}")
    return kind, target


def parse_address(kind: str, target: str, default_port: int = 0) -> Spec:
    """HOST:PORT. The host defaults to loopback, and the port to any `default_port`. Raises ValueError."""
    host, _, port = f":{target}".partition(":") if target.isdecimal() else target.partition(":")
    host, port = host or LOOPBACK, port or str(default_port)
    example = f"{kind}:{LOOPBACK}:{default_port or 9000}"
    require(
        bool(_HOST.fullmatch(host) and _PORT.fullmatch(port)) and 0 < int(port) < 65536,
        f"write {kind}:HOST:PORT with a port from 1 to 65535, such as {example}",
    )
    return Spec(kind, LOOPBACK if host.casefold() == "localhost" else host, int(port))


def _in_numbers(host: str) -> IPv4Address:
    try:
        return IPv4Address(host)
    except ValueError:
        raise ValueError("give an address of four numbers, such as 192.168.1.20") from None


def parse_listening_address(kind: str, target: str, default_port: int = 0) -> Spec:
    """As `parse_address`, but the host is four numbers, and 0.0.0.0 is every network."""
    spec = parse_address(kind, target, default_port)
    require_one_machine(_in_numbers(spec.host))
    return spec
