"""Applies guests' frames in the engine. Each guest drives only the puppets that the rig gives it."""

from collections.abc import Collection, Mapping
from itertools import count
from time import time_ns
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from marotte.ipc.guest_slices import LOG_ENTRY, VALUE, FrameSlice, GuestSlice, LogSlice
from marotte.motion.drivers.arbiter import Arbiter
from marotte.motion.drivers.jitter import ChannelRanges, JitterBuffer
from marotte.motion.moves.compiled import ALTERATION, Firing, altering_move
from marotte.motion.rigs.rig import Rig
from marotte.runtime.guests.messages import GuestLayout

AWAY_S = 2.0
_LOGS_KEPT = 64
_FIRINGS_A_TICK = 32  # A mover drops the oldest of very many.
_LARGEST = 1e9


class _GuestState:
    def __init__(self, guest: str, layout: GuestLayout, rig: Rig, arbiter: Arbiter) -> None:
        self.guest, self.layout = guest, layout
        self.log = b""  # Its alterations so far, in the rig's numbers.
        self.recorded = b""  # The part of `log` that is already in the take.
        self.has_log, self.is_recorded = False, True
        self._logs = {0: b""}  # In the layout's numbers, by checksum.
        self._draft, self._mark = bytearray(), -1
        self._made_for: object = None
        self.fit(rig, arbiter)

    def fit(self, rig: Rig, arbiter: Arbiter) -> None:
        owners = {name: owner.partition("/") for name, owner in rig.guests.items()}
        names = {own: name for name, (guest, _, own) in owners.items() if guest == self.guest}

        def here(name: str) -> str:
            puppet, _, own = name.partition(".")
            return f"{names.get(puppet, '')}.{own}"

        numbers = {name: number for number, name in enumerate(rig.alterations)}
        self._alterations = np.array([*(numbers.get(here(n), -1) for n in self.layout.alterations), -1], int)
        self.is_own_alteration = np.zeros(len(numbers), bool)
        self.is_own_alteration[self._alterations[self._alterations >= 0]] = True
        places = np.array([rig.index.get(here(name), -1) for name in self.layout.channels], np.intp)
        self.known = np.flatnonzero(places >= 0)
        self.channels, self._mark = places[self.known], -1
        ends, is_choice = np.zeros((2, len(places))), np.zeros(len(places), bool)
        ends[:, self.known] = np.clip([rig.minimum, rig.maximum], -_LARGEST, _LARGEST)[:, self.channels]
        is_choice[self.known] = rig.choice_mask()[self.channels]
        # The buffer is kept unless this guest's own ranges change, so another's arrival does not disturb it.
        if (made_for := (rig.rate_hz, ends.tobytes(), is_choice.tobytes())) != self._made_for:
            self._made_for, start = made_for, np.zeros(len(places), np.float32)
            start[self.known] = arbiter.drives.values[self.channels]
            self.buffer = JitterBuffer(
                ChannelRanges(self.layout.channels, ends[0], ends[1], is_choice), rig.rate_hz, start
            )
        self._read_log()

    def hear(self, session: int, part: FrameSlice | LogSlice) -> None:
        if isinstance(part, FrameSlice):
            values = np.frombuffer(part.values, VALUE)
            if not np.isfinite(values).all():
                raise ValueError("A value is not finite.")
            self.buffer.add(
                session << 40 | part.run, part.rate_hz, part.tick, part.part, values, part.log_crc
            )
        elif part.log_crc not in self._logs:
            self._draft = self._draft.ljust(part.size_bytes, b"\0")
            self._draft[part.first_byte : part.first_byte + len(part.entries)] = part.entries
            log = bytes(self._draft[: part.size_bytes])
            if crc32(log) == part.log_crc and not len(log) % LOG_ENTRY.itemsize:
                self._logs = dict([*self._logs.items()][-_LOGS_KEPT:]) | {0: b"", part.log_crc: log}

    def advance(self) -> None:
        self.buffer.advance()
        if self.buffer.mark != self._mark and self.buffer.mark in self._logs:
            self._read_log()

    def _read_log(self) -> None:
        entries = np.frombuffer(self._logs.get(self.buffer.mark, b""), LOG_ENTRY)
        numbers = self._alterations.take(entries, mode="clip")
        self.log = numbers[numbers >= 0].astype(ALTERATION).tobytes()
        self._mark = self.buffer.mark if self.buffer.mark in self._logs else -1


