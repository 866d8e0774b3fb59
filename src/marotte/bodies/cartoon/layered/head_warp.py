"""Turns a painted head in depth: the face's middle slides, its far side narrows, and its outline stays."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from marotte.bodies.cartoon.features import Shapes, head_turn
from marotte.bodies.cartoon.layered.cues import VIEW_YAWS
from marotte.bodies.cartoon.layered.grids import grid_triangles, padded, pairs
from marotte.bodies.cartoon.parts import Picture
from marotte.motion.channel import Floats
from marotte.picture.curves import Curve
from marotte.picture.drawing import IDENTITY, Box, Group, Image, MeshedImage, Node, Transform, WarpedImage
from marotte.picture.geometry import combined, inverted, middle, moved, placed, size_of

_SLIDE = 0.105 + 0.07j  # Of the face's width, that its middle goes at a full turn and at a full nod.
# In halves of the face, how far a slide reaches along its own way and across it. So the chin turns too.
_ALONG, _ACROSS = 1.12, 2.2
_GRID_POINTS = 15
_SMALL = 0.25  # Of the face's width. Anything narrower needs no mesh.
_STEP_PX = 0.25  # A head that moves less than this keeps its meshes.


@dataclass(frozen=True)
class _Face:
    box: Box
    drawn_yaw_degrees: float

    def slide(self, shapes: Shapes) -> complex:
        """Of its middle, in pixels."""
        turn, steps = head_turn(shapes, self.drawn_yaw_degrees), _SLIDE * size_of(self.box).real / _STEP_PX
        return _STEP_PX * complex(round(turn.real * steps.real), round(turn.imag * steps.imag))

    def shares(self, points: Curve) -> tuple[Floats, Floats]:
        """How much of a sideways slide, and of an upright one, each point takes."""
        away, half = points - middle(self.box), size_of(self.box) / 2
        x, y = away.real / half.real, away.imag / half.imag
        return _bump(x / _ALONG) * _bump(y / _ACROSS), _bump(x / _ACROSS) * _bump(y / _ALONG)


class HeadWarps:
    """`boxes` has each picture's paint on the sheet. A feature's includes all that hangs from it."""

    def __init__(self, pictures: Mapping[str, Picture], boxes: Mapping[str, Box]) -> None:
        self._pictures = pictures
        self._meshed: dict[str, _Face] = {}
        self._carried: dict[str, tuple[_Face, complex, list[list[float]]]] = {}
        self._last: dict[str, tuple[object, tuple[Node, ...]]] = {}
        lines = {name: line for name in boxes if (line := line_to_head(pictures, name))}
        faces = _faces(pictures, boxes, lines)
        for name in sorted(lines, key=lambda name: len(lines[name])):
            face, picture = faces.get(lines[name][-1]), pictures[name]
            if not face or any(pictures[each].parallax < 0 or each in self._carried for each in lines[name]):
                continue
            is_painted = all(element.kind == "image" for element in picture.elements)
            is_wide = size_of(boxes[name]).real > _SMALL * size_of(face.box).real
            if is_painted and is_wide and picture.role in ("", "head", "jaw"):
                self._meshed[name] = face
            elif picture.role != "head":
                at = middle(boxes[name])
                self._carried[name] = face, at, [s.tolist() for s in face.shares(at + np.array([0, 1, 1j]))]
        self.names = {*self._meshed, *self._carried}  # The pictures that lie on a face.

    def motion(self, name: str, shapes: Shapes) -> Transform:
        """On the sheet, for a feature or a small part: what the warp does round its middle."""
        if name not in self._carried:
            return IDENTITY
        face, at, shares = self._carried[name]
        if not (slide := face.slide(shapes)):
            return IDENTITY
        here, right, below = (complex(x * slide.real, y * slide.imag) for x, y in zip(*shares, strict=True))
        across, down, to = 1 + right - here, 1j + below - here, at + here
        return combined((across.real, across.imag, down.real, down.imag, to.real, to.imag), placed(-at))

    def warped(self, name: str, nodes: tuple[Node, ...], shapes: Shapes) -> tuple[Node, ...]:
        """A picture's nodes, about its origin. They are the same objects until the head turns."""
        if name not in self._meshed or not (slide := self._meshed[name].slide(shapes)):
            return nodes
        if name not in self._last or self._last[name][0] != (nodes, slide):
            face, origin = self._meshed[name], placed(complex(*self._pictures[name].origin))
            self._last[name] = (nodes, slide), tuple(_warped(node, origin, face, slide) for node in nodes)
        return self._last[name][1]


def line_to_head(pictures: Mapping[str, Picture], name: str) -> list[str]:
    """A picture and those that it hangs from, up to its head or its view of one. Empty if it has none."""
    line = [name]
    while pictures[line[-1]].role != "head" and pictures[line[-1]].cue not in VIEW_YAWS:
        if not pictures[line[-1]].parent:
            return []
        line.append(pictures[line[-1]].parent)
    return line


def _faces(
    pictures: Mapping[str, Picture], boxes: Mapping[str, Box], lines: Mapping[str, list[str]]
) -> dict[str, _Face]:
    """By head or view: its largest layer that is no feature, and neither slides nor swings by itself."""
    faces = {}
    for name in sorted(lines, key=lambda name: size_of(boxes[name]).real * size_of(boxes[name]).imag):
        line = [pictures[each] for each in lines[name]]
        if line[0].layer and not any(p.parallax or p.dangle or p.role not in ("", "head") for p in line):
            faces[lines[name][-1]] = _Face(boxes[name], VIEW_YAWS.get(line[-1].cue, 0))
    return faces


def _warped(node: Node, to_sheet: Transform, face: _Face, slide: complex) -> Node:
    if isinstance(node, Group):
        inner = combined(to_sheet, node.transform)
        return replace(node, children=tuple(_warped(child, inner, face, slide) for child in node.children))
    if not isinstance(node, Image | WarpedImage):
        return node
    mesh, points = (node.mesh, node.points) if isinstance(node, WarpedImage) else (_grid(node), None)
    sideways, upright = _shares(mesh, to_sheet, face)
    back = (*inverted(to_sheet)[:4], 0, 0)
    shifts = pairs(moved(back, np.asarray(sideways * slide.real + 1j * upright * slide.imag, complex)))
    return WarpedImage(mesh, (mesh.points if points is None else points) + shifts)


@lru_cache(maxsize=256)
def _shares(mesh: MeshedImage, to_sheet: Transform, face: _Face) -> tuple[Floats, Floats]:
    return face.shares(moved(to_sheet, np.asarray(mesh.points @ (1, 1j), complex)))


@lru_cache(maxsize=256)
def _grid(image: Image) -> MeshedImage:
    image = padded(image)
    left, top, right, bottom = image.box
    points = np.add.outer(1j * np.linspace(top, bottom, _GRID_POINTS), np.linspace(left, right, _GRID_POINTS))
    return MeshedImage(image, pairs(points), grid_triangles(_GRID_POINTS, range(_GRID_POINTS - 1)))


def _bump(x: Floats) -> Floats:
    """1 at 0, falling smoothly to 0 at ±1."""
    return np.asarray(np.maximum(1 - x**2, 0) ** 2)
