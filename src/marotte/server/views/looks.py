"""Describes a face's settings, and draws its presets, for the Build workspace."""

from functools import cache

import numpy as np
from msgspec import msgpack

from marotte.bodies.expressions import MOUTHS
from marotte.bodies.face.body import FaceBody, look_of
from marotte.bodies.face.looks import LOOKS
from marotte.kinds.forms import form_of, label_of
from marotte.server.protocol.looks import (
    LookView,
    PresetPicture,
)
from marotte.server.views.pictures import PictureDiffer

_PORTRAIT_BOTTOM = 400.0
_PORTRAIT_HALF_WIDTH = 350.0


def look_view(body: FaceBody) -> LookView:
    return LookView(body.look, form_of(look_of(body), LOOKS[body.look]))


@cache
def preset_pictures() -> bytes:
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
