"""JSON routes on Starlette. FastAPI is not used, as importing it took a third of the studio's start."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import msgspec
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.websockets import WebSocket

from marotte.edits.decoding import from_plain
from marotte.errors import MarotteError, explained, suggest
from marotte.server.protocol.http import Refusal

MAX_JSON_BYTES = 4_000_000

Handler = Callable[[Request], Awaitable[Response]]
Parameters = TypeVar("Parameters")


def answer(value: object = None, status_code: int = 200) -> Response:
    body = msgspec.json.encode({} if value is None else value)
    return Response(body, status_code, media_type="application/json")


async def body_of(request: Request, kind: Any) -> Any:
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > MAX_JSON_BYTES:
            raise MarotteError(f"The request is larger than {MAX_JSON_BYTES // 10**6} MB.")
    return from_json(bytes(data), kind)


def from_json(data: bytes | str, kind: Any) -> Any:
    try:
        return from_plain(msgspec.json.decode(data), kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise MarotteError(f"The request was not understood: {error}.") from None


def parameters_of(request: Request, kind: type[Parameters]) -> Parameters:
    """The request's path and query parameters, as a `kind`."""
    parameters: Parameters = from_plain({**request.query_params, **request.path_params}, kind)
    return parameters


async def _refuse(_: Request, error: Exception) -> Response:
    assert isinstance(error, MarotteError | OSError)
    return answer(Refusal(explained(error)), 400)


class App(Starlette):
    def __init__(self) -> None:
        super().__init__(exception_handlers={MarotteError: _refuse, OSError: _refuse})

    def get(self, path: str) -> Callable[[Handler], None]:
        return lambda handler: self.add_route(path, handler, ["GET"])

    def post(self, path: str) -> Callable[[Handler], None]:
        return lambda handler: self.add_route(path, handler, ["POST"])

    def delete(self, path: str) -> Callable[[Handler], None]:
        return lambda handler: self.add_route(path, handler, ["DELETE"])

    def refuse_other_routes(self) -> None:
        """Answers any other /api/ path with 404. Call it after the last route is added."""
        routes = [route for route in self.routes if isinstance(route, Route)]
        known = [
            f"{method} {route.path}" for route in routes for method in (route.methods or set()) - {"HEAD"}
        ]

        async def refuse(request: Request) -> Response:
            wanted = f"{request.method} {request.url.path:.100}"
            return answer(Refusal(f"There is no route {wanted}. {suggest(wanted, known)}"), 404)

        self.add_route("/api/{rest:path}", refuse, ["GET", "POST", "PUT", "PATCH", "DELETE"])

    def websocket(self, path: str) -> Callable[[Callable[[WebSocket], Awaitable[None]]], None]:
        return lambda handler: self.router.add_websocket_route(path, handler)