class GuestDrives:
    def __init__(self, rig: Rig, arbiter: Arbiter) -> None:
        self._arbiter, self._ids = arbiter, count(time_ns())
        self._guests: dict[str, _GuestState] = {}
        self.swap(rig)

    def swap(self, rig: Rig) -> None:
        """Takes up a new rig. Call it after the arbiter's `swap`."""
        self._rig = rig
        self.channels = np.flatnonzero(rig.channels_of(rig.guests.__contains__))
        for state in self._guests.values():
            is_recorded = state.recorded == state.log
            state.fit(rig, self._arbiter)
            state.recorded = state.log if is_recorded else state.recorded

    def lay_out(self, layouts: Mapping[str, GuestLayout], unrecorded: Collection[str] = ()) -> None:
        kept = {guest: state for guest, state in self._guests.items() if state.layout == layouts.get(guest)}
        self._guests = {
            guest: kept.get(guest) or _GuestState(guest, layout, self._rig, self._arbiter)
            for guest, layout in layouts.items()
        }
        for guest, state in self._guests.items():
            state.is_recorded = guest not in unrecorded

    def hear(self, message: GuestSlice) -> None:
        """Buffers a guest's datagram. Raises ValueError for bad values."""
        if (state := self._guests.get(message.guest)) and state.layout.number == message.layout:
            state.hear(message.session, message.slice)

    def advance(self, is_recording: bool) -> None:
        """Call this before the arbiter advances. In playback, the timeline overrides a guest."""
        arbiter = self._arbiter
        if len(self.channels):
            arbiter.touched[self.channels] = False
        for state in self._guests.values():
            state.advance()
            is_here, timeline_has = state.buffer.silent_s < AWAY_S, arbiter.in_timeline[state.channels]
            is_left_out = is_recording and not state.is_recorded
            gives_way = arbiter.is_playing_back or is_left_out
            leads = ~timeline_has if gives_way else np.ones(len(timeline_has), bool)
            if is_here:
                arbiter.drives.values[state.channels[leads]] = state.buffer.values[state.known[leads]]
                arbiter.touched[state.channels[leads]] = not is_left_out
            else:  # When it returns, it starts from the current drives.
                state.buffer.values[state.known] = arbiter.drives.values[state.channels]
            is_played = timeline_has.any() or state.is_own_alteration[_numbers(arbiter.mover.altered)].any()
            state.has_log = not is_played or (is_here and not gives_way)

    def altered(self) -> bytes:
        """The log of alterations, with guests' own in place of the timeline's."""
        log = self._arbiter.mover.altered
        for state in self._guests.values():
            if state.has_log and (log or state.log):
                log = _numbers(log)[~state.is_own_alteration[_numbers(log)]].tobytes() + state.log
        return log

    def firings_for_take(self, take_s: float, is_first: bool) -> list[Firing]:
        """A firing for each guest's alteration since the last call, or with `is_first`, for all so far."""
        firings = []
        for state in self._guests.values():
            if not state.is_recorded:
                state.recorded = state.log
            elif is_first or not state.log.startswith(state.recorded):
                # A take cannot undo one, so after a guest's seek only what it adds from there is kept.
                state.recorded = b"" if is_first else state.log
            news = state.log[len(state.recorded) :][: _FIRINGS_A_TICK * ALTERATION.itemsize]
            state.recorded += news
            for number in _numbers(news).tolist():
                puppet, _, own = self._rig.alterations[number].partition(".")
                move = f"{puppet}.{altering_move(own)}"
                firings.append(Firing(move, take_s, id=next(self._ids), fired_s=take_s))
        return firings

    def waits_ms(self) -> dict[str, int]:
        return {guest: round(state.buffer.wait_s * 1000) for guest, state in self._guests.items()}


def _numbers(log: bytes) -> NDArray[np.uint32]:
    return np.frombuffer(log, ALTERATION)
