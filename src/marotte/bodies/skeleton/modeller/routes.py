"""The modeller's WebSocket."""

import asyncio
from importlib import import_module

from starlette.websockets import WebSocket

from marotte.server.app import App
from marotte.server.state import ServerState


def add_routes(app: App, server: ServerState) -> None:
    @app.websocket("/api/studio/modeller")
    async def modeller(socket: WebSocket) -> None:
        # In a thread, because SciPy is slow to load.
        module = await asyncio.to_thread(import_module, "marotte.bodies.skeleton.modeller.session")
        await module.Session(server).serve(socket)
