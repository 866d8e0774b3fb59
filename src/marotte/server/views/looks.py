"""Describes a face's settings, and draws its presets, for the Build workspace."""

from collections import defaultdict
from functools import cache

import numpy as np
from msgspec import msgpack

from marotte.bodies.expressions import MOUTHS
from marotte.bodies.face.body import FaceBody, look_of
from marotte.bodies.face.look import SETTINGS, Setting
from marotte.bodies.face.looks import LOOKS
from marotte.server.protocol.looks import (
    ChoiceLook,
    ColorLook,
    LookSection,
    LookSetting,
    LookView,
    NumberLook,
    PresetPicture,
    SwitchLook,
)
from marotte.server.views.pictures import PictureDiffer

_PORTRAIT_BOTTOM = 400.0
_PORTRAIT_HALF_WIDTH = 350.0


def look_view(body: FaceBody) -> LookView:
    sections = defaultdict(list)
    for setting in SETTINGS.values():
        sections[setting.section].append(_setting_view(setting, body))
    return LookView(body.look, [LookSection(*section) for section in sections.items()])


def _setting_view(setting: Setting, body: FaceBody) -> LookSetting:
    name = setting.name
    common = name, _label(name), getattr(look_of(body), name), getattr(LOOKS[body.look], name)
    if setting.kind is float:
        return NumberLook(*common, setting.minimum, setting.maximum)
    if setting.choices:
        return ChoiceLook(*common, [(choice, _label(choice)) for choice in setting.choices])
    return SwitchLook(*common) if setting.kind is bool else ColorLook(*common)


def _label(name: str) -> str:
    return name.replace("_", " ").replace("color", "colour").capitalize()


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
        pictures.append(PresetPicture(name, _label(name), box, PictureDiffer().root(drawing.root)))
    return msgpack.encode(pictures)
