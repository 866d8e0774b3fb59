"""The model body. Its document has all that channels and solvers need, so only painting reads the file."""

import re
from collections.abc import Collection
from functools import cached_property
from typing import Literal

import msgspec
import numpy as np

from marotte.bodies.face.body import FaceBody
from marotte.bodies.humanoid.bones import PARENTS
from marotte.bodies.humanoid.figure import Humanoid
from marotte.bodies.model.channels import GAZE, joint_channels
from marotte.bodies.model.framing import framing_of
from marotte.bodies.model.layout import ModelLayout
from marotte.bodies.model.mixes import face_mixes
from marotte.bodies.model.parts import Collider, Gaze, ModelJoint, require_places
from marotte.bodies.model.rigging import solvers_of
from marotte.bodies.model.shapes import EXPRESSION, MORPH, SHAPES
from marotte.errors import InnerFault, require, suggest
from marotte.motion.channel import Channel
from marotte.motion.rigs.rigging import Control, Mix
from marotte.motion.solving.solvers import Solvers
from marotte.picture.drawing import Box
from marotte.picture.scene import Lens, Shading, Vector

MAX_JOINTS = 1500


class ModelBody(
    msgspec.Struct, frozen=True, tag="model", tag_field="kind", forbid_unknown_fields=True, dict=True
):
    file: str  # assets/NAME
    frame: Literal["full", "bust"] = "full"
    shading: Shading = "smooth"  # For materials that are not toon already.
    shadow: bool = True
    bounds: tuple[Vector, Vector] = ((-0.5, 0.0, -0.5), (0.5, 1.0, 0.5))
    clips: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()  # A VRM's own.
    expressions: tuple[str, ...] = ()
    gaze: Gaze = Gaze()
    bones: dict[str, str] = {}  # Each of a humanoid's, and the joint that it is.
    shapes: dict[str, str] = {}  # Each of a face's, and the channel that makes it.
    morphs: dict[str, Control] = {}
    joints: dict[str, ModelJoint] = {}
    colliders: tuple[Collider, ...] = ()

    def __post_init__(self) -> None:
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
        _ = self.layout  # Which refuses joints that hang from each other.

    @cached_property
    def layout(self) -> ModelLayout:
        return ModelLayout(self.joints, self.bones, self.bounds)

    @cached_property
    def framing(self) -> tuple[Lens, Box]:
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
        return [*FaceBody().actuators(), *gaze] if self.has_face else []

    @cached_property
    def mixes(self) -> tuple[Mix, ...]:
        """They follow from `bones`, `shapes` and `gaze`, and join the puppet's own."""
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

    @cached_property
    def _actuators(self) -> tuple[Channel, ...]:
        return *joint_channels(self.layout), *self.shape_channels(), *self.face_channels()


def _require_known(keys: tuple[str, ...], kind: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise InnerFault(keys, f"there is no {kind} '{name[:80]}'. {suggest(name, known)}")
