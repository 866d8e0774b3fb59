"""Checks guests' puppets, and adds them to the show or removes them, when the host process asks."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Collection
from pathlib import Path

from msgspec.structs import replace

from marotte.document.invitations import parse_invitation, parse_listening
from marotte.document.library import Library
from marotte.document.show import Show
from marotte.edits.editor import Editor
from marotte.errors import MarotteError, as_sentence, explained
from marotte.ipc.bus import Gone
from marotte.ipc.message import Message
from marotte.ipc.messages import Notice
from marotte.runtime.guests.guest_assets import bodies_to_send
from marotte.runtime.guests.guest_puppets import parse_guest_puppets, puppets_of, set_guest_puppets
from marotte.runtime.guests.messages import (
    GuestCommand,
    Hosting,
    JoinStage,
    OpenStage,
    PuppetRequest,
    PuppetRequests,
    PuppetResult,
    RecordGuest,
    SendAway,
    Visiting,
)

Work = Callable[[Callable[[Editor], PuppetResult]], Awaitable[PuppetResult]]


class Guests:
    def __init__(self, publish: Callable[[Message], None], work: Work, devices: Collection[str]) -> None:
        self.hosting, self.visiting = Hosting(), Visiting()
        self._publish, self._work, self._devices = publish, work, devices
        self._waiting: list[PuppetRequest] = []
        self._has_requests = asyncio.Event()

    def receive(self, message: Message) -> None:
        match message:
            case Hosting():
                self.hosting = message
            case Visiting():
                self.visiting = message
            case PuppetRequests(waiting):
                self._waiting = waiting
                self._has_requests.set()
            case Gone("PuppetRequests"):
                self._waiting = []

    def view(self, show: Show) -> Hosting:
        """The host process's report, without puppets that the user has removed."""
        guests = [
            replace(guest, puppets=[*puppets_of(show, guest.id).values()]) for guest in self.hosting.guests
        ]
        return replace(self.hosting, guests=guests)

    def execute(self, command: GuestCommand, show: Show) -> None:
        try:
            match command:
                case OpenStage(address=address):
                    parse_listening(address)
                case JoinStage(invitation) if invitation:
                    bodies_to_send(show, parse_invitation(invitation).puppets)
                case SendAway(guest) | RecordGuest(guest) if all(
                    each.id != guest for each in self.hosting.guests
                ):
                    raise MarotteError("That guest has left already.")
        except ValueError as error:
            verb = "open the stage" if isinstance(command, OpenStage) else "join"
            raise MarotteError(f"Cannot {verb}: {as_sentence(error)}") from None
        self._publish(command)

    async def follow(self) -> None:
        done = 0
        while await self._has_requests.wait():
            self._has_requests.clear()
            for request in self._waiting:
                if request.number > done:
                    done = request.number
                    self._publish(await self._apply(request))

    async def _apply(self, request: PuppetRequest) -> PuppetResult:
        spool, folders = Library(Path(request.spool)), [Path(request.spool)]
        patched = [name.partition("/")[2] for name in self._devices if name.startswith("link ")]

        def apply(editor: Editor) -> PuppetResult:
            folders.append(editor.library.folder)
            set_guest_puppets(editor, request.guest, puppets, spool, patched)
            names = puppets_of(editor.opened.show, request.guest)
            return PuppetResult(request.number, [names[own] for own in puppets if own in names])

        try:
            puppets = await asyncio.to_thread(parse_guest_puppets, request.guest, request.texts, spool)
            return await self._work(apply)
        except Exception as error:  # If it ended the server, the restarted one would get the same request.
            problem = explained(error) if isinstance(error, MarotteError | OSError) else repr(error)
        for folder in folders:  # A guest must not learn the host's paths.
            problem = problem.replace(f"{folder}{os.sep}", "")
        self._publish(Notice(f"A guest's puppet was not taken in or out. {problem[:500]}", is_error=True))
        return PuppetResult(request.number, [], problem)
