"""The pictures and models in a show's assets/, each read once for as long as its file stays the same."""

from collections.abc import Callable, Iterator
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, TypeVar, cast

from marotte.bodies.base import Body
from marotte.document.library import Library
from marotte.errors import MarotteError, as_sentence
from marotte.files import stamp
from marotte.formats.images.image import read_image
from marotte.formats.typesetting import Typesetter
from marotte.picture.art import BlankArt
from marotte.picture.drawing import Image, Node

if TYPE_CHECKING:  # The reader is loaded by the first show that needs it.
    from marotte.formats.svg.page import Page

Read = TypeVar("Read")

_PUT_BACK = "Put the earlier file back, or add this one as a new puppet."
_FEWEST_KEPT = 32
_MOST_BYTES = 1_500_000_000

_places: dict[object, list[object]] = {}
_lock = Lock()


class LibraryArt(BlankArt):
    """All that a 3D puppet needs, with no graphics library."""

    def __init__(self, library: Library) -> None:
        self._library = library

    def image(self, asset: str) -> Image:
        return asset_image(self._library, asset)

    def read(self, asset: str, reader: Callable[[Path], Read]) -> Read:
        return read_asset(self._library, asset, reader)


def asset_image(library: Library, name: str) -> Image:
    return read_asset(library, name, _image)


def asset_page(library: Library, name: str, typeset: Typesetter) -> "Page":
    from marotte.formats.svg.page import read_page

    return read_asset(library, name, read_page, typeset)


def piece_of(page: "Page", number: int, place: Path) -> Node:
    if number not in page.pieces:
        raise MarotteError(f"{place}: its shapes are not those that the puppet was made of. {_PUT_BACK}")
    return page.pieces[number]


def body_problems(library: Library, body: Body) -> Iterator[str]:
    """A message for each of its files that cannot be read, or that no longer fits it."""
    for name in sorted(body.assets()):
        try:
            body.check_asset(name, LibraryArt(library))
        except MarotteError as error:
            yield str(error)
        except ValueError as error:
            yield f"{library.asset_path(name)}: {as_sentence(error)} {_PUT_BACK}"


def _image(path: Path) -> Image:
    pixels = read_image(path)
    return Image(pixels, (0, 0, pixels.shape[1], pixels.shape[0]))


def read_asset(library: Library, name: str, reader: Callable[..., Read], *options: object) -> Read:
    path = library.asset_path(name)
    if (now := stamp(path)) is None:
        raise MarotteError(f"{path}: the file is missing. Put it back, or remove what shows it.")
    if not (kept := _kept(path, now, reader, *options)):
        try:
            kept.append(reader(path, *options))
        except MarotteError as error:
            kept.append(MarotteError(str(error)))  # Without its traceback, which holds all that was read.
    if isinstance(kept[0], MarotteError):
        raise MarotteError(str(kept[0]))
    return cast(Read, kept[0])


def keep_asset(library: Library, name: str, reader: Callable[[Path], Read], read: Read) -> None:
    """What `reader` has made of the original, so that the copy need not be read again."""
    path = library.asset_path(name)
    _kept(path, stamp(path), reader)[:] = [read]


def _kept(*key: object) -> list[object]:
    """The place for what was read, or for its refusal. It is empty at first.

    The least recently used are forgotten. Images count by their bytes, since a cartoon may have hundreds.
    """
    with _lock:
        is_new = key not in _places
        place = _places[key] = _places.pop(key, [])
        if is_new:
            total = sum(map(_weight, _places.values()))
            while total > _MOST_BYTES and len(_places) > _FEWEST_KEPT:
                total -= _weight(_places.pop(next(iter(_places))))
        return place


def _weight(place: list[object]) -> int:
    is_image = place and isinstance(place[0], Image)
    return max(cast(Image, place[0]).pixels.nbytes, 100_000) if is_image else _MOST_BYTES // _FEWEST_KEPT
