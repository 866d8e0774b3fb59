"""The function by which a reader of drawings gets letters' outlines, since it has no fonts."""

from collections.abc import Callable

from marotte.picture.art import Typeface
from marotte.picture.curves import path
from marotte.picture.drawing import Path

Typesetter = Callable[[str, Typeface], tuple[Path, float]]  # An outline and its width, in ems.


def as_block(text: str, _: Typeface) -> tuple[Path, float]:
    """A Typesetter that needs no fonts: it gives a rectangle of about the text's size."""
    width = 0.6 * len(text)
    return path("MLLLZ", [-0.8j, width - 0.8j, width + 0.2j, 0.2j]), width
