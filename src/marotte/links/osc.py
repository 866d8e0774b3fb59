"""Frames as OSC: `/marotte/PUPPET/CHANNEL` with one float, in bundles small enough for any network."""

import socket
import time
from collections.abc import Sequence

import numpy as np
from pythonosc.parsing import osc_types

from marotte.formats.osc import BUNDLE_MARK, channel_address
from marotte.motion.channel import Samples

_MAX_BUNDLE_BYTES = 1400
_BUNDLE_HEAD = BUNDLE_MARK + osc_types.write_date(osc_types.IMMEDIATELY)
_RETRY_S = 2.0


class OscLink:
    """The bundles are laid out once, and each frame only fills in the numbers."""

    def __init__(self, host: str, port: int) -> None:
        self.problem = ""
        self._host, self._port = host, port
        self._address: tuple[str, int] | None = None
        self._retry_s = 0.0
        self._udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._udp.setblocking(False)
        self.set_channels(())

    def set_channels(self, names: Sequence[str]) -> None:
        data, starts, slots = bytearray(), list[int](), list[int]()
        for name in names:
            message = osc_types.write_string(channel_address(name)) + osc_types.write_string(",f") + bytes(4)
            if not starts or len(data) - starts[-1] + 4 + len(message) >= _MAX_BUNDLE_BYTES:
                starts.append(len(data))
                data += _BUNDLE_HEAD
            data += osc_types.write_int(len(message)) + message
            slots.append(len(data) // 4 - 1)
        self._words, self._slots = np.frombuffer(data, ">f4"), np.array(slots, np.intp)
        self._bundles = [
            memoryview(data)[a:b] for a, b in zip(starts, [*starts[1:], len(data)], strict=False)
        ]

    def send(self, frame: Samples) -> None:
        if time.monotonic() < self._retry_s:
            return
        self._words[self._slots] = frame
        try:
            self._address = self._address or (socket.gethostbyname(self._host), self._port)
            for bundle in self._bundles:
                self._udp.sendto(bundle, self._address)
            self.problem = ""
        except BlockingIOError:  # The network is behind, and the next frame is better than this one.
            pass
        except (OSError, UnicodeError) as error:
            self.problem, self._address = f"cannot send ({error})", None
            self._retry_s = time.monotonic() + _RETRY_S
