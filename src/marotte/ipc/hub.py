"""The supervisor's end of the bus: passes messages on, and keeps the latest of those that are state."""

import secrets
import socket
import time
from collections import deque
from dataclasses import dataclass

import msgspec

from marotte.ipc.bus import Envelope, Gone, Greeting, Joined
from marotte.ipc.connection import MAX_MESSAGE_BYTES, Connection, listen, wait_for
from marotte.ipc.message import Message, encode

_MAX_STRANGERS = 32
_UNHEARD_S = 30.0
_MAX_BACKLOG_BYTES = MAX_MESSAGE_BYTES  # A process that is this far behind is hung, and is cut off.


@dataclass(eq=False)
class _Member:
    wire: Connection
    kinds: set[str] | None = None  # None until it has shown the secret.


class Hub:
    def __init__(self, secret: bytes) -> None:
        self._secret, self._door = secret, listen()
        self.port: int = self._door.getsockname()[1]
        self._members: list[_Member] = []
        self._kept: dict[tuple[str, str], tuple[Envelope, _Member | None]] = {}
        self._unheard: deque[tuple[float, Envelope]] = deque(maxlen=1000)

    def publish(self, message: Message) -> None:
        self._pass_on(Envelope.around(message), None)

    def has(self, kind: type[Message], key: str = "") -> bool:
        return (kind.__name__, key) in self._kept

    def kept(self, kind: type[Message]) -> list[bytes]:
        return [envelope.message for (name, _), (envelope, _) in self._kept.items() if name == kind.__name__]

    def pump(self, timeout_s: float, *also_wake: socket.socket) -> list[Envelope]:
        """Returns all that was published."""
        wait_for([member.wire for member in self._members], timeout_s, self._door, *also_wake)
        if wire := Connection.accepted(self._door):
            self._members.append(_Member(wire))
            for stranger in [member for member in self._members if member.kinds is None][:-_MAX_STRANGERS]:
                stranger.wire.close()
        published = []
        for member in list(self._members):
            if member.kinds is None:
                self._greet(member)
            for data in member.wire.receive() if member.kinds is not None else ():
                published.append(msgspec.msgpack.decode(data, type=Envelope))
                self._pass_on(published[-1], member)
            if not member.wire.is_open or member.wire.backlog_bytes > _MAX_BACKLOG_BYTES:
                self._drop(member)
        return published

    def close(self) -> None:
        self._door.close()
        for member in self._members:
            member.wire.close()

    def _greet(self, member: _Member) -> None:
        for data in member.wire.receive(at_most=1):
            try:
                greeting = msgspec.msgpack.decode(data, type=Greeting)
            except msgspec.DecodeError:
                greeting = Greeting(b"", [])
            if not secrets.compare_digest(greeting.secret, self._secret):
                member.wire.close()
                return
            member.kinds, member.wire.limit_bytes = set(greeting.kinds), MAX_MESSAGE_BYTES
            for envelope, _ in self._kept.values():
                if envelope.kind in member.kinds:
                    member.wire.send(envelope.message)
            for until_s, envelope in [entry for entry in self._unheard if entry[1].kind in member.kinds]:
                self._unheard.remove((until_s, envelope))
                if time.monotonic() < until_s:
                    member.wire.send(envelope.message)
            member.wire.send(encode(Joined()))

    def _pass_on(self, envelope: Envelope, sender: _Member | None) -> None:
        hearers = [m for m in self._members if m is not sender and m.kinds and envelope.kind in m.kinds]
        for member in hearers:
            member.wire.send(envelope.message)
        if envelope.kept in ("always", "while alive"):
            self._kept[envelope.kind, envelope.key] = envelope, sender
        elif envelope.kept and not hearers:
            self._unheard.append((time.monotonic() + _UNHEARD_S, envelope))

    def _drop(self, gone: _Member) -> None:
        gone.wire.close()
        self._members.remove(gone)
        for (kind, key), (envelope, sender) in list(self._kept.items()):
            if sender is gone and envelope.kept == "while alive":
                del self._kept[kind, key]
                self._pass_on(Envelope(kind, key, "", encode(Gone(kind, key))), None)
