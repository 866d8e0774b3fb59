"""How painted layers follow the face's channels, where that differs from drawn shapes."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, replace

from marotte.bodies.cartoon.features import LIDS_MEET, DrawnFeature, Shapes, openness
from marotte.bodies.cartoon.layered.cues import both
from marotte.bodies.cartoon.layered.head_warp import line_to_head
from marotte.bodies.cartoon.parts import Picture
from marotte.bodies.facial.feature_values import side_of
from marotte.picture.drawing import Box, Node, Transform
from marotte.picture.geometry import combined, middle, placed, size_of, union

_SHUT = 0.6  # The blink at which a drawn one is shown. A sad face's lids stay under it.
_LEAST_OPENNESS = 0.6  # Of an eye that has a drawn blink.
_LEAST_PUPIL_OPENNESS = 0.2
_PAIRED = ("eye", "pupil", "brow", "blink", "lid")


@dataclass(frozen=True)
class LayerFeature(DrawnFeature):
    covers: tuple[str, ...] = ()  # The eyes that a blink replaces.
    has_blink: bool = False  # Of an eye.
    is_drawn_whole: bool = False  # Of a mouth that is swapped or bent, and so is not stretched too.
    # Of a lid, or of a pupil that its eye clips: that eye, with its box in this picture's coordinates.
    eye: "LayerFeature | None" = None

    def is_shut(self, shapes: Shapes) -> bool:
        return (shapes[f"eyeBlink{self.side}"] if self.side else both(shapes, "eyeBlink")) > _SHUT

    def transform(self, shapes: Shapes, pivot: complex) -> Transform:
        own = DrawnFeature.transform(replace(self, role="") if self.is_drawn_whole else self, shapes, pivot)
        if not self.eye or (squash := self.eye.squash(shapes)) == 1:
            return own
        meeting_y = middle(self.eye.box).imag + LIDS_MEET * size_of(self.eye.box).imag
        if self.role == "pupil":  # It stays round, and its eye closes over it.
            unsquashed = placed(1j * meeting_y, 0, 1, 1 / max(squash, _LEAST_PUPIL_OPENNESS))
            return combined(combined(unsquashed, placed(-1j * meeting_y)), own)
        edge_y = self.eye.box[1 if middle(self.box).imag < middle(self.eye.box).imag else 3]
        return combined(placed(1j * (meeting_y - edge_y) * (1 - squash)), own)

    def behind(self, shapes: Shapes) -> tuple[Node, ...]:
        return () if self.is_drawn_whole else super().behind(shapes)

    def squash(self, shapes: Shapes) -> float:
        return max(openness(shapes, self.side), _LEAST_OPENNESS) if self.has_blink else super().squash(shapes)


def layer_features(
    pictures: Mapping[str, Picture],
    drawn: Mapping[str, DrawnFeature],
    bent: Container[str],
    warped: Container[str],
) -> dict[str, LayerFeature]:
    """`drawn` again, and a feature for each other picture that has parallax.

    `bent` has the bent mouths, and `warped` all that a head's warp moves.
    """
    boxes = {name: _shifted(f.box, complex(*pictures[name].origin)) for name, f in drawn.items()}
    faces = {name: line_to_head(pictures, name)[-1:] for name, f in drawn.items() if f.role in _PAIRED}
    features = {name: LayerFeature(**vars(feature)) for name, feature in drawn.items()}
    for name, face in faces.items():
        middle_x = middle(union([boxes[other] for other in faces if faces[other] == face])).real
        side = side_of(middle(boxes[name]).real, size_of(boxes[name]).real, middle_x)
        features[name] = replace(features[name], side=side)

    def eyes_at(name: str) -> tuple[str, ...]:
        eyes = (n for n, f in drawn.items() if f.role == "eye" or (f.role == "pupil" and not f.is_in_eye))
        return tuple(eye for eye in eyes if faces[eye] == faces[name] and _is_near(boxes[eye], boxes[name]))

    for name in [name for name, feature in drawn.items() if feature.role == "blink"]:
        features[name] = replace(features[name], covers=eyes_at(name))
        features |= {eye: replace(features[eye], has_blink=True) for eye in eyes_at(name)}
    for name, feature in features.items():
        picture = pictures[name]
        is_lid = feature.role == "lid" and picture.parent not in eyes_at(name)
        if (is_lid or (feature.role == "pupil" and feature.is_in_eye and picture.clip)) and eyes_at(name):
            eye = min(eyes_at(name), key=lambda each: abs(middle(boxes[each]) - middle(boxes[name])))
            own_box = _shifted(boxes[eye], -complex(*picture.origin))
            features[name] = replace(feature, eye=replace(features[eye], box=own_box))
        if feature.role == "mouth" and (picture.cue or name in bent):
            features[name] = replace(feature, is_drawn_whole=True)
    for name, picture in pictures.items():
        if picture.parallax or (name in warped and name in features):
            still = features.get(name) or LayerFeature("", (0, 0, 0, 0), "", 0, False)
            is_looking = still.role == "pupil"
            features[name] = still if is_looking else replace(still, room=picture.parallax * (1 + 0.7j))
    return features


def _shifted(box: Box, by: complex) -> Box:
    return box[0] + by.real, box[1] + by.imag, box[2] + by.real, box[3] + by.imag


def _is_near(eye: Box, other: Box) -> bool:
    margin = size_of(eye).imag / 2
    return (
        eye[0] < other[2] and other[0] < eye[2] and eye[1] - margin < other[3] and other[1] < eye[3] + margin
    )
