"""The process that lets guests in. The server puts their puppets in the show, and the engine moves them."""

import shutil
import socket
import time
from dataclasses import dataclass, field
from typing import get_args

from marotte.document.invitations import FIRST_GUEST_PORT, Invitation, parse_listening
from marotte.document.specs import is_loopback
from marotte.ipc.bus import Bus, Ticket, run_child
from marotte.ipc.connection import LOOPBACK, Connection, wait_for
from marotte.ipc.message import Message
from marotte.ipc.messages import EngineAddress, Fatal, Notice
from marotte.ipc.pacing import ask_to_go_first
from marotte.ipc.run_state import RunState, bind, network_hosts
from marotte.runtime.guests.datagram_relay import DatagramRelay
from marotte.runtime.guests.guest_connection import SENT_AWAY, GuestConnection
from marotte.runtime.guests.keyring import HostSecrets
from marotte.runtime.guests.messages import (
    Errand,
    Errands,
    GuestCommand,
    GuestDelays,
    GuestLayout,
    GuestLayouts,
    GuestView,
    Hosting,
    NewToken,
    OpenStage,
    RecordGuest,
    SendAway,
    Verdict,
)
from marotte.runtime.guests.protocol import Offer, Seated

MAX_GUESTS = 8  # Connected at once.
_MAX_STRANGERS = 16
_REPORT_EVERY_S = 0.25


@dataclass
class _Guest:
    caller: GuestConnection  # Its latest.
    puppets: list[str] = field(default_factory=list)
    layout: GuestLayout | None = None


