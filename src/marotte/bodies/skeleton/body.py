"""The skeleton body."""

from functools import cached_property

import msgspec

from marotte.bodies.face.body import FaceBody
from marotte.bodies.humanoid.bones import lacking
from marotte.bodies.humanoid.figure import Humanoid
from marotte.bodies.humanoid.naming import find_bones
from marotte.bodies.rules import require_name
from marotte.bodies.skeleton.channels import channels_of
from marotte.bodies.skeleton.covers import COVERS
from marotte.bodies.skeleton.framing import framing_of
from marotte.bodies.skeleton.layout import SkeletonLayout
from marotte.bodies.skeleton.parts import Alteration, Cover, Joint
from marotte.bodies.skeleton.rigging import solvers_of
from marotte.errors import InnerFault, require, suggest
from marotte.motion.channel import Channel
from marotte.motion.solving.solvers import Solvers
from marotte.picture.drawing import Box
from marotte.picture.scene import Lens, Shading

MAX_JOINTS = 5000
MAX_FACES = 2_000_000


class SkeletonBody(
    msgspec.Struct, frozen=True, tag="skeleton", tag_field="kind", forbid_unknown_fields=True, dict=True
):
    smoothing: int = 1  # How often the surface is subdivided.
    shading: Shading = "smooth"
    shadow: bool = True
    joints: dict[str, Joint] = {}
    covers: dict[str, Cover] = {}  # Besides those that come with Marotte.
    alterations: dict[str, Alteration] = {}

    def __post_init__(self) -> None:
        require(0 <= self.smoothing <= 3, "smoothing must be from 0 to 3")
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
    def framing(self) -> tuple[Lens, Box]:
        return framing_of(self.layout, self.all_covers())

    @property
    def has_face(self) -> bool:
        return any(joint.features for joint in self.joints.values())

    def all_covers(self) -> dict[str, Cover]:
        return COVERS | self.covers

    def assets(self) -> set[str]:
        return {joint.texture for joint in self.joints.values() if joint.texture}

    def actuators(self) -> tuple[Channel, ...]:
        """With an eye or a mouth, the face's come last."""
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

    @cached_property
    def _actuators(self) -> tuple[Channel, ...]:
        severable = {each.joint for each in self.alterations.values() if each.action == "sever"}
        return *channels_of(self.layout, severable), *(FaceBody().actuators() if self.has_face else ())

    def _require_known(
        self, owner: tuple[str, str], joint: str, cover: str, covers: dict[str, Cover]
    ) -> None:
        for kind, name, known in (("joint", joint, self.joints), ("cover", cover, covers)):
            if name and name not in known:
                problem = f"'{owner[1]}' names a {kind} '{name[:60]}' that is not there."
                raise InnerFault(owner, f"{problem} {suggest(name, known)}")
