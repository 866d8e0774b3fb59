"""What bones, pins and dangling do to a cartoon's pictures in one frame.

Each picture rides: it is moved rigidly, by its bone or by the place on its parent that it hangs from. A soft
one is also bent within that ride, so it stays the same object while it is only carried along.
"""

import cmath
from collections.abc import Callable
from functools import partial
from math import degrees, radians

import numpy as np

from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.cartoon.marks import CartoonPose
from marotte.bodies.cartoon.soft.bending import NodeBender, Ranks
from marotte.bodies.cartoon.soft.bone_tree import BoneTree, PosedBones
from marotte.bodies.cartoon.soft.bones import limb_of
from marotte.bodies.cartoon.soft.pieces import Pieces, pieces_of
from marotte.bodies.cartoon.soft.pins import hung_pins, pin_point, pin_shifts, rests_on_pivot
from marotte.bodies.cartoon.soft.skin import Mover, SkinPins, SkinPose, SoftSkin
from marotte.picture.drawing import IDENTITY, Group, Node, Transform
from marotte.picture.geometry import bounds, combined, inverted, middle, placed, size_of

# Of the sheet's longer side. One layer of many has no narrow gaps between limbs to keep open.
_LEAST_CELL, _LEAST_LAYER_CELL = 1 / 200, 1 / 120
_DECIMALS = 5


