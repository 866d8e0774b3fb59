"""Presses by HTTP, for doorbells and home automation: POST /boo is the signal `http:/boo`."""

from collections.abc import Mapping
from email.message import Message
from http import HTTPStatus
from queue import Empty, SimpleQueue
from urllib.parse import unquote, urlsplit

from marotte.document.input_kinds import SignalNames
from marotte.document.specs import Spec, parse_address
from marotte.inputs.base import Input, Sink
from marotte.inputs.post_server import PostServer

_DEFAULT_PORT = 9740
_MAX_PATH_CHARS = 100
_MAX_WAITING = 100


class HttpInput(Input):
    kind, title = "http", "HTTP"
    signals = (SignalNames(kind, ("/boo",), r"/.{0,99}", are_events=True),)

    @classmethod
    def parse_target(cls, target: str) -> Spec:
        return parse_address(cls.kind, target, _DEFAULT_PORT)

    @classmethod
    def spec_for_triggers(cls, rests_high: Mapping[str, bool]) -> Spec:
        return cls.parse_target("")

    def __init__(self, spec: Spec) -> None:
        self._paths = SimpleQueue[str]()
        self.summary = self._where = (
            f"HTTP on {spec.host}:{PostServer(spec.host, spec.port, self._press).port}"
        )

    def read(self, sink: Sink, timeout_s: float) -> None:
        sink.connect(self._where, lasting=True)
        try:
            path = self._paths.get(timeout=timeout_s)
        except Empty:
            return
        self.summary = f"{self._where}. Last heard: {path!r}"
        is_heard = all(sink.signal(self._where, f"http:{path}", value) for value in (1.0, 0.0))
        self.received, self.dropped = self.received + is_heard, self.dropped + (not is_heard)

    def _press(self, target: str, headers: Message) -> HTTPStatus:
        if "Origin" in headers:  # A browser's. Any page that the user visits could send it.
            return HTTPStatus.FORBIDDEN
        if len(path := unquote(urlsplit(target).path)) > _MAX_PATH_CHARS:
            return HTTPStatus.REQUEST_URI_TOO_LONG
        if self.wanted is not None and f"http:{path}" not in self.wanted:
            self.dropped += 1
            self.summary = f"{self._where}. Nothing answers to {path!r}"
            return HTTPStatus.NOT_FOUND
        if self._paths.qsize() >= _MAX_WAITING:
            return HTTPStatus.TOO_MANY_REQUESTS
        self._paths.put(path)
        return HTTPStatus.NO_CONTENT
