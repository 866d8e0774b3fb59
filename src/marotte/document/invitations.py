"""`TOKEN@HOST:PORT`, which lets a guest onto a stage, and the address at which a stage listens."""

import re
from dataclasses import dataclass

from marotte.document.specs import LOOPBACK, parse_destination, parse_listening_address
from marotte.errors import require

FIRST_GUEST_PORT = 9970

_TOKEN = re.compile(r"[A-Za-z0-9]{1,64}")
_FORM = f"an invitation is TOKEN@HOST:PORT, such as 4f9c…@{LOOPBACK}:{FIRST_GUEST_PORT}. Copy the whole of it"


@dataclass(frozen=True)
class Invitation:
    token: str
    host: str
    port: int
    puppets: tuple[str, ...] = ()  # By default, all.

    def __str__(self) -> str:
        return f"{self.token}@{self.address}" + f"/{','.join(self.puppets)}" * bool(self.puppets)

    @property
    def address(self) -> str:
        return f"{self.host}:{self.port}"


def parse_invitation(text: str) -> Invitation:
    """From `TOKEN@HOST:PORT`, which may end in `/PUPPET,PUPPET`. Raises ValueError."""
    token, _, place = text.strip().partition("@")
    require(bool(_TOKEN.fullmatch(token) and re.fullmatch(r"[^:/]+:\d{1,5}(/.*)?", place)), _FORM)
    require(0 < int(place.partition("/")[0].partition(":")[2]) < 65536, _FORM)
    address, _, puppets = place.partition("/")
    try:
        spec = parse_destination("", address)
    except ValueError as error:
        raise ValueError(_FORM if "HOST:PORT" in str(error) else str(error)) from None
    return Invitation(token, spec.host, spec.port, tuple(dict.fromkeys(filter(None, puppets.split(",")))))


def parse_listening(text: str) -> tuple[str, int]:
    """`HOST`, `PORT` or `HOST:PORT`. A port of 0 is the show's usual one. Raises ValueError."""
    try:
        spec = parse_listening_address("", text.strip(), FIRST_GUEST_PORT)
    except ValueError:
        raise ValueError(
            f"give one of this machine's addresses, or 0.0.0.0 for all, as in 0.0.0.0:{FIRST_GUEST_PORT}"
        ) from None
    return spec.host, spec.port if text.isdecimal() or text.partition(":")[2] else 0
