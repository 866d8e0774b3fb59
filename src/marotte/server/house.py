"""The server's hold on the running show: edits go in, and views, frames and news come out."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from marotte.errors import MarotteError
from marotte.live.bus import Bus, Gone, Ticket
from marotte.live.datagrams import Frame, FrameAssembler, udp_socket
from marotte.live.input_sender import InputSender
from marotte.live.message import Message
from marotte.live.messages import (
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
    WantedLinks,
)
from marotte.live.move_messages import Prompting
from marotte.live.script_feed import ScriptFeed
from marotte.live.show_message import NewShow
from marotte.live.sound_messages import SoundState
from marotte.live.transport_messages import Transport
from marotte.server.learning import Learner
from marotte.server.protocol import ShowView, Tidings
from marotte.server.views import show_view
from marotte.show.editor import Editor
from marotte.show.folder import OpenShow
from marotte.show.names import first_pass
from marotte.show.specs import LINK_KINDS, parse_spec
from marotte.show.staging import Staging

Result = TypeVar("Result")

_POLL_S = 0.01
_WATCH_DISK_S = 0.4
_ENGINE_PATIENCE_S = 10


def join_show(ticket: Ticket) -> Bus:
    kinds = Access, Armed, Checkpoint, DeviceHealth, EngineAddress, EngineHealth, Notice, Power, Prompting
    return Bus(ticket, *kinds, SoundState, Transport, Travel)


@dataclass(frozen=True)
class Edition:
    """The show at one moment, with all that is derived from it."""

    opened: OpenShow
    view: ShowView
    staging: Staging
    made_from: tuple[object, ...]


class House(asyncio.DatagramProtocol):
    """The editor is touched only in one worker thread, and all else only in the event loop."""

    def __init__(self, bus: Bus, editor: Editor, rate_hz: int | None) -> None:
        self.bus, self.inputs = bus, InputSender(bus.ticket.secret)
        self.transport, self.power, self.armed = Transport(), Power(), Armed(None)
        self.engine: EngineHealth | None = None
        self.devices: dict[str, DeviceHealth] = {}
        self.checkpoint, self.sound = Checkpoint({}, []), SoundState()
        self.prompting: Prompting | None = None
        self.learner: Learner | None = None
        self._listening = 0
        self._script: ScriptFeed | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self.frame: Frame | None = None
        self.watchers: set[Callable[[Tidings | None], None]] = set()  # Called on every change.
        self._editor, self._rate_hz = editor, rate_hz
        self._worker = ThreadPoolExecutor(1)
        self._assembler = FrameAssembler(bus.ticket.secret)
        self._has_new_take = asyncio.Event()
        self._adoption_problem = ""
        for message in bus.poll():
            self._hear(message)
        self._adopt(editor)
        self.edition = self._edition_now(None)
        self._announce(None)

    async def work(self, task: Callable[[Editor], Result]) -> Result:
        """Run `task` on the editor, and tell everyone what it changed."""

        def run() -> Result:
            try:
                return task(self._editor)
            finally:
                before = self.edition
                self.edition = self._edition_now(before)
                if self.edition is not before:
                    loop.call_soon_threadsafe(self._announce, before)

        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._worker, run)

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
            if self._script and (lines := self._script.more(self.prompting)):
                self.bus.publish(lines)
            await asyncio.sleep(_POLL_S)

    async def follow_disk(self) -> None:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_new_take.wait(), _WATCH_DISK_S)
            self._has_new_take.clear()
            await self.work(self._adopt)

    async def fresh_checkpoint(self) -> Checkpoint:
        """With every touch that was sent before this call."""
        number, deadline_s = time.time_ns(), time.monotonic() + _ENGINE_PATIENCE_S
        self.bus.publish(AskCheckpoint(number))
        while self.checkpoint.asked < number:
            if time.monotonic() > deadline_s:
                raise MarotteError("The engine is restarting. Try again.")
            await asyncio.sleep(_POLL_S)
        return self.checkpoint

    @property
    def is_performing(self) -> bool:
        return bool(self._script and not self._script.is_over) or bool(
            self.prompting and self.prompting.moves
        )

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
            self.tell(Tidings(str(error), is_error=True))

    def _tend_learner(self) -> None:
        for travel in self.inputs.travels():
            self._hear(travel)
        if self.learner and (self.learner.is_ready or self.learner.is_abandoned):
            self.end_learning(keep=self.learner.is_ready)

    def datagram_received(self, data: bytes, addr: object) -> None:
        if frame := self._assembler.add(data):
            self.frame = frame
            self.tell()

    def tell(self, tidings: Tidings | None = None) -> None:
        for watcher in self.watchers:
            watcher(tidings)

    def _adopt(self, editor: Editor) -> None:
        busy = self.transport.take
        leave = [name for name in editor.library.take_names() if busy and first_pass(name) == busy]
        try:
            editor.adopt_takes(leave)
            self._adoption_problem = ""
        except MarotteError as error:
            self._adoption_problem = str(error)

    def _edition_now(self, before: Edition | None) -> Edition:
        editor = self._editor
        opened, library = editor.opened, editor.library
        files = [_stamp(path) for path in library.files_of(opened.show.timeline)]
        labels = editor.undo_label, editor.redo_label, editor.disk_problem, self._adoption_problem
        made_from = (opened.show, files, labels)
        if before and before.made_from == made_from:
            return before
        if self._rate_hz:
            show = replace(opened.show, rate_hz=self._rate_hz)
            opened = OpenShow(show, show.compile(), library)
        view = show_view(editor, opened, time.time_ns() // 1000)
        view.problems += filter(None, [self._adoption_problem])
        stage = opened.show.stage
        return Edition(
            opened, view, Staging(opened.show, opened.rig.index, stage.width_px, stage.height_px), made_from
        )

    def _announce(self, before: Edition | None) -> None:
        show, rig = self.edition.opened.show, self.edition.opened.rig
        if before is None or before.opened.rig is not rig:
            self.bus.publish(NewRig(rig))
        self.bus.publish(WantedLinks([str(parse_spec(link.to, LINK_KINDS)) for link in show.links]))
        self.bus.publish(NewShow(show, rig))
        self.tell()

    def _hear(self, message: Message) -> None:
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
            case Checkpoint():
                self.checkpoint = message
            case SoundState():
                self.sound = message
            case Prompting():
                self.prompting = message
            case Travel(number) if self.learner and number == self._listening:
                self.learner.hear(message)
            case Gone("Prompting"):
                self.prompting = None
            case Gone("EngineHealth"):
                self.engine = None
            case Gone("DeviceHealth", name):
                self.devices.pop(name, None)
        self.tell(Tidings(message.text, message.is_error) if isinstance(message, Notice) else None)


def _stamp(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        stat = path.stat()
        return stat.st_size, stat.st_mtime_ns
    return None
