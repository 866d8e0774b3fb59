"""Passes live speech on to the voice process, and keeps each saying's state."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable

import numpy as np

from marotte.errors import MarotteError
from marotte.formats.audio.sound import SAMPLE_RATE_HZ, Mono
from marotte.ipc.message import Message
from marotte.runtime.speech.messages import BeginSaying, Hush, MoreSound, SayingView

MAX_SAYING_S = 600
MAX_WAITING = 100
_REMEMBERED = 1000
_POLL_S = 0.01


class SpeechRelay:
    def __init__(self, publish: Callable[[Message], None]) -> None:
        self._publish = publish
        self._views: dict[str, SayingView] = {}

    def receive(self, views: list[SayingView] | None) -> None:
        """Takes the voice process's report. None means that the process has died."""
        if views is None:
            error = "The voice process stopped. Say it again."
            views = [SayingView(view.id, view.puppet, "failed", error) for view in self.unfinished()]
        self._views |= {view.id: view for view in views}
        for saying_id in list(self._views)[:-_REMEMBERED]:
            del self._views[saying_id]

    def unfinished(self) -> list[SayingView]:
        return [view for view in self._views.values() if not view.is_over]

    def view(self, saying_id: str) -> SayingView:
        if saying_id not in self._views:
            raise MarotteError(f"Nothing was said with the id '{saying_id}', or it was long ago.")
        return self._views[saying_id]

    def begin(self, puppet: str, text: str, interrupt: bool, saying_id: str) -> str:
        if saying_id in self._views:
            raise MarotteError(f"The id '{saying_id}' has been used. Give another, or none.")
        if interrupt:
            self._publish(Hush())
        elif len(self.unfinished()) >= MAX_WAITING:
            raise MarotteError(f"{MAX_WAITING} sayings are waiting already. Wait for one, or interrupt them.")
        saying_id = saying_id or secrets.token_hex(6)
        self._views[saying_id] = SayingView(saying_id, puppet, "queued")
        self._publish(BeginSaying(saying_id, puppet, text))
        return saying_id

    async def forward(self, saying_id: str, sounds: AsyncIterator[Mono]) -> None:
        """Forwards a saying's sound as it comes. What has come is said even if the stream breaks."""
        samples = 0
        try:
            async for sound in sounds:
                if self.view(saying_id).is_over:
                    return
                if (samples := samples + len(sound)) > MAX_SAYING_S * SAMPLE_RATE_HZ:
                    self._publish(Hush(saying_id))
                    raise MarotteError(
                        f"A saying lasts at most {MAX_SAYING_S} s. Split it, or add it to the show."
                    )
                self._publish(MoreSound(saying_id, sound))
        finally:
            self._publish(MoreSound(saying_id, np.zeros(0, np.int16), is_last=True))

    async def ended(self, saying_id: str) -> SayingView:
        while not (view := self.view(saying_id)).is_over:
            await asyncio.sleep(_POLL_S)
        return view
