"""One browser's modeller. It keeps each puppet's cameras and pick for as long as it is connected."""

import asyncio
from contextlib import suppress

import msgspec
from starlette.websockets import WebSocket, WebSocketDisconnect

from marotte.bodies.skeleton.edits.joints import skeleton_of
from marotte.bodies.skeleton.modeller.pane_plans import Planner
from marotte.bodies.skeleton.modeller.pointer import PointerTracker
from marotte.bodies.skeleton.modeller.protocol import ModellerEvent, ModellerRequest, Plan
from marotte.bodies.skeleton.modeller.rest_shapes import RestShapeCache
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
        self._forms = RestShapeCache(ShowArt(self._folder, is_lenient=True))
        self._planner, self._hands = Planner(self._forms), dict[str, PointerTracker]()

    async def serve(self, socket: WebSocket) -> None:
        await socket.accept()
        with suppress(WebSocketDisconnect):
            while (message := await socket.receive())["type"] == "websocket.receive":
                try:
                    plan = await self._answer(_decode(message.get("text") or message.get("bytes") or ""))
                except (MarotteError, msgspec.DecodeError) as error:
                    plan = self._planner.refusal("", str(error))
                await socket.send_bytes(encode(plan))

    async def _answer(self, request: ModellerRequest) -> Plan:
        problem = ""
        for event in request.events:
            try:
                await self._hear(self._caught_up(request), event)
            except (MarotteError, OSError) as error:
                problem = explained(error)
            except ValueError as error:
                problem = f"Cannot change the cover: {as_sentence(error)}"
        hands = self._caught_up(request)
        return await asyncio.to_thread(self._planner.plan, self._server.store.opened.show, hands, problem)

    async def _hear(self, hands: PointerTracker, event: ModellerEvent) -> None:
        edit, _, pick = await asyncio.to_thread(hands.hear, event)
        if edit:
            await self._server.store.work(lambda editor: editor.apply(edit, getattr(event, "gesture", "")))
            hands.pick = pick or hands.pick

    def _caught_up(self, request: ModellerRequest) -> PointerTracker:
        body = skeleton_of(find_puppet(self._server.store.opened.show, request.puppet))
        stamps = {name: stamp(self._folder / "assets" / name) for name in body.assets()}
        if any(self._stamps.setdefault(name, now) != now for name, now in stamps.items()):
            self._stamps = dict(stamps)
            self._forms.start_again(ShowArt(self._folder, is_lenient=True))
        if request.puppet not in self._hands:
            self._hands[request.puppet] = PointerTracker(request, body, self._forms)
        self._hands[request.puppet].follow(request, body)
        return self._hands[request.puppet]
