"""Tells the dangle solver what moves each of a cartoon's dangling pictures, bones and pins."""

from collections.abc import Iterator, Mapping, Sequence
from math import radians
from typing import NamedTuple

import numpy as np

from marotte.bodies.cartoon.parts import Picture
from marotte.bodies.cartoon.soft.bones import CartoonBone, lineage, nearest_bone
from marotte.bodies.cartoon.soft.pins import hung_pins
from marotte.motion.armature import ZERO
from marotte.motion.channel import Channel, index_of
from marotte.motion.solving.dangle import Dangle
from marotte.motion.solving.solvers import Solvers
from marotte.picture.drawing import Box
from marotte.picture.geometry import size_of

# A channel, the point that it turns about, and the radians and the shift that one unit of it gives.
_Link = tuple[str, complex, float, complex]

# In lengths of the sheet's shorter side, since a body reads no art.
_SHORTEST = 0.12
_SHIFT_PER_DEGREE = 0.0015  # Of what is on a head that turns or nods.


class _Loose(NamedTuple):
    channel: str
    looseness: float
    pivot: complex
    span: complex  # From its pivot to its tip.
    links: list[_Link]


def dangle_solvers(
    pictures: Mapping[str, Picture],
    bones: Mapping[str, CartoonBone],
    sheet: Box,
    actuators: Sequence[Channel],
) -> Solvers:
    index, side = index_of(actuators), min(size_of(sheet).real, size_of(sheet).imag)
    loose = [*_loose_parts(pictures, bones, side)]
    rows = [[link for link in each.links if link[0] in index and link[0] != each.channel] for each in loose]
    shape = len(rows), max(1, *map(len, rows))
    channels, turns = np.full(shape, ZERO, np.intp), np.zeros(shape)
    centres, shifts = np.zeros(shape, complex), np.zeros(shape, complex)
    for row, links in enumerate(rows):
        for column, (channel, centre, turn, shift) in enumerate(links):
            at = row, column
            channels[at], centres[at], turns[at], shifts[at] = index[channel], centre, turn, shift
    pivots = np.array([each.pivot for each in loose])
    spans = np.array([each.span for each in loose])
    solver = Dangle(
        np.array([index[each.channel] for each in loose], np.intp),
        np.array([each.looseness for each in loose], float),
        np.stack([pivots.real, pivots.imag], axis=-1),
        np.stack([spans.real, spans.imag], axis=-1),
        channels,
        np.stack([centres.real, centres.imag], axis=-1),
        turns,
        np.stack([shifts.real, shifts.imag], axis=-1),
    )
    return Solvers.of(actuators, {"dangle": solver})


def _loose_parts(
    pictures: Mapping[str, Picture], bones: Mapping[str, CartoonBone], side: float
) -> Iterator[_Loose]:
    for name, picture in pictures.items():
        if picture.dangle:
            links = [*_links(name, _pivot(picture), pictures, bones, side)]
            yield _Loose(
                f"{name}.swing", picture.dangle, _pivot(picture), _span(picture, _SHORTEST * side), links
            )
        by_pin: dict[str, list[_Link]] = {}
        for pin, at, anchor, carrier in hung_pins(picture, bones):
            links = by_pin[carrier] if carrier else [*_links(name, anchor, pictures, bones, side)]
            by_pin[pin.name] = [*links, *_shifts(pin.name), (f"{pin.name}.swing", anchor, radians(1), 0)]
            if pin.kind == "dangling":
                yield _Loose(f"{pin.name}.swing", pin.dangle, anchor, at - anchor or 1j, links)
    for name, bone in bones.items():
        if bone.dangle:
            start = complex(*bone.start)
            yield _Loose(
                f"{name}.bend", bone.dangle, start, complex(*bone.end) - start, [*_bone_links(name, bones)]
            )


def _pivot(picture: Picture) -> complex:
    return complex(*picture.origin) + complex(*picture.pivot)


def _span(picture: Picture, shortest: float) -> complex:
    """From its pivot through the middle of its images. A picture with none hangs straight down."""
    middles = [
        complex(*each.by) - complex(*picture.pivot) for each in picture.elements if each.kind == "image"
    ]
    way = sum(middles) / len(middles) if middles else 0j
    return way / abs(way) * max(2 * abs(way), shortest) if abs(way) > 0.05 * shortest else 1j * shortest


def _links(
    name: str, point: complex, pictures: Mapping[str, Picture], bones: Mapping[str, CartoonBone], side: float
) -> Iterator[_Link]:
    """All that may move a point of a picture, the outermost first."""
    line = [name]
    while parent := pictures[line[-1]].parent:
        line.append(parent)
    if names := next((pictures[each].bones for each in line if pictures[each].bones), ()):
        yield from _bone_links(nearest_bone(point, names, bones), bones)
    for each in reversed(line):
        picture, pivot = pictures[each], _pivot(pictures[each])
        yield from (*_shifts(each), *_shifts(f"{each}.origin"))
        yield from ((f"{each}.{ending}", pivot, radians(1), 0) for ending in ("angle", "swing"))
        if picture.role in ("head", "figure"):
            shift, is_head = _SHIFT_PER_DEGREE * side, picture.role == "head"
            yield from (("headYaw", 0, 0, shift), ("headPitch", 0, 0, -1j * shift))
            yield "headRoll", pivot, radians(is_head), shift * (not is_head)


def _bone_links(name: str, bones: Mapping[str, CartoonBone]) -> Iterator[_Link]:
    for each in reversed(lineage(bones, name)):
        yield from _shifts(f"{each}.shift")
        yield f"{each}.bend", complex(*bones[each].start), radians(1), 0


def _shifts(label: str) -> tuple[_Link, _Link]:
    return (f"{label}.x", 0, 0, 1), (f"{label}.y", 0, 0, -1j)
