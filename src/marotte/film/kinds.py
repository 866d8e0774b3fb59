"""The kinds of film, told apart by the file's name, and what each can hold."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from marotte.errors import MarotteError

MAX_SIDE_PX = 8192
MIN_FPS = Fraction(1, 100)
MAX_FPS = 240
MAX_PAGES = 5000
MAX_GIF_FPS = 50  # Players stretch a delay of under two centiseconds to ten.

# Not the marks in "Take #1", "Song in F#" or "50%discount".
_FRAME_NUMBER = re.compile(r"%0(\d)d|%d(?![^\W\d_])|##+(?![#\d])|(?<! )(?<!\b[A-G])#(?=[._-])")


@dataclass(frozen=True)
class FilmKind:
    ending: str
    still: bool = False
    sequence: bool = False
    has_alpha: bool = False  # Soft alpha. A GIF's pixels are only ever shown or hidden.
    transparent_by_default: bool = False
    is_vector: bool = False
    has_pages: bool = False  # Given an end, it is a still of every frame.


_KINDS = (
    FilmKind(".mp4"),
    FilmKind(".webm", has_alpha=True, transparent_by_default=True),
    FilmKind(".mov", has_alpha=True, transparent_by_default=True),
    FilmKind(".gif"),
    FilmKind(".png", still=True, has_alpha=True),
    FilmKind(".pdf", still=True, has_alpha=True, is_vector=True, has_pages=True),
    *(FilmKind(ending, still=True, has_alpha=True, is_vector=True) for ending in (".svg", ".ps", ".eps")),
)


def film_kind(path: Path) -> FilmKind:
    for kind in _KINDS:
        if kind.ending == path.suffix.casefold():
            is_numbered = kind.ending == ".png" and _FRAME_NUMBER.search(path.name)
            return replace(kind, still=False, sequence=True) if is_numbered else kind
    raise MarotteError(
        f"{path}: Marotte makes no film with this ending. Use {', '.join(kind.ending for kind in _KINDS)}, "
        "or a name such as frames/%04d.png for numbered pictures."
    )


def numbered_name(pattern: str, index: int) -> str:
    """A sequence's file name, with its last `%d`, `%04d` or `####` filled in."""
    *_, mark = _FRAME_NUMBER.finditer(pattern)
    digits = len(mark[0]) if mark[0].startswith("#") else int(mark[1] or 1)
    return f"{pattern[: mark.start()]}{index:0{digits}}{pattern[mark.end() :]}"


def film_size(kind: FilmKind, width_px: int, height_px: int) -> tuple[int, int]:
    """The wanted size, but for MP4 an odd side is a pixel longer, since players need even ones."""
    if kind.ending == ".mp4":
        return width_px + width_px % 2, height_px + height_px % 2
    return width_px, height_px


def check_size_and_rate(path: Path, width_px: int, height_px: int, fps: Fraction) -> None:
    """Raises MarotteError if this kind of film cannot have this size or rate."""
    kind = film_kind(path)
    size = f"{width_px}x{height_px}"
    if not (1 <= width_px <= MAX_SIDE_PX and 1 <= height_px <= MAX_SIDE_PX):
        raise MarotteError(f"{path}: the size {size} is out of range. Use 1 to {MAX_SIDE_PX} pixels a side.")
    if kind.ending == ".gif" and fps > MAX_GIF_FPS:
        raise MarotteError(
            f"{path}: GIF players cannot show {float(fps):g} frames a second. Use {MAX_GIF_FPS} or fewer."
        )
    if not MIN_FPS <= fps <= MAX_FPS:
        raise MarotteError(
            f"{path}: {float(fps):g} frames a second is out of range. Use {float(MIN_FPS):g} to {MAX_FPS}."
        )
