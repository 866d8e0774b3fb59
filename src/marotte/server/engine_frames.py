"""The engine's frames, as the server receives them and asks for them."""

import asyncio
import time

from marotte.errors import MarotteError
from marotte.ipc.bus import Bus
from marotte.ipc.datagrams import Frame, FrameAssembler, udp_socket
from marotte.ipc.messages import AskCheckpoint, Checkpoint, FrameListener
from marotte.server.notifier import Notifier
from marotte.server.protocol.http import FrameView
from marotte.server.reports import Reports
from marotte.server.show_store import ShowStore

_POLL_S = 0.01
_ENGINE_PATIENCE_S = 10


class EngineFrames(asyncio.DatagramProtocol):
    def __init__(self, bus: Bus, reports: Reports, store: ShowStore, notifier: Notifier) -> None:
        self._bus, self._reports, self._store, self._notifier = bus, reports, store, notifier
        self._assembler = FrameAssembler(bus.ticket.secret)
        self.latest: Frame | None = None  # Just after an edit, it may be of the rig before.

    async def listen(self) -> None:
        udp = udp_socket()
        await asyncio.get_running_loop().create_datagram_endpoint(lambda: self, sock=udp)
        self._bus.publish(FrameListener(udp.getsockname()[1]))

    def datagram_received(self, data: bytes, addr: object) -> None:
        if frame := self._assembler.add(data):
            self.latest = frame
            self._notifier.notify()

    @property
    def alteration_log(self) -> bytes:
        """Empty while the engine has yet to take up a rig with other alterations."""
        altered = self._reports.altered
        return altered.log if altered.names == self._store.revision.opened.rig.alterations else b""

    async def fresh_checkpoint(self) -> Checkpoint:
        """With every touch that was sent before this call."""
        number, deadline_s = time.time_ns(), time.monotonic() + _ENGINE_PATIENCE_S
        self._bus.publish(AskCheckpoint(number))
        while self._reports.checkpoint.asked < number:
            if time.monotonic() > deadline_s:
                raise MarotteError("The engine is restarting. Try again.")
            await asyncio.sleep(_POLL_S)
        return self._reports.checkpoint

    async def fresh_frame(self) -> FrameView:
        """From a tick of the rig as it is now."""
        frame, rig = None, self._store.revision.opened.rig
        while frame is None or frame.rig_version != rig.version:
            await self.fresh_checkpoint()
            frame, rig = self.latest, self._store.revision.opened.rig
        values = dict(zip(rig.index, frame.values.tolist(), strict=True))
        return FrameView(frame.position / rig.rate_hz, values)
