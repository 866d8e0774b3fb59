"""The server's part in having guests: it checks their puppets, and puts them in the show or out."""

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
from marotte.runtime.guests.guest_assets import travelling_bodies
from marotte.runtime.guests.guest_puppets import puppets_of, seat, unpacked
from marotte.runtime.guests.messages import (
    Errand,
    Errands,
    GuestCommand,
    Hosting,
    JoinStage,
    OpenStage,
    RecordGuest,
    SendAway,
    Verdict,
    Visiting,
)

Work = Callable[[Callable[[Editor], Verdict]], Awaitable[Verdict]]


class Guests:
    def __init__(self, publish: Callable[[Message], None], work: Work, devices: Collection[str]) -> None:
        self.hosting, self.visiting = Hosting(), Visiting()
        self._publish, self._work, self._devices = publish, work, devices
        self._waiting: list[Errand] = []
        self._has_errands = asyncio.Event()

    def hear(self, message: Message) -> None:
        match message:
            case Hosting():
                self.hosting = message
            case Visiting():
                self.visiting = message
            case Errands(waiting):
                self._waiting = waiting
                self._has_errands.set()
            case Gone("Errands"):
                self._waiting = []

    def view(self, show: Show) -> Hosting:
        """Without puppets that the host has removed."""
        guests = [
            replace(guest, puppets=[*puppets_of(show, guest.id).values()]) for guest in self.hosting.guests
        ]
        return replace(self.hosting, guests=guests)

    def carry_out(self, command: GuestCommand, show: Show) -> None:
        try:
            match command:
                case OpenStage(address=address):
                    parse_listening(address)
                case JoinStage(invitation) if invitation:
                    travelling_bodies(show, parse_invitation(invitation).puppets)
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
        while await self._has_errands.wait():
            self._has_errands.clear()
            for errand in self._waiting:
                if errand.number > done:
                    done = errand.number
                    self._publish(await self._verdict(errand))

    async def _verdict(self, errand: Errand) -> Verdict:
        spool, folders = Library(Path(errand.spool)), [Path(errand.spool)]
        patched = [name.partition("/")[2] for name in self._devices if name.startswith("link ")]

        def put_in(editor: Editor) -> Verdict:
            folders.append(editor.library.folder)
            seat(editor, errand.guest, puppets, spool, patched)
            names = puppets_of(editor.opened.show, errand.guest)
            return Verdict(errand.number, [names[own] for own in puppets if own in names])

        try:
            puppets = await asyncio.to_thread(unpacked, errand.guest, errand.texts, spool)
            return await self._work(put_in)
        except Exception as error:  # Were it to end the server, the next one would meet the same errand.
            problem = explained(error) if isinstance(error, MarotteError | OSError) else repr(error)
        for folder in folders:  # Where the host keeps things is not a guest's business.
            problem = problem.replace(f"{folder}{os.sep}", "")
        self._publish(Notice(f"A guest's puppet was not taken in or out. {problem[:500]}", is_error=True))
        return Verdict(errand.number, [], problem)
