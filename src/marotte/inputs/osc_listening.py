"""What the inputs that listen for OSC share."""

import select
import socket
from collections import deque
from collections.abc import Iterator
from typing import Any

from marotte.formats.protocols.osc import addresses_in, read_messages
from marotte.inputs.base import Input
from marotte.sockets import overflowed

_READS_AT_A_TIME = 256
_DRAIN_EVERY = 16  # Datagrams. Reading one is far quicker than parsing it, and the system drops the newest.
_LONGEST_DRAIN = 50_000
_LONGEST_BACKLOG = 4096


class OscListener(Input):
    def __init__(self, udp: socket.socket) -> None:
        udp.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 22)
        udp.setblocking(False)
        self._udp = udp
        self._backlog: deque[bytes] = deque()
        self._overflowed = 0
        self.last_drop = ""  # For the end of the summary.

    def messages(self, timeout_s: float, linger_s: float = 0) -> Iterator[tuple[str, list[Any]]]:
        """Waits `timeout_s` for the first datagram, and `linger_s` for each further one."""
        for number in range(_READS_AT_A_TIME):
            if not self._backlog and not select.select([self._udp], [], [], timeout_s)[0]:
                break
            timeout_s = linger_s
            if not self._backlog or not number % _DRAIN_EVERY:
                self._drain()
            try:
                yield from read_messages(self._backlog.popleft()) if self._backlog else ()
            except ValueError:
                self.drop("a malformed datagram")
        if (total := overflowed(self._udp)) > self._overflowed:
            self.drop("datagrams that came faster than they could be read", total - self._overflowed)
            self._overflowed = total

    def drop(self, what: str, count: int = 1) -> None:
        self.dropped += count
        self.last_drop = f". Last dropped: {what}"

    def _drain(self) -> None:
        try:
            for _ in range(_LONGEST_DRAIN):
                self._backlog.append(self._udp.recv(65_536))
                if len(self._backlog) > _LONGEST_BACKLOG:
                    self._thin()
        except BlockingIOError:
            pass
        except OSError:
            self.drop("a malformed datagram")

    def _thin(self) -> None:
        """Keeps the newest datagram for each address, so that a flood's last values are what count."""
        newest: dict[bytes, bytes] = {}
        for datagram in reversed(self._backlog):
            newest.setdefault(addresses_in(datagram), datagram)
        kept = [*newest.values()][: _LONGEST_BACKLOG // 2]
        self.drop("older values in a flood", len(self._backlog) - len(kept))
        self._backlog = deque(reversed(kept))
