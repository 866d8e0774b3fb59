"""The HTTP routes. protocol.py says what each takes and gives."""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import msgspec
from fastapi import FastAPI, Query, Request, Response, WebSocket
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from marotte.errors import MarotteError, explained
from marotte.live.messages import SetPower, Stop
from marotte.server import other_shows, protocol
from marotte.server.access import host_name
from marotte.server.browser import Browser
from marotte.server.captures import capture
from marotte.server.commands import carry_out, status
from marotte.server.exports import Exports
from marotte.server.house import House
from marotte.server.previews import clip_keys, preview
from marotte.server.remote import remote
from marotte.show.editor import Editor
from marotte.show.edits.clips import find_clip
from marotte.show.edits.decoding import from_plain
from marotte.show.importing import import_file
from marotte.show.names import file_name

STATIC = Path(__file__).with_name("static")
PAGES = ("/", "/start", "/stage", "/remote")
MAX_JSON_BYTES = 4_000_000
MAX_UPLOAD_BYTES = 2_000_000_000

ClipSeconds = Annotated[float, Query(ge=-1e6, le=1e6)]


def _json(value: object = None, status_code: int = 200) -> Response:
    return Response(
        msgspec.json.encode({} if value is None else value), status_code, media_type="application/json"
    )


async def _body(request: Request, kind: Any) -> Any:
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > MAX_JSON_BYTES:
            raise MarotteError(f"The request is larger than {MAX_JSON_BYTES // 10**6} MB.")
    try:
        return from_plain(msgspec.json.decode(data), kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise MarotteError(f"The request was not understood: {error}.") from None


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        error = MarotteError(" ".join(f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors()))
    assert isinstance(error, MarotteError | OSError)
    return _json(protocol.Refusal(explained(error)), 400)


def make_app(house: House) -> FastAPI:
    refusals: Any = dict.fromkeys((MarotteError, OSError, RequestValidationError), _refuse)
    app = FastAPI(openapi_url=None, exception_handlers=refusals)
    folder = house.edition.opened.library.folder
    exports = Exports(folder, house.tell)
    _add_live_routes(app, house, exports)
    _add_edit_routes(app, house)
    _add_export_routes(app, exports)
    _add_show_routes(app, house, folder)

    async def page() -> Response:
        if not (STATIC / "index.html").is_file():
            raise MarotteError(
                "The studio's pages were not built. Install Marotte again, or run scripts/run."
            )
        return FileResponse(STATIC / "index.html")

    for path in PAGES:
        app.get(path)(page)
    app.mount("/", StaticFiles(directory=STATIC, check_dir=False))
    return app


def _add_live_routes(app: FastAPI, house: House, exports: Exports) -> None:
    @app.websocket("/api/live")
    async def live(socket: WebSocket) -> None:
        await Browser(socket, house, exports).serve()

    @app.get("/api/status")
    async def get_status(request: Request) -> Response:
        return _json(status(house, exports, host_name(request.headers)))

    @app.post("/api/commands")
    async def command(request: Request) -> Response:
        carry_out(house, await _body(request, protocol.Command))
        return _json()

    @app.get("/api/frame")
    async def get_frame() -> Response:
        frame, rig = None, house.edition.opened.rig
        while frame is None or frame.rig_version != rig.version:
            await house.fresh_checkpoint()
            frame, rig = house.frame, house.edition.opened.rig
        return _json(
            protocol.FrameView(
                frame.position / rig.rate_hz, dict(zip(rig.index, frame.values.tolist(), strict=True))
            )
        )

    @app.get("/api/remote")
    async def get_remote(request: Request) -> Response:
        return _json(remote(house.access, request.scope["server"][1]))

    @app.post("/api/power")
    async def power(request: Request) -> Response:
        wanted: protocol.PowerRequest = await _body(request, protocol.PowerRequest)
        if wanted.on and house.power.stopped:
            raise MarotteError("STOP is on. Clear it first, and then turn Power on.")
        house.bus.publish(SetPower(wanted.on, wanted.clear_stop))
        return _json()

    @app.post("/api/stop")
    async def stop() -> Response:
        house.bus.publish(Stop())
        return _json()


def _add_edit_routes(app: FastAPI, house: House) -> None:
    @app.get("/api/show")
    async def get_show() -> Response:
        return _json(house.edition.view)

    @app.post("/api/edits")
    async def edit(request: Request) -> Response:
        wanted: protocol.EditRequest = await _body(request, protocol.EditRequest)
        await house.work(lambda editor: editor.apply(wanted.edit, wanted.gesture))
        return _json()

    @app.post("/api/captures")
    async def keep(request: Request) -> Response:
        await capture(house, await _body(request, protocol.Capture))
        return _json()

    @app.get("/api/clips/{clip}/keys")
    async def get_keys(clip: int) -> Response:
        return _json(clip_keys(find_clip(house.edition.opened.show, clip)))

    @app.post("/api/undo")
    async def undo() -> Response:
        await house.work(Editor.undo)
        return _json()

    @app.post("/api/redo")
    async def redo() -> Response:
        await house.work(Editor.redo)
        return _json()

    @app.post("/api/files")
    async def add_file(request: Request, name: str, at_s: float = 0, puppet: str = "") -> Response:
        with TemporaryDirectory() as staging:
            path = Path(staging, file_name(name))
            with path.open("wb") as file:
                async for chunk in request.stream():
                    if max(file.tell(), int(request.headers.get("content-length", 0))) > MAX_UPLOAD_BYTES:
                        raise MarotteError(f"{name}: the file is larger than {MAX_UPLOAD_BYTES // 10**9} GB.")
                    file.write(chunk)
            try:
                notes = await house.work(lambda editor: import_file(editor, path, puppet or None, at_s))
            except MarotteError as error:
                raise MarotteError(str(error).replace(str(path), name)) from None
        return _json(protocol.Imported(notes))

    @app.get("/api/clips/{clip}/preview")
    async def get_preview(
        clip: int,
        start_s: ClipSeconds,
        end_s: ClipSeconds,
        points: Annotated[int, Query(ge=1, le=8192)] = 400,
    ) -> Response:
        opened = house.edition.opened
        return _json(
            await asyncio.to_thread(preview, opened, find_clip(opened.show, clip), start_s, end_s, points)
        )


def _add_export_routes(app: FastAPI, exports: Exports) -> None:
    @app.post("/api/exports")
    async def export(request: Request) -> Response:
        return _json(await exports.start(await _body(request, protocol.ExportRequest)))

    @app.delete("/api/exports/{number}")
    async def cancel(number: int) -> Response:
        exports.cancel(number)
        return _json()

    @app.get("/api/exports/{number}/file")
    async def download(number: int) -> Response:
        return FileResponse(path := exports.file(number), filename=path.name)


def _add_show_routes(app: FastAPI, house: House, folder: Path) -> None:
    @app.get("/api/shows")
    async def list_shows() -> Response:
        return _json(other_shows.list_shows(folder))

    @app.post("/api/shows")
    async def make_show(request: Request) -> Response:
        return _json(
            await asyncio.to_thread(other_shows.make_show, await _body(request, protocol.NewShow), folder)
        )

    @app.post("/api/shows/open")
    async def open_show(request: Request) -> Response:
        wanted: protocol.OpenRequest = await _body(request, protocol.OpenRequest)
        host = house.access.host if house.access.token else None
        name, port = host_name(request.headers), house.bus.ticket.port
        return _json(await other_shows.open_studio(wanted.folder, host, name, port))
