"""Inputs that are bound to moves: which were pressed, and which let go, since the last tick."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from marotte.motion.drivers.controllers import HOLD_S
from marotte.motion.rigs.rig import MoveBinding, Rig
from marotte.motion.rigs.rigging import RELEASE, STOP
from marotte.motion.signals import PRESSED_ABOVE


@dataclass
class _Device:
    presses: dict[str, int]
    lasting: bool
    down: set[MoveBinding] = field(default_factory=set)
    silent_ticks: int = 0


class Buttons:
    def __init__(self, rig: Rig) -> None:
        self._devices: dict[str, _Device] = {}
        self._pressed: list[MoveBinding] = []
        self.swap(rig)

    def swap(self, rig: Rig) -> None:
        self._rate_hz, self._moves = rig.rate_hz, rig.moves
        self._by_input: dict[str, list[MoveBinding]] = {}
        for binding in rig.move_bindings:
            self._by_input.setdefault(binding.input, []).append(binding)

    def _bind_directly(self, input_name: str) -> None:
        """Binds the input `move:NAME`, which OSC's /marotte/PUPPET/MOVE sends, to that move."""
        kind, _, move = input_name.partition(":")
        if (
            kind == "move"
            and input_name not in self._by_input
            and (move in self._moves or move in (RELEASE, STOP))
        ):
            self._by_input[input_name] = [MoveBinding(input_name, move, False, 0, PRESSED_ABOVE)]

    def receive(
        self,
        name: str,
        names: Sequence[str],
        signals: Sequence[float],
        presses: dict[str, int],
        lasting: bool,
    ) -> None:
        is_new = name not in self._devices
        device = self._devices[name] = _Device(presses, lasting) if is_new else self._devices[name]
        for input_name in presses:
            self._bind_directly(input_name)
        down, is_bound = set(), not self._by_input.keys().isdisjoint(names)
        for input_name, signal in zip(names, signals, strict=True) if is_bound else ():
            for binding in self._by_input.get(input_name, ()):
                if binding.is_down(signal):
                    down.add(binding)
                # The counter keeps a tap that began and ended between two datagrams.
                has_risen = presses.get(input_name, 0) > device.presses.get(input_name, 0)
                counted = has_risen and binding.is_down(1)
                if not is_new and (counted or binding in down - device.down):
                    self._pressed.append(binding)
        device.down, device.presses, device.silent_ticks = down, presses, 0

    def advance(self) -> list[MoveBinding]:
        """The bindings pressed since the last tick. A silent device's buttons count as released."""
        for name, device in list(self._devices.items()):
            device.silent_ticks += not device.lasting
            if device.silent_ticks > HOLD_S * self._rate_hz:
                del self._devices[name]
        pressed, self._pressed = self._pressed, []
        return pressed

    def is_down(self, binding: MoveBinding) -> bool:
        return any(binding in device.down for device in self._devices.values())
