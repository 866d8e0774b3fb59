"""Style sheets: their rules, and the order in which the cascade takes them."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from math import inf
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from marotte.formats.svg.document import Document
from marotte.formats.svg.matching import matches, unnested
from marotte.formats.svg.media import is_met

Declaration = tuple[bool, str, str]  # Whether it is important, its name and its value.
_Layer = tuple[int, ...]  # The number of each layer on the way in. They are numbered as they are first named.

MAX_CSS_CHARS = 1_000_000
MAX_RULE_DEPTH = 32

_TOO_LONG = f"its style sheets are longer than {MAX_CSS_CHARS:,} characters. Simplify them."
_TOO_DEEP = f"its style rules are nested more than {MAX_RULE_DEPTH} deep. Simplify them."
_FONT = re.compile(
    r"(?:(.*?)\s)??([\d.]+(?:p[xtc]|r?em|[cm]m|in|v[wh]|%)|(?:calc|min|max|clamp)\(.*\))(?:/\S+)?\s+(.+)"
)
_LEFT_OUT = {"import": "linked style sheets", "font-face": "fonts in the file", "keyframes": "animation"}


class _Block(NamedTuple):
    layer: _Layer
    declared: list[Declaration]


def sheet_declarations(document: Document, lost: Counter[str]) -> dict[Element, list[Declaration]]:
    """The style sheets' declarations for each element, weakest first. What is ignored goes in `lost`."""
    sheets = (each for each in document.root.iter("style") if is_met(each.get("media", ""), document, lost))
    if not (css := "\n".join(sheet.text or "" for sheet in sheets)):
        return {}
    if len(css) > MAX_CSS_CHARS and len(css := re.sub(r"base64,[\w+/=]+", "", css)) > MAX_CSS_CHARS:
        document.refuse(_TOO_LONG)
    rules = _Rules(document, lost)
    try:
        rules.add(tinycss2.parse_stylesheet(css, True, True), None, (), 0)
    except RecursionError:
        document.refuse(_TOO_DEEP)
    return {element: _cascaded(blocks) for element, blocks in matches(document, rules.matcher)}


class _Rules:
    def __init__(self, document: Document, lost: Counter[str]) -> None:
        self.matcher = cssselect2.Matcher()
        self._document, self._lost = document, lost
        self._layers: dict[tuple[_Layer, object], int] = {}
        self._compiled: dict[str, list[Any]] = {}
        self._spare_chars = MAX_CSS_CHARS  # For selectors, with nested ones written out.

    def add(self, items: Iterable[Any], selectors: str | None, layer: _Layer, depth: int) -> None:
        """Adds rules, and declarations, which belong to the enclosing rule's `selectors`."""
        if depth > MAX_RULE_DEPTH:
            self._document.refuse(_TOO_DEEP)
        for kind, run in groupby(items, lambda item: item.type):
            if kind == "declaration" and selectors:
                self._spend(selectors)
                block = _Block(layer, declarations(";".join(each.serialize() for each in run)))
                for selector in self._compiled[selectors]:
                    self.matcher.add_selector(selector, block)
            elif kind == "qualified-rule":
                for rule in run:
                    if own := self._selectors(rule.prelude, selectors):
                        self.add(_contents(rule), own, layer, depth + 1)
            elif kind == "at-rule":
                for rule in run:
                    if (inner := self._entered(rule, layer)) is not None:
                        self.add(_contents(rule), selectors, inner, depth + 1)

    def _selectors(self, prelude: list[Any], parent: str | None) -> str | None:
        """Compiles them, and returns them with nesting written out. None if they are invalid."""
        try:
            text = unnested(prelude, parent)
            if parent:
                self._spend(text)
            if text not in self._compiled:
                self._compiled[text] = cssselect2.compile_selector_list(text)
        except OverflowError:
            self._document.refuse("a nested style rule's selectors are too long, written out. Simplify them.")
        except (cssselect2.SelectorError, AttributeError, RecursionError, SyntaxError, MemoryError):
            self._lost["style rules whose selectors cannot be read"] += 1
            return None
        return text

    def _spend(self, selectors: str) -> None:
        self._spare_chars -= len(selectors)
        if self._spare_chars < 0:
            self._document.refuse(_TOO_LONG)

    def _entered(self, rule: Any, layer: _Layer) -> _Layer | None:
        """The layer of an at-rule's contents. None if they do not apply."""
        keyword, prelude = rule.lower_at_keyword, tinycss2.serialize(rule.prelude).strip()
        if keyword == "layer":
            named = [self._layer(name, layer) for name in prelude.split(",")]
            return named[0] if len(named) == 1 else None
        if keyword == "media":
            return layer if is_met(prelude, self._document, self._lost) else None
        if keyword == "supports":
            return None if prelude.lower().startswith("not ") else layer
        if keyword not in ("charset", "namespace", "page"):
            self._lost[_LEFT_OUT.get(keyword.removeprefix("-webkit-"), f"@{keyword[:20]} rules")] += 1
        return None

    def _layer(self, name: str, layer: _Layer) -> _Layer:
        """The layer of this name within `layer`. An empty name makes a new one each time."""
        for part in name.strip().split("."):
            layer = (*layer, self._layers.setdefault((layer, part or object()), len(self._layers)))
            if len(layer) > MAX_RULE_DEPTH:
                self._document.refuse(_TOO_DEEP)
        return layer


def _contents(rule: Any) -> Any:
    return tinycss2.parse_blocks_contents(rule.content or [], True, True)


def _cascaded(blocks: list[_Block]) -> list[Declaration]:
    """A layer's own rules beat those of the layers in it. `!important` reverses the layers' order."""
    found: list[Declaration] = []
    for is_important in (False, True):
        ordered = sorted(blocks, key=lambda block: (*block.layer, inf), reverse=is_important)
        for _, alike in groupby(ordered, lambda block: block.layer):
            own = [each for block in alike for each in block.declared if each[0] == is_important]
            last = {name: value for _, name, value in own}
            found += [each for each in own if last[each[1]] != "revert-layer"]
    return found


@lru_cache(maxsize=4096)
def declarations(text: str) -> list[Declaration]:
    found = []
    for declaration in re.sub(r"/\*.*?(\*/|$)", "", text, flags=re.DOTALL).split(";"):
        name, _, value = (part.strip() for part in declaration.partition(":"))
        value, mark, _ = (part.strip() for part in value.partition("!"))
        named = {name if name.startswith("--") else name.lower(): value}
        if name == "font" and (font := _FONT.fullmatch(value[:300])):
            named = {"font-weight": font[1] or "", "font-style": font[1] or ""}
            named |= {"font-size": font[2], "font-family": font[3]}
        if value:
            found += [(bool(mark), *each) for each in named.items()]
    return found
