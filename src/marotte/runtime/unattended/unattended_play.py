"""What `play` does in the place of a person: waits for the hardware, and runs the playlist."""

import time
from math import inf

from marotte.document.input_kinds import INPUTS, signals_of
from marotte.document.playlist import Playlist
from marotte.document.specs import Spec
from marotte.ipc.message import decoder
from marotte.ipc.messages import DeviceHealth
from marotte.runtime.links.machine_messages import MachineReport
from marotte.runtime.sound.messages import ListSoundDevices
from marotte.runtime.supervisor.supervisor import Supervisor
from marotte.runtime.unattended.messages import TriggerLevel, Watched
from marotte.runtime.unattended.playlist_runner import PlaylistRunner
from marotte.runtime.unattended.triggers import Triggers

_LOOK_EVERY_S = 2.0


def trigger_inputs(playlist: Playlist, named: tuple[Spec, ...]) -> tuple[Spec, ...]:
    """Those that its triggers need and the command line has not named. They listen only on loopback."""
    by_kind: dict[str, dict[str, bool]] = {}
    for trigger in playlist.triggers:
        device, _, signal = trigger.input.partition(":")
        if device in INPUTS and signals_of(trigger.input) and all(spec.kind != device for spec in named):
            by_kind.setdefault(device, {})[signal] = trigger.invert
    return tuple(filter(None, (INPUTS[kind].spec_for_triggers(own) for kind, own in by_kind.items())))


class HardwareMonitor:
    """Prints each device's faults and recoveries, and looks for a speaker that is missing."""

    def __init__(self, supervisor: Supervisor) -> None:
        self._supervisor = supervisor
        self._problems: dict[str, str] = {}
        self._looked_s = -inf
        self._found: set[str] = set()

    def poll(self) -> None:
        if time.monotonic() < self._looked_s + _LOOK_EVERY_S:
            return
        self._looked_s = time.monotonic()
        self._found |= {report.leads_to for report in self._supervisor.kept(MachineReport) if report.board}
        for device in self._supervisor.kept(DeviceHealth):
            if not device.ok and self._problems.get(device.name) != device.summary:
                self._problems[device.name] = device.summary
                print(device.summary, flush=True)
            elif device.ok and self._problems.pop(device.name, ""):
                print(device.summary, flush=True)
        if "sound" in self._problems and self._supervisor.transport.mode == "paused":
            self._supervisor.publish(ListSoundDevices())

    def never_found(self) -> list[str]:
        reports = self._supervisor.kept(MachineReport)
        return [r.leads_to for r in reports if r.state == "seeking" and r.leads_to not in self._found]

    def wait_for_hardware(self) -> None:
        supervisor = self._supervisor
        while not supervisor.power.stopped:
            has_sound = all(device.ok for device in supervisor.kept(DeviceHealth) if device.name == "sound")
            if has_sound and all(
                report.state in ("on", "parked", "off") for report in supervisor.kept(MachineReport)
            ):
                return
            supervisor.poll()
            self.poll()


def run_playlist(
    supervisor: Supervisor,
    hardware_monitor: HardwareMonitor,
    playlist: Playlist,
    playlist_runner: PlaylistRunner,
    for_s: float | None,
) -> None:
    supervisor.publish(Watched([trigger.input for trigger in playlist.triggers]))
    triggers, decode = Triggers(playlist.triggers), decoder(TriggerLevel).decode
    end_s, begun = time.monotonic() + (for_s or inf), 0
    while not (playlist_runner.is_over or supervisor.power.stopped) and time.monotonic() < end_s:
        for command in playlist_runner.commands(
            supervisor.transport, triggers.fired(time.monotonic()), time.monotonic()
        ):
            supervisor.publish(command)
        if playlist_runner.begun != begun:
            begun = playlist_runner.begun
            print(f"Playing {playlist_runner.routine}", flush=True)
        for envelope in supervisor.poll():
            if envelope.kind == TriggerLevel.__name__:
                level = decode(envelope.message)
                triggers.note_level(level.signal, level.is_high, time.monotonic())
        hardware_monitor.poll()
