"""Takes STOP straight from browsers, so that it works while the server is dead."""

import secrets
from email.message import Message
from http import HTTPStatus

from marotte.inputs.post_server import PostServer
from marotte.ipc.bus import Bus, Ticket
from marotte.ipc.messages import Stop


class StopListener(PostServer):
    def __init__(self, host: str, ticket: Ticket) -> None:
        self._ticket = ticket
        self.path = f"/stop/{secrets.token_urlsafe(16)}"  # Only this show's studios are told it.
        super().__init__(host, 0, self._stop)

    def _stop(self, path: str, _: Message) -> HTTPStatus:
        if not secrets.compare_digest(path.encode(), self.path.encode()):
            return HTTPStatus.FORBIDDEN
        bus = Bus(self._ticket)
        bus.publish(Stop())
        bus.close()
        return HTTPStatus.NO_CONTENT
