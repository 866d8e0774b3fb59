"""The process that reads one kind of input."""

import socket
import sys
import time
from pathlib import Path

from marotte.document.specs import INPUT_KINDS, TRACKER_KINDS, parse_spec
from marotte.errors import MarotteError
from marotte.inputs.base import Input
from marotte.ipc.bus import Bus, Ticket, run_child
from marotte.ipc.connection import LOOPBACK
from marotte.ipc.messages import DeviceHealth, Fatal, Listening, NewRig
from marotte.ipc.pacing import ask_to_go_first
from marotte.ipc.run_state import RunState, bind
from marotte.runtime.inputs.relay import RELAY_HEARS, InputRelay
from marotte.runtime.inputs.sender import HEARTBEAT_S

FIRST_OSC_PORT = 9770
_REPORT_EVERY_S = 0.25
_RETRY_S = 1.0


def open_input(spec_text: str, ticket: Ticket) -> Input:
    if spec_text == "gamepad":
        from marotte.inputs.gamepads import Gamepads

        return Gamepads()
    if spec_text.startswith("midi"):
        from marotte.inputs.midi import MidiFile, MidiPorts

        return MidiFile(path) if (path := parse_spec(spec_text, INPUT_KINDS).path) else MidiPorts()
    if spec_text.startswith("mic"):
        from marotte.runtime.sound.voice_input import VoiceInput

        return VoiceInput(ticket, parse_spec(spec_text, INPUT_KINDS).path)
    if spec_text.startswith(TRACKER_KINDS):
        from marotte.inputs.tracking.tracker_input import TrackerInput

        return TrackerInput(parse_spec(spec_text, INPUT_KINDS), ticket)
    if spec_text.startswith("vmc"):
        from marotte.inputs.tracking.vmc_input import VmcInput

        return VmcInput(parse_spec(spec_text, INPUT_KINDS), ticket)
    if spec_text.startswith("gpio"):
        from marotte.inputs.gpio import GpioInput

        return GpioInput(parse_spec(spec_text).path)
    if spec_text.startswith("http"):
        from marotte.inputs.http import HttpInput

        return HttpInput((spec := parse_spec(spec_text)).host, spec.port)
    from marotte.inputs.osc import OscInput

    if spec_text == "osc":
        return OscInput(
            RunState(Path(ticket.folder)).bind_usual_port("osc", socket.SOCK_DGRAM, LOOPBACK, FIRST_OSC_PORT)
        )
    spec = parse_spec(spec_text, INPUT_KINDS)
    return OscInput(bind(socket.SOCK_DGRAM, spec.host, spec.port))


def relay(bus: Bus, name: str, source: Input) -> None:
    sender, report_s, bound = InputRelay(bus), 0.0, None
    while bus.is_open:
        for message in bus.poll():
            sender.hear(message)
            match message:
                case NewRig(rig):
                    source.channels = {*rig.index, *rig.aliases}
                    source.moves = rig.moves.keys()
                    bound = {*rig.bindings.inputs, *(binding.input for binding in rig.move_bindings)}
                case Listening(number) if number:
                    source.look_again()
            source.wanted = None if bound is None or sender.listening else bound | sender.watched
        source.read(sender, HEARTBEAT_S / 2)
        sender.flush()
        if sender.port and time.monotonic() >= report_s:
            report_s = time.monotonic() + _REPORT_EVERY_S
            bus.publish_change(DeviceHealth(name, source.summary, source.ok, source.received, source.dropped))


def main(ticket: Ticket, spec_text: str, keeps_trying: bool) -> None:
    """One that a studio turned on `keeps_trying`, and says in its health why it cannot begin."""
    name, health = f"input {spec_text}", Bus(ticket)
    while health.is_open:
        try:
            source = open_input(spec_text, ticket)
        except (OSError, MarotteError) as error:
            remedy = "Check the name, or close the program that has it."
            cause = f"({error.strerror}). {remedy}" if isinstance(error, OSError) else f"({error})"
            problem = f"Cannot listen on {spec_text} {cause}"
            if not keeps_trying:
                health.publish(Fatal(problem))
                health.close()
                sys.exit(1)
            health.publish_change(DeviceHealth(name, problem, ok=False))
            health.poll(_RETRY_S)
        else:
            ask_to_go_first()
            relay(Bus(ticket, *RELAY_HEARS, NewRig), name, source)
            return


if __name__ == "__main__":
    run_child(lambda ticket: main(ticket, sys.argv[1], "--keep-trying" in sys.argv[2:]))
