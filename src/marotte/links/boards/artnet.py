"""One DMX universe, as Art-Net's ArtDmx to one node."""

import re
import struct
import time
from dataclasses import dataclass, replace

from marotte.document.links.board import Board, BoardLost, Outputs
from marotte.document.specs import Spec
from marotte.errors import require
from marotte.links.boards.dmx import DmxLink, dmx_slots
from marotte.links.udp import Destination

_OPENING = b"Art-Net\0" + struct.pack("<H", 0x5000) + struct.pack(">H", 14)
_FRAME_S = 1 / 44  # What the DMX line behind the node can carry.
_FINAL_REPEATS = 2  # The frame that turns a switch off must not be the one that is lost.


@dataclass(frozen=True)
class ArtnetLink(DmxLink):
    """`artnet:HOST[:PORT][/UNIVERSE]`"""

    kind, title, about = "artnet", "Art-Net", "One DMX node's address, and a universe."
    default_port, target_hint, needs_target = 6454, "192.168.1.20/0", True

    @classmethod
    def parse_target(cls, target: str) -> Spec:
        address, _, universe = target.partition("/")
        is_universe = bool(re.fullmatch("[0-9]{0,5}", universe)) and int(universe or 0) < 32768
        require(is_universe, "end it with a universe from 0 to 32767, such as artnet:192.168.1.20/0")
        return replace(super().parse_target(address), path=str(int(universe or 0)))

    def open(self) -> Board:
        return ArtnetBoard(self)


class ArtnetBoard(Board):
    def __init__(self, link: ArtnetLink) -> None:
        super().__init__()
        self._node, self._universe = Destination(link.spec), int(link.spec.path)
        self.name = f"Art-Net universe {self._universe} at {self._node}"
        self._levels, self._sequence, self._free_s = bytearray(2), 0, 0.0

    def is_busy(self) -> bool:
        return time.monotonic() < self._free_s

    def write(self, outputs: Outputs, is_stopped: bool) -> None:
        self._levels = dmx_slots(self.configs, outputs, len(self._levels))
        self._free_s = time.monotonic() + _FRAME_S
        if problem := self._send():
            raise BoardLost(problem)

    def close(self) -> None:
        for _ in range(_FINAL_REPEATS if self._sequence else 0):
            time.sleep(_FRAME_S)
            self._send()
        self._node.close()

    def _send(self) -> str:
        self._sequence = self._sequence % 255 + 1
        place = struct.pack("<BBH", self._sequence, 0, self._universe)
        return self._node.send([_OPENING + place + len(self._levels).to_bytes(2) + self._levels])
