"""The HTTP routes for servo links."""

import asyncio

from starlette.requests import Request
from starlette.responses import Response

from marotte.links.boards.discovery import serial_devices
from marotte.server.app import App, answer
from marotte.server.protocol.machines import PluggedIn
from marotte.server.state import ServerState


def add_machine_routes(app: App, server: ServerState) -> None:
    @app.get("/api/devices")
    async def get_devices(_: Request) -> Response:
        return answer(PluggedIn(await asyncio.to_thread(serial_devices)))

    @app.get("/api/machines")
    async def get_machines(_: Request) -> Response:
        return answer(server.reports.machines)

    @app.get("/api/shortfalls")
    async def get_shortfalls(_: Request) -> Response:
        return answer(server.shortfalls.latest)
