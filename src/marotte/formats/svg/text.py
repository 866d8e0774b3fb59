"""Lays out SVG's text, span by span."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from marotte.formats.svg.geometry import length, lengths, numbers
from marotte.formats.svg.styles import Style, Styles, font_size
from marotte.formats.typesetting import Typesetter
from marotte.picture.art import Typeface
from marotte.picture.curves import path, points_of
from marotte.picture.drawing import Path

MAX_TEXT_CHARS = 100_000

_ANCHORS = {"middle": 0.5, "end": 1.0}
_DROPS_EM = {"middle": 0.27, "central": 0.35, "hanging": 0.73, "text-before-edge": 0.92}


@dataclass
class _Run:
    text: str
    style: Style
    places: dict[str, float] = field(default_factory=dict)  # Of x, y, dx and dy.


def laid_out(
    element: Element, style: Style, styles: Styles, port: complex, typeset: Typesetter
) -> Iterator[tuple[Path, Style]]:
    letters = _letters(element, style, styles, port, [])
    while letters and letters[-1].text == " " and not _keeps_spaces(letters[-1].style):
        letters.pop()
    chunks: list[list[_Run]] = []
    for letter in letters:
        if not chunks or letter.places.keys() & {"x", "y"}:
            chunks.append([letter])
        elif letter.places or letter.style is not chunks[-1][-1].style or _spacing(letter.style):
            chunks[-1].append(letter)
        else:
            chunks[-1][-1].text += letter.text
    spot = 0j
    for chunk in chunks:
        start = spot = complex(chunk[0].places.get("x", spot.real), chunk[0].places.get("y", spot.imag))
        set_runs = []
        for run in chunk:
            spot += complex(run.places.get("dx", 0), run.places.get("dy", 0))
            (shape, width), size = typeset(run.text, _typeface(run.style)), font_size(run.style)
            drop = 1j * _DROPS_EM.get(run.style.get("dominant-baseline", ""), 0)
            set_runs.append((shape.verbs, (points_of(shape) + drop) * size + spot, run.style))
            spot += width * size + _spacing(run.style)
        back = (spot - start).real * _ANCHORS.get(chunk[0].style.get("text-anchor", ""), 0)
        yield from ((path(verbs, points - back), own) for verbs, points, own in set_runs)


def _letters(element: Element, style: Style, styles: Styles, port: complex, found: list[_Run]) -> list[_Run]:
    def add(text: str | None) -> None:
        for letter in re.sub(r"[\t\r\n]", " ", text or ""):
            if letter != " " or _keeps_spaces(style) or (found and found[-1].text != " "):
                found.append(_Run(letter, style))

    first = len(found)
    add(element.text)
    for child in element:
        if (
            child.tag in ("tspan", "a", "textPath")
            and (own := styles.of(child, style)).get("display") != "none"
        ):
            _letters(child, own, styles, port, found)
        add(child.tail)
    for key in ("x", "y", "dx", "dy"):
        places = lengths(
            style.get(key, "") if key in element.attrib else "",
            port.real if "x" in key else port.imag,
            font_size(style),
        )
        for number, place in zip(range(first, len(found)), places, strict=False):
            found[number].places.setdefault(key, place)
    return found


def _keeps_spaces(style: Style) -> bool:
    return style.get("xml:space") == "preserve" or style.get("white-space", "").startswith("pre")


def _spacing(style: Style) -> float:
    return length(style.get("letter-spacing"), em=font_size(style))


def _typeface(style: Style) -> Typeface:
    families = tuple(name.strip("'\" ") for name in style.get("font-family", "serif").split(",")[:16])
    weight = style.get("font-weight", "")
    is_italic = bool(re.search("italic|oblique", style.get("font-style", "")))
    return Typeface(families, 700 if "bold" in weight else round([*numbers(weight), 400][0]), is_italic)
