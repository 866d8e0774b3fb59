"""Pictures of the face's presets, for the Build workspace."""

import asyncio
from functools import cache

import numpy as np
from msgspec import Struct, msgpack
from starlette.requests import Request
from starlette.responses import Response

from marotte.bodies.face.body import FaceBody
from marotte.bodies.face.looks import LOOKS
from marotte.bodies.facial.expressions import MOUTHS
from marotte.kinds.forms import label_of
from marotte.picture.drawing import Box
from marotte.server.app import App
from marotte.server.protocol.picture import GroupNode
from marotte.server.views.pictures import PictureDiffer

_PORTRAIT_BOTTOM = 400.0
_PORTRAIT_HALF_WIDTH = 350.0


class PresetPicture(Struct):
    name: str
    label: str
    box: Box
    root: GroupNode | int


def add_routes(app: App) -> None:
    @app.get("/api/studio/looks")
    async def get_looks(_: Request) -> Response:
        return Response(await asyncio.to_thread(_preset_pictures), media_type="application/msgpack")


@cache
def _preset_pictures() -> bytes:
    """A list of PresetPicture, as MessagePack."""
    pictures = []
    for name in LOOKS:
        body = FaceBody(name)
        drawing = body.draw(
            np.array([MOUTHS["smile"].get(channel.name, 0.0) for channel in body.actuators()])
        )
        box = -_PORTRAIT_HALF_WIDTH, drawing.box[1], _PORTRAIT_HALF_WIDTH, _PORTRAIT_BOTTOM
        pictures.append(PresetPicture(name, label_of(name), box, PictureDiffer().root(drawing.root)))
    return msgpack.encode(pictures)
