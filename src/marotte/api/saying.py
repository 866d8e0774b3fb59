"""Has a running show say something, and follows it."""

import io
import math
import os
import reprlib
import secrets
import threading
import time
from collections.abc import AsyncIterable, Iterable, Iterator
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import IO, Any

from marotte.api.arguments import checking_arguments
from marotte.api.chunks import AsyncChunks, Chunk, as_pcm
from marotte.errors import MarotteError, explained
from marotte.formats.audio.sound import has_sound_ending, is_sound_name
from marotte.ipc.http_client import Client

Utterance = str | PathLike[str] | IO[bytes] | Chunk | Iterable[Chunk] | AsyncIterable[Chunk]

_POLL_S = 0.005
_READ_BYTES = 4096
_UNFINISHED = ("queued", "speaking")


@checking_arguments
class Saying:
    """Something that a puppet is saying, or is waiting to say."""

    def __init__(
        self,
        client: Client,
        what: Utterance | None,
        text: str | None,
        puppet: str,
        rate_hz: int | None,
        interrupt: bool,
    ) -> None:
        self._client, self._id = client, secrets.token_hex(8)
        self._view = {"state": "queued"}
        self._source: Iterable[object] = ()
        self._source_failure: Exception | None = None
        self._refusal: MarotteError | None = None
        self._has_raised = False
        query: dict[str, Any] = {"id": self._id, "puppet": puppet, "interrupt": str(bool(interrupt)).lower()}
        if (what is None) == (text is None):
            raise MarotteError('say() takes one thing to say, as in say("Hello") or say(text=reply).')
        if isinstance(what, str) and not _names_a_file(what):
            what, text = None, what
        if rate_hz is not None:
            self._source = _chunks(what)
            self._stream(query | {"rate_hz": rate_hz})
        elif text is not None:
            client.post("commands", type="say", text=text, **query | {"interrupt": bool(interrupt)})
        else:
            try:
                self._send_file(what, query)
            except OSError as error:
                remedy = " To speak these words, give them as text=." if isinstance(what, str) else ""
                raise MarotteError(explained(error) + remedy) from None

    @property
    def state(self) -> str:
        """`queued`, `speaking`, `done`, `interrupted` or `failed`."""
        self._refresh(wait=False)
        return "failed" if self._failure() else self._view["state"]

    def wait(self, timeout_s: float | None = None) -> bool:
        """Returns whether it was said to its end in time. A failure, also of a stream's source, is raised."""
        self._require_free_loop()
        deadline_s = time.monotonic() + (math.inf if timeout_s is None else timeout_s)
        while self._refresh(wait=timeout_s is None) in _UNFINISHED and time.monotonic() < deadline_s:
            time.sleep(_POLL_S)
        if failure := self._failure():
            self._has_raised = True
            raise failure
        return self._view["state"] == "done"

    def stop(self) -> None:
        self._client.post("commands", type="hush", id=self._id)

    def _raise_new_failure(self) -> None:
        with suppress(MarotteError):  # The server forgets old sayings.
            self._refresh(wait=False)
        if not self._has_raised and (failure := self._failure()):
            self._has_raised = True
            raise failure

    def _require_free_loop(self) -> None:
        source = self._source
        if isinstance(source, AsyncChunks) and source.needs_this_thread and self.state in _UNFINISHED:
            raise MarotteError(
                "Waiting here would block the event loop that the sound comes from. "
                "Use `await asyncio.to_thread(saying.wait)`."
            )

    def _failure(self) -> Exception | None:
        state = self._view["state"]
        if state == "failed":
            return MarotteError(self._view["error"])
        if state in _UNFINISHED:
            return None
        # An interruption also breaks the sender's connection, which is no failure.
        return self._source_failure or (self._refusal if state == "done" else None)

    def _refresh(self, wait: bool) -> str:
        if self._view["state"] in _UNFINISHED:
            self._view = self._client.get(f"say/{self._id}?wait={str(wait).lower()}")
        return self._view["state"]

    def _send_file(self, what: object, query: dict[str, Any]) -> None:
        if isinstance(what, str | PathLike):
            with Path(what).open("rb") as file:
                self._client.send("say", file, **query, name=Path(what).name)
        elif isinstance(what, bytes | bytearray | memoryview):
            self._client.send("say", bytes(what), **query)
        elif hasattr(what, "read"):
            self._client.send("say", b"".join(_blocks(what)), **query)
        elif isinstance(what, Iterable | AsyncIterable):
            raise MarotteError("Samples need their rate. Give rate_hz, such as rate_hz=22050.")
        else:
            raise MarotteError(f"say() takes text, a sound file or samples, not {reprlib.repr(what)}.")

    def _stream(self, query: dict[str, Any]) -> None:
        """Sends samples from a thread. Returns once the server has queued the saying."""

        def body() -> Iterator[bytes]:
            try:
                yield from filter(None, map(as_pcm, self._source))
            except Exception as error:  # What has come so far is still said.
                self._source_failure = error

        def send() -> None:
            try:
                self._client.send("say", body(), **query)
            except MarotteError as error:
                self._refusal = error
            finally:
                if isinstance(self._source, AsyncChunks):
                    self._source.close()
                self._source = ()  # Frees the samples, since a Saying is kept after it ends.

        sender = threading.Thread(target=send, daemon=True)
        sender.start()
        while True:
            is_sending = sender.is_alive()
            with suppress(MarotteError):
                self._refresh(wait=False)
                return
            if not is_sending:
                raise self._refusal or MarotteError("The studio did not take the sound. Try again.")
            time.sleep(_POLL_S)


def _names_a_file(text: str) -> bool:
    # Path.is_file would raise for a text too long to be a name.
    return is_sound_name(text) or (has_sound_ending(text) and os.path.isfile(text))  # noqa: PTH113


def _chunks(what: object) -> Iterable[object]:
    if isinstance(what, Chunk):
        return [as_pcm(what)]
    if isinstance(what, AsyncIterable):
        return AsyncChunks(what)
    if hasattr(what, "read"):
        return _blocks(what)
    if isinstance(what, Iterable) and not isinstance(what, str):
        return what
    raise MarotteError("rate_hz is for samples: bytes, an array or a stream of them. Leave it out otherwise.")


def _blocks(file: Any) -> Iterator[bytes]:
    if isinstance(file, io.TextIOBase) or getattr(file, "closed", False):
        raise MarotteError('A file to say must be open for bytes, as in open("line.wav", "rb").')
    return iter(lambda: file.read(_READ_BYTES), b"")
