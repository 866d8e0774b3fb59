"""The routes that the drawing editor gets its sheet from."""

import asyncio

from starlette.requests import Request
from starlette.responses import Response

from marotte.bodies.cartoon.editor.protocol import SheetRequest
from marotte.bodies.cartoon.editor.sheets import handles_alone, sheet
from marotte.ipc.message import encode
from marotte.server.app import App, body_of
from marotte.server.state import ServerState


def add_routes(app: App, server: ServerState) -> None:
    @app.post("/api/studio/sheets")
    async def get_sheet(request: Request) -> Response:
        wanted = await body_of(request, SheetRequest)
        drawn = await asyncio.to_thread(sheet, server.store.opened, wanted)
        return Response(encode(drawn), media_type="application/msgpack")

    @app.post("/api/studio/sheets/handles")
    async def get_handles(request: Request) -> Response:
        wanted = await body_of(request, SheetRequest)
        handles = await asyncio.to_thread(handles_alone, server.store.opened, wanted)
        return Response(encode(handles), media_type="application/msgpack")
