"""An SVG file as a page of named parts, each placed and clipped as it is there."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from marotte.formats.svg.building import GROUPS, Builder, Wrap
from marotte.formats.svg.document import MAX_ELEMENTS, TOO_DEEP, TOO_MANY, Document
from marotte.formats.svg.geometry import fitted, fraction, page_side, view_box
from marotte.formats.svg.styles import Style, is_visible
from marotte.formats.text import quoted
from marotte.formats.typesetting import Typesetter, as_block
from marotte.picture.drawing import Box, Group, Node
from marotte.picture.geometry import bounds, size_of

MAX_PAGE_PX = 1e6

_MADE_UP = re.compile(
    r"(g|svg|path|rect|rectangle|circle|ellipse|line|polygon|polyline|use|text|image|vector|shape|group|frame"
    r"|mask group|clip path group|clip group|union|subtract|xmlid|svgid|)[\d -]*|[a-z]|[\da-f-]{20,}|uuid-.*",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class PagePart:
    number: int
    name: str  # Empty if its program made one up.
    is_group: bool
    is_layer: bool
    is_hidden: bool
    node: Node  # As it is, or would be if it were shown.
    children: tuple["PagePart", ...]  # None if it must be painted as one.


@dataclass(frozen=True, eq=False)
class Page:
    box: Box  # In pixels, at 96 an inch.
    root: PagePart
    pieces: dict[int, Node]  # By number.
    lost: dict[str, int]  # What could not be kept, and how often.


class _Built(NamedTuple):
    element: Element
    style: Style
    is_hidden: bool
    node: Node  # In its parent's coordinates.
    children: list["_Built"]
    wrap: Wrap  # Takes a child there.


def read_page(path: Path, typeset: Typesetter = as_block) -> Page:
    document = Document(path)
    try:
        with np.errstate(all="raise", under="ignore"):
            return _Reader(document, typeset).page()
    except RecursionError:
        document.refuse(TOO_DEEP)
    except ArithmeticError:
        document.refuse("its numbers are too large or too small to draw with. Save it again as plain SVG.")


class _Reader:
    def __init__(self, document: Document, typeset: Typesetter) -> None:
        self._document, self._builder = document, Builder(document, typeset)
        self._pieces: dict[int, Node] = {}

    def page(self) -> Page:
        element = self._document.root
        style = self._builder.styles.in_place(element)
        view = view_box(style.get("viewBox", ""))
        width, height = (page_side(style.get(key)) for key in ("width", "height"))
        port = size_of(view) if view else complex(width or 100, height or 100)
        if view:
            scale = width / port.real or height / port.imag or 1
            width, height = width or port.real * scale, height or port.imag * scale
        aspect = style.get("preserveAspectRatio", "")
        fit = fitted(view, (0, 0, width, height), aspect) if view else None
        root = self._part(
            self._built(element, style, port), lambda node: Group((node,), fit) if fit else node
        )
        if not (width and height):
            _, _, right, bottom = bounds(root.node) or (0, 0, 100, 100)
            width, height = width or right, height or bottom
        if not (0.01 <= width <= MAX_PAGE_PX and 0.01 <= height <= MAX_PAGE_PX):
            self._document.refuse(
                f"its page is {width:g} by {height:g} pixels. Make each side 0.01 to {MAX_PAGE_PX:,.0f}."
            )
        if self._builder.paint_count(root.node) > MAX_ELEMENTS:
            self._document.refuse(TOO_MANY)
        return Page((0, 0, width, height), root, self._pieces, dict(self._builder.lost))

    def _built(self, element: Element, style: Style, port: complex) -> _Built:
        """A group's effects depend on the box of its parts, so all are built before any is placed."""
        builder, is_root = self._builder, element is self._document.root
        is_hidden = style.get("display") == "none" or not is_visible(style)
        is_hidden &= style.get("display") == "none" or not _reveals(element)
        if is_hidden:
            style = style | {"visibility": "visible"}
        if element.tag not in GROUPS or (element.tag == "svg" and not is_root) or self._is_one_piece(style):
            return _Built(
                element, style, is_hidden, builder.node(element, style, port), [], lambda node: node
            )
        children = [
            self._built(each, builder.styles.of(each, style), port) for each in builder.children(element)
        ]
        content = Group(tuple(child.node for child in children if not child.is_hidden))
        whole = content if content.children else Group(tuple(child.node for child in children))
        wrap = builder.effects(style, port, whole)
        return _Built(element, style, is_hidden, wrap(content), children, wrap)

    def _part(self, built: _Built, place: Wrap) -> PagePart:
        element, style, is_hidden, node, inner, wrap = built
        builder, is_root = self._builder, element is self._document.root
        children = [self._part(child, lambda node: place(wrap(node))) for child in inner]
        # Shows store these numbers, so the rule can never change: what is drawn, each group after its parts.
        number = len(self._pieces)
        self._pieces[number] = place(node)
        is_whole = fraction(style.get("opacity")) < 1 and len(children) > 1
        if is_whole and any(part.name for part in children):
            builder.lost[f"the separate parts of {quoted(_name(element))}, which is translucent as one"] += 1
        return PagePart(
            number,
            "" if is_root else _name(element),
            element.tag in GROUPS or element.tag == "use",
            element.get("inkscape:groupmode") == "layer",
            is_hidden,
            self._pieces[number],
            () if is_whole else tuple(children),
        )

    def _is_one_piece(self, style: Style) -> bool:
        """Whether a group is kept whole. Shows store pieces' numbers, so this rule can never change."""
        stencils = (self._document.find(style.get(key, "")) for key in ("clip-path", "mask"))
        return any(
            each is not None
            and each.get("clipPathUnits", each.get("maskContentUnits")) == "objectBoundingBox"
            for each in stencils
        )


def _reveals(element: Element) -> bool:
    """Whether it or a descendant sets `visibility` to visible, which undoes a hidden ancestor's."""
    return any("visible" in each.get("visibility", each.get("style", "")) for each in element.iter())


def _name(element: Element) -> str:
    if label := element.get("inkscape:label"):
        return label
    name = element.get("serif:id") or element.get("data-name") or element.get("id", "")[:200]
    name = re.sub(r"_\d+_$|_\d{30,}_$", "", name)  # What Illustrator adds to a name that is used twice.
    name = re.sub("_x([0-9A-Fa-f]{2,4})_", lambda code: chr(int(code[1], 16)), name).replace("_", " ").strip()
    return "" if _MADE_UP.fullmatch(name) else name
