"""What the system can tell of a socket."""

import socket
import struct
import sys
from contextlib import suppress

_SO_MEMINFO, _MEMINFO = 55, struct.Struct("9I")  # Linux's. The last of its numbers counts drops.


def overflowed(udp: socket.socket) -> int:
    """How many datagrams found its buffer full. Only Linux tells, and elsewhere it is 0."""
    if sys.platform == "linux":
        with suppress(OSError, struct.error):
            return int(_MEMINFO.unpack(udp.getsockopt(socket.SOL_SOCKET, _SO_MEMINFO, _MEMINFO.size))[-1])
    return 0
