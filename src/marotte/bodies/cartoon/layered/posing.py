"""All that a cartoon's poser asks of its layers."""

from collections.abc import Mapping

from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.cartoon.features import DrawnFeature
from marotte.bodies.cartoon.layered.acting import layer_features
from marotte.bodies.cartoon.layered.head_warp import HeadWarps
from marotte.bodies.cartoon.layered.mouth_warp import MouthWarp
from marotte.bodies.cartoon.layered.stacking import LayerStack
from marotte.bodies.cartoon.layered.switching import LayerSwitches
from marotte.picture.art import Art
from marotte.picture.drawing import Box

_MOODS = ("smile", "frown", "surprised")  # These mouths are painted with their feeling in them.


class PosedLayers:
    """`boxes` has each picture's paint on the sheet."""

    def __init__(
        self, body: CartoonBody, art: Art, features: Mapping[str, DrawnFeature], boxes: Mapping[str, Box]
    ) -> None:
        self.mouths: dict[str, MouthWarp] = {}
        outer = {name for picture in body.pictures.values() for name in (picture.parent, *picture.clip)}
        for name, picture in body.pictures.items():
            is_bent = picture.role == "mouth" and picture.layer and picture.cue not in _MOODS
            if is_bent and name not in outer and len(picture.elements) == 1:
                [element] = picture.elements
                if element.kind == "image" and not (element.angle or element.offers):
                    image, at = art.image(element.shows), complex(*element.by)
                    self.mouths[name] = MouthWarp(
                        image, at, element.size, not (picture.cue or picture.choice)
                    )
        self.heads = HeadWarps(body.pictures, boxes)
        self.features = layer_features(body.pictures, features, self.mouths, self.heads.names)
        self.switches = LayerSwitches(body, self.features)
        self.stack = LayerStack(body.pictures)
