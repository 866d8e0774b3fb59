"""An imported model's mapping, as the Build workspace shows it."""

from msgspec import Struct

from marotte.bodies.facial.shapes import BLINKS, FEELINGS, LOOKS, VISEMES, VOWELS
from marotte.bodies.humanoid.bones import ARM, DIGITS, LEG, NEEDED, SIDES, TRUNK
from marotte.bodies.model.body import ModelBody
from marotte.bodies.model.summary import summary_of
from marotte.formats.faces.arkit import ARKIT_SHAPES

_BONES = {
    "Trunk and head": [*TRUNK, "jaw", "leftEye", "rightEye"],
    **{
        title: [side + part for side in SIDES for part in limb]
        for title, limb in (("Arms", ARM), ("Legs", LEG))
    },
    "Fingers": [side + digit + part for side in SIDES for digit, parts in DIGITS.items() for part in parts],
}
_SHAPES = {
    "Feelings and eyes": [*FEELINGS, *BLINKS, *LOOKS],
    "Mouths for speech": [*VOWELS, *VISEMES],
    "ARKit shapes": [*ARKIT_SHAPES],
}


class MappingView(Struct):
    """The bones and shapes that can be mapped in an imported model. The mapping itself is in its body."""

    summary: str
    is_humanoid: bool
    bones: dict[str, list[str]]  # Under their headings, as are the shapes.
    needed: list[str]  # The bones that make a humanoid.
    shapes: dict[str, list[str]]
    channels: list[str]  # Its expressions and morphs.


def mapping_view(body: ModelBody) -> MappingView:
    channels = [channel.name for channel in body.shape_channels()]
    bones, shapes = _BONES if body.joints else {}, _SHAPES if channels else {}
    return MappingView(
        " ".join(summary_of(body)), body.layout.is_humanoid, bones, [*NEEDED], shapes, channels
    )
