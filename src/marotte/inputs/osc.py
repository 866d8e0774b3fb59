"""OSC in. `/marotte/PUPPET/NAME` touches a channel or fires a move. Any other address is for bindings."""

import socket
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from marotte.document.input_kinds import SignalNames
from marotte.document.specs import LOOPBACK, Spec, parse_address
from marotte.formats.protocols.osc import PREFIX, channel_at
from marotte.inputs.base import Input, Sink
from marotte.inputs.osc_listening import OscListener
from marotte.ipc.bus import Ticket
from marotte.ipc.run_state import RunState, bind
from marotte.motion.rigs.rigging import RELEASE, STOP
from marotte.motion.signals import PRESSED_ABOVE

FIRST_OSC_PORT = 9770
_MAX_ADDRESS_CHARS = 120
_LARGEST = 1e30
_GATHER_S = 0.0005  # At least, from one read to the next, or a flood would overflow the engine in its turn.


class OscInput(OscListener):
    """With no target, it listens on loopback at the show's usual OSC port."""

    kind, title = "osc", "OSC"
    signals = (SignalNames(kind, ("/fader/1",), r"/(?!marotte/).*", are_events=True),)

    @classmethod
    def parse_target(cls, target: str) -> Spec:
        return parse_address(cls.kind, target) if target else Spec(cls.kind)

    @classmethod
    def spec_for_triggers(cls, rests_high: Mapping[str, bool]) -> Spec:
        return Spec(cls.kind)

    @classmethod
    def open(cls, spec: Spec, ticket: Ticket) -> Input:
        if spec.port:
            return cls(bind(socket.SOCK_DGRAM, spec.host, spec.port))
        state = RunState(Path(ticket.folder))
        return cls(state.bind_usual_port(cls.kind, socket.SOCK_DGRAM, LOOPBACK, FIRST_OSC_PORT))

    def __init__(self, udp: socket.socket) -> None:
        super().__init__(udp)
        host, port = udp.getsockname()[:2]
        self._device = f"osc {port}"
        self.summary = self._where = f"OSC in on {host}:{port}"
        self._read_s = 0.0

    def read(self, sink: Sink, timeout_s: float) -> None:
        sink.connect(self._device, lasting=True)
        values: dict[str, float] = {}
        let_go: set[str] = set()
        time.sleep(max(self._read_s + _GATHER_S - time.perf_counter(), 0))
        for address, arguments in self.messages(timeout_s):
            if not address.startswith(PREFIX):
                self._signal(address, arguments, sink)
            elif (name := channel_at(address)) not in self.channels and (
                name in self.moves or name in (RELEASE, STOP)
            ):
                self._fire(name, arguments, sink)
            else:
                self._touch(address, arguments, values, let_go)
        self.summary, self._read_s = self._where + self.last_drop, time.perf_counter()
        sink.touch(values, let_go)

    def _fire(self, move: str, arguments: list[Any], sink: Sink) -> None:
        """A button sends 1 and then 0, and fires once."""
        self.received += 1
        if not arguments or not _is_number(arguments[0]) or arguments[0] > PRESSED_ABOVE:
            for value in (1.0, 0.0):
                sink.signal(self._device, f"move:{move}", value)

    def _touch(self, address: str, arguments: list[Any], values: dict[str, float], let_go: set[str]) -> None:
        name = channel_at(address)
        if name not in self.channels:
            return self.drop(f"{address[:_MAX_ADDRESS_CHARS]!r}, which is no channel")
        if arguments in ([], [None]):
            let_go.add(name)
        elif len(arguments) == 1 and _is_number(arguments[0]):
            values[name] = float(arguments[0])
            let_go.discard(name)
        else:
            return self.drop(f"{address!r} without one finite number")
        self.received += 1
        return None

    def _signal(self, address: str, arguments: list[Any], sink: Sink) -> None:
        """A second number is `osc:/address#2`. A message with no number is a press."""
        if len(address) > _MAX_ADDRESS_CHARS or any(
            type(a) is float and not _is_number(a) for a in arguments
        ):
            return self.drop("a long address, or a number that is not finite")
        numbers = [(n, float(argument)) for n, argument in enumerate(arguments, 1) if _is_number(argument)]
        for place, value in numbers or [(1, 1.0), (1, 0.0)]:
            if not sink.signal(self._device, f"osc:{address}{f'#{place}' if place > 1 else ''}", value):
                return self.drop("one address too many")
        self.received += 1
        return None


def _is_number(argument: object) -> bool:
    return isinstance(argument, int | float) and abs(argument) <= _LARGEST
