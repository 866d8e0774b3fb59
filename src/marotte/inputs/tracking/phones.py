"""What the inputs share whose phone apps track a face and send it over UDP."""

import select
import socket
from collections.abc import Callable

from marotte.formats.faces.arkit import Reading
from marotte.inputs.tracking.source import FaceSource

_READS_AT_A_TIME = 64


class PhoneSource(FaceSource):
    """`read` gives a packet's reading, or None for no face, and raises ValueError for a malformed one."""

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
        """Raises ValueError for a host whose packets are to be dropped."""
