"""An SVG file as a tree of XML elements, within limits."""

import gzip
import zlib
from pathlib import Path
from typing import NoReturn
from urllib.parse import unquote
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from marotte.errors import MarotteError

MAX_BYTES = 50_000_000
MAX_ELEMENTS = 100_000  # With every copy, clip and mask counted out, and a long path as several.
MAX_DEPTH = 100
TOO_MANY = f"with its copies counted out, it has more than {MAX_ELEMENTS:,} elements. Simplify it."
TOO_DEEP = f"its elements are nested more than {MAX_DEPTH} deep. Ungroup some."

_CHARS_PER_ELEMENT = 200
_TOO_LARGE = f"unpacked, it is larger than {MAX_BYTES // 10**6} MB. Simplify it, or shrink its images."
_PREFIXES = {
    "http://www.w3.org/2000/svg": "",
    "http://www.w3.org/1999/xlink": "",
    "http://www.w3.org/XML/1998/namespace": "xml:",
    "http://www.inkscape.org/namespaces/inkscape": "inkscape:",
    "http://www.serif.com/": "serif:",
}


class Document:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.root = self._parsed(self._unpacked())
        if self.root.tag != "svg":
            self.refuse("this is XML, but not SVG. Save the drawing as SVG.")
        self.elements = list(self.root.iter())
        self._by_id = {element.get("id"): element for element in reversed(self.elements)}
        self._expanded_count(self.root, {}, 0)

    def refuse(self, reason: str) -> NoReturn:
        raise MarotteError(f"{self.path}: {reason}") from None

    def find(self, reference: str) -> Element | None:
        """The element that `#id` or `url(#id)` refers to."""
        if reference.startswith("url("):
            reference = reference[4:].partition(")")[0].strip("'\" ")
        if not reference.startswith("#"):
            return None
        return self._by_id.get(reference[1:], self._by_id.get(unquote(reference[1:])))

    def href_chain(self, element: Element) -> list[Element]:
        """A gradient or a pattern, and then those that it inherits from by `href`."""
        found = [element]
        while len(found) < MAX_DEPTH and (parent := self.find(found[-1].get("href", ""))) is not None:
            found.append(parent)
        return found

    def _unpacked(self) -> bytes:
        try:
            with self.path.open("rb") as file:
                is_packed = file.peek(2).startswith(b"\x1f\x8b")
                data = (gzip.GzipFile(fileobj=file) if is_packed else file).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            self.refuse("the file cannot be read. Save it again as SVG.")
        if len(data) > MAX_BYTES:
            self.refuse(_TOO_LARGE)
        return data.lstrip()

    def _parsed(self, data: bytes) -> Element:
        builder, parser = TreeBuilder(), expat.ParserCreate(namespace_separator=" ")
        depth, count, references = 0, 0, data.count(b"&")

        def start(tag: str, attributes: dict[str, str]) -> None:
            nonlocal depth, count
            depth, count = depth + 1, count + 1
            if depth > MAX_DEPTH or count > MAX_ELEMENTS:
                self.refuse(TOO_DEEP if depth > MAX_DEPTH else TOO_MANY)
            builder.start(_short(tag), {_short(key): value for key, value in attributes.items()})

        def end(tag: str) -> None:
            nonlocal depth
            depth -= 1
            builder.end(_short(tag))

        def declare(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
            if is_parameter or value is None or "&" in value:
                self.refuse(f"the entity '{name[:40]}' names a file or another entity. Save it as plain SVG.")
            if len(value) * references > MAX_BYTES:
                self.refuse(_TOO_LARGE)

        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler, parser.EntityDeclHandler = builder.data, declare
        parser.buffer_text = parser.specified_attributes = True
        try:
            parser.Parse(data, True)
        except expat.ExpatError as error:
            self.refuse(f"this is not well-formed XML ({error}). Save it again as SVG.")
        except (ValueError, LookupError):
            self.refuse("its encoding is not known. Save it again as UTF-8.")
        return builder.close()

    def _expanded_count(self, element: Element, known: dict[Element, int], depth: int) -> int:
        if depth > MAX_DEPTH:
            self.refuse(f"a copy holds itself, or {TOO_DEEP}")
        if element not in known:
            if element.tag in ("clipPath", "mask"):
                known[element] = 0  # A shape may be clipped by a copy of itself.
            references = [element.get("href", "") if element.tag == "use" else "", element.get("mask", "")]
            used = (self.find(each) for each in (*references, element.get("clip-path", "")))
            parts = [*element, *(each for each in used if each is not None)]
            known[element] = own_count(element) + sum(
                self._expanded_count(each, known, depth + 1) for each in parts
            )
            if known[element] > MAX_ELEMENTS:
                self.refuse(TOO_MANY)
        return known[element]


def own_count(element: Element) -> int:
    return 1 + len(element.get("d") or element.get("points") or "") // _CHARS_PER_ELEMENT


def _short(name: str) -> str:
    space, _, local = name.rpartition(" ")
    return _PREFIXES.get(space, "other:") + local if space else local
