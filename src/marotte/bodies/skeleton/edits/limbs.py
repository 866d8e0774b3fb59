"""Edits to a skeleton's tree, now or as alterations in a move."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import reduce
from math import cos, sin

from marotte.bodies.rules import require_name
from marotte.bodies.skeleton import structure
from marotte.bodies.skeleton.body import SkeletonBody
from marotte.bodies.skeleton.edits.joints import changed_skeleton, has_reflection, skeleton_of
from marotte.bodies.skeleton.joint_transforms import as_vector
from marotte.bodies.skeleton.layout import SkeletonLayout
from marotte.bodies.skeleton.parts import Alteration, require_vector
from marotte.bodies.skeleton.symmetry import middle_x, mirrored, twin_name
from marotte.document.library import Library
from marotte.document.names import unused_name
from marotte.document.show import Puppet, Show
from marotte.edits.base import Edit
from marotte.edits.bodies import with_body
from marotte.edits.cast import find_puppet, with_puppet
from marotte.edits.rig import RigEdit
from marotte.errors import require_known
from marotte.motion.rigs.rigging import Move, Step
from marotte.picture.scene import Vector

# Of the parent's girth: a new joint that is nearer than this to the mirror plane snaps to it.
_MIRROR_SNAP = 0.5
_LIMB_SHARE = 0.42  # Of the girth of the trunk that it grows from.
_TRUNK_GIRTH_M, _ROOT_HEIGHT_M = 0.13, 0.45
_SIBLING_LEAN = 1.1  # Radians.


def _free_name(wanted: str, puppet: Puppet, others: Iterable[str] = ()) -> str:
    """An unused name whose twin is unused too. Former names are avoided, since takes may use them."""
    taken = {*skeleton_of(puppet).joints, *(alias.partition(".")[0] for alias in puppet.aliases), *others}
    stem = wanted if wanted not in taken else re.sub(r" \d+$", "", wanted)
    return unused_name(stem[:54], {*taken, *map(twin_name, taken)}, " ")


def _sided(name: str, x: float) -> str:
    return name if twin_name(name) != name else f"{'left' if x > 0 else 'right'} {name}"


class AddJoint(RigEdit, frozen=True):
    """Adds a joint, or with no parent, a root. With `mirror`, one off the middle gets a side and a twin."""

    at: Vector | None = None  # By default, straight on from its parent, or clear of the other objects.
    parent: str = ""  # The joint that it hangs from.
    name: str = ""  # By default, one is made up.
    mirror: bool = False  # Do the same to its twin on the other side.
    move: str = ""  # It is absent until this grows it.

    def changed_puppet(self, puppet: Puppet) -> Puppet:
        body, name, is_limb = skeleton_of(puppet), self.name or "root", False
        parent = require_known("joint", self.parent, body.joints) if self.parent else None
        require_vector("at", at := self.at or _onward(body.layout, self.parent))
        mirrors = self.mirror and (not parent or has_reflection(body.joints, self.parent))
        if parent:
            is_sided = twin_name(self.parent) != self.parent
            name = self.name or (re.sub(r" \d+$", "", self.parent) if is_sided else "joint")
            aside = at[0] - middle_x(body.joints, self.parent)
            if mirrors and not is_sided and abs(aside) < _MIRROR_SNAP * parent.girths[1]:
                at = (at[0] - aside, at[1], at[2])
            elif mirrors:
                name, is_limb = _sided(name if self.name or is_sided else "limb", aside), not is_sided
        require_name("a joint's name", name)
        if self.name and name in body.joints:
            raise ValueError(f"there is a joint '{name}' already, so choose another name")
        name = name if self.name else _free_name(name, puppet)
        # A central joint is not oriented after sided siblings, which would turn it askew.
        sided = [each for each in body.layout.children[self.parent] if twin_name(each) != each]
        kin = reduce(structure.pruned, sided if mirrors and twin_name(name) == name else (), body.joints)
        joints = body.joints | structure.with_child(kin, self.parent, name, at)
        if is_limb or not parent:
            girth = round(_LIMB_SHARE * parent.girths[1], 4) if parent else _TRUNK_GIRTH_M
            joints[name] = replace(joints[name], girths=(girth, girth))
        if mirrors and twin_name(name) not in body.joints:
            joints = mirrored(joints, [name])
        puppet = with_body(puppet, changed_skeleton(body, joints=joints), {})
        return _grown(puppet, body, self.move)


def _onward(layout: SkeletonLayout, parent: str) -> Vector:
    if not parent:
        x = float(layout.ends[:, 0].max()) + _ROOT_HEIGHT_M if layout.names else 0.0
        return x, _ROOT_HEIGHT_M, 0.0
    number = layout.numbers[parent]
    # Each further child leans further aside, so that it is not hidden in the last.
    _, y, z = layout.axes[number].T
    lean = _SIBLING_LEAN * len(layout.children[parent])
    length_m = 0.8 * layout.lengths_m[number] or _ROOT_HEIGHT_M / 2
    return as_vector((layout.ends[number] + length_m * (cos(lean) * z + sin(lean) * y)).round(3))


def _grown(puppet: Puppet, old: SkeletonBody, move: str) -> Puppet:
    """Makes the joints that `old` lacks absent until `move` grows them. With no move, changes nothing."""
    for name, joint in skeleton_of(puppet).joints.items() if move else ():
        if name not in old.joints and (not joint.parent or joint.parent in old.joints):
            puppet = AlterSkeleton("", move, Alteration("grow", name)).changed_puppet(puppet)
    return puppet


class RemoveJoint(RigEdit, frozen=True):
    """Removes a joint and all beyond it, unless its children are to hang from its parent."""

    joint: str  # The joint's name.
    keep_children: bool = False  # They hang from its parent instead.
    mirror: bool = False  # Do the same to its twin on the other side.

    def changed_puppet(self, puppet: Puppet) -> Puppet:
        joints = (body := skeleton_of(puppet)).joints
        require_known("joint", self.joint, joints)
        for name in (self.joint, twin_name(self.joint))[: 1 + self.mirror]:
            if name in joints:
                joints = (structure.spliced if self.keep_children else structure.pruned)(joints, name)
        return with_body(puppet, changed_skeleton(body, joints=joints), {})


class AttachSkeleton(Edit, frozen=True):
    """Copies all that hangs from `top` in the puppet `source`, by default its first root, onto `joint`."""

    puppet: str  # The puppet's name.
    joint: str  # Where the copy goes.
    source: str  # The skeleton puppet to copy from.
    top: str = ""  # The joint whose children are copied.
    mirror: bool = False  # Do the same to its twin on the other side.
    move: str = ""  # The copy is absent until this grows it.

    def apply(self, show: Show, library: Library) -> Show:
        body, other = (
            skeleton_of(puppet := find_puppet(show, self.puppet)),
            skeleton_of(find_puppet(show, self.source)),
        )
        require_known("joint", self.joint, body.joints)
        if not other.joints:
            raise ValueError(f"'{self.source}' has no joints to copy")
        require_known("joint", top := self.top or other.layout.names[0], other.joints)
        is_twinned = self.mirror and twin_name(self.joint) in body.joints.keys() - {self.joint}
        aside = body.joints[self.joint].at[0] - middle_x(body.joints, self.joint)
        names: dict[str, str] = {}
        for name in other.layout.family(top)[1:]:
            wanted = (
                _sided(re.sub("(?i)left|right", "", name).strip() or "limb", aside) if is_twinned else name
            )
            names[name] = (
                twin_name(names[twin])
                if (twin := twin_name(name)) in names and not is_twinned
                else _free_name(wanted, puppet, names.values())
            )
        covers, theirs = dict(body.covers), dict(other.joints)
        for cover_name in sorted({theirs[name].cover for name in names} - {""}):
            if (cover := other.all_covers()[cover_name]) != body.all_covers().get(cover_name):
                covers[now := unused_name(cover_name, {*body.all_covers(), *covers}, " ")] = cover
                theirs |= {
                    n: replace(theirs[n], cover=now) for n in names if other.joints[n].cover == cover_name
                }
        joints = structure.attached(body.joints, self.joint, theirs, top, names)
        joints = mirrored(joints, [*names.values()]) if is_twinned else joints
        puppet = with_body(puppet, changed_skeleton(body, joints=joints, covers=covers), {})
        return with_puppet(show, self.puppet, _grown(puppet, body, self.move))


class SeverLimb(Edit, frozen=True):
    """Makes a limb an object with a root of its own: in this puppet, or in a new one named `as_puppet`."""

    puppet: str  # The puppet's name.
    joint: str  # The limb's first joint.
    as_puppet: str = ""  # A name for a new puppet.

    def apply(self, show: Show, library: Library) -> Show:
        body = skeleton_of(puppet := find_puppet(show, self.puppet))
        if not require_known("joint", self.joint, body.joints).parent:
            raise ValueError(f"'{self.joint}' is a root, so it is an object of its own already")
        joints = structure.severed(body.joints, self.joint, root := _free_name("root", puppet))
        if self.as_puppet:
            limb = {name: joints[name] for name in SkeletonLayout(joints).family(root)}
            own = with_body(
                Puppet(body=SkeletonBody()), changed_skeleton(body, joints=limb, alterations={}), {}
            )
            show = with_puppet(show, unused_name(self.as_puppet, show.puppets), own)
            joints = structure.pruned(joints, root)
        return with_puppet(show, self.puppet, with_body(puppet, changed_skeleton(body, joints=joints), {}))


class AlterSkeleton(RigEdit, frozen=True):
    """Puts an alteration in a step. A move or a last step that is not there yet is made.

    A joint that is to grow becomes absent, unless another alteration takes it away.
    """

    move: str  # The move's name.
    alteration: Alteration  # What happens.
    step: int = 0  # Counted from 0.
    mirror: bool = False  # Do the same to its twin on the other side.

    def changed_puppet(self, puppet: Puppet) -> Puppet:
        body, steps = skeleton_of(puppet), puppet.moves.get(self.move, Move()).steps
        require_known("joint", joint := self.alteration.joint, body.joints)
        if not 0 <= self.step <= len(steps):
            raise ValueError(f"'{self.move}' has no step {self.step + 1}")
        if self.alteration.action == "sever" and not body.joints[joint].parent:
            raise ValueError(f"'{joint}' is a root, so it is an object of its own already")
        sides = dict.fromkeys(
            name for name in (joint, twin_name(joint))[: 1 + self.mirror] if name in body.joints
        )
        made = [replace(self.alteration, joint=name) for name in sides]
        named = {f"{each.action} {each.joint} {each.cover}".strip(): each for each in made}
        step = (*steps, Step())[self.step]
        step = replace(step, alter=tuple(dict.fromkeys((*step.alter, *named))))
        taken = {a.joint for a in body.alterations.values() if a.action in ("prune", "splice", "sever")}
        late = sides.keys() - taken if self.alteration.action == "grow" else set()
        joints = {name: replace(j, absent=True) if name in late else j for name, j in body.joints.items()}
        puppet = with_body(
            puppet, changed_skeleton(body, joints=joints, alterations=body.alterations | named), {}
        )
        move = Move((*steps[: self.step], step, *steps[self.step + 1 :]))
        return replace(puppet, moves=puppet.moves | {self.move: move})
