"""The model body. Its document has all that channels and solvers need, so only painting reads the file."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, partial
from typing import Annotated, Any, Literal, Self

import msgspec
import numpy as np

from marotte.bodies.base import Body, ChannelLayout, StockPuppet
from marotte.bodies.facial.actuators import FACE_ACTUATORS
from marotte.bodies.facial.shapes import EXPRESSION, MORPH, SHAPES
from marotte.bodies.humanoid.bones import PARENTS
from marotte.bodies.humanoid.humanoid_pose import Humanoid
from marotte.bodies.model.channels import GAZE, joint_channels
from marotte.bodies.model.framing import framing_of
from marotte.bodies.model.layout import ModelLayout
from marotte.bodies.model.mixes import face_mixes
from marotte.bodies.model.parts import Collider, Gaze, ModelJoint, require_places
from marotte.bodies.model.rigging import solvers_of
from marotte.bodies.posers import ScenePoser
from marotte.errors import InnerFault, require, suggest
from marotte.kinds.forms import FormSection
from marotte.kinds.records import Settings
from marotte.kinds.settings import Setting
from marotte.motion.channel import Channel, Floats
from marotte.motion.rigs.rigging import Control, Mix
from marotte.motion.solving.solvers import Solvers
from marotte.picture.art import Art
from marotte.picture.drawing import Box
from marotte.picture.scene import Camera, Shading, Vector

MAX_JOINTS = 1500
_UNIT_BOX = ((-0.5, 0.0, -0.5), (0.5, 1.0, 0.5))


_look = partial(Setting, section="Model")


class ModelBody(Settings, Body, frozen=True, tag="model", dict=True):
    """A glTF or VRM file. `marotte add` fills in all but `frame`, `shading` and `shadow`."""

    file: Annotated[str, Setting("The model, in assets/.", in_form=False)]
    frame: Annotated[Literal["full", "bust"], _look("How much of a humanoid the stage shows.")] = "full"
    shading: Annotated[Shading, _look("How materials that are not toon already are lit.")] = "smooth"
    shadow: Annotated[bool, _look("It casts a shadow on the floor.")] = True
    bounds: Annotated[
        tuple[Vector, Vector], Setting("The lowest and highest corner of its box, in metres.")
    ] = _UNIT_BOX
    clips: Annotated[tuple[str, ...], Setting("The names of the file's animations.")] = ()
    terms: Annotated[tuple[str, ...], Setting("A VRM's own terms of use.")] = ()
    expressions: Annotated[tuple[str, ...], Setting("The names of a VRM's expressions.")] = ()
    gaze: Annotated[Gaze, Setting("How its eyes follow a look.")] = Gaze()
    bones: Annotated[dict[str, str], Setting("By a humanoid's bone, the joint that it is.")] = {}
    shapes: Annotated[dict[str, str], Setting("By a face's shape, the channel that makes it.")] = {}
    morphs: Annotated[dict[str, Control], Setting("The file's morph targets, and their ranges.")] = {}
    joints: Annotated[dict[str, ModelJoint], Setting("The file's nodes that can move, by name.")] = {}
    colliders: Annotated[tuple[Collider, ...], Setting("What its spring bones stay out of.")] = ()

    is_3d = is_draggable = True

    def __post_init__(self) -> None:
        super().__post_init__()
        require_places(*self.bounds)
        require(len(self.joints) <= MAX_JOINTS, f"there are more than {MAX_JOINTS:,} joints")
        for name in (*self.joints, *self.morphs, *self.expressions):
            require(
                bool(re.fullmatch(r"\w{1,80}", name)),
                f"a name has only letters, digits and _, not {name[:90]!r}",
            )
        require(len({*self.expressions}) == len(self.expressions), "expressions has one name twice")
        for name, joint in self.joints.items():
            for other in filter(None, (joint.parent, joint.spring.centre if joint.spring else "")):
                _require_known(("joints", name), "joint", other, self.joints)
            if joint.spring and not all(0 <= number < len(self.colliders) for number in joint.spring.avoids):
                raise InnerFault(("joints", name), f"'{name}' avoids a collider that is not there.")
        for collider in self.colliders:
            _require_known(("colliders",), "joint", collider.joint, self.joints)
        for bone, name in self.bones.items():
            _require_known(("bones", bone), "bone", bone, PARENTS)
            _require_known(("bones", bone), "joint", name, self.joints)
        require(len({*self.bones.values()}) == len(self.bones), "two bones are the same joint")
        channels = dict.fromkeys(channel.name for channel in self.shape_channels())
        for shape, channel in self.shapes.items():
            _require_known(("shapes", shape), "shape", shape, SHAPES)
            _require_known(("shapes", shape), "morph or expression", channel, channels)
        _ = self.layout  # Raises if joints hang from each other.

    @cached_property
    def layout(self) -> ModelLayout:
        return ModelLayout(self.joints, self.bones, self.bounds)

    @cached_property
    def framing(self) -> tuple[Camera, Box]:
        return framing_of(self.layout, self.bounds, self.frame == "bust")

    @property
    def has_face(self) -> bool:
        return bool(self.shapes) or "head" in self.bones

    def assets(self) -> set[str]:
        return {self.file}

    def actuators(self) -> tuple[Channel, ...]:
        return self._actuators

    def shape_channels(self) -> list[Channel]:
        morphs = [(MORPH + name, each, "Morphs") for name, each in self.morphs.items()]
        expressions = [(EXPRESSION + name, Control(), "Its own expressions") for name in self.expressions]
        return [
            Channel(name, c.min, c.max, c.rest, section=title) for name, c, title in (*expressions, *morphs)
        ]

    def face_channels(self) -> list[Channel]:
        gaze = [Channel(name, -90, 90, unit="°", section="Eyes") for name in GAZE]
        return [*FACE_ACTUATORS, *gaze] if self.has_face else []

    @cached_property
    def mixes(self) -> tuple[Mix, ...]:
        """The mixes that follow from `bones`, `shapes` and `gaze`."""
        return tuple(face_mixes(self.layout, self.shapes, self.gaze)) if self.has_face else ()

    @cached_property
    def solvers(self) -> Solvers:
        return solvers_of(self.layout, self.actuators(), self.colliders)

    @cached_property
    def humanoid(self) -> Humanoid | None:
        if not self.layout.is_humanoid:
            return None
        height_m = float(self.layout.on_stage(np.array(self.bounds))[:, 1].max())
        return Humanoid(self.solvers, self.actuators(), self.layout.bones, height_m)

    def own_expressions(self) -> Mapping[str, str]:
        return {name: EXPRESSION + name for name in self.expressions}

    def poser(self, art: Art) -> ScenePoser:
        from marotte.bodies.model.poser import ModelPoser  # The glTF reader is slow to load.
        from marotte.formats.gltf.reading import NO_GLTF, read_gltf

        return ModelPoser(self, art.read(self.file, read_gltf) or NO_GLTF, art)

    def box(self) -> Box:
        return self.framing[1]

    def bounds_m(self) -> Floats:
        corners = self.layout.on_stage(np.array(self.bounds))
        # A humanoid's bounds may be a T-pose's, and it stands slimmer than that.
        return np.asarray(np.sort(corners, axis=0) * ((0.6, 1, 1) if self.layout.is_humanoid else 1))

    def origin_m(self) -> Floats:
        return self.layout.to_stage[:3, 3]

    def check_asset(self, name: str, art: Art) -> None:
        from marotte.formats.gltf.reading import read_gltf

        if gltf := art.read(name, read_gltf):
            has = {*gltf.tree.names, *gltf.morphs.names, *gltf.avatar.expressions}
            lost = [part for part in (*self.joints, *self.morphs, *self.expressions) if part not in has]
            require(not lost, f"it no longer has {', '.join(lost[:6])}")

    def with_assets(self, names: Mapping[str, str]) -> Self:
        return msgspec.structs.replace(self, file=names[self.file])

    @classmethod
    def stock(cls) -> Sequence[StockPuppet]:
        return ()

    def channel_layout(self) -> ChannelLayout:
        labels = {channel.name: channel.name.partition(".")[2] for channel in self.shape_channels()}
        return ChannelLayout({*self.layout.prefixes}, float(f"{self.layout.size_m:.1g}"), labels=labels)

    def form(self) -> list[FormSection]:
        [section] = super().form()
        fields = [each for each in section.fields if each.name != "frame" or self.layout.is_humanoid]
        return [FormSection(section.title, fields)]

    @classmethod
    def edits(cls) -> Sequence[type[Any]]:
        from marotte.bodies.model.edits import ChangeModel, MapBone, MapShape, PlaceAnimation

        return ChangeModel, MapBone, MapShape, PlaceAnimation

    def editor_view(self) -> object:
        from marotte.bodies.model.mapping_view import mapping_view

        return mapping_view(self)

    @cached_property
    def _actuators(self) -> tuple[Channel, ...]:
        return *joint_channels(self.layout), *self.shape_channels(), *self.face_channels()


def _require_known(keys: tuple[str, ...], kind: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise InnerFault(keys, f"there is no {kind} '{name[:80]}'. {suggest(name, known)}")
