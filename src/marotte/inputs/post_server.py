"""A minimal HTTP server, on threads of its own: it takes a POST, and answers with a status."""

import socket
import socketserver
import sys
from collections.abc import Callable
from email.message import Message
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from threading import Thread

_MAX_BODY_BYTES = 65_536


class PostServer(socketserver.ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # There, it would let two programs share a port.

    def __init__(self, host: str, port: int, answer: Callable[[str, Message], HTTPStatus]) -> None:
        """`answer` is given the path and the headers. Raises OSError."""
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), _Handler)
        self.answer, self.port = answer, self.socket.getsockname()[1]
        Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()

    def handle_error(self, request: object, client_address: object) -> None:
        """Prints nothing when a caller hangs up."""


class _Handler(BaseHTTPRequestHandler):
    server: PostServer
    timeout = 5

    def do_POST(self) -> None:
        status, length = self.server.answer(self.path, self.headers), self.headers.get("Content-Length", "")
        self.rfile.read(min(int(length), _MAX_BODY_BYTES) if length.isdecimal() else 0)  # Or it sees a reset.
        self.send_response(status)
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass
