"""A body's look, as the Build workspace shows it."""

from msgspec import Struct

from marotte.kinds.forms import FormSection
from marotte.picture.drawing import Box
from marotte.server.protocol.picture import GroupNode


class LookView(Struct):
    preset: str
    sections: list[FormSection]


class PresetPicture(Struct):
    name: str
    label: str
    box: Box
    root: GroupNode | int


class MappingView(Struct):
    """What may be mapped in an imported model. Its body says what is."""

    summary: str
    is_humanoid: bool
    bones: dict[str, list[str]]  # Under their headings, as are the shapes.
    needed: list[str]  # The bones that make a humanoid.
    shapes: dict[str, list[str]]
    channels: list[str]  # Its expressions and morphs.
