"""Live inputs and frames, as UDP datagrams that each stand alone and begin with the run's secret."""

import socket
import struct
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from marotte.ipc.connection import LOOPBACK
from marotte.ipc.guest_slices import GuestSlice
from marotte.ipc.message import Message
from marotte.motion.channel import Samples
from marotte.motion.drivers.streams import Streamer

MAX_DATAGRAM_BYTES = 1400
SECRET_BYTES = 16
_READS_AT_A_TIME = 512  # So that a flood cannot hold up a tick.

# The secret, the rig's version, the tick, the position, whether rolling, the first channel, all channels.
_FRAME_HEADER = struct.Struct(f"<{SECRET_BYTES}sQQq?3xII")
_CHANNELS_PER_SLICE = (MAX_DATAGRAM_BYTES - 1 - _FRAME_HEADER.size) // 4


class DeviceSignals(Message, array_like=True):
    """The whole state of a device, or of one part of a large one."""

    device: str
    names: list[str]
    values: list[float]
    presses: dict[str, int]  # Counters, so that a lost datagram loses no press.
    lasting: bool  # Silence is not disconnection.


class Touches(Message, array_like=True):
    values: dict[str, float]
    let_go: list[str]


class Streamed(Message, array_like=True):
    """Values that hold while these keep coming. After the last, they ease to rest and are released."""

    streamer: Streamer
    values: dict[str, float]
    is_last: bool


ToEngineInput = DeviceSignals | Touches | Streamed | GuestSlice


class Frame(NamedTuple):
    rig_version: int
    tick: int  # Since the engine started.
    position: int
    rolling: bool
    values: Samples


def udp_socket() -> socket.socket:
    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    udp.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
    udp.bind((LOOPBACK, 0))
    udp.setblocking(False)
    return udp


def waiting_datagrams(udp: socket.socket) -> Iterator[bytes]:
    for _ in range(_READS_AT_A_TIME):
        try:
            yield udp.recv(65_536)
        except BlockingIOError:
            return
        except ConnectionResetError:  # Windows reports an earlier send to a closed port here.
            continue


def send_datagram(udp: socket.socket, datagram: bytes, port: int) -> None:
    try:  # noqa: SIM105 (suppress() costs more than the send)
        udp.sendto(datagram, (LOOPBACK, port))
    except OSError:  # The next one says it all again.
        pass


def frame_slices(secret: bytes, frame: Frame) -> list[bytes]:
    *heading, values = frame
    return [
        _FRAME_HEADER.pack(secret, *heading, first, len(values))
        + values[first : first + _CHANNELS_PER_SLICE].tobytes()
        for first in range(0, len(values) or 1, _CHANNELS_PER_SLICE)
    ]


class FrameAssembler:
    """Joins a frame's slices. A lost slice keeps its last values. Gives nothing until each has come once."""

    def __init__(self, secret: bytes) -> None:
        self._secret, self._version = secret, -1
        self._values = np.zeros(0, np.float32)
        self._missing: set[int] = set()

    def add(self, datagram: bytes) -> Frame | None:
        if not datagram.startswith(self._secret):
            return None
        _, version, tick, position, rolling, first, count = _FRAME_HEADER.unpack_from(datagram)
        if version != self._version:
            self._version, self._values = version, np.zeros(count, np.float32)
            self._missing = set(range(0, count, _CHANNELS_PER_SLICE))
        values = np.frombuffer(datagram, np.float32, offset=_FRAME_HEADER.size)
        self._values[first : first + len(values)] = values
        self._missing.discard(first)
        if self._missing or first + len(values) < count:
            return None
        return Frame(version, tick, position, rolling, self._values.copy())

    def newest(self, udp: socket.socket) -> Frame | None:
        """Reads the waiting datagrams, and returns the last frame that they complete."""
        frames = [frame for datagram in waiting_datagrams(udp) if (frame := self.add(datagram))]
        return frames[-1] if frames else None
