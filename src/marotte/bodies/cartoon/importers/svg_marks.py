"""Short digests by which an SVG file's shapes are known again after the file has been overwritten."""

import re
from typing import NamedTuple
from zlib import crc32

from marotte.bodies.cartoon.body import CartoonBody
from marotte.formats.svg.page import Page
from marotte.picture.geometry import bounds


class PieceMark(NamedTuple):
    picture: str  # Of the name that an import gives its picture.
    box: str  # "" if the file is gone.


def marks_of(body: CartoonBody, page: Page | None) -> dict[int, PieceMark]:
    """By each piece's number."""
    marks = {}
    for name, elements in body.chains().items():
        for number in (element.piece for element in elements if element.kind == "piece"):
            box = [f"{side:.2f}" for side in bounds(page.pieces[number]) or ()] if page else None
            marks[number] = PieceMark(_digest(name), "" if box is None else _digest(" ".join(box)))
    return marks


def marks_text(marks: dict[int, PieceMark]) -> str:
    return " ".join(f"{number}:{mark.picture}{mark.box}" for number, mark in marks.items())


def marks_in(text: str) -> dict[int, PieceMark]:
    found = re.findall(r"\b(\d{1,9}):(\w{6})(\w{6})\b", text)
    return {int(number): PieceMark(picture, box) for number, picture, box in found}


def _digest(text: str) -> str:
    return f"{crc32(text.encode()):08x}"[:6]
