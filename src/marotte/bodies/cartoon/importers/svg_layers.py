"""A page as its pieces in painting order, each in the layer or the named group that it belongs to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from marotte.bodies.cartoon.edits.common import role_of
from marotte.bodies.cartoon.parts import Role
from marotte.formats.svg.page import Page, PagePart
from marotte.picture.drawing import IDENTITY, Box, Group, Node, Shape, Transform
from marotte.picture.geometry import bounds, combined, middle, size_of, union

_MAX_DEPTH = 24  # Leaves room, within what a cartoon allows, for eyes and pupils.
_SPECK = 0.003  # Of the page's diagonal. A named shape that is smaller is a landmark, not a part.
_SHADING = re.compile("shadow|shad(e|ing)|highlight", re.IGNORECASE)
_SCENERY = re.compile(r"\b(back(ground|drop)|bg|floor|ground|scenery|sky)\b", re.IGNORECASE)


@dataclass(eq=False)
class SvgLayer:
    name: str
    parent: "SvgLayer | None" = None
    role: Role = ""
    is_hidden: bool = False
    is_movable: bool = False

    def ancestry(self) -> list["SvgLayer"]:
        """This layer, and then its ancestors."""
        return [self, *self.parent.ancestry()] if self.parent else [self]

    @property
    def is_shown(self) -> bool:
        return not any(layer.is_hidden for layer in self.ancestry())


@dataclass(eq=False)
class SvgPiece:
    number: int
    node: Node
    box: Box
    layer: SvgLayer


def pieces_of(page: Page) -> list[SvgPiece]:
    return list(
        _pieces(page.root, SvgLayer("drawing", is_movable=True), None, _SPECK * abs(size_of(page.box)))
    )


def _pieces(part: PagePart, loose: SvgLayer, layer: SvgLayer | None, speck_px: float) -> Iterator[SvgPiece]:
    """The pieces of a part, in painting order. Those in no layer go in `loose`."""
    box = None if part.children else bounds(part.node)
    is_speck = box and abs(size_of(box)) < speck_px
    role = "" if is_speck or _SHADING.search(part.name) else role_of(part.name)
    is_own = part.is_layer or part.is_hidden or role or (part.name and part.is_group)
    if is_own and len(layer.ancestry() if layer else ()) < _MAX_DEPTH:
        name = part.name or ("layer" if part.is_layer else "hidden")
        layer = SvgLayer(name, layer, role, part.is_hidden, part.is_layer or not layer)
    elif part.is_hidden:
        return
    for child in part.children:
        yield from _pieces(child, loose, layer, speck_px)
    if box:
        yield SvgPiece(part.number, part.node, box, layer or loose)


def hide_off_page(pieces: list[SvgPiece], page: Box) -> int:
    """Hides what is wholly off the page, such as a palette, and returns how many pieces that is."""
    shown = [piece for piece in pieces if piece.layer.is_shown]
    off = {
        piece
        for piece in shown
        if not is_touching(grown(piece.box, _stroke_margin(piece.node, IDENTITY)), page)
    }
    in_use = {layer for piece in shown if piece not in off for layer in piece.layer.ancestry()}
    aside = SvgLayer("off the page", is_hidden=True)
    for piece in off:
        if unused := [layer for layer in piece.layer.ancestry() if layer not in in_use]:
            unused[-1].is_hidden = True
        else:
            piece.layer = aside
    return len(off)


def split_pairs(pieces: list[SvgPiece]) -> None:
    """Splits a layer that has both eyes, pupils or brows into a layer for each side."""
    for layer in dict.fromkeys(
        piece.layer for piece in pieces if piece.layer.role in ("eye", "pupil", "brow")
    ):
        own = [piece for piece in pieces if layer in piece.layer.ancestry()]
        whole = union([piece.box for piece in own])
        right = [piece for piece in own if piece.box[2] < middle(whole).real]  # The puppet's own.
        left = [piece for piece in own if piece.box[0] > middle(whole).real]
        if right and left and len(right + left) == len(own) and all(piece.layer is layer for piece in own):
            for side, half in (("right", right), ("left", left)):
                part = SvgLayer(f"{side} {layer.role}", layer, layer.role)
                for piece in half:
                    piece.layer = part
            layer.role = ""


def group_as_figure(pieces: list[SvgPiece], page: Box) -> None:
    """With a face but no head, all but the scenery is made one figure, which sways and nods."""
    shown = [piece for piece in pieces if piece.layer.is_shown]
    roles = {layer.role for piece in shown for layer in piece.layer.ancestry()}
    if "head" in roles or roles <= {"", "arm"}:
        return
    nearly_all = grown(page, -0.03 * abs(size_of(page)))
    roots = {piece: piece.layer.ancestry()[-1] for piece in shown}
    scenery = {
        root for p, root in roots.items() if _SCENERY.search(root.name) or is_inside(nearly_all, p.box)
    }
    if not any(layer.role for p in shown if roots[p] in scenery for layer in p.layer.ancestry()):
        figure = SvgLayer("figure", role="figure", is_movable=True)
        for root in set(roots.values()) - scenery:
            root.parent = figure


def _stroke_margin(node: Node, transform: Transform) -> float:
    """How far its strokes can go past its lines' middles."""
    if isinstance(node, Group):
        return max(
            (_stroke_margin(child, combined(transform, node.transform)) for child in node.children), default=0
        )
    return node.stroke.width * max(map(abs, transform[:4])) if isinstance(node, Shape) and node.stroke else 0


def grown(box: Box, by: float) -> Box:
    return box[0] - by, box[1] - by, box[2] + by, box[3] + by


def is_touching(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def is_inside(inner: Box, outer: Box) -> bool:
    return outer[0] <= inner[0] and outer[1] <= inner[1] and inner[2] <= outer[2] and inner[3] <= outer[3]


def holds(box: Box, point: complex) -> bool:
    return box[0] <= point.real <= box[2] and box[1] <= point.imag <= box[3]
