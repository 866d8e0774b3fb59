"""One DMX universe, as Art-Net's ArtDmx to one node."""

import struct
import time
from collections.abc import Sequence

from marotte.document.links.link import Link
from marotte.document.links.patching import Outlet
from marotte.links.boards.base import Board, BoardLost, Outputs
from marotte.links.udp import Destination

_OPENING = b"Art-Net\0" + struct.pack("<H", 0x5000) + struct.pack(">H", 14)
_FRAME_S = 1 / 44  # What the DMX line behind the node can carry.
_LAST_WORDS = 2  # Repeats, since the frame that turns a switch off must not be the one that is lost.


class ArtnetBoard(Board):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._node, self._universe = Destination(link.spec), int(link.spec.path)
        self.name = f"Art-Net universe {self._universe} at {self._node}"
        self._levels, self._sequence, self._free_s = bytearray(2), 0, 0.0

    def lay_out(self, outlets: Sequence[Outlet]) -> None:
        self._outlets = outlets

    def is_busy(self) -> bool:
        return time.monotonic() < self._free_s

    def write(self, outputs: Outputs, is_stopped: bool) -> None:
        """A slot that no port has is 0. The packet grows only for a port that has a value."""
        self._levels = bytearray(len(self._levels))
        for outlet in self._outlets:
            if (value := outputs[outlet.number]) is not None:
                level, at = value if outlet.kind == "servo" else value * 255, outlet.number - 1
                data = round(level * 257).to_bytes(2) if outlet.fine else bytes([round(level)])
                end = at + len(data)
                self._levels = self._levels.ljust(end + end % 2, b"\0")
                self._levels[at:end] = data
        self._free_s = time.monotonic() + _FRAME_S
        if problem := self._send():
            raise BoardLost(problem)

    def close(self) -> None:
        for _ in range(_LAST_WORDS if self._sequence else 0):
            time.sleep(_FRAME_S)
            self._send()
        self._node.close()

    def _send(self) -> str:
        self._sequence = self._sequence % 255 + 1
        place = struct.pack("<BBH", self._sequence, 0, self._universe)
        return self._node.send([_OPENING + place + len(self._levels).to_bytes(2) + self._levels])
