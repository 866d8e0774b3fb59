"""A worker's end of the farm. Each film's files lie in a folder of their own, inside the worker's."""

import gc
import pickle
import re
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from distributed import get_worker

from marotte.errors import MarotteError, explained
from marotte.film.fingerprints import painter_version

_COMPLETE_MARK = "whole"
_MAX_IDLE_S = 3600  # Then its render has been killed.


def answer(worker: Any, version: str, key: str, request: str, *arguments: Any) -> tuple[Any, str]:
    """Runs a request. Returns its result, and "" or the problem. Every version must keep this signature."""
    try:
        if version != painter_version():
            raise MarotteError(
                f"It has {painter_version()}, and this machine has {version}. Install the same on both."
            )
        return _REQUESTS[request](_folder(worker, key), *arguments), ""
    except (MarotteError, OSError) as error:
        return None, explained(error)


def asset_path(key: str, number: int) -> Path:
    return _folder(get_worker(), key) / f"{number:d}"


def _folder(worker: Any, key: str) -> Path:
    if not re.fullmatch("[0-9a-f]+", key):
        raise MarotteError(f"{key!r} is no film's fingerprint.")
    return Path(worker.local_directory, "marotte", key)


def _work(folder: Path, pickled_work: bytes) -> Any:
    """The work's result, or None if this worker does not have the film's files yet."""
    if not _has(folder):
        return None
    folder.touch()
    return pickle.loads(pickled_work)()


def _has(folder: Path) -> bool:
    return (folder / _COMPLETE_MARK).exists()


def _store(folder: Path, number: int, offset: int, chunk: bytes) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / f"{number:d}").open("r+b" if offset else "wb") as file:
        file.seek(offset)
        file.write(chunk)


def _mark_complete(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _COMPLETE_MARK).touch()
    for other in folder.parent.iterdir():
        with suppress(OSError):  # Another render has just removed it.
            if time.time() - other.stat().st_mtime > _MAX_IDLE_S:
                shutil.rmtree(other)


def _forget(folder: Path) -> None:
    from marotte.film.painting import forget_jobs

    forget_jobs()
    gc.collect()  # Windows removes no video that is still open.
    shutil.rmtree(folder, ignore_errors=True)


_REQUESTS: dict[str, Callable[..., Any]] = {
    "work": _work, "has": _has, "store": _store, "seal": _mark_complete, "forget": _forget,
}  # fmt: skip
