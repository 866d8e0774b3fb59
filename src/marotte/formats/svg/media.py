"""Media queries, evaluated for a screen in light mode that is as large as the page."""

import re
from collections import Counter

from marotte.formats.svg.document import Document
from marotte.formats.svg.geometry import length, page_side, view_box

_SIZE_QUERY = re.compile(r"\((?:(min|max)-(width|height):|(width|height)([<>])=?)([\d.]+[a-z]*)\)")
_TRUE_QUERIES = frozenset({"", "all", "screen", "(color)", "(prefers-color-scheme:light)"})
_FALSE_QUERIES = re.compile(r"\w+|\((prefers-[a-z-]+:(dark|reduce|more|less)|forced-colors:active)\)")


def screen_size(document: Document) -> complex:
    left, top, right, bottom = view_box(document.root.get("viewBox", "")) or (0, 0, 300, 150)
    width, height = (page_side(document.root.get(side)) for side in ("width", "height"))
    return complex(width or right - left, height or bottom - top)


def is_met(queries: str, document: Document, lost: Counter[str]) -> bool:
    """Whether any of a comma-separated list of media queries holds. Unknown ones are counted in `lost`."""
    screen = screen_size(document)

    def holds(term: str) -> bool:
        if size := _SIZE_QUERY.fullmatch(term):
            side = size[2] or size[3]
            spare = (screen.real if side == "width" else screen.imag) - length(size[5])
            return spare >= 0 if size[1] == "min" or size[4] == ">" else spare <= 0
        if term not in _TRUE_QUERIES and not _FALSE_QUERIES.fullmatch(term):
            lost["styles for other kinds of screen"] += 1
        return term in _TRUE_QUERIES

    for query in map(str.strip, queries.lower().split(",")):
        terms = re.split(r"\band\b", query.removeprefix("not ").removeprefix("only "))
        if all(holds("".join(term.split())) for term in terms) != query.startswith("not "):
            return True
    return False
