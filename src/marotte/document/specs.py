"""`KIND:TARGET`, which names an input or a link, and the addresses that many kinds take as a target."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Address, ip_address

from marotte.errors import require

LOOPBACK = "127.0.0.1"
EVERY_NETWORK = "0.0.0.0"

_HOST = re.compile(r"[A-Za-z0-9][A-Za-z0-9.-]{0,252}")
_PORT = re.compile(r"[0-9]{1,5}")


@dataclass(frozen=True)
class Spec:
    """A parsed SPEC. Its text, `str(spec)`, must parse to an equal one."""

    kind: str
    host: str = ""
    port: int = 0
    path: str = ""  # Any other target, such as a file, a device or a DMX universe.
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
    def is_loopback(self) -> bool:
        """False too if it has no host."""
        return is_loopback(self.host)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.casefold() == "localhost"


def require_one_machine(address: IPv4Address) -> None:
    is_many = address.is_multicast or address.packed[-1] == 255
    require(not is_many, "that is a broadcast or multicast address. Give one device's own")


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


def parse_destination(kind: str, target: str, default_port: int = 0) -> Spec:
    """As `parse_address`, for one device to send to. A host's name is checked when it is looked up."""
    spec = parse_address(kind, target, default_port)
    if not spec.host.strip("0123456789."):
        address = _in_numbers(spec.host)
        require_one_machine(address)
        require(not address.is_unspecified, f"give the address of the machine that listens, or {LOOPBACK}")
    return spec


def parse_listening_address(kind: str, target: str, default_port: int = 0) -> Spec:
    """As `parse_address`, but the host is four numbers, and 0.0.0.0 is every network."""
    spec = parse_address(kind, target, default_port)
    require_one_machine(_in_numbers(spec.host))
    return spec


def _in_numbers(host: str) -> IPv4Address:
    try:
        return IPv4Address(host)
    except ValueError:
        raise ValueError("give an address of four numbers, such as 192.168.1.20") from None
