"""Turns what devices report into drives, through a rig's bindings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, repeat
from math import inf, isfinite

import numpy as np

from marotte.motion.channel import Floats, Indices, Mask, Samples
from marotte.motion.easing import smoothstep
from marotte.motion.rigs.bindings import Bindings
from marotte.motion.rigs.rig import Rig
from marotte.motion.signals import PRESSED_ABOVE

HOLD_S = 0.75  # A device that falls silent keeps its place for this long,
EASE_S = 0.75  # and then takes this long to come to rest.
RETURN_S = 0.2  # How long it takes to come back in, when it sends again.
PULSE_S = 0.12  # How long a trigger holds its channel.


@dataclass
class _Device:
    received_tick: int
    lasting: bool
    return_tick: float = -inf  # When it began to come back in, had it come from rest.
    names: Sequence[str] = ()
    signals: Floats = field(default_factory=lambda: np.zeros(0))
    presses: dict[str, int] = field(default_factory=dict)
    pressed: dict[str, int] = field(default_factory=dict)  # Presses not yet acted on.
    # For each binding: the signal that it reads, and whether this device offers that. None if out of date.
    routes: tuple[Indices, Mask] | None = None
    offsets: Floats | None = None
    offers_all: bool = False
    has_gaps: bool = False  # Some signals have never been finite.


class Controllers:
    def __init__(self, rig: Rig) -> None:
        self._devices: dict[str, _Device] = {}
        self._cut_off: set[str] = set()  # Devices that were eased to rest from somewhere else.
        self._tick, self._may_have_forgotten = 0, False
        self._start(rig)

    def swap(self, rig: Rig, old_channels: Indices, new_channels: Indices) -> None:
        """Changes to another rig, given the places in each of the channels that both have.

        An input does not act again until it moves, unless it is self-centring and held off centre.
        """
        places = np.full(len(self._rig.rest), -1)
        places[old_channels] = new_channels
        was = dict(zip(_binding_keys(self._rig.bindings, places), count()))
        keys = _binding_keys(rig.bindings, np.arange(len(rig.rest)))
        found = np.fromiter(map(was.get, keys, repeat(-1)), np.intp)
        new, old = np.flatnonzero(found >= 0), found[found >= 0]
        parts, down, pulse_ticks = self._parts, self._down, self._pulse_ticks
        # A release that no tick has seen yet, or the end of a pulse, must still happen.
        unsettled = (parts != self._strongest()[0] * self._rig.bindings.positions)[old]
        self._start(rig)
        self._down[new], self._pulse_ticks[new] = down[old], pulse_ticks[old]
        self._parts[new[unsettled]] = parts[old[unsettled]]

    def _start(self, rig: Rig) -> None:
        self._rig, bindings = rig, rig.bindings
        # A rate or a toggle builds on the drive that it finds; the rest start from the channel's rest.
        self._relative = np.zeros(len(rig.rest), bool)
        self._relative[bindings.channels[bindings.rates | bindings.toggles]] = True
        self._positions_only = bool(bindings.positions.all())
        self._pulse_ticks = np.zeros(len(bindings.inputs), int)
        self._nothing = np.zeros(len(bindings.inputs)), np.zeros(len(bindings.inputs), bool)
        for device in self._devices.values():
            device.routes = device.offsets = None
        offsets, _ = self._strongest()
        self._down = self._is_down(offsets)
        self._parts = offsets * bindings.positions
        self._held_again = self._busy = True

    def receive(
        self, device_name: str, names: Sequence[str], signals: Floats, presses: dict[str, int], lasting: bool
    ) -> None:
        """Takes a device's whole state. `presses` are totals. A `lasting` device never times out."""
        device = self._devices.get(device_name)
        if device is None:  # What it counted before now is history.
            device = self._devices[device_name] = _Device(self._tick, lasting, presses=presses)
            if device_name in self._cut_off:
                self._cut_off.remove(device_name)
                device.return_tick = self._tick
        elif self._silent_s(device) > HOLD_S:
            device.return_tick = self._tick - self._presence(device) * RETURN_S * self._rig.rate_hz
        if names != device.names:
            self._may_have_forgotten = True
            device.names, device.routes, device.signals = names, None, np.full(len(names), np.nan)
        if presses != device.presses:
            for name, total in presses.items():
                if (new := total - device.presses.get(name, 0)) > 0:
                    device.pressed[name] = device.pressed.get(name, 0) + new
        if not isfinite(signals.dot(signals)):  # A signal that is not finite keeps its last value.
            signals, device.routes = np.where(np.isfinite(signals), signals, device.signals), None
        elif device.has_gaps:
            device.routes = None
        device.signals, device.presses, device.offsets = signals, dict(presses), None
        device.received_tick, self._busy = self._tick, True

    def voice_channels(self) -> Iterator[int]:
        """Those bound to a voice's signals, while its device is connected."""
        bindings = self._rig.bindings
        for device in self._devices.values():
            if device.routes:
                yield from bindings.channels[device.routes[1] & bindings.from_voice].tolist()

    def touch_again(self) -> None:
        """After touches are cleared: a self-centring input that is held touches its channel again."""
        self._held_again = self._busy = True

    def advance(
        self, drives: Samples, touched: Mask | None = None, spared: Mask | None = None
    ) -> tuple[Mask, Floats] | None:
        """The channels that bindings moved this tick, and values for all channels. None if idle.

        A silent device eases to rest only the channels that are `touched`. Continuous inputs do not move
        those that are `spared`.
        """
        self._tick += 1
        if not (self._busy or any(self._silent_s(device) > HOLD_S for device in self._devices.values())):
            return None
        self._busy = False
        rig, bindings = self._rig, self._rig.bindings
        presses = self._presses()
        offsets, is_connected = self._strongest()
        if presses is not None:  # A tap that began and ended between two ticks still shows, for one.
            offsets = np.where((presses > 0) & (offsets == 0), bindings.full_offsets, offsets)
            is_connected = is_connected | (presses > 0)
            self._busy = True
        parts, steps = (offsets, None) if self._positions_only else self._by_mode(offsets, presses, drives)

        changed = parts != self._parts
        if self._held_again:
            changed |= (parts != 0) & bindings.self_centring
        values = rig.rest + self._by_channel(parts)
        if steps is not None:
            changed |= steps != 0
            np.copyto(values, drives + self._by_channel(parts - self._parts + steps), where=self._relative)
        if touched is not None and self._is_any_silent:
            changed &= is_connected | touched.take(bindings.channels)
        elif self._may_have_forgotten:  # A device whose process restarted knows only what has moved since.
            changed &= is_connected
        if spared is not None and bindings.continuous is not None:
            changed &= ~(bindings.continuous & spared.take(bindings.channels))
        self._may_have_forgotten = False
        self._parts, self._held_again = parts, False
        moved = np.zeros(len(values), bool)
        moved[bindings.channels[changed]] = True
        return moved, values

    def _by_mode(self, offsets: Floats, presses: Floats | None, drives: Samples) -> tuple[Floats, Floats]:
        """For each binding, the offset that it holds and the step that it adds for good."""
        rig, bindings = self._rig, self._rig.bindings
        down = self._is_down(offsets)
        hits = np.maximum(down & ~self._down, 0 if presses is None else presses)
        self._down = down
        self._pulse_ticks = np.maximum(self._pulse_ticks - 1, 0)
        self._pulse_ticks[bindings.triggers & (hits > 0)] = max(1, round(PULSE_S * rig.rate_hz))
        parts = offsets * bindings.positions + bindings.full_offsets * (self._pulse_ticks > 0)

        now = (drives - rig.rest)[bindings.channels]
        on = np.where(bindings.on_choices, np.abs(now - bindings.full_offsets) < 0.5, self._is_down(now))
        flips = np.where(on, 0, bindings.full_offsets) - now
        rates = offsets * bindings.rates / rig.rate_hz
        self._busy |= bool(self._pulse_ticks.any() or rates.any())
        return parts, rates + flips * (bindings.toggles & (hits % 2 == 1))

    def _is_down(self, offsets: Floats) -> Mask:
        full = self._rig.bindings.full_offsets
        return offsets * full > full * full * PRESSED_ABOVE

    def _by_channel(self, parts: Floats) -> Floats:
        return np.bincount(self._rig.bindings.channels, parts, len(self._rig.rest)).astype(float, copy=False)

    def _silent_s(self, device: _Device) -> float:
        return 0 if device.lasting else (self._tick - device.received_tick) / self._rig.rate_hz

    def _presence(self, device: _Device) -> float:
        """The weight of a device's offsets, from 0 to 1. It falls when silent, and rises on return."""
        if device.received_tick >= self._tick - 1 and device.return_tick == -inf:
            return 1.0
        eased = smoothstep((self._silent_s(device) - HOLD_S) / EASE_S)
        returned = min((self._tick - device.return_tick) / self._rig.rate_hz / RETURN_S, 1)
        return returned * (1 - eased)

    def _presses(self) -> Floats | None:
        pressed = [device for device in self._devices.values() if device.pressed]
        if not pressed:
            return None
        presses = np.zeros(len(self._parts))
        for device in pressed:
            presses += np.fromiter(map(device.pressed.get, self._rig.bindings.inputs, repeat(0)), float)
            device.pressed = {}
        return presses

    def _strongest(self) -> tuple[Floats, Mask]:
        """Each binding's offset, and whether a connected device offers it.

        Where two devices offer one input, such as two studios' keys, the larger counts.
        """
        positions = self._rig.bindings.positions
        strongest, is_connected = self._nothing
        self._is_any_silent = False
        for name, device in list(self._devices.items()):
            offsets, offered = self._read(device)
            silent_s = self._silent_s(device)
            self._is_any_silent |= silent_s > HOLD_S
            if silent_s >= HOLD_S + EASE_S:
                del self._devices[name]
                if offsets[positions].any():
                    self._cut_off.add(name)
                continue
            if silent_s <= HOLD_S:
                is_connected = offered if is_connected is self._nothing[1] else is_connected | offered
            if (presence := self._presence(device)) < 1:
                # A button that came back slowly would count as pressed twice.
                offsets = np.where(positions | (silent_s > HOLD_S), offsets * presence, offsets)
                self._busy = True
            is_first = strongest is self._nothing[0]
            strongest = (
                offsets if is_first else np.where(np.abs(offsets) > np.abs(strongest), offsets, strongest)
            )
        return strongest, is_connected

    def _read(self, device: _Device) -> tuple[Floats, Mask]:
        """Each binding's offset, and whether this device offers it."""
        bindings = self._rig.bindings
        if device.routes is None:
            known = {name: n for n, name in enumerate(device.names) if not np.isnan(device.signals[n])}
            signals = np.fromiter(map(known.get, bindings.inputs, repeat(-1)), np.intp)
            device.routes, device.has_gaps = (signals, signals >= 0), len(known) < len(device.names)
            device.offers_all = bool(device.routes[1].all())
        signals, offered = device.routes
        if device.offsets is None and device.offers_all:
            device.offsets = bindings.offsets(device.signals.take(signals))
        elif device.offsets is None:
            raw = np.where(offered, device.signals.take(signals) if device.names else 0, bindings.centres)
            device.offsets = bindings.offsets(raw) * offered
        return device.offsets, offered


def _binding_keys(bindings: Bindings, places: Indices) -> Iterator[tuple[str, int]]:
    """What makes a binding the same in two rigs: its input, its mode, and its channel's new place."""
    modes = bindings.positions + 2 * bindings.rates + 3 * bindings.toggles
    return zip(bindings.inputs, (places[bindings.channels] * 4 + modes).tolist(), strict=True)
