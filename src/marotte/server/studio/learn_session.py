"""Runs one Learn at a time: has the inputs report what moves, and saves the binding."""

import asyncio
import time

from marotte.errors import MarotteError
from marotte.ipc.bus import Bus
from marotte.ipc.messages import Listening, Travel
from marotte.runtime.inputs.sender import InputSender
from marotte.server.notifier import Notifier
from marotte.server.protocol.status import LearnView, Notification
from marotte.server.show_store import ShowStore
from marotte.server.studio.learning import Learner


class LearnSession:
    def __init__(self, bus: Bus, inputs: InputSender, store: ShowStore, notifier: Notifier) -> None:
        self._bus, self._inputs, self._store, self._notifier = bus, inputs, store, notifier
        self._learner: Learner | None = None
        self._number = 0  # Tells this Learn's reports from an earlier one's.
        self._tasks: set[asyncio.Task[None]] = set()

    def view(self) -> LearnView | None:
        return self._learner.view() if self._learner else None

    def begin(self, learner: Learner | None) -> None:
        self._learner, self._number = learner, time.time_ns() if learner else 0
        self._inputs.listen(self._number)
        self._bus.publish(Listening(self._number))
        self._notifier.notify()

    def end(self, keep: bool) -> None:
        learner = self._learner
        self.begin(None)
        if learner and keep:
            self._tasks.add(task := asyncio.create_task(self._bind(learner)))
            task.add_done_callback(self._tasks.discard)

    def receive(self, travel: Travel) -> None:
        if self._learner and travel.number == self._number:
            self._learner.hear(travel)
            self._notifier.notify()

    def poll(self) -> None:
        """Takes in the browsers' own inputs, and ends a Learn that is done or abandoned."""
        for travel in self._inputs.travels():
            self.receive(travel)
        if self._learner and (self._learner.is_ready or self._learner.is_abandoned):
            self.end(keep=self._learner.is_ready)

    async def _bind(self, learner: Learner) -> None:
        try:
            await self._store.work(lambda editor: editor.apply(learner.edit(editor.opened.show)))
        except MarotteError as error:
            self._notifier.notify(Notification(str(error), is_error=True))
