"""A board's side of the onboard protocol, as the firmware's host.h has it, with no line and no clock."""

import struct
from collections.abc import Callable
from contextlib import suppress

from marotte.document.links.board_link import BoardLink
from marotte.formats.protocols.onboard import (
    VERSION,
    WATCHDOG_S,
    BoardStatus,
    HostHello,
    OrdersFrame,
    Packet,
    PortLayout,
    Report,
    Subject,
    ahead,
    layout_sum,
)
from marotte.links.onboard.board_outputs import FarOutputs


class FarEnd:
    def __init__(self, link: BoardLink, address: int, log: Callable[[str], None]) -> None:
        self.outputs = FarOutputs(link, log)
        self._address, self._log = address, log
        self._host: int | None = None
        self._sender: object = None
        self._number = self._missed = 0
        self._is_claimed = False
        self._fed_s: float | None = None

    def receive(self, packet: Packet, sender: object, now_s: float) -> Packet | None:
        """Returns the answer, if there is one. While one sender is feeding it, others are ignored."""
        is_other_host = sender != self._sender and self._fed_s is not None
        if not packet.is_from_host or packet.address != self._address or is_other_host:
            return None
        if packet.version == VERSION:
            with suppress(struct.error):
                self._apply(packet, sender, now_s)
        if not packet.asks:
            return None
        if packet.version != VERSION or packet.subject == Subject.HELLO:
            subject, body = Subject.HELLO, self.outputs.hello.encoded()
        else:
            subject, body = Subject.REPORT, self._report(sender).encoded()
        return Packet(self._address, subject, packet.number, body, is_from_host=False)

    def update(self, now_s: float) -> None:
        if self._fed_s is not None and (now_s > self._fed_s + WATCHDOG_S or self.outputs.local.is_lost):
            self.drop_host()
        self.outputs.update(now_s)

    def drop_host(self) -> None:
        if self._fed_s is not None:
            self._log("No frames: holding, after STOP." if self.outputs.is_stopped else "No frames: parking.")
        self._fed_s, self._is_claimed = None, False
        self.outputs.make_safe()

    def _apply(self, packet: Packet, sender: object, now_s: float) -> None:
        if packet.subject == Subject.HELLO and (hello := HostHello.decoded(packet.body)).host != self._host:
            self._host, self._sender, self._number = hello.host, sender, packet.number
            self._missed, self._is_claimed = 0, False
            self.outputs.want_inputs(hello.inputs, now_s)
        if self._host is None or sender != self._sender or (step := ahead(packet.number, self._number)) <= 0:
            return
        self._number, self._missed = packet.number, (self._missed + step - 1) % 0x10000
        if packet.subject == Subject.CLAIM and not self.outputs.local.is_lost:
            if not self._is_claimed:
                self._log("A show has connected.")
            self._is_claimed, self._fed_s = True, now_s
            self.outputs.brake()
        elif packet.subject == Subject.PORT and self._is_claimed:
            self.outputs.configure(PortLayout.decoded(packet.body), now_s)
        elif packet.subject == Subject.FRAME and self._is_claimed:
            self.outputs.follow(OrdersFrame.decoded(packet.body))
            self._fed_s = now_s

    def _report(self, sender: object) -> Report:
        outputs, is_met = self.outputs, self._host is not None and sender == self._sender
        status = BoardStatus.MET * is_met | BoardStatus.CLAIMED * self._is_claimed
        status |= BoardStatus.STILL * outputs.is_still | BoardStatus.STOPPED * outputs.is_stopped
        total = layout_sum(outputs.layouts.values())
        return Report(
            status, self._missed, total, *outputs.worst_fault(), outputs.positions(), outputs.levels()
        )
