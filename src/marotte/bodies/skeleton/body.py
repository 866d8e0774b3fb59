"""The skeleton body."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Annotated, Any, Self

import msgspec

from marotte.bodies.base import Body, ChannelLayout, StockPuppet
from marotte.bodies.facial.actuators import FACE_ACTUATORS
from marotte.bodies.humanoid.bones import lacking
from marotte.bodies.humanoid.humanoid_pose import Humanoid
from marotte.bodies.humanoid.naming import find_bones
from marotte.bodies.posers import ScenePoser
from marotte.bodies.rules import require_name
from marotte.bodies.skeleton.channels import ANCHOR, channels_of, size_m
from marotte.bodies.skeleton.covers import COVERS
from marotte.bodies.skeleton.framing import bounds_of, framing_of
from marotte.bodies.skeleton.layout import SkeletonLayout
from marotte.bodies.skeleton.parts import Alteration, Cover, Joint
from marotte.bodies.skeleton.rigging import solvers_of
from marotte.errors import InnerFault, require, suggest
from marotte.kinds.records import Settings
from marotte.kinds.settings import Setting
from marotte.motion.channel import Channel, Floats
from marotte.motion.solving.solvers import Solvers
from marotte.picture.art import Art
from marotte.picture.drawing import Box
from marotte.picture.scene import Camera, Shading

MAX_JOINTS = 5000
MAX_FACES = 2_000_000


_whole = partial(Setting, section="Whole body")


class SkeletonBody(Settings, Body, frozen=True, tag="skeleton", dict=True):
    """A 3D creature: a tree of joints, with a surface made from the covers on their connections."""

    smoothing: Annotated[int, _whole("How often the surface is subdivided.", 0, 3)] = 1
    shading: Annotated[Shading, _whole("How the surface is lit.")] = "smooth"
    shadow: Annotated[bool, _whole("It casts a shadow on the floor.")] = True
    joints: Annotated[dict[str, Joint], Setting("Its joints, by name.")] = {}
    covers: Annotated[dict[str, Cover], Setting("Its own covers, besides those that come with Marotte.")] = {}
    alterations: Annotated[dict[str, Alteration], Setting("Changes that moves make to it, by name.")] = {}

    is_3d = is_draggable = True

    def __post_init__(self) -> None:
        super().__post_init__()
        require(len(self.joints) <= MAX_JOINTS, f"joints must be at most {MAX_JOINTS:,}")
        for name in (*self.joints, *self.covers):
            require_name("the name of a joint or a cover", name)
        covers = self.all_covers()
        for name, joint in self.joints.items():
            self._require_known(("joints", name), joint.parent, joint.cover, covers)
        for name, alteration in self.alterations.items():
            self._require_known(("alterations", name), alteration.joint or "?", alteration.cover, covers)
            is_root = not self.joints[alteration.joint].parent
            require(not (is_root and alteration.action == "sever"), f"'{name}' severs a root, which is free")
        if circling := self.joints.keys() - set(self.layout.names):
            raise ValueError(
                f"joints hang from each other, and from no root: {', '.join(sorted(circling)[:9])}"
            )
        sizes = {name: (len(c.rings) + 4) * max(len(r.points) for r in c.rings) for name, c in covers.items()}
        require(
            sum(sizes.get(joint.cover, 0) for joint in self.joints.values()) * 4**self.smoothing <= MAX_FACES,
            f"its surface would have over {MAX_FACES:,} faces, so use less smoothing or simpler covers",
        )

    @cached_property
    def layout(self) -> SkeletonLayout:
        return SkeletonLayout(self.joints)

    @cached_property
    def framing(self) -> tuple[Camera, Box]:
        return framing_of(self.layout, self.all_covers())

    @property
    def has_face(self) -> bool:
        return any(joint.features for joint in self.joints.values())

    def all_covers(self) -> dict[str, Cover]:
        return COVERS | self.covers

    def assets(self) -> set[str]:
        return {joint.texture for joint in self.joints.values() if joint.texture}

    def actuators(self) -> tuple[Channel, ...]:
        """The joints' channels, and then FACE_ACTUATORS if it has an eye or a mouth."""
        return self._actuators

    @cached_property
    def solvers(self) -> Solvers:
        return solvers_of(self.layout, self.actuators(), self.alterations)

    @cached_property
    def humanoid(self) -> Humanoid | None:
        layout = self.layout
        bones = find_bones(layout.names, layout.parents.tolist(), range(len(layout.names)))
        if lacking(bones):
            return None
        return Humanoid(self.solvers, self.actuators(), bones, float(layout.ends[:, 1].max()))

    def poser(self, art: Art) -> ScenePoser:
        from marotte.bodies.skeleton.poser import SkeletonPoser  # SciPy is slow to load.

        return SkeletonPoser(self, art)

    def box(self) -> Box:
        return self.framing[1]

    def bounds_m(self) -> Floats:
        return bounds_of(self.layout, self.all_covers())

    def joint_numbers(self) -> Mapping[str, int]:
        """If it has no joint named "head", the first that has a face is that."""
        own = super().joint_numbers()
        faces = [own[name] for name, joint in self.joints.items() if joint.features]
        return {**own, "head": own.get("head", faces[0])} if faces else own

    def with_assets(self, names: Mapping[str, str]) -> Self:
        joints = {n: replace(joint, texture=names.get(joint.texture, "")) for n, joint in self.joints.items()}
        return msgspec.structs.replace(self, joints=joints)

    @classmethod
    def stock(cls) -> Sequence[StockPuppet]:
        from marotte.bodies.skeleton.stock.puppets import STOCK

        return STOCK

    def channel_layout(self) -> ChannelLayout:
        anchors = {channel.name for channel in self.actuators() if channel.name.partition(".")[2] in ANCHOR}
        return ChannelLayout(self.joints, size_m(self.layout), hidden=anchors)

    @classmethod
    def edits(cls) -> Sequence[type[Any]]:
        from marotte.bodies.skeleton.edits import covers, joints, limbs

        return (
            joints.MoveJoint, joints.LengthenJoint, joints.TurnJoint, joints.ChangeJoint, joints.RenameJoint,
            joints.SetFeature, joints.ChangeSkeleton, limbs.AddJoint, limbs.RemoveJoint, limbs.AttachSkeleton,
            limbs.SeverLimb, limbs.AlterSkeleton, covers.SetCover,
        )  # fmt: skip

    @classmethod
    def add_editor_routes(cls, app: Any, server: Any) -> None:
        from marotte.bodies.skeleton.modeller.routes import add_routes

        add_routes(app, server)

    @cached_property
    def _actuators(self) -> tuple[Channel, ...]:
        severable = {each.joint for each in self.alterations.values() if each.action == "sever"}
        return *channels_of(self.layout, severable), *(FACE_ACTUATORS if self.has_face else ())

    def _require_known(
        self, owner: tuple[str, str], joint: str, cover: str, covers: dict[str, Cover]
    ) -> None:
        for kind, name, known in (("joint", joint, self.joints), ("cover", cover, covers)):
            if name and name not in known:
                problem = f"'{owner[1]}' names a {kind} '{name[:60]}' that is not there."
                raise InnerFault(owner, f"{problem} {suggest(name, known)}")
