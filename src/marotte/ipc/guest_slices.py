"""What one of a guest's datagrams holds, and how it reaches the host's engine."""

from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from marotte.ipc.message import Message
from marotte.motion.moves.mover import MAX_ALTERATIONS

VALUE = np.dtype("<f4")
LOG_ENTRY = np.dtype("<u2")  # An alteration's place in the layout.
LOG_SLICE_BYTES = 1200

Count = Annotated[int, Meta(ge=0, lt=2**40)]
LogBytes = Annotated[int, Meta(ge=0, le=4 * MAX_ALTERATIONS)]


class FrameSlice(Struct, array_like=True, tag=0):
    run: Count  # Rises whenever the ticks begin again.
    rate_hz: Annotated[int, Meta(ge=1, le=240)]
    tick: Count
    part: Count
    log_crc: Count  # Of the alterations so far. With none it is 0.
    values: bytes


class LogSlice(Struct, array_like=True, tag=1):
    """Part of the guest's log of alterations. The parts are sent in rotation, so a lost one comes again."""

    log_crc: Count
    size_bytes: LogBytes
    first_byte: LogBytes
    entries: bytes


class GuestSlice(Message, array_like=True):
    """A guest's datagram, checked, on its way to the engine."""

    guest: str
    layout: int
    session: int  # Rises with each connection.
    slice: FrameSlice | LogSlice
