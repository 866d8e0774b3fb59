"""Edits to a skeleton's own covers."""

from dataclasses import replace

from marotte.bodies.skeleton.covers import COVERS
from marotte.bodies.skeleton.edits.joints import changed_skeleton, skeleton_of
from marotte.bodies.skeleton.parts import Cover
from marotte.bodies.skeleton.symmetry import twin_name
from marotte.document.show import Puppet
from marotte.edits.bodies import with_body
from marotte.edits.rig import RigEdit, with_named
from marotte.errors import require_known


class SetCover(RigEdit, frozen=True):
    """Adds or changes a cover. One named like a built-in cover replaces that. None removes it."""

    name: str  # The cover's.
    cover: Cover | None  # Its shape.
    joint: str = ""  # A joint that is to have it.
    mirror: bool = False  # That joint's twin gets it too.
    was: str | None = None  # Its former name, or "" if it is new. Either way, `name` must be free.

    def changed_puppet(self, puppet: Puppet) -> Puppet:
        body = skeleton_of(puppet)
        if self.was not in (None, self.name) and self.name in body.all_covers():
            raise ValueError(f"there is a cover '{self.name}' already, so choose another name")
        joints, alterations, covers = dict(body.joints), dict(body.alterations), dict(body.covers)
        if self.was:
            require_known("cover", self.was, covers)
            del covers[self.was]
            joints |= {n: replace(j, cover=self.name) for n, j in joints.items() if j.cover == self.was}
            alterations |= {
                n: replace(a, cover=self.name) for n, a in alterations.items() if a.cover == self.was
            }
        if self.joint:
            require_known("joint", self.joint, joints)
            for name in joints.keys() & (self.joint, twin_name(self.joint))[: 1 + self.mirror]:
                joints[name] = replace(joints[name], cover=self.name)
        users = [name for name, joint in joints.items() if joint.cover == self.name]
        if users and not self.cover and self.name not in COVERS:
            raise ValueError(f"'{users[0]}' wears '{self.name}', so give it another cover first")
        covers = with_named(covers, self.name, self.cover)
        return with_body(
            puppet, changed_skeleton(body, joints=joints, alterations=alterations, covers=covers), {}
        )
