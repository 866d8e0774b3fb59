"""Fits a figure's bones to a cartoon of any kind of art, and shares them out among its pictures."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from marotte.bodies.cartoon.edits.common import cartoon_of, changed_body, with_cartoon_body
from marotte.bodies.cartoon.poser import CartoonPoser, ancestors
from marotte.bodies.cartoon.soft.bone_tree import BoneTree
from marotte.bodies.cartoon.soft.bones import CartoonBone
from marotte.bodies.cartoon.soft.figures import proposed_bones
from marotte.bodies.cartoon.soft.lattice import Lattice, silhouette
from marotte.bodies.cartoon.soft.moves import with_figure_moves
from marotte.bodies.cartoon.soft.weights import bone_weights
from marotte.document.show import Puppet
from marotte.picture.art import Art
from marotte.picture.drawing import Group, Node
from marotte.picture.geometry import bounds, placed

_FACE_ROLES = {"head", "eye", "pupil", "brow", "mouth", "lip", "jaw"}
_LEAST_SHARE = 0.15  # Of a bone's paint or of a picture's, for that bone to bend that picture.


def with_found_bones(puppet: Puppet, art: Art) -> Puppet | None:
    """With a figure's bones and moves, in place of any bones that it had. None if it is no figure."""
    body = cartoon_of(puppet)
    poser = CartoonPoser(body, art)
    rest = poser.pose(poser.rest)
    lying = {n: Group((poser.drawn(n, rest),), placed(complex(*p.origin))) for n, p in body.pictures.items()}
    whole = Group(tuple(node for name, node in lying.items() if poser.opacity(name, rest)))
    if not bounds(whole) or not (bones := proposed_bones(*silhouette(whole))):
        return None
    shares, pictures = _BoneShares(whole, bones), {}
    for name, picture in body.pictures.items():
        outer_roles = {body.pictures[each].role for each in ancestors(body.pictures, name)}
        if outer_roles & _FACE_ROLES or (picture.parent and picture.role in _FACE_ROLES - {"head"}):
            own: tuple[str, ...] = ()
        else:
            own = ("head",) if picture.role in _FACE_ROLES else shares.bending(lying[name])
        pictures[name] = replace(picture, bones=own)
    return with_figure_moves(
        with_cartoon_body(puppet, changed_body(body, bones=bones, pictures=pictures)), bones
    )


class _BoneShares:
    """Which bone has each place in the whole figure."""

    def __init__(self, whole: Node, bones: Mapping[str, CartoonBone]) -> None:
        self._names, self._lattice = [*bones], Lattice(whole, 0)
        self._weights = bone_weights(self._lattice, BoneTree(bones), np.arange(len(bones)))
        self._areas = self._weights.sum(axis=0) * self._lattice.cell**2

    def bending(self, picture: Node) -> tuple[str, ...]:
        if not bounds(picture):
            return ()
        own = Lattice(picture, self._lattice.cell)
        areas = self._lattice.interpolated(self._weights, own.points).sum(axis=0) * own.cell**2
        is_bending = (areas >= _LEAST_SHARE * areas.sum()) | (areas >= 3 * _LEAST_SHARE * self._areas)
        return tuple(name for name, bends in zip(self._names, is_bending, strict=True) if bends)
