"""Keeps a file that the user asked for from replacing a show's own, or the one that it is made from."""

from collections.abc import Iterable, Iterator
from os.path import realpath
from pathlib import Path

from marotte.errors import MarotteError
from marotte.formats.words import folded

_SHOW_FILE = "show.toml"
_SHOW_FOLDERS = "assets", "takes", "puppets", "scripts"


def require_replaceable(outputs: Iterable[Path], inputs: Iterable[Path] = ()) -> None:
    """Refuse a file of any show, or one of `inputs`, through any link and in any letter case.

    A new name in a show's assets/ is allowed, so that a render can become a backdrop.
    """
    by_identity = {_identity(path): path for path in outputs}
    for path in inputs:
        if output := by_identity.get(_identity(path)):
            raise MarotteError(f"{output}: this would replace the file that it is made from. Name another.")
    folders = {Path(realpath(path.parent)) for path in by_identity.values()}
    folders |= {Path(realpath(path)).parent for path in by_identity.values()}
    for show in {each for folder in folders for each in (folder, *folder.parents)}:
        for own in _files_of(show):
            if output := by_identity.get(_identity(own)):
                raise MarotteError(
                    f"{output}: this would replace {own.relative_to(show).as_posix()} of the show {show}. "
                    "Choose another name, or another folder."
                )


def _files_of(folder: Path) -> Iterator[Path]:
    """Every file of the show in this folder, used or not, since Undo may need any. None if it is no show."""
    if (folder / _SHOW_FILE).is_file():
        yield folder / _SHOW_FILE
        for name in _SHOW_FOLDERS:
            yield from (folder / name).glob("*")


def _identity(path: Path) -> str:
    return folded(realpath(path))