class HostProcess:
    def __init__(self, ticket: Ticket) -> None:
        self._bus = Bus(ticket, EngineAddress, GuestLayouts, Verdict, GuestDelays, *get_args(GuestCommand))
        self._state = RunState.of(ticket)
        self._key, self._spools = HostSecrets.of(self._state), self._state.folder / "guests"
        self._listener: socket.socket | None = None
        self._datagram_relay: DatagramRelay | None = None
        self._hosts: list[str] = []
        self._engine_port: int | None = None
        self._strangers: list[GuestConnection] = []
        self._guests: dict[str, _Guest] = {}
        self._errands: dict[int, tuple[Errand, Offer | None]] = {}
        self._waits_ms: dict[str, int] = {}
        self._unrecorded: set[str] = set()
        self._problem = ""

    def run(self) -> None:
        bus, report_s = self._bus, 0.0
        shutil.rmtree(self._spools, ignore_errors=True)
        while bus.is_open:
            for message in bus.poll():
                self._obey(message)
            self._tend_strangers()
            for name, guest in list(self._guests.items()):
                self._tend_guest(name, guest)
            callers = [*self._strangers, *(guest.caller for guest in self._guests.values())]
            if self._datagram_relay:
                self._datagram_relay.engine_port = self._engine_port
                self._datagram_relay.lanes = {
                    c.lane.session: c.lane for c in callers if c.lane and c.wire.is_open
                }
            layouts = {name: guest.layout for name, guest in self._guests.items() if guest.layout}
            bus.publish_change(GuestLayouts(layouts, sorted(self._unrecorded)))
            bus.publish_change(Errands([errand for errand, _ in self._errands.values()]))
            if time.monotonic() >= report_s:
                report_s = time.monotonic() + _REPORT_EVERY_S
                bus.publish_change(self._hosting())
            wait_for([bus.wire, *(c.wire for c in callers)], 0.1, *filter(None, [self._listener]))
        shutil.rmtree(self._spools, ignore_errors=True)

    def _obey(self, message: Message) -> None:
        match message:
            case EngineAddress(input_port=port):
                self._engine_port = port
            case GuestDelays(by_guest_ms):
                self._waits_ms = by_guest_ms
            case OpenStage(on, address):
                self._close()
                if on:
                    self._open(*parse_listening(address))
                else:
                    for name in list(self._guests):
                        self._part_with(name, "The host has closed the stage. Join again once it is open.")
            case GuestLayouts(unrecorded=names):  # From the host process before this one.
                self._unrecorded = set(names)
            case RecordGuest(name, on):
                self._unrecorded = self._unrecorded - {name} if on else self._unrecorded | {name}
            case NewToken():
                self._key = HostSecrets().saved(self._state)
            case SendAway(name) if name in self._guests:
                self._key.sent_away.append(name)
                self._key.saved(self._state)
                self._part_with(name, SENT_AWAY)
            case Verdict(number) if number in self._errands:
                self._carry_out(message, *self._errands.pop(number))

    def _open(self, host: str, port: int) -> None:
        try:
            self._listener = (
                bind(socket.SOCK_STREAM, host, port)
                if port
                else self._state.bind_usual_port("guests", socket.SOCK_STREAM, host, FIRST_GUEST_PORT)
            )
            self._listener.setblocking(False)
            port = self._listener.getsockname()[1]
            self._datagram_relay = DatagramRelay(bind(socket.SOCK_DGRAM, host, port), self._bus.ticket.secret)
        except OSError as error:
            self._close()
            cause = (error.strerror or "").partition(" (")[0]
            place = f"{host}:{port}" if port else host
            self._problem = f"Cannot listen for guests on {place} ({cause}). Give another address or port."
            self._bus.publish(Fatal(self._problem))
            return
        self._datagram_relay.start()
        self._hosts = (network_hosts() or [LOOPBACK]) if host == "0.0.0.0" else [host]

    def _close(self) -> None:
        if self._listener:
            self._listener.close()
        if self._datagram_relay:
            self._datagram_relay.close()
        for stranger in self._strangers:
            stranger.wire.close()
        self._listener, self._datagram_relay, self._problem = None, None, ""

    def _tend_strangers(self) -> None:
        if self._listener and (wire := Connection.accepted(self._listener)):
            self._strangers.append(GuestConnection(wire, self._spools))
        for stranger in self._strangers[:-_MAX_STRANGERS]:
            stranger.wire.close()
        for caller in self._strangers:
            caller.tend(self._key, is_spool_free=False)
            if caller.lane:
                self._let_in(caller.lane.guest, caller)
        self._strangers = [caller for caller in self._strangers if caller.wire.is_open and not caller.lane]

    def _let_in(self, name: str, caller: GuestConnection) -> None:
        if (
            sum(guest.caller.wire.is_open for other, guest in self._guests.items() if other != name)
            >= MAX_GUESTS
        ):
            caller.refuse(f"The stage has {MAX_GUESTS} guests, and is full. Join when one has left.")
        elif known := self._guests.get(name):
            known.caller.refuse("This show has joined from somewhere else. Close that, and join again.")
            known.caller = caller
        else:
            self._guests[name] = _Guest(caller)

    def _tend_guest(self, name: str, guest: _Guest) -> None:
        is_free = all(errand.guest != name for errand, _ in self._errands.values())
        if guest.caller.wire.is_open and (offer := guest.caller.tend(self._key, is_free)):
            self._ask(name, offer)
        elif guest.caller.has_left:
            self._bus.publish(Notice(f"{guest.caller.name} has left the stage."))
            self._part_with(name, "")
        elif is_free and not guest.caller.wire.is_open and not guest.puppets:
            del self._guests[name]
            shutil.rmtree(self._spools / name, ignore_errors=True)

    def _part_with(self, name: str, words: str) -> None:
        self._guests.pop(name).caller.refuse(words)
        self._ask(name, None)

    def _ask(self, name: str, offer: Offer | None) -> None:
        number = max([time.time_ns(), *(number + 1 for number in self._errands)])
        self._errands[number] = (
            Errand(number, name, str(self._spools / name), offer.texts if offer else {}),
            offer,
        )

    def _carry_out(self, verdict: Verdict, errand: Errand, offer: Offer | None) -> None:
        if (guest := self._guests.get(errand.guest)) is None:
            if offer is None:
                shutil.rmtree(errand.spool, ignore_errors=True)
        elif offer and verdict.problem:
            guest.caller.refuse(f"The host cannot show this puppet. {verdict.problem}")
        elif offer:
            if not guest.puppets:
                self._bus.publish(Notice(f"{guest.caller.name} has joined as {', '.join(verdict.names)}."))
            guest.puppets, guest.layout = (
                verdict.names,
                GuestLayout(offer.layout, offer.channels, offer.alterations),
            )
            guest.caller.say(Seated(verdict.names))

    def _hosting(self) -> Hosting:
        if not self._listener:
            return Hosting(problem=self._problem)
        host, port = self._listener.getsockname()
        invitations = [str(Invitation(self._key.token, each, port)) for each in self._hosts]
        return Hosting(invitations, not is_loopback(host), "", [*map(self._view, self._guests)])

    def _view(self, name: str) -> GuestView:
        caller, puppets = self._guests[name].caller, self._guests[name].puppets
        is_recorded = name not in self._unrecorded
        if not (puppets and caller.lane and caller.lane.is_heard):
            return GuestView(name, caller.name, "away" if puppets else "arriving", puppets, is_recorded)
        delay_ms = round(caller.round_trip_s * 500) + self._waits_ms.get(name, 0)
        return GuestView(name, caller.name, "here", puppets, is_recorded, delay_ms, caller.lane.loss_percent)


def main(ticket: Ticket) -> None:
    ask_to_go_first()
    HostProcess(ticket).run()


if __name__ == "__main__":
    run_child(main)
