"""Writing a file so that it is either whole or untouched, and noticing that one has changed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from marotte.errors import NO_ROOM
from marotte.partials import partial_beside


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a hidden path beside `path`, which takes its place only if the block succeeds."""
    with partial_beside(path) as partial:
        try:
            yield partial
            with partial.open("rb+") as file:
                os.fsync(file.fileno())
            partial.replace(path)
        except OSError as error:
            # Names the real file: the user does not know the hidden one, and a failed write names none.
            is_unnamed = not error.filename and error.errno in NO_ROOM
            if is_unnamed or str(partial) in (str(error.filename), str(error.filename2)):
                error.filename, error.filename2 = str(path), None
            raise


def stamp(path: Path) -> tuple[int, int] | None:
    """The file's size and modification time in nanoseconds, or None if it is not there."""
    try:
        stat = path.stat()
    except OSError:
        return None
    return stat.st_size, stat.st_mtime_ns
