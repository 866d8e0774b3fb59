"""What a guest and a host say to each other, over TCP and UDP on one port. The token itself never travels.

Challenge, Hello and Welcome prove it both ways. Then each Offer is answered by Wanted, and after the
Chunks of those files, by Seated.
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

_SESSION_BYTES, _SEAL_BYTES = 8, 16

Name = Annotated[str, Meta(max_length=300)]
Nonce = Annotated[bytes, Meta(min_length=NONCE_BYTES, max_length=NONCE_BYTES)]
Words = Annotated[str, Meta(max_length=2000)]


class _Said(Struct, tag=True):
    pass


class Challenge(_Said):
    version: int
    nonce: Nonce


class Hello(_Said):
    nonce: Nonce
    proof: bytes
    identity: Nonce  # A secret of the guest's show, by which it is known again.
    name: Name


class Welcome(_Said):
    proof: bytes
    session: Annotated[int, Meta(ge=0)]


class Refused(_Said):
    """The last word."""

    text: Words


class Offer(_Said):
    texts: dict[Name, str]
    files: dict[Name, Count]  # Their sizes in bytes.
    layout: Count
    channels: tuple[Name, ...]
    alterations: tuple[Name, ...]


class Wanted(_Said):
    files: list[Name]


class Chunk(_Said):
    file: Name
    data: bytes


class Seated(_Said):
    names: list[Name]


class Ping(_Said):
    """A guest sends it back."""

    sent_ns: Annotated[int, Meta(ge=0)]
    is_heard: bool  # Whether its datagrams are arriving.


class Bye(_Said):
    pass


class Posted(Struct, array_like=True):
    """One datagram."""

    serial: Count
    layout: Count
    slice: FrameSlice | LogSlice


encode = msgspec.msgpack.encode
from_guest = msgspec.msgpack.Decoder(Hello | Offer | Chunk | Ping | Bye).decode
from_host = msgspec.msgpack.Decoder(Challenge | Welcome | Refused | Wanted | Seated | Ping).decode
_posted = msgspec.msgpack.Decoder(Posted).decode


class SessionKeys:
    """Of one connection."""

    def __init__(self, token: str, host_nonce: bytes, guest_nonce: bytes) -> None:
        self.guest_proof, self.host_proof, self._key = (
            hmac.digest(token.encode(), purpose + host_nonce + guest_nonce, "sha256")
            for purpose in (b"guest", b"host", b"frames")
        )

    def sealed(self, session: int, posted: Posted) -> bytes:
        data = encode(posted)
        return session.to_bytes(_SESSION_BYTES) + self._seal(data) + data

    def opened(self, datagram: bytes) -> Posted | None:
        seal, data = datagram[_SESSION_BYTES:][:_SEAL_BYTES], datagram[_SESSION_BYTES + _SEAL_BYTES :]
        try:
            return _posted(data) if hmac.compare_digest(seal, self._seal(data)) else None
        except msgspec.DecodeError:
            return None

    def _seal(self, data: bytes) -> bytes:
        return hmac.digest(self._key, data, "sha256")[:_SEAL_BYTES]


def session_of(datagram: bytes) -> int:
    return int.from_bytes(datagram[:_SESSION_BYTES])


def printable(text: str) -> str:
    """Another machine's words, fit for a terminal."""
    return "".join(char if char.isprintable() else " " for char in text).strip()
