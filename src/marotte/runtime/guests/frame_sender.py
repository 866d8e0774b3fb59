"""A guest's frames and alterations, cut into what its datagrams hold."""

from itertools import count
from math import ceil
from zlib import crc32

import numpy as np

from marotte.ipc.datagrams import Frame
from marotte.ipc.guest_slices import LOG_ENTRY, LOG_SLICE_BYTES, VALUE, FrameSlice, LogSlice
from marotte.motion.channel import Indices
from marotte.motion.drivers.jitter import SLICE_CHANNELS
from marotte.motion.moves.compiled import ALTERATION
from marotte.motion.rigs.rig import Rig
from marotte.runtime.engine.messages import Altered
from marotte.runtime.guests.protocol import MAX_DATAGRAMS_HZ, Datagram, Offer

_SHARE_OF_LIMIT = 0.7


class GuestFrameSender:
    def __init__(self) -> None:
        self._serials, self._turns = count(), count()
        self._offer: Offer | None = None
        self._channels: Indices | None = None
        self._version = self._rate_hz = self._run = self._tick = 0
        self._log = b""

    def lay_out(self, offer: Offer, rig: Rig) -> None:
        """Finds the offer's channels in the rig. Nothing is sent while the rig lacks one of them."""
        places = [rig.index.get(name, -1) for name in offer.channels]
        self._run += rig.rate_hz != self._rate_hz
        self._offer, self._version, self._rate_hz = offer, rig.version, rig.rate_hz
        self._channels = None if -1 in places else np.array(places, np.intp)

    def alter(self, altered: Altered) -> None:
        places = {name: place for place, name in enumerate(self._offer.alterations if self._offer else ())}
        names = (altered.names[number] for number in np.frombuffer(altered.log, ALTERATION).tolist())
        self._log = np.array([places[name] for name in names if name in places], LOG_ENTRY).tobytes()

    def of(self, frame: Frame) -> list[Datagram]:
        if self._offer is None or self._channels is None or frame.rig_version != self._version:
            return []
        self._run, self._tick = self._run + (frame.tick < self._tick), frame.tick
        values, log_crc = frame.values[self._channels].astype(VALUE), crc32(self._log)
        parts = [
            values[first : first + SLICE_CHANNELS] for first in range(0, len(values) or 1, SLICE_CHANNELS)
        ]
        # Over the limit on datagrams, ticks are skipped, and the host interpolates.
        if frame.tick % ceil(self._rate_hz * (len(parts) + 2) / (MAX_DATAGRAMS_HZ * _SHARE_OF_LIMIT)):
            return []
        slices: list[FrameSlice | LogSlice] = [*self._log_slices(log_crc)]
        for number, part in enumerate(parts):
            slices.append(FrameSlice(self._run, self._rate_hz, frame.tick, number, log_crc, part.tobytes()))
        return [Datagram(next(self._serials), self._offer.layout, each) for each in slices]

    def _log_slices(self, log_crc: int) -> list[LogSlice]:
        """The log's last slice, and one of the others in rotation."""
        log, firsts = self._log, range(0, len(self._log), LOG_SLICE_BYTES)
        chosen = sorted({firsts[next(self._turns) % len(firsts)], firsts[-1]}) if firsts else []
        return [LogSlice(log_crc, len(log), first, log[first : first + LOG_SLICE_BYTES]) for first in chosen]