class SoftPictures:
    """`at_rest` draws a picture about its origin."""

    def __init__(self, body: CartoonBody, at_rest: Callable[[str], Node]) -> None:
        self._body, self._at_rest, self.tree = body, at_rest, BoneTree(body.bones)
        self._limbs = [(limb_of(body.bones, name) or [""])[-1] for name in body.bones]
        self._channels = [[f"{name}.{ending}" for name in body.bones] for ending in ("bend", "stretch")]
        self.hung = {name: hung_pins(p, body.bones) for name, p in body.pictures.items() if p.pins}
        self._skins: dict[str, SoftSkin] = {}
        self._pieces: dict[tuple[str, ...], Pieces | None] = {}
        self._benders: dict[str, NodeBender] = {}
        self._main_bones: dict[str, tuple[int, int]] = {}
        self._anchors: dict[str, tuple[complex, Mover]] = {}
        self._bent: dict[str, tuple[object, tuple[Node, ...]]] = {}
        self._pose: CartoonPose | None = None
        self._rides: dict[str, Transform] = {}
        self._skin_poses: dict[str, SkinPose | None] = {}

    def bones(self, pose: CartoonPose) -> PosedBones:
        if pose is not self._pose:
            bends, stretches = (np.array([pose[name] for name in names]) for names in self._channels)
            shifts = [0 if b.parent else pose.offset(f"{name}.shift") for name, b in self._body.bones.items()]
            self._posed = self.tree.posed(bends, stretches, np.array(shifts, complex))
            self._is_at_rest = not (bends.any() or (stretches != 1).any() or any(shifts))
            self._pose, self._rides, self._skin_poses = pose, {"": IDENTITY}, {}
        return self._posed

    def skin(self, name: str) -> SoftSkin:
        if name not in self._skins:
            picture, size = self._body.pictures[name], size_of(self._body.sheet)
            pivot = self._pivot(name) if picture.dangle else None
            least_cell = (_LEAST_LAYER_CELL if picture.layer else _LEAST_CELL) * max(size.real, size.imag)
            self._skins[name] = SoftSkin(
                self._lying(name),
                self.tree,
                picture.bones,
                pivot,
                least_cell,
                self._pins(name),
                partial(self._cut, picture.bones, least_cell),
            )
        return self._skins[name]

    def carried(self, name: str, pose: CartoonPose) -> Transform:
        """A picture's ride on the sheet, within its parent's."""
        own, outer = self.ride(name, pose), self.ride(self._body.pictures[name].parent, pose)
        return IDENTITY if own is outer else combined(inverted(outer), own)

    def ride(self, name: str, pose: CartoonPose) -> Transform:
        """A picture's rigid motion on the sheet, from bones and from its parents' swings alone."""
        posed = self.bones(pose)
        if name not in self._rides:
            picture = self._body.pictures[name]
            if picture.bones and not self._is_at_rest:
                bone = self._main(name)[0]
                turned = placed(posed.starts[bone].item(), degrees(posed.radians[bone]))
                self._rides[name] = combined(turned, placed(-self.tree.starts[bone].item()))
            elif not picture.bones and picture.parent and (bent := self.skin_pose(picture.parent, pose)):
                self._rides[name] = combined(self.ride(picture.parent, pose), self._on_parent(name, bent))
            else:
                self._rides[name] = IDENTITY if picture.bones else self.ride(picture.parent, pose)
        return self._rides[name]

    def skin_pose(self, name: str, pose: CartoonPose) -> SkinPose | None:
        """How a picture is bent within its ride. None if nothing can be bending it."""
        posed = self.bones(pose)
        if name not in self._skin_poses:
            self._skin_poses[name] = self._skin_pose(name, pose, posed)
        return self._skin_poses[name]

    def _skin_pose(self, name: str, pose: CartoonPose, posed: PosedBones) -> SkinPose | None:
        picture = self._body.pictures[name]
        swing = round(radians(pose[f"{name}.swing"]), _DECIMALS) if picture.dangle else 0.0
        shifts = pin_shifts(self.hung[name], pose) if picture.pins else ()
        shifts = shifts if any(shifts) else ()
        is_riding = len(picture.bones) == 1 and pose[f"{picture.bones[0]}.stretch"] == 1
        if is_riding or self._is_at_rest or not picture.bones:
            return SkinPose(None, swing, shifts) if swing or shifts else None
        own, bone = posed.of(self.skin(name).bones), self._main(name)[0]
        rest, turn = self.tree.starts[bone], posed.radians[bone]
        within = PosedBones(
            (own.radians - turn).round(_DECIMALS) + 0.0,
            own.stretches,
            (own.unturned - posed.unturned[bone] + rest).round(_DECIMALS) + 0.0,
            ((own.starts - posed.starts[bone]) * cmath.rect(1, -turn) + rest).round(_DECIMALS) + 0.0,
        )
        return SkinPose(within, swing, shifts)

    def bent(self, name: str, nodes: tuple[Node, ...], pose: CartoonPose) -> tuple[Node, ...]:
        """A picture's nodes, about its origin. They are the same objects until it is bent differently."""
        if not (bent := self.skin_pose(name, pose)):
            return nodes
        ranks = self.ranks(name, pose) if len(self._body.pictures[name].bones) > 1 else ()
        key = nodes, ranks, bent.swing_radians, bent.pin_shifts, [each.tobytes() for each in bent.bones or ()]
        if name not in self._benders:
            origin = placed(complex(*self._body.pictures[name].origin))
            self._benders[name] = NodeBender(self.skin(name), origin)
        if name not in self._bent or self._bent[name][0] != key:
            self._bent[name] = key, self._benders[name].bent(nodes, bent, ranks)
        return self._bent[name][1]

    def in_order(self, pose: CartoonPose) -> list[str]:
        """The pictures from the back, with those of each limb where its `order` puts them."""
        pictures = self._body.pictures
        if all(round(pose[f"{limb}.order"]) == 1 for limb in self._limbs if limb):
            return [*pictures]

        def order(name: str) -> int:
            while name and not pictures[name].bones:
                name = pictures[name].parent
            return self._order(self._main(name)[1], pose) if name else 0

        return sorted(pictures, key=order)

    def _order(self, bone: int, pose: CartoonPose) -> int:
        """-1 for behind, and 1 for in front."""
        return round(pose[f"{self._limbs[bone]}.order"]) - 1 if self._limbs[bone] else 0

    def ranks(self, name: str, pose: CartoonPose) -> Ranks:
        """As drawn, a bone is painted over those that are listed before it."""
        return tuple(self._order(b, pose) + b / len(self._limbs) for b in self.skin(name).bones.tolist())

    def _main(self, name: str) -> tuple[int, int]:
        """The bone that a picture rides on, and one of the limb that it belongs to, if it has just one."""
        if name not in self._main_bones:
            skin = self.skin(name)
            if len(skin.bones) == 1:
                ridden = whole = int(skin.bones[0])
            else:
                ridden = int(skin.bones[skin.weights_at(np.array([self._pivot(name)]))[0].argmax()])
                shares = skin.weights.mean(axis=0)
                in_trunk = shares * [not self._limbs[bone] for bone in skin.bones]
                whole = int(skin.bones[(in_trunk if in_trunk.sum() > 0.2 else shares).argmax()])
            self._main_bones[name] = ridden, whole
        return self._main_bones[name]

    def _on_parent(self, name: str, bent: SkinPose) -> Transform:
        """The rigid motion of the place on its parent that a picture hangs from."""
        if name not in self._anchors:
            picture, at = self._body.pictures[name], self._pivot(name)
            if picture.pivot == (0, 0) and (box := bounds(self._lying(name))):
                at = middle(box)
            skin = self.skin(picture.parent)
            self._anchors[name] = at, skin.mover(at + np.array([0, 1]), skin.weights_at(np.full(2, at)))
        at, mover = self._anchors[name]
        now, beside = mover(bent).tolist()
        return combined(placed(now, degrees(cmath.phase(beside - now))), placed(-at))

    def _cut(self, bones: tuple[str, ...], least_cell: float) -> Pieces | None:
        """Pictures with the same bones are cut alike, so that outlines stay on their colours."""
        if bones not in self._pieces:
            alike = (name for name, picture in self._body.pictures.items() if picture.bones == bones)
            numbers = np.array([self.tree.numbers[name] for name in dict.fromkeys(bones)], np.intp)
            self._pieces[bones] = pieces_of(map(self._lying, alike), self.tree, numbers, least_cell)
        return self._pieces[bones]

    def _pins(self, name: str) -> SkinPins:
        picture, moving = self._body.pictures[name], tuple(each.at for each in self.hung.get(name, ()))
        if moving and rests_on_pivot(picture):
            return SkinPins(moving, (self._pivot(name),))
        return SkinPins(moving, tuple(pin_point(picture, pin) for pin in picture.pins if pin.kind == "fixed"))

    def _pivot(self, name: str) -> complex:
        picture = self._body.pictures[name]
        return complex(*picture.origin) + complex(*picture.pivot)

    def _lying(self, name: str) -> Node:
        return Group((self._at_rest(name),), placed(complex(*self._body.pictures[name].origin)))
