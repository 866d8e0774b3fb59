"""Phone apps that track a face and send it over UDP."""

import select
import socket
import time
from collections.abc import Callable
from contextlib import suppress

from marotte.document.specs import LOOPBACK, Spec
from marotte.formats.faces.arkit import Reading
from marotte.formats.faces.ifacialmocap import GREETING, IFACIALMOCAP_PORT, read_ifacialmocap
from marotte.formats.faces.livelink_packet import read_livelink
from marotte.inputs.tracking.source import FaceSource

_READS_AT_A_TIME = 64
_GREET_EVERY_S = 1.0


class _Phone(FaceSource):
    def __init__(self, udp: socket.socket, where: str, read: Callable[[bytes], Reading | None]) -> None:
        udp.setblocking(False)
        self._udp, self._read = udp, read
        self.summary = self._where = where

    def readings(self, timeout_s: float) -> list[Reading | None]:
        readings = []
        for _ in range(_READS_AT_A_TIME):
            if not select.select([self._udp], [], [], timeout_s)[0]:
                break
            timeout_s = 0
            try:
                packet, (sender, *_) = self._udp.recvfrom(65_536)
                self._check_sender(sender)
                readings.append(self._read(packet))
            except ValueError as error:
                self.dropped += 1
                self.summary = f"{self._where}. Last dropped: {error}"
            except OSError:  # Windows reports here that a greeting found nobody.
                break
        return readings

    def _check_sender(self, host: str) -> None:
        """Raises ValueError."""


class LiveLinkFace(_Phone):
    kind = "livelink"

    def __init__(self, udp: socket.socket) -> None:
        host, port = udp.getsockname()[:2]
        super().__init__(udp, f"Live Link Face on {host}:{port}", read_livelink)


class IFacialMocap(_Phone):
    kind = "ifacialmocap"

    def __init__(self, udp: socket.socket, phone: Spec) -> None:
        own = udp.getsockname()
        super().__init__(udp, f"iFacialMocap at {phone.host}, heard on port {own[1]}", read_ifacialmocap)
        self._phone, self._greet_s = phone, 0.0
        self._would_greet_itself = own == (phone.host, phone.port)

    @classmethod
    def listening(cls, phone: Spec, bind: Callable[[str, int], socket.socket]) -> "IFacialMocap":
        """The app sends to a fixed port, not to the greeting's. Raises OSError."""
        if not phone.is_loopback:
            return cls(bind("0.0.0.0", phone.port), phone)
        try:
            return cls(bind(LOOPBACK, IFACIALMOCAP_PORT), phone)
        except OSError:  # A mock on this machine has it, and so can only answer the greeting's sender.
            return cls(bind(LOOPBACK, 0), phone)

    def readings(self, timeout_s: float) -> list[Reading | None]:
        readings = super().readings(timeout_s)
        if readings or time.monotonic() >= self._greet_s:
            self._greet_s = time.monotonic() + _GREET_EVERY_S
            if not (readings or self._would_greet_itself):
                with suppress(OSError):  # The network may come back.
                    self._udp.sendto(GREETING, (self._phone.host, self._phone.port))
        return readings

    def _check_sender(self, host: str) -> None:
        if host != self._phone.host:
            raise ValueError(f"a packet from {host}")
