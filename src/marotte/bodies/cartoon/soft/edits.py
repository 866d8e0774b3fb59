"""Edits to a cartoon's bones. Points are on the sheet."""

from dataclasses import replace
from itertools import pairwise
from typing import Annotated, Literal

from msgspec import Meta

from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.cartoon.edits.common import CartoonEdit, cartoon_of, changed_body
from marotte.bodies.cartoon.soft.bones import CartoonBone, lineage, nearest_bone
from marotte.bodies.cartoon.soft.moves import with_figure_moves
from marotte.document.library import Library
from marotte.document.show import Puppet, Show
from marotte.edits.base import Edit, changed
from marotte.edits.cast import find_puppet, with_puppet
from marotte.errors import require, require_known
from marotte.picture.drawing import Point

_HUMAN_BONES = {"arm": ("UpperArm", "LowerArm", "Hand"), "leg": ("UpperLeg", "LowerLeg", "Foot")}


class MoveCartoonJoint(CartoonEdit, frozen=True):
    """Moves a bone's start or its end, and those of the bones that meet it there. The art stays."""

    bone: str  # The bone's name.
    to: Point  # The joint's new place.
    end: bool = False  # Its far end is moved, and not its start.

    def edited_body(self, body: CartoonBody) -> CartoonBody:
        moved = require_known("bone", self.bone, body.bones)
        old, owner = (moved.end, self.bone) if self.end else (moved.start, moved.parent)
        bones = body.bones | {
            self.bone: replace(moved, end=self.to) if self.end else replace(moved, start=self.to)
        }
        if owner and body.bones[owner].end == old:
            bones[owner] = replace(body.bones[owner], end=self.to)
            bones |= {
                n: replace(b, start=self.to) for n, b in bones.items() if (b.parent, b.start) == (owner, old)
            }
        return changed_body(body, bones=bones)


class AddCartoonLimb(CartoonEdit, frozen=True):
    """Adds a chain of bones, named NAME1, NAME2 and so on. A cartoon with no bones gets `hips` too."""

    name: str  # The limb's.
    joints: Annotated[list[Point], Meta(min_length=2, max_length=17)]  # From its base to its tip.
    parent: str = ""  # The bone that it hangs from. By default, the nearest that is in no limb.
    # Whose captured motion it takes.
    like: Literal["", "left arm", "right arm", "left leg", "right leg"] = ""
    # Those that it bends. By default, all that its parent does, or else all that hang from none.
    pictures: tuple[str, ...] = ()

    def changed_puppet(self, puppet: Puppet) -> Puppet:
        puppet = super().changed_puppet(puppet)
        return with_figure_moves(puppet, cartoon_of(puppet).bones)

    def edited_body(self, body: CartoonBody) -> CartoonBody:
        left, top, right, bottom = body.sheet
        pelvis, chest = (((left + right) / 2, top + share * (bottom - top)) for share in (0.6, 0.35))
        bones = dict(body.bones) or {"hips": CartoonBone(pelvis, chest)}
        trunk = [name for name in bones if not any(bones[each].limb for each in lineage(bones, name))]
        parent = self.parent or nearest_bone(complex(*self.joints[0]), trunk or [*bones], bones)
        require_known("bone", parent, bones)
        require(not self.like or len(self.joints) > 2, "an arm or a leg needs three joints or more")
        side, _, kind = self.like.partition(" ")
        follows = [side + part for part in _HUMAN_BONES.get(kind, ())] + [""] * len(self.joints)
        names = [f"{self.name}{number}" for number in range(1, len(self.joints))]
        for n, (start, end) in enumerate(pairwise(self.joints)):
            require(names[n] not in bones, f"there is a bone named '{names[n]}' already")
            bones[names[n]] = CartoonBone(start, end, [parent, *names][n], not n, follows[n])
        bent = self.pictures or [name for name, picture in body.pictures.items() if parent in picture.bones]
        pictures = dict(body.pictures)
        for name in bent or [name for name, picture in pictures.items() if not picture.parent]:
            picture = require_known("picture", name, pictures)
            pictures[name] = replace(picture, bones=(*(picture.bones or (parent,)), *names))
        return changed_body(body, bones=bones, pictures=pictures)


class RemoveCartoonBone(CartoonEdit, frozen=True):
    """Removes a bone and all that hang from it."""

    bone: str  # The bone's name.

    def edited_body(self, body: CartoonBody) -> CartoonBody:
        heir = require_known("bone", self.bone, body.bones).parent
        bones = {
            name: bone for name, bone in body.bones.items() if self.bone not in lineage(body.bones, name)
        }
        pictures = {
            name: replace(
                p, bones=tuple(filter(bones.__contains__, p.bones)) or (heir,) * bool(heir and p.bones)
            )
            for name, p in body.pictures.items()
        }
        return changed_body(body, bones=bones, pictures=pictures)


class SoftenPicture(CartoonEdit, frozen=True):
    """Says which bones bend a picture, and how loosely it dangles."""

    name: str  # The picture's.
    bones: tuple[str, ...] | None = None  # With none, it rides on its parent.
    dangle: float | None = None  # From 0, for not at all, to 1.

    def edited_body(self, body: CartoonBody) -> CartoonBody:
        picture = changed(
            require_known("picture", self.name, body.pictures), bones=self.bones, dangle=self.dangle
        )
        return changed_body(body, pictures=body.pictures | {self.name: picture})


class FindBones(Edit, frozen=True):
    """Proposes a figure's bones from the outline of a whole cartoon, in place of any that it has."""

    puppet: str  # The puppet's name.

    def apply(self, show: Show, library: Library) -> Show:
        from marotte.bodies.cartoon.soft.fitting import with_found_bones  # SciPy is slow to load.
        from marotte.film.art import ShowArt

        puppet = find_puppet(show, self.puppet)
        if not (found := with_found_bones(puppet, ShowArt(library.folder))):
            raise ValueError("no figure on two legs was found in its outline, so add limbs by hand")
        return with_puppet(show, self.puppet, found)


SOFT_EDITS = MoveCartoonJoint, AddCartoonLimb, RemoveCartoonBone, SoftenPicture, FindBones
