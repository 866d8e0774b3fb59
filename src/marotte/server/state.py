"""The server's hold on the running show: edits go in, and views, frames and news come out."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from marotte.document.links.link import runnable_links
from marotte.edits.editor import Editor
from marotte.errors import MarotteError
from marotte.inputs.sound_devices import SoundState
from marotte.inputs.tracking.control import Tracking
from marotte.inputs.tracking.messages import TrackerSight
from marotte.ipc.bus import Bus, Gone, Ticket
from marotte.ipc.datagrams import Frame, FrameAssembler, udp_socket
from marotte.ipc.message import Message
from marotte.ipc.messages import (
    Access,
    Armed,
    AskCheckpoint,
    Checkpoint,
    DeviceHealth,
    EngineAddress,
    EngineHealth,
    FrameListener,
    Listening,
    NewRig,
    Notice,
    Power,
    Travel,
)
from marotte.ipc.show_message import ShowChanged
from marotte.runtime.engine.messages import Altered, Prompting
from marotte.runtime.engine.rig_parts import rig_parts
from marotte.runtime.guests.messages import Errands, Hosting, Visiting
from marotte.runtime.inputs.sender import InputSender
from marotte.runtime.links.machine_messages import Jog, MachineReport
from marotte.runtime.links.messages import WantedLinks
from marotte.runtime.recorder.messages import Transport
from marotte.runtime.script_feed import ScriptFeed
from marotte.runtime.speech.messages import Sayings
from marotte.server.api.speech import SpeechRelay
from marotte.server.guests import Guests
from marotte.server.jobs.lip_syncs import LipSyncs
from marotte.server.jobs.shortfall_watch import ShortfallWatch
from marotte.server.protocol.http import FrameView
from marotte.server.protocol.machines import Machines
from marotte.server.protocol.status import Notification
from marotte.server.revisions import Revision, Revisions
from marotte.server.studio.learning import Learner

Result = TypeVar("Result")

_POLL_S = 0.01
_WATCH_DISK_S = 0.4
_ENGINE_PATIENCE_S = 10


def join_show(ticket: Ticket) -> Bus:
    kinds = Access, Armed, Checkpoint, DeviceHealth, EngineAddress, EngineHealth, Notice, Power, Prompting
    guests = Errands, Hosting, Visiting
    others = Altered, MachineReport, Sayings, SoundState, TrackerSight, Transport, Travel
    return Bus(ticket, *kinds, *guests, *others)


class ServerState(asyncio.DatagramProtocol):
    def __init__(self, bus: Bus, editor: Editor, rate_hz: int | None) -> None:
        self.bus, self.inputs = bus, InputSender(bus.ticket.secret)
        self.transport, self.power, self.armed = Transport(), Power(), Armed(None)
        self.engine: EngineHealth | None = None
        self.devices: dict[str, DeviceHealth] = {}
        self.checkpoint, self.sound = Checkpoint({}, []), SoundState()
        self.prompting: Prompting | None = None
        self.altered = Altered()
        self.learner: Learner | None = None
        self.talk, self.lip_syncs = SpeechRelay(bus.publish), LipSyncs(self.work, self.tell)
        self.tracking = Tracking(bus.publish)
        self.guests = Guests(bus.publish, self.work, self.devices)
        self.machines, self.shortfalls = Machines({}), ShortfallWatch(editor.library.folder, self.tell)
        self._listening = 0
        self._script: ScriptFeed | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self.frame: Frame | None = None
        self.watchers: set[Callable[[Notification | None], None]] = set()  # Called on every change.
        self._assembler = FrameAssembler(bus.ticket.secret)
        self._has_new_take = asyncio.Event()
        for message in bus.poll():
            self._hear(message)
        self._give_back_jogs()
        self._revisions = Revisions(editor, rate_hz, self.transport.take)
        self.revision = self._revisions.latest
        self._announce(None)

    async def work(self, task: Callable[[Editor], Result]) -> Result:
        """Run `task` on the editor, and tell everyone what it changed."""
        self._revisions.is_rolling = self.transport.mode != "paused"
        try:
            return await self._revisions.work(task)
        finally:
            before, self.revision = self.revision, self._revisions.latest
            if self.revision is not before:
                self._announce(before)

    async def undo_or_redo(self, step: Callable[[Editor], None]) -> None:
        """A take that has just ended is placed first, so that it is what Undo removes."""
        if self.transport.take:
            raise MarotteError("Undo and Redo wait while a take is recorded. End the take, and then undo it.")

        def run(editor: Editor) -> None:
            self._revisions.adopt(self.transport.take)
            step(editor)

        await self.work(run)

    async def follow_bus(self) -> None:
        """Until the supervisor has gone."""
        udp = udp_socket()
        await asyncio.get_running_loop().create_datagram_endpoint(lambda: self, sock=udp)
        self.bus.publish(FrameListener(udp.getsockname()[1]))
        while self.bus.is_open:
            for message in self.bus.poll():
                self._hear(message)
            self.inputs.flush()
            self._tend_learner()
            for order in self._script.orders(self.prompting) if self._script else ():
                self.bus.publish(order)
            await asyncio.sleep(_POLL_S)

    async def follow_disk(self) -> None:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_new_take.wait(), _WATCH_DISK_S)
            self._has_new_take.clear()
            await self.work(lambda _: self._revisions.adopt(self.transport.take))

    async def fresh_checkpoint(self) -> Checkpoint:
        """With every touch that was sent before this call."""
        number, deadline_s = time.time_ns(), time.monotonic() + _ENGINE_PATIENCE_S
        self.bus.publish(AskCheckpoint(number))
        while self.checkpoint.asked < number:
            if time.monotonic() > deadline_s:
                raise MarotteError("The engine is restarting. Try again.")
            await asyncio.sleep(_POLL_S)
        return self.checkpoint

    async def fresh_frame(self) -> FrameView:
        """From a tick of the rig as it is now."""
        frame, rig = None, self.revision.opened.rig
        while frame is None or frame.rig_version != rig.version:
            await self.fresh_checkpoint()
            frame, rig = self.frame, self.revision.opened.rig
        values = dict(zip(rig.index, frame.values.tolist(), strict=True))
        return FrameView(frame.position / rig.rate_hz, values)

    @property
    def log(self) -> bytes:
        """Of the alterations so far. It is empty while the engine has yet to take up a rig with others."""
        return self.altered.log if self.altered.names == self.revision.opened.rig.alterations else b""

    @property
    def is_cued(self) -> bool:
        return bool(self._script and not self._script.is_over)

    @property
    def is_performing(self) -> bool:
        return bool(self.is_cued or (self.prompting and self.prompting.moves) or self.talk.unfinished())

    def feed_script(self, script: ScriptFeed | None) -> None:
        if self._script:
            self._script.is_over = True
        self._script = script

    def learn(self, learner: Learner | None) -> None:
        self.learner, self._listening = learner, time.time_ns() if learner else 0
        self.inputs.listen(self._listening)
        self.bus.publish(Listening(self._listening))
        self.tell()

    def end_learning(self, keep: bool) -> None:
        learner = self.learner
        self.learn(None)
        if learner and keep:
            self._tasks.add(task := asyncio.create_task(self._bind(learner)))
            task.add_done_callback(self._tasks.discard)

    async def _bind(self, learner: Learner) -> None:
        try:
            await self.work(lambda editor: editor.apply(learner.edit(editor.opened.show)))
        except MarotteError as error:
            self.tell(Notification(str(error), is_error=True))

    def _give_back_jogs(self) -> None:
        """Those of a server that was killed, whose browsers may have let go meanwhile."""
        for report in self.machines.reports.values():
            for port in report.ports:
                if port.is_jogged:
                    self.bus.publish(Jog(report.to, port.number, None))

    def _tend_learner(self) -> None:
        for travel in self.inputs.travels():
            self._hear(travel)
        if self.learner and (self.learner.is_ready or self.learner.is_abandoned):
            self.end_learning(keep=self.learner.is_ready)

    def datagram_received(self, data: bytes, addr: object) -> None:
        if frame := self._assembler.add(data):
            self.frame = frame
            self.tell()

    def tell(self, notification: Notification | None = None) -> None:
        for watcher in self.watchers:
            watcher(notification)

    def _announce(self, before: Revision | None) -> None:
        show, rig = self.revision.opened.show, self.revision.opened.rig
        if before is None or before.opened.rig is not rig:
            for part in rig_parts(rig):
                self.bus.publish(part)
            self.bus.publish(NewRig(rig))
        self.bus.publish(WantedLinks(runnable_links(show.links)))
        self.bus.publish(ShowChanged(show, rig))
        self.shortfalls.note(self.revision)
        if before and (problem := self.revision.disk_problem) not in ("", before.disk_problem):
            self.bus.publish(Notice(f"{problem}\nThe show plays on as it was.", is_error=True))
        self.tell()

    def _hear(self, message: Message) -> None:
        self.guests.hear(message)
        match message:
            case Access():
                self.access = message
            case Armed():
                self.armed = message
            case Power():
                self.power = message
            case Transport():
                if self.transport.take and not message.take:
                    self._has_new_take.set()
                self.transport = message
            case EngineAddress(input_port=port):
                self.inputs.port = port
            case EngineHealth():
                self.engine = message
            case DeviceHealth(name):
                self.devices[name] = message
            case MachineReport(to):
                self.machines = Machines(self.machines.reports | {to: message})
            case Gone("MachineReport", to):
                self.machines = Machines({key: r for key, r in self.machines.reports.items() if key != to})
            case Checkpoint():
                self.checkpoint = message
            case SoundState():
                self.sound = message
            case Altered():
                self.altered = message
            case Prompting():
                self.prompting = message
            case Travel(number) if self.learner and number == self._listening:
                self.learner.hear(message)
            case Sayings(views):
                self.talk.hear(views)
            case TrackerSight(spec, sight):
                self.tracking.sights[spec] = sight
            case Gone("TrackerSight", spec):
                self.tracking.sights.pop(spec, None)
            case Gone("Sayings"):
                self.talk.hear(None)
            case Gone("Prompting"):
                self.prompting = None
            case Gone("EngineHealth"):
                self.engine = None
            case Gone("DeviceHealth", name):
                self.devices.pop(name, None)
        self.tell(Notification(message.text, message.is_error) if isinstance(message, Notice) else None)
