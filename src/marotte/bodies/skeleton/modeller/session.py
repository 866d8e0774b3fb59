"""One browser's modeller. It keeps each puppet's cameras and pick for as long as it is connected."""

import asyncio
from contextlib import suppress

import msgspec
from starlette.websockets import WebSocket, WebSocketDisconnect

from marotte.bodies.skeleton.edits.joints import skeleton_of
from marotte.bodies.skeleton.modeller.pointer import PointerTracker
from marotte.bodies.skeleton.modeller.protocol import ModellerEvent, ModellerRequest, ModellerView
from marotte.bodies.skeleton.modeller.rest_shapes import RestShapeCache
from marotte.bodies.skeleton.modeller.view_builder import ViewBuilder
from marotte.edits.cast import find_puppet
from marotte.errors import MarotteError, as_sentence, explained
from marotte.files import stamp
from marotte.film.art import ShowArt
from marotte.ipc.message import encode
from marotte.server.state import ServerState

_decode = msgspec.json.Decoder(ModellerRequest).decode


class Session:
    def __init__(self, server: ServerState) -> None:
        self._server = server
        self._folder, self._stamps = server.store.opened.library.folder, dict[str, object]()
        self._shapes = RestShapeCache(ShowArt(self._folder, is_lenient=True))
        self._builder, self._trackers = ViewBuilder(self._shapes), dict[str, PointerTracker]()

    async def serve(self, socket: WebSocket) -> None:
        await socket.accept()
        with suppress(WebSocketDisconnect):
            while (message := await socket.receive())["type"] == "websocket.receive":
                try:
                    view = await self._answer(_decode(message.get("text") or message.get("bytes") or ""))
                except (MarotteError, msgspec.DecodeError) as error:
                    view = self._builder.refusal("", str(error))
                await socket.send_bytes(encode(view))

    async def _answer(self, request: ModellerRequest) -> ModellerView:
        problem = ""
        for event in request.events:
            try:
                await self._handle(self._current_tracker(request), event)
            except (MarotteError, OSError) as error:
                problem = explained(error)
            except ValueError as error:
                problem = f"Cannot change the cover: {as_sentence(error)}"
        tracker = self._current_tracker(request)
        return await asyncio.to_thread(self._builder.view, self._server.store.opened.show, tracker, problem)

    async def _handle(self, tracker: PointerTracker, event: ModellerEvent) -> None:
        edit, _, pick = await asyncio.to_thread(tracker.handle, event)
        if edit:
            await self._server.store.work(lambda editor: editor.apply(edit, getattr(event, "gesture", "")))
            tracker.pick = pick or tracker.pick

    def _current_tracker(self, request: ModellerRequest) -> PointerTracker:
        body = skeleton_of(find_puppet(self._server.store.opened.show, request.puppet))
        stamps = {name: stamp(self._folder / "assets" / name) for name in body.assets()}
        if any(self._stamps.setdefault(name, now) != now for name, now in stamps.items()):
            self._stamps = dict(stamps)
            self._shapes.reset(ShowArt(self._folder, is_lenient=True))
        if request.puppet not in self._trackers:
            self._trackers[request.puppet] = PointerTracker(request, body, self._shapes)
        self._trackers[request.puppet].follow(request, body)
        return self._trackers[request.puppet]
