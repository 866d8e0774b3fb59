"""Fits a figure's bones to a cartoon of any kind of art, and shares them out among its pictures."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from marotte.bodies.cartoon.edits.common import cartoon_of, changed_body, with_cartoon_body
from marotte.bodies.cartoon.parts import Picture
from marotte.bodies.cartoon.poser import CartoonPoser, ancestors
from marotte.bodies.cartoon.soft.bone_tree import BoneTree
from marotte.bodies.cartoon.soft.bones import CartoonBone
from marotte.bodies.cartoon.soft.figures import PARTS, limb_bones, part_bones, proposed_bones
from marotte.bodies.cartoon.soft.lattice import Lattice, paint_box, silhouette
from marotte.bodies.cartoon.soft.moves import with_figure_moves
from marotte.bodies.cartoon.soft.weights import bone_weights
from marotte.document.show import Puppet
from marotte.picture.art import Art
from marotte.picture.drawing import Group, Node
from marotte.picture.geometry import bounds, middle, placed, size_of

_FACE_ROLES = {"head", "eye", "pupil", "brow", "mouth", "lip", "jaw"}
_LEG_NAME = re.compile(r"(leg|thigh|shin|calf|foot|shoe|boot)(?![a-z])", re.IGNORECASE)
_SHORTEST_LIMB = 0.12  # In heights of the figure.
_LEAST_SHARE = 0.15  # Of a bone's paint or of a picture's, for that bone to bend that picture.


def with_found_bones(puppet: Puppet, art: Art) -> Puppet | None:
    """With a figure's bones and moves, in place of any bones that it had. None if it is no figure."""
    body = cartoon_of(puppet)
    poser = CartoonPoser(body, art)
    rest = poser.pose(poser.rest)
    lying = {n: Group((poser.drawn(n, rest),), placed(complex(*p.origin))) for n, p in body.pictures.items()}
    shown = {name: node for name, node in lying.items() if poser.opacity(name, rest) and bounds(node)}
    if not shown:
        return None
    parts = _limb_parts(body.pictures, lying, middle(paint_box(Group(tuple(shown.values())))).real)
    bones, apart = _bones(body.pictures, shown, parts)
    if not bones:
        return None
    parts = {name: part for name, part in parts.items() if PARTS[part][1] in apart}
    rest_of_it = Group(tuple(node for name, node in shown.items() if name not in parts))
    shares, pictures = _BoneShares(rest_of_it, {n: b for n, b in bones.items() if n not in apart}), {}
    for name, picture in body.pictures.items():
        outer_roles = {body.pictures[each].role for each in ancestors(body.pictures, name)}
        if outer_roles & _FACE_ROLES or (picture.parent and picture.role in _FACE_ROLES - {"head"}):
            own: tuple[str, ...] = ()
        elif name in parts:
            own = PARTS[parts[name]][1:] if bounds(lying[name]) else ()
        else:
            own = ("head",) if picture.role in _FACE_ROLES else shares.bending(lying[name])
        pictures[name] = replace(picture, bones=own)
    return with_figure_moves(
        with_cartoon_body(puppet, changed_body(body, bones=bones, pictures=pictures)), bones
    )


def _limb_parts(pictures: dict[str, Picture], lying: Mapping[str, Node], middle_x: float) -> dict[str, str]:
    """By picture, the limb that its name or an outer one's says it is. Its place says which side."""
    parts = {}
    for name, node in lying.items():
        kinds = (_limb_kind(each, pictures[each]) for each in (name, *ancestors(pictures, name)))
        if (kind := next(filter(None, kinds), "")) and (box := bounds(node)):
            across = middle(box).real - middle_x
            if abs(across) > 0.2 * size_of(box).real:  # Otherwise it is both limbs.
                parts[name] = f"{'left' if across > 0 else 'right'} {kind}"
    return parts


def _limb_kind(name: str, picture: Picture) -> str:
    return "arm" if picture.role == "arm" else "leg" * bool(_LEG_NAME.search(name))


def _bones(
    pictures: dict[str, Picture], shown: Mapping[str, Node], parts: Mapping[str, str]
) -> tuple[dict[str, CartoonBone], set[str]]:
    """All the bones, and those among them of limbs that are drawn by themselves, which may lie on the body.

    The rest come from the whole outline.
    """
    whole = Group(tuple(shown.values()))
    bones = proposed_bones(*silhouette(whole))
    heads = [n for n in shown if "head" in (pictures[each].role for each in (n, *ancestors(pictures, n)))]
    if bones:
        throat, crown = complex(*bones["head"].start), complex(*bones["head"].end)
    elif heads:
        main = next(n for n in (heads[0], *ancestors(pictures, heads[0])) if pictures[n].role == "head")
        left, top, right, bottom = paint_box(Group(tuple(shown[name] for name in heads)))
        pivot = complex(*pictures[main].origin) + complex(*pictures[main].pivot)
        throat = pivot if pictures[main].pivot != (0, 0) else complex((left + right) / 2, bottom)
        crown = complex(throat.real, min(top, throat.imag - 1))
    else:
        return {}, set()
    apart, least = set[str](), _SHORTEST_LIMB * size_of(paint_box(whole)).imag
    for part in dict.fromkeys(parts.values()):
        nodes = [node for name, node in shown.items() if parts.get(name) == part]
        own = limb_bones(part, *silhouette(Group(tuple(nodes))), throat) if nodes else {}
        old = [bones[name] for name in PARTS[part][1:] if name in bones]
        if _length(own.values()) > max(0.7 * _length(old), least):  # Not if it is only a hand or a shoe.
            apart |= own.keys()
            bones |= own
    if "hips" not in bones:
        hips = [complex(*bones[name].start) for name in ("leftUpperLeg", "rightUpperLeg") if name in bones]
        if len(hips) < 2 or (pelvis := sum(hips) / 2).imag < throat.imag + 1:
            return {}, set()
        bones |= part_bones("trunk", [pelvis, (pelvis + throat) / 2, throat, crown])
    return {name: bones[name] for _, *names in PARTS.values() for name in names if name in bones}, apart


def _length(bones: Iterable[CartoonBone]) -> float:
    return sum(abs(complex(*bone.end) - complex(*bone.start)) for bone in bones)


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
