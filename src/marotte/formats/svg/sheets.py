"""Style sheets, as a browser applies them on a light screen, and the values that CSS works out."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import count
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from marotte.formats.svg.document import Document
from marotte.formats.svg.geometry import length, view_box

Declaration = tuple[bool, str, str]  # Whether it is important, its name and its value.

MAX_CSS_CHARS = 1_000_000

_MOST_TOKENS = 2000  # In one value, with its variables filled in.
_FONT = re.compile(r"(?:(.*?)\s)?([\d.]+(?:px|pt|em|%))(?:/\S+)?\s+(.+)")
_WORKED_OUT = re.compile(r"(var|light-dark)\(", re.IGNORECASE)
_SIZE_QUERY = re.compile(r"\((?:(min|max)-(width|height):|(width|height)([<>])=?)([\d.]+[a-z]*)\)")
_TRUE_QUERIES = frozenset({"", "all", "screen", "(color)", "(prefers-color-scheme:light)"})
_FALSE_QUERIES = re.compile(r"\w+|\((prefers-[a-z-]+:(dark|reduce|more|less)|forced-colors:active)\)")
_LEFT_OUT = {"import": "linked style sheets", "font-face": "fonts in the file", "keyframes": "animation"}


def sheet_declarations(document: Document, lost: Counter[str]) -> dict[Element, list[Declaration]]:
    """What the sheets declare of each element, the weakest first. What they cannot is counted in `lost`."""
    sheets = (each for each in document.root.iter("style") if _is_met(each.get("media", ""), document, lost))
    if not (css := "\n".join(sheet.text or "" for sheet in sheets)):
        return {}
    if len(css) > MAX_CSS_CHARS and len(css := re.sub(r"base64,[\w+/=]+", "", css)) > MAX_CSS_CHARS:
        document.refuse(f"its style sheets are longer than {MAX_CSS_CHARS:,} characters. Simplify them.")
    matcher = cssselect2.Matcher()
    for rule in _applying(tinycss2.parse_stylesheet(css, True, True), document, lost):
        with suppress(cssselect2.SelectorError, RecursionError, SyntaxError, MemoryError):
            for selector in cssselect2.compile_selector_list(rule.prelude):
                matcher.add_selector(selector, declarations(tinycss2.serialize(rule.content)))
    return {
        each.etree_element: [one for *_, pseudo, all_ in matcher.match(each) if not pseudo for one in all_]
        for each in cssselect2.ElementWrapper.from_xml_root(document.root).iter_subtree()
    }


def _applying(rules: Iterable[Any], document: Document, lost: Counter[str]) -> Iterator[Any]:
    for rule in rules:
        if rule.type == "qualified-rule":
            if any(token.type == "{} block" for token in rule.content):
                lost["nested style rules"] += 1
            yield rule
        elif rule.type == "at-rule":
            keyword, condition = rule.lower_at_keyword, tinycss2.serialize(rule.prelude).strip().lower()
            if keyword in ("media", "supports", "layer"):
                is_met = _is_met(condition, document, lost) if keyword == "media" else condition[:4] != "not "
                inner = tinycss2.parse_rule_list(rule.content or [], True, True)
                yield from _applying(inner if is_met else (), document, lost)
            elif keyword not in ("charset", "namespace", "page"):
                lost[_LEFT_OUT.get(keyword.removeprefix("-webkit-"), f"@{keyword[:20]} rules")] += 1


def _is_met(queries: str, document: Document, lost: Counter[str]) -> bool:
    """Of a list of media queries. The screen is as large as the page."""
    left, top, right, bottom = view_box(document.root.get("viewBox", "")) or (0, 0, 300, 150)
    sides = {"width": right - left, "height": bottom - top}

    def holds(term: str) -> bool:
        if size := _SIZE_QUERY.fullmatch(term):
            side = size[2] or size[3]
            spare = (length(document.root.get(side), whole=0) or sides[side]) - length(size[5])
            return spare >= 0 if size[1] == "min" or size[4] == ">" else spare <= 0
        if term not in _TRUE_QUERIES and not _FALSE_QUERIES.fullmatch(term):
            lost["styles for other kinds of screen"] += 1
        return term in _TRUE_QUERIES

    for query in map(str.strip, queries.lower().split(",")):
        terms = re.split(r"\band\b", query.removeprefix("not ").removeprefix("only "))
        if all(holds("".join(term.split())) for term in terms) != query.startswith("not "):
            return True
    return False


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


def worked_out(value: str, style: Mapping[str, str]) -> str | None:
    """With each `var()` and `light-dark()` filled in. None if a variable has no value, or holds itself."""
    if not _WORKED_OUT.search(value):
        return value
    spent, is_dark = count(), style.get("color-scheme", "").removeprefix("only ") == "dark"

    def filled(tokens: Iterable[Any]) -> str:
        return "".join(map(spelled, tokens)).strip()

    def spelled(token: Any) -> str:
        if next(spent) > _MOST_TOKENS:
            raise LookupError
        if token.type != "function":
            return str(token.serialize())
        comma = next((at for at, each in enumerate(token.arguments) if each == ","), len(token.arguments))
        first, rest = token.arguments[:comma], token.arguments[comma + 1 :]
        if token.lower_name == "light-dark":
            return filled(rest if is_dark else first)
        if token.lower_name != "var":
            return f"{token.name}({filled(token.arguments)})"
        if (name := filled(first)) in style or comma == len(token.arguments):
            return filled(tinycss2.parse_component_value_list(style[name]))
        return filled(rest)

    with suppress(LookupError, RecursionError):
        return filled(tinycss2.parse_component_value_list(value))
    return None
