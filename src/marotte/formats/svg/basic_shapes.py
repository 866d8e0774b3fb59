"""The shapes that CSS can give as a `clip-path`, such as `inset(0 20px)`."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from marotte.formats.svg.geometry import (
    BALANCED,
    diagonal,
    length,
    position_in,
    read_path_data,
    rectangle,
    split,
)
from marotte.formats.svg.shapes import rounded
from marotte.picture.curves import ellipse, straight
from marotte.picture.drawing import Box, Path
from marotte.picture.geometry import moved_path, placed, size_of

_SHAPE = re.compile(rf"(?:([a-z]+)\(({BALANCED})\))?")
_BOX = re.compile(r"\b[a-z]+-box\b")


def basic_shape(text: str, box_named: Callable[[str], Box]) -> Path | None:
    """None if it cannot be read. `box_named` gives the element's `fill-box`, `stroke-box` and so on."""
    if not (shape := _SHAPE.fullmatch(_BOX.sub("", text).strip())):
        return None
    box, inside = box_named(next(iter(_BOX.findall(text)), "stroke-box")), shape[2] or ""
    corner, size = complex(*box[:2]), size_of(box)
    is_even_odd = "evenodd" in inside
    inside = re.sub(r"^\s*(evenodd|nonzero)\s*,", "", inside)
    match shape[1]:
        case None:
            return rectangle(box)
        case "inset" | "rect" | "xywh" as kind:
            return _rectangle(kind, inside, corner, size)
        case "circle" | "ellipse" as kind:
            return _ellipse(kind, inside, box)
        case "polygon":
            points = np.array([position_in(each, box) for each in split(inside, ",") or [""]])
            return replace(straight(points, is_closed=True), even_odd=is_even_odd)
        case "path":
            outline = read_path_data(inside.strip("'\" "))
            return replace(moved_path(placed(corner), outline), even_odd=is_even_odd)
    return None


def _rectangle(kind: str, inside: str, corner: complex, size: complex) -> Path | None:
    sides, _, radii = inside.partition("round")
    words = split(sides, r"\s,")
    across, down = map(split, [*split(radii, "/"), "", ""][:2])
    if not 1 <= len(words) <= 4 or len({*across}) > 1 or len({*down}) > 1:
        return None
    first, second, third, fourth = [*words, words[1]] if len(words) == 3 else (words * 4)[:4]
    if kind == "xywh":
        start, end = _point(first, second, size), _point(first, second, size) + _point(third, fourth, size)
    elif kind == "rect":
        start, end = _point(fourth, first, size), _point(second, third, size, size)
    else:
        start, end = _point(fourth, first, size), size - _point(second, third, size)
    radius = _point([*across, "0"][0], [*down, *across, "0"][0], size)
    return rounded(corner + start, end - start, radius) or rectangle((0, 0, 0, 0))


def _ellipse(kind: str, inside: str, box: Box) -> Path | None:
    radii, _, place = f" {inside}".partition(" at ")
    if len(split(place)) > 2:
        return None
    centre, size = position_in(place, box), size_of(box)
    across = abs(centre.real - box[0]), abs(box[2] - centre.real)
    down = abs(centre.imag - box[1]), abs(box[3] - centre.imag)
    first, second, *_ = *split(radii), "", ""

    def radius(word: str, gaps: tuple[float, ...], whole: float) -> float:
        return length(word, max(gaps) if word == "farthest-side" else min(gaps), whole)

    if kind == "circle":
        both = radius(first, across + down, diagonal(size))
        return ellipse(centre, both, both)
    return ellipse(centre, radius(first, across, size.real), radius(second, down, size.imag))


def _point(x: str, y: str, size: complex, auto: complex = 0j) -> complex:
    return complex(length(x, auto.real, size.real), length(y, auto.imag, size.imag))
