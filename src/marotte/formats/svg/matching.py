"""Which elements CSS's selectors match."""

from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from marotte.formats.svg.calculation import between_commas
from marotte.formats.svg.document import Document

_MOST_CHARS = 50_000  # That one rule takes from its parents.
_MOST_STEPS = 10_000_000  # Ancestors looked at. A chain of descendant selectors backtracks.


def unnested(prelude: list[Any], parent: str | None) -> str:
    """A rule's selectors, with its parent's for each `&`. OverflowError if that is too long."""
    ampersand, uses = f":is({parent})" if parent else ":where(:root)", 0

    def text_of(token: Any) -> str:
        nonlocal uses
        if token.type == "function":
            return f"{token.name}({''.join(map(text_of, token.arguments))})"
        if token != "&":
            return str(token.serialize())
        uses += 1
        if uses * len(ampersand) > _MOST_CHARS:
            raise OverflowError
        return ampersand

    selectors = []
    for tokens in between_commas(prelude):
        before = uses
        selector = "".join(map(text_of, tokens)).strip()
        if parent and selector and (uses == before or selector[0] in ">+~"):
            selector = f"{text_of(tinycss2.ast.LiteralToken(0, 0, '&'))} {selector}"
        selectors.append(selector)
    return ",".join(selectors)


def matches(document: Document, matcher: Any) -> Iterator[tuple[Element, list[Any]]]:
    """Each element, and the payloads of its selectors by specificity and then order."""
    steps = 0

    class Counted(cssselect2.ElementWrapper):  # type: ignore[misc]
        @property
        def ancestors(self) -> Any:
            nonlocal steps
            found = super().ancestors
            if (steps := steps + len(found)) > _MOST_STEPS:
                document.refuse("its style rules take too long to match. Simplify them.")
            return found

    for each in Counted.from_xml_root(document.root).iter_subtree():
        yield each.etree_element, [payload for *_, pseudo, payload in matcher.match(each) if not pseudo]
