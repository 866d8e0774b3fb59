"""Feetech's STS and SMS servos."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from marotte.document.links.board import Board
from marotte.links.boards.bus_servos import BUS_SERVOS, BusServos, Register, Reply
from marotte.links.boards.serial_link import SerialLink

_HEADER = b"\xff\xff"
_SIGN = 0x8000
_LONGEST_REPLY_BYTES = 8
_FAULTS = {
    0x01: "a wrong voltage",
    0x02: "a bad angle",
    0x04: "heat",
    0x08: "too much current",
    0x20: "overload",
}


def _checksum(data: bytes | bytearray) -> int:
    return ~sum(data) & 0xFF


@dataclass(frozen=True)
class FeetechLink(SerialLink):
    """`feetech:DEVICE`"""

    kind, title, about = "feetech", "Feetech STS", "STS bus servos, through a USB adapter."
    board, usual_baud, frame_bytes = replace(BUS_SERVOS, numbers=range(254)), 1_000_000, (8, 3)

    def open(self) -> Board:
        return FeetechBoard(self)


class FeetechBoard(BusServos):
    torque, goal, present = Register(40, 1), Register(42, 2), Register(56, 2)

    def packet(self, id: int, instruction: int, register: Register, data: bytes = b"") -> bytes:
        body = bytes([id, len(data) + 4, instruction, *register]) + data
        return _HEADER + body + bytes([_checksum(body)])

    def replies(self, unread: bytearray) -> Iterator[Reply]:
        while (start := unread.find(_HEADER)) >= 0 and len(unread) >= start + 4:
            id, length = unread[start + 2 : start + 4]
            end = start + 4 + length
            if id >= 0xFE or not 2 <= length <= _LONGEST_REPLY_BYTES:
                del unread[: start + 1]
                continue
            if len(unread) < end:
                return
            packet = bytes(unread[start:end])
            is_whole = _checksum(packet[2:-1]) == packet[-1]
            self.errors += not is_whole
            del unread[: end if is_whole else start + 1]
            # Some adapters echo what is sent, and a question looks just like an answer.
            if is_whole and packet != self.request:
                named = " and ".join(name for bit, name in _FAULTS.items() if packet[4] & bit)
                yield Reply(id, f"reports {named}" if named else "", packet[5:-1])
        del unread[:-3]

    def position_in(self, data: bytes) -> int:
        value = int.from_bytes(data, "little")
        return _SIGN - value if value & _SIGN else value

    def position_as(self, position: int) -> bytes:
        return (position if position >= 0 else _SIGN - position).to_bytes(2, "little")
