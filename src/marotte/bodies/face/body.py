"""The face body: a drawn character moved by ARKit's 52 shapes and three head angles."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, Self

import msgspec
import numpy as np

from marotte.bodies.face.figure import draw_figure, figure_box, head_box
from marotte.bodies.face.head_projection import HeadProjection
from marotte.bodies.face.look import SETTINGS, Clothes, Ears, Glasses, Hair, Look, Nose, Surface, Value
from marotte.bodies.face.looks import LOOKS
from marotte.errors import require_known, suggest
from marotte.formats.faces.arkit import ARKIT_SHAPES, HEAD_ANGLES
from marotte.motion.channel import Channel, Floats, ranges_of
from marotte.picture.drawing import Box, Drawing

_SECTIONS = {
    "brow": "Brows", "eye": "Eyes", "cheek": "Cheeks and nose", "nose": "Cheeks and nose", "jaw": "Jaw",
    "mouth": "Mouth", "tongue": "Mouth",
}  # fmt: skip
_ACTUATORS = (
    *(
        Channel(name, section=section)
        for name in ARKIT_SHAPES
        for prefix, section in _SECTIONS.items()
        if name.startswith(prefix)
    ),
    *(
        Channel(name, -limit, limit, unit="°", section="Head")
        for name, limit in zip(HEAD_ANGLES, (40.0, 25.0, 25.0), strict=True)
    ),
)
_MINIMA, _MAXIMA = ranges_of(_ACTUATORS)


class FaceBody(msgspec.Struct, frozen=True, tag="face", tag_field="kind", forbid_unknown_fields=True):
    """`look` names a preset. Any other field that is given overrides that setting of it."""

    look: str = "girl"
    surface: Surface | None = None
    skin_color: str | None = None
    head_width: float | None = None
    head_height: float | None = None
    jaw_width: float | None = None
    ears: Ears | None = None
    hair: Hair | None = None
    hair_color: str | None = None
    beard: bool | None = None
    moustache: bool | None = None
    eye_color: str | None = None
    eye_size: float | None = None
    eye_spacing: float | None = None
    brow_weight: float | None = None
    lashes: bool | None = None
    nose: Nose | None = None
    nose_size: float | None = None
    mouth_width: float | None = None
    lip_fullness: float | None = None
    lip_color: str | None = None
    clothes: Clothes | None = None
    clothes_color: str | None = None
    shoulder_width: float | None = None
    glasses: Glasses | None = None
    blush: float | None = None
    wrinkles: float | None = None
    freckles: bool | None = None
    earrings: bool | None = None
    whiskers: bool | None = None
    antenna: bool | None = None

    def __post_init__(self) -> None:
        if self.look not in LOOKS:
            raise ValueError(f"look cannot be '{self.look:.60}'. {suggest(self.look, LOOKS)}")
        for name, value in self.overrides().items():
            SETTINGS[name].check(value)

    def overrides(self) -> dict[str, Any]:
        return {name: value for name in SETTINGS if (value := getattr(self, name)) is not None}

    def with_settings(self, settings: Mapping[str, Value | None]) -> Self:
        """None, or the preset's own value, removes an override. Raises MarotteError or ValueError."""
        overrides = self.overrides()
        for name, value in settings.items():
            setting = require_known("setting", name, SETTINGS)
            if value is not None:
                setting.check(value)
            overrides[name] = None if value == getattr(LOOKS[self.look], name) else value
        return type(self)(self.look, **overrides)

    def actuators(self) -> tuple[Channel, ...]:
        return _ACTUATORS

    def draw(self, values: Floats, altered: Sequence[str] = ()) -> Drawing:
        """The face at these values, given in actuator order. Values beyond a range stop at its end."""
        *weights, yaw, pitch, roll = np.clip(values, _MINIMA, _MAXIMA).tolist()
        shapes, look = dict(zip(ARKIT_SHAPES, weights, strict=True)), look_of(self)
        return Drawing(draw_figure(shapes, HeadProjection.turned(yaw, pitch), roll, look), figure_box(look))

    def close_up(self) -> Box:
        """A tight box round the head alone, for small pictures."""
        return head_box(look_of(self))


@lru_cache(maxsize=16)
def look_of(body: FaceBody) -> Look:
    """The preset with its overrides: the same object each time, which the features' caches rely on."""
    return replace(LOOKS[body.look], **body.overrides())
