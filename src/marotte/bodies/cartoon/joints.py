"""The places on a posed cartoon that can hold a prop, or that others look at."""

import cmath
from math import degrees
from typing import TYPE_CHECKING

import numpy as np

from marotte.bodies.cartoon.marks import CartoonPose
from marotte.picture.drawing import Group, Transform
from marotte.picture.geometry import bounds, combined, inverted, middle, moved, placed

if TYPE_CHECKING:
    from marotte.bodies.cartoon.poser import CartoonPoser

_TIP_SHARE = 0.8  # Of the way from an arm's pivot to its far side.


def joint_transform(poser: "CartoonPoser", pose: CartoonPose, name: str) -> Transform | None:
    """At the middle of a bone or of a picture, or near an arm's far end. "head" is any head."""
    pictures, bones = poser.body.pictures, poser.body.bones
    bent = next((each for each, picture in pictures.items() if name in picture.bones), None)
    head = next((each for each, picture in pictures.items() if picture.role == "head" == name), None)
    if poser.soft and bent and not head:
        bone, tree = bones[name], poser.soft.tree
        at = (complex(*bone.start) + complex(*bone.end)) / 2
        whole = combined(poser.transform(bent, pose), placed(-complex(*pictures[bent].origin)))
        outer = combined(whole, inverted(poser.soft.ride(bent, pose)))
        ends = [tree.carried(poser.soft.bones(pose), tree.numbers[name], at + step) for step in (0, 1)]
        now, beside = moved(outer, np.array(ends, complex)).tolist()
        return placed(now, degrees(cmath.phase(beside - now)))
    if not (picture := pictures.get(name := head or name)):
        return None
    rest = CartoonPose(poser.rest, poser.index)
    family = [Group((poser.drawn(n, rest),), poser.transform(n, rest)) for n in poser.family(name)]
    box, pivot = bounds(Group(tuple(family)), inverted(poser.transform(name, rest))), complex(*picture.pivot)
    at = middle(box) if box else pivot
    return combined(
        poser.transform(name, pose),
        placed(pivot + 2 * _TIP_SHARE * (at - pivot) if picture.role == "arm" else at),
    )
