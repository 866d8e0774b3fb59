"""Turns SVG's elements into a Drawing's nodes, and notes what it cannot keep."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from xml.etree.ElementTree import Element

from marotte.formats.images.image import MAX_PIXELS
from marotte.formats.svg.basic_shapes import basic_shape
from marotte.formats.svg.clips import MAX_CLIP_SHAPES, Region, clip_region, clipped, mask_frame, mask_region
from marotte.formats.svg.document import MAX_DEPTH, MAX_ELEMENTS, TOO_DEEP, TOO_MANY, Document, own_count
from marotte.formats.svg.geometry import fitted, fraction, rectangle, unit_to, view_box
from marotte.formats.svg.gradients import gradient
from marotte.formats.svg.images import embedded, placed_image
from marotte.formats.svg.patterns import tiled
from marotte.formats.svg.shapes import SHAPES, box_of, outline, pair, pen, pen_width, stroked_bounds
from marotte.formats.svg.styles import Style, Styles, is_visible, read_color
from marotte.formats.svg.text import MAX_TEXT_CHARS, laid_out
from marotte.formats.svg.transforms import TRANSFORM_KEYS, own_transform
from marotte.formats.typesetting import Typesetter
from marotte.picture.drawing import IDENTITY, Box, Group, Image, Node, Paint, Path, Shape, Transform
from marotte.picture.extent import extent, overlap
from marotte.picture.geometry import bounds, placed, size_of

Wrap = Callable[[Node], Node]

GROUPS = frozenset({"g", "a", "switch", "svg"})
DRAWN = GROUPS | SHAPES | {"use", "image", "text"}

_NOTHING = Group(())
_IGNORED = {
    "filter": "filters, such as blurs and drop shadows",
    "mix-blend-mode": "blend modes",
    "vector-effect": "strokes that do not scale",
    **dict.fromkeys(("marker", "marker-start", "marker-mid", "marker-end"), "markers, such as arrowheads"),
    **dict.fromkeys(("animation", "animation-name", "offset-path"), "animation"),
    **dict.fromkeys(("text-decoration", "text-decoration-line"), "lines under and through text"),
    **dict.fromkeys(
        ("text-transform", "text-shadow", "writing-mode", "baseline-shift"), "some styles of text"
    ),
    **dict.fromkeys(("textLength", "letter-rotate", "word-spacing"), "some styles of text"),
    **dict.fromkeys(("background", "background-color"), "the page's background colour"),
    "pathLength": "dashes that are measured by pathLength",
}
_NEUTRAL = frozenset(
    {"", "none", "normal", "transparent", "0", "0px", "baseline", "lr", "lr-tb", "horizontal-tb"}
)
_LEFT_OUT = {
    "foreignObject": "foreign objects",
    "flowRoot": "flowed text",
    "textPath": "the curves of text on paths",
    "meshgradient": "mesh gradients",
    "script": "scripts",
    **dict.fromkeys(("animate", "animateMotion", "animateTransform", "set"), "animation"),
}


class Builder:
    """A `port` is the size of the nearest viewport, which is what percentages are of."""

    def __init__(self, document: Document, typeset: Typesetter) -> None:
        self.lost = Counter(
            _LEFT_OUT[each.tag] for each in document.elements if each.tag in _LEFT_OUT and _is_chosen(each)
        )
        self.styles, self._document, self._typeset = Styles(document, self.lost), document, typeset
        self._images: dict[str, Image | None] = {}
        self._paint_counts: dict[Node, int] = {}
        self._open: list[Element] = []
        self._spent = self._letters = self._pixels = 0
        self._is_clipping = False

    def node(self, element: Element, style: Style, port: complex) -> Node:
        """The element's node in its parent's coordinates, whether or not it is displayed."""
        self._spent += own_count(element)
        if self._spent > MAX_ELEMENTS or len(self._open) > MAX_DEPTH:
            self._document.refuse(TOO_MANY if self._spent > MAX_ELEMENTS else TOO_DEEP)
        self._open.append(element)
        content = self._content(element, style, port)
        node = self.effects(style, port, content)(content)
        self._open.pop()
        return node

    def children(self, element: Element) -> list[Element]:
        drawn = [child for child in element if child.tag in DRAWN and _is_chosen(child)]
        return drawn[:1] if element.tag == "switch" else drawn

    def viewport(self, style: Style, port: complex) -> tuple[Wrap, complex]:
        """For an inner `svg` or a `symbol`: what places and clips its content, and its own `port`."""
        size = pair(style, "width", "height", port, port)
        box, view = box_of(pair(style, "x", "y", port), size), view_box(style.get("viewBox", ""))
        inner = fitted(view, box, style.get("preserveAspectRatio", "")) if view else placed(complex(*box[:2]))
        clip = None if style.get("overflow") in ("visible", "auto") else rectangle(box)
        inner_port = size_of(view) if view else size
        return lambda node: Group((Group((node,), inner),), clip=clip), inner_port

    def effects(self, style: Style, port: complex, content: Node) -> Wrap:
        """A function that gives `content`, or a part of it, the clip, mask, opacity and transform."""
        self.lost.update({what for key, what in _IGNORED.items() if style.get(key, "none") not in _NEUTRAL})
        opacity = 1.0 if self._is_clipping else fraction(style.get("opacity"))
        box_named, regions = partial(_reference_box, content, port), list[Region]()
        transform: Transform | None = IDENTITY
        if not style.keys().isdisjoint(TRANSFORM_KEYS):
            transform = own_transform(style, box_named(style.get("transform-box", "view-box")))
            self.lost.update(["transforms that cannot be read, or have perspective"] * (transform is None))
        clipping = style.get("clip-path", "none")
        if (clip := self._referred(clipping, "clipPath")) is not None:
            regions.append(clip_region(self._stencil(clip, "clipPathUnits", port, content)))
        elif clipping not in _NEUTRAL and not clipping.startswith("url("):
            shape = basic_shape(clipping, box_named)
            regions += [[[shape]]] if shape else []
            self.lost.update(["clips that cannot be read"] * (not shape))
        masking = style.get("mask-image", style.get("mask", "none"))
        if (mask := self._referred(masking, "mask")) is not None:
            stencil, own = self._stencil(mask, "maskContentUnits", port, content), self.styles.in_place(mask)
            region, strength = mask_region(stencil, own.get("mask-type") == "alpha")
            self.lost.update(["the shades of masks, which clip to their outlines"] * (strength is None))
            frame = mask_frame(own, box_named("fill-box"), port)
            seen = overlap(extent(stencil), extent(content))
            regions += [region] if overlap(seen, frame) == seen else [region, [[rectangle(frame)]]]
            opacity *= 1 if strength is None else strength
        elif masking not in _NEUTRAL and "#" not in masking[:6]:
            self.lost["masks that are images or CSS gradients"] += 1
        placing = transform or IDENTITY

        def wrap(node: Node) -> Node:
            for region in regions:
                node = self._bounded(clipped(node, region))
            return node if (placing, opacity) == (IDENTITY, 1) else Group((node,), placing, None, opacity)

        return wrap

    def paint_count(self, node: Node) -> int:
        """How many shapes and images it takes to paint."""
        if isinstance(node, Group) and node not in self._paint_counts:
            self._paint_counts[node] = sum(map(self.paint_count, node.children))
        return self._paint_counts.get(node, 1)

    def _bounded(self, node: Node) -> Node:
        if self.paint_count(node) > MAX_ELEMENTS:
            self._document.refuse(TOO_MANY)
        return node

    def _referred(self, reference: str, *tags: str) -> Element | None:
        found = self._document.find(reference)
        return found if found is not None and found.tag in tags and found not in self._open else None

    def _stencil(self, element: Element, units: str, port: complex, content: Node) -> Node:
        was_clipping, self._is_clipping = self._is_clipping, element.tag == "clipPath"
        style = self.styles.in_place(element)
        self._open.append(element)
        stencil = self._group(element, style, port)
        if element.get(units) == "objectBoundingBox":
            stencil = Group((stencil,), unit_to(bounds(content) or (0, 0, 0, 0)))
        stencil = self.effects(style, port, content)(stencil)
        self._open.pop()
        self._is_clipping = was_clipping
        if self.paint_count(stencil) > MAX_CLIP_SHAPES:
            self._document.refuse(f"a clip or a mask has more than {MAX_CLIP_SHAPES:,} shapes. Unite them.")
        return stencil

    def _group(self, element: Element, style: Style, port: complex) -> Node:
        styled = ((child, self.styles.of(child, style)) for child in self.children(element))
        nodes = tuple(self.node(child, own, port) for child, own in styled if own.get("display") != "none")
        return self._bounded(Group(nodes))

    def _content(self, element: Element, style: Style, port: complex) -> Node:
        match element.tag:
            case "svg" | "symbol":
                wrap, inner_port = self.viewport(style, port)
                return wrap(self._group(element, style, inner_port))
            case "use":
                return self._use(element, style, port)
            case "text":
                self._letters += sum(map(len, element.itertext()))
                if self._letters > MAX_TEXT_CHARS:
                    self._document.refuse(f"it has more than {MAX_TEXT_CHARS:,} letters. Shorten its text.")
                spans = laid_out(element, style, self.styles, port, self._typeset)
                return Group(tuple(self._shape(shape, own, port) for shape, own in spans))
            case "image":
                image = self._image(element.get("href", "").strip())
                return placed_image(image, style, port) if image and is_visible(style) else _NOTHING
            case tag if tag in SHAPES:
                return self._shape(outline(tag, style, port), style, port)
        return self._group(element, style, port)

    def _use(self, element: Element, style: Style, port: complex) -> Node:
        used = self._document.find(element.get("href", ""))
        if used is None or used.tag not in ("symbol", *DRAWN):
            self.lost["copies of what is not in the file"] += 1
            return _NOTHING
        own = self.styles.of(used, style)
        if used.tag in ("svg", "symbol"):
            own |= {key: style[key] for key in ("width", "height") if key in style}
        # Its x and y move its clip too, so they are left to `effects`.
        shift = pair(style, "x", "y", port)
        style["transform"] = f"{style.get('transform', '')} translate({shift.real} {shift.imag})"
        return _NOTHING if own.get("display") == "none" else self.node(used, own, port)

    def _image(self, address: str) -> Image | None:
        if address not in self._images:
            is_embedded = address.startswith("data:")
            image = self._images[address] = embedded(address) if is_embedded else None
            if not image:
                self.lost["images that cannot be read" if is_embedded else "linked images (embed them)"] += 1
            self._pixels += image.pixels.size // 4 if image else 0
            if self._pixels > MAX_PIXELS:
                self._document.refuse(
                    f"its images have over {MAX_PIXELS // 10**6} million pixels. Shrink them."
                )
        return self._images[address]

    def _shape(self, path: Path | None, style: Style, port: complex) -> Node:
        if not path or not path.verbs or not is_visible(style):
            return _NOTHING
        if style.get("clip-rule" if self._is_clipping else "fill-rule") == "evenodd":
            path = replace(path, even_odd=True)
        if self._is_clipping:
            return Shape(path)
        fill, ink = self._paint("fill", path, style, port), self._paint("stroke", path, style, port)
        stroke = (
            pen(ink, style, port)
            if ink and not isinstance(ink, Group) and pen_width(style, port) > 0
            else None
        )
        order = [word for word in style.get("paint-order", "").split() if word != "markers"]
        is_stroked_first = order[:1] == ["stroke"]
        if isinstance(fill, Group) or (stroke and is_stroked_first):
            layers = fill if isinstance(fill, Group) else Shape(path, fill), Shape(path, None, stroke)
            return Group(layers[::-1] if is_stroked_first else layers)
        return Shape(path, fill, stroke)

    def _paint(self, key: str, path: Path, style: Style, port: complex) -> Paint | Group | None:
        text, opacity = (
            style.get(key, "black" if key == "fill" else "none"),
            fraction(style.get(f"{key}-opacity")),
        )
        if not text.startswith("url("):
            return read_color(text, style, opacity)
        if (server := self._referred(text, "linearGradient", "radialGradient", "pattern")) is None:
            return read_color(text.partition(")")[2], style, opacity)
        href_chain, box = self._document.href_chain(server), bounds(Shape(path)) or (0, 0, 0, 0)
        if server.tag != "pattern":
            return gradient(href_chain, self.styles, opacity, box, pen_width(style, port), port)
        if key == "fill" and (tiles := self._tiles(href_chain, box, port)):
            return Group((self._bounded(tiles),), IDENTITY, path, opacity)
        self.lost["patterns on strokes, or with very small tiles"] += 1
        return None

    def _tiles(self, href_chain: list[Element], box: Box, port: complex) -> Group | None:
        self._open.append(href_chain[0])
        tiles = tiled(href_chain, box, port, lambda each: self._group(each, self.styles.in_place(each), port))
        self._open.pop()
        return tiles


def _reference_box(content: Node, port: complex, name: str) -> Box:
    """The box that CSS calls `name`, such as `fill-box`."""
    if name in ("fill-box", "content-box", "padding-box"):
        return bounds(content) or (0, 0, 0, 0)
    if name in ("stroke-box", "border-box", "margin-box"):
        return stroked_bounds(content) or (0, 0, 0, 0)
    return box_of(0, port)


def _is_chosen(element: Element) -> bool:
    """Whether it is for English and needs no extension, which leaves out Illustrator's own data."""
    return "requiredExtensions" not in element.attrib and "en" in element.get("systemLanguage", "en")
