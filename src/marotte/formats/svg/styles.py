"""What CSS and attributes say about each element."""

from collections import Counter
from xml.etree.ElementTree import Element

from marotte.formats.svg.colors import parse_color
from marotte.formats.svg.document import Document
from marotte.formats.svg.geometry import length
from marotte.formats.svg.media import screen_size
from marotte.formats.svg.sheets import declarations, sheet_declarations
from marotte.formats.svg.values import computed, with_variables
from marotte.picture.drawing import Color

Style = dict[str, str]

_INHERITED = frozenset({
    "clip-rule", "color", "dominant-baseline", "fill", "fill-opacity", "fill-rule", "font-family",
    "font-size", "font-style", "font-weight", "letter-spacing", "marker", "marker-end", "marker-mid",
    "marker-start", "paint-order", "stroke", "stroke-dasharray", "stroke-dashoffset", "stroke-linecap",
    "stroke-linejoin", "stroke-miterlimit", "stroke-opacity", "stroke-width", "text-anchor", "visibility",
    "white-space", "color-scheme", "xml:space",
})  # fmt: skip
_COLORS = frozenset({"fill", "stroke", "color", "stop-color"})
_INITIAL = {"fill": "black", "stroke": "none", "color": "black", "stop-color": "black"}
_MOVES = frozenset({"translate", "rotate", "scale"})
_MEASURED = _COLORS | _MOVES | {
    "clip-path", "cx", "cy", "dx", "dy", "fill-opacity", "font-size", "font-weight", "height",
    "letter-spacing", "offset", "opacity", "r", "rx", "ry", "stop-opacity", "stroke-dasharray",
    "stroke-dashoffset", "stroke-miterlimit", "stroke-opacity", "stroke-width", "transform",
    "transform-origin", "width", "x", "x1", "x2", "y", "y1", "y2",
}  # fmt: skip
_MEDIUM_PX = 16
_FONT_SIZES = {
    "xx-small": "9", "x-small": "10", "small": "13", "medium": "16", "large": "18", "x-large": "24",
    "xx-large": "32", "xxx-large": "48", "smaller": "83.333%", "larger": "120%",
}  # fmt: skip


class Styles:
    def __init__(self, document: Document, lost: Counter[str]) -> None:
        """What cannot be read is counted in `lost`."""
        self._parents = {child: parent for parent in document.elements for child in parent}
        self._ruled, self._lost = sheet_declarations(document, lost), lost
        self._root, self._screen = document.root, screen_size(document)
        self._in_place: dict[Element, Style] = {}

    def of(self, element: Element, parent: Style) -> Style:
        """Its properties and its other attributes together. A text's `rotate` is `letter-rotate`."""
        declared = (*self._ruled.get(element, ()), *declarations(element.get("style", "")))
        own = [(f"letter-{k}" if k in _MOVES else k, v) for k, v in element.attrib.items() if k != "style"]
        own += [(name, value) for _, name, value in sorted(declared, key=lambda each: each[0])]
        own = [(name, value) for name, value in own if value != "revert-layer"]
        inherited = {name: value for name, value in parent.items() if name in _INHERITED or name[:2] == "--"}
        variables = inherited | {
            name: value for name, value in own if name[:2] == "--" or name == "color-scheme"
        }
        style, em = dict(inherited), font_size(parent)
        rem = _MEDIUM_PX if element is self._root else font_size(self.in_place(self._root))

        def declare(name: str, written: str, em: float, rem: float) -> None:
            value = with_variables(written.strip(), variables)
            if value is None and name[:2] != "--":
                self._lost["styles whose variables have no value"] += 1
            if value is None or value in ("inherit", "unset", "revert", "initial"):
                fallbacks = {"inherit": parent, "initial": _INITIAL}.get(value or "", inherited)
                style.pop(name, None)
                style.update({name: fallbacks[name]} if name in fallbacks else {})
            # As in a browser, the weaker value stays if this one cannot be read.
            elif (value := computed(value, em, rem, self._screen) if name in _MEASURED else value) is None:
                self._lost["sums such as calc(), or units, that cannot be worked out"] += 1
            elif name in _COLORS and not _is_paint(value):
                self._lost["colours that cannot be read"] += 1
            elif name == "font-size":
                named = _FONT_SIZES.get(value.lower(), value)
                style[name] = str(max(length(named, em, em, em), 0))
            elif name != "color" or value.lower() != "currentcolor":
                style[name] = value

        # The font's size is measured by its parent's, and all else by its own.
        for name, written in own:
            if name == "font-size":
                declare(name, written, em, rem)
        em = font_size(style)
        for name, written in own:
            if name != "font-size":
                declare(name, written, em, em if element is self._root else rem)
        return style

    def in_place(self, element: Element) -> Style:
        """Its style as inherited from its ancestors in the file, as for a clip, a mask or a gradient."""
        if element not in self._in_place:
            parent = self._parents.get(element)
            self._in_place[element] = self.of(element, {} if parent is None else self.in_place(parent))
        return self._in_place[element]


def is_visible(style: Style) -> bool:
    return style.get("visibility") not in ("hidden", "collapse")


def font_size(style: Style) -> float:
    return length(style.get("font-size"), _MEDIUM_PX)


def read_color(text: str, style: Style, opacity: float) -> Color | None:
    color = parse_color(style.get("color", "black") if text.lower() == "currentcolor" else text)
    return color and (*color[:3], color[3] * opacity)


def _is_paint(text: str) -> bool:
    return text.startswith("url(") or text.lower() in ("", "none", "currentcolor") or bool(parse_color(text))
