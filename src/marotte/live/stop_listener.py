"""Takes STOP straight from browsers, so that it works while the server is dead."""

import secrets
import socket
import socketserver
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler

from marotte.live.bus import Bus, Ticket
from marotte.live.messages import Stop


class StopListener(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, host: str, ticket: Ticket) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, 0), _Handler)
        self.ticket, self.port = ticket, self.socket.getsockname()[1]
        self.path = f"/stop/{secrets.token_urlsafe(16)}"  # Only this show's studios are told it.
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()

    def handle_error(self, request: object, client_address: object) -> None:
        """A caller that hangs up is no news."""


class _Handler(BaseHTTPRequestHandler):
    server: StopListener
    timeout = 5

    def do_POST(self) -> None:
        is_known = secrets.compare_digest(self.path.encode(), self.server.path.encode())
        if is_known:
            bus = Bus(self.server.ticket)
            bus.publish(Stop())
            bus.close()
        self.send_response(HTTPStatus.NO_CONTENT if is_known else HTTPStatus.FORBIDDEN)
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass
