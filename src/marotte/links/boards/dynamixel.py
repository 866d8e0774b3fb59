"""ROBOTIS's X series, and the MX series with Protocol 2.0."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass

from marotte.document.links.board import Board
from marotte.links.boards.bus_servos import BUS_SERVOS, BusServos, Register, Reply
from marotte.links.boards.serial_link import SerialLink

_HEADER = b"\xff\xff\xfd\x00"
_MARK, _STUFFED = _HEADER[:3], _HEADER[:3] + b"\xfd"
_STATUS = 0x55
_HARDWARE_FAULT = 0x80
_LONGEST_REPLY_BYTES = 300


def _crc_of_byte(byte: int) -> int:
    crc = byte << 8
    for _ in range(8):
        crc = (crc << 1 ^ 0x8005 if crc & 0x8000 else crc << 1) & 0xFFFF
    return crc


_CRC_TABLE = [_crc_of_byte(byte) for byte in range(256)]


def _crc(data: bytes | bytearray) -> bytes:
    crc = 0
    for byte in data:
        crc = (crc << 8 & 0xFFFF) ^ _CRC_TABLE[crc >> 8 ^ byte]
    return crc.to_bytes(2, "little")


@dataclass(frozen=True)
class DynamixelLink(SerialLink):
    """`dynamixel:DEVICE`"""

    kind, title, about = "dynamixel", "Dynamixel", "X-series servos on Protocol 2.0, through a USB adapter."
    board, usual_baud, frame_bytes = BUS_SERVOS, 57_600, (14, 5)

    def open(self) -> Board:
        return DynamixelBoard(self)


class DynamixelBoard(BusServos):
    torque, goal, present = Register(64, 1), Register(116, 4), Register(132, 4)
    cleared = (Register(98, 1),)  # A bus watchdog that another program tripped makes the goal read-only.

    def packet(self, id: int, instruction: int, register: Register, data: bytes = b"") -> bytes:
        body = (struct.pack("<BHH", instruction, *register) + data).replace(_MARK, _STUFFED)
        packet = _HEADER + struct.pack("<BH", id, len(body) + 2) + body
        return packet + _crc(packet)

    def replies(self, unread: bytearray) -> Iterator[Reply]:
        while (start := unread.find(_HEADER)) >= 0 and len(unread) >= start + 7:
            id, length = struct.unpack_from("<BH", unread, start + 4)
            end = start + 7 + length
            if length <= _LONGEST_REPLY_BYTES and len(unread) < end:
                return
            if (
                not 4 <= length <= _LONGEST_REPLY_BYTES
                or _crc(unread[start : end - 2]) != unread[end - 2 : end]
            ):
                self.errors += 1
                del unread[: start + 1]
                continue
            instruction, error, *data = unread[start + 7 : end - 2].replace(_STUFFED, _MARK)
            del unread[:end]
            if instruction == _STATUS and not error & ~_HARDWARE_FAULT:
                fault = (
                    "has shut down, from load, heat or voltage. Let it cool, and restart it" if error else ""
                )
                yield Reply(id, fault, bytes(data))
        del unread[:-6]

    def position_in(self, data: bytes) -> int:
        return int.from_bytes(data, "little", signed=True)

    def position_as(self, position: int) -> bytes:
        return position.to_bytes(4, "little", signed=True)
