"""What a guest and a host say to each other, over TCP and UDP on one port. The token itself never travels.

Challenge, Hello and Welcome prove it both ways. Then each Offer is answered by Wanted, and after the
Chunks of those files, by Accepted.
"""

import hmac
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from marotte.ipc.guest_slices import Count, FrameSlice, LogSlice

VERSION = 1
NONCE_BYTES = 16
CHUNK_BYTES = 250_000
MAX_DATAGRAMS_HZ = 1500  # From one guest.
DEAD_S = 10.0  # A connection that is silent for this long is given up.

_SESSION_BYTES, _SIGNATURE_BYTES = 8, 16

Name = Annotated[str, Meta(max_length=300)]
Nonce = Annotated[bytes, Meta(min_length=NONCE_BYTES, max_length=NONCE_BYTES)]
Words = Annotated[str, Meta(max_length=2000)]


class _WireMessage(Struct, tag=True):
    pass


class Challenge(_WireMessage):
    version: int
    nonce: Nonce


class Hello(_WireMessage):
    nonce: Nonce
    proof: bytes
    identity: Nonce  # A secret of the guest's show, by which it is known again.
    name: Name


class Welcome(_WireMessage):
    proof: bytes
    session: Annotated[int, Meta(ge=0)]


class Refused(_WireMessage):
    """The host's last message before it closes the connection."""

    text: Words


class Offer(_WireMessage):
    texts: dict[Name, str]
    files: dict[Name, Count]  # Their sizes in bytes.
    layout: Count
    channels: tuple[Name, ...]
    alterations: tuple[Name, ...]


class Wanted(_WireMessage):
    files: list[Name]


class Chunk(_WireMessage):
    file: Name
    data: bytes


class Accepted(_WireMessage, tag="Seated"):
    names: list[Name]


class Ping(_WireMessage):
    """Sent by the host, and echoed by the guest."""

    sent_ns: Annotated[int, Meta(ge=0)]
    is_heard: bool  # Whether its datagrams are arriving.


class Bye(_WireMessage):
    pass


class Datagram(Struct, array_like=True):
    """One datagram."""

    serial: Count
    layout: Count
    slice: FrameSlice | LogSlice


encode = msgspec.msgpack.encode
from_guest = msgspec.msgpack.Decoder(Hello | Offer | Chunk | Ping | Bye).decode
from_host = msgspec.msgpack.Decoder(Challenge | Welcome | Refused | Wanted | Accepted | Ping).decode
_decode_datagram = msgspec.msgpack.Decoder(Datagram).decode


class SessionKeys:
    """One connection's proofs of the token, and the key that signs its datagrams."""

    def __init__(self, token: str, host_nonce: bytes, guest_nonce: bytes) -> None:
        self.guest_proof, self.host_proof, self._key = (
            hmac.digest(token.encode(), purpose + host_nonce + guest_nonce, "sha256")
            for purpose in (b"guest", b"host", b"frames")
        )

    def signed(self, session: int, message: Datagram) -> bytes:
        data = encode(message)
        return session.to_bytes(_SESSION_BYTES) + self._signature(data) + data

    def verified(self, datagram: bytes) -> Datagram | None:
        signature, data = (
            datagram[_SESSION_BYTES:][:_SIGNATURE_BYTES],
            datagram[_SESSION_BYTES + _SIGNATURE_BYTES :],
        )
        try:
            return _decode_datagram(data) if hmac.compare_digest(signature, self._signature(data)) else None
        except msgspec.DecodeError:
            return None

    def _signature(self, data: bytes) -> bytes:
        return hmac.digest(self._key, data, "sha256")[:_SIGNATURE_BYTES]


def session_of(datagram: bytes) -> int:
    return int.from_bytes(datagram[:_SESSION_BYTES])


def printable(text: str) -> str:
    """Text from another computer, with spaces in place of unprintable characters."""
    return "".join(char if char.isprintable() else " " for char in text).strip()
