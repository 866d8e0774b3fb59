"""Sound files, decoded once into the cache and mapped, so that an hour of sound costs no memory."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from marotte.files import replacing
from marotte.formats.sound import decode_sound
from marotte.places import cache_folder

Pcm = NDArray[np.int16]  # Shape (n, 2), at 48 kHz.

_KEEP_UNUSED_S = 14 * 24 * 3600


def decoded_sound(path: Path, decode: Callable[[Path], Iterator[Pcm]] = decode_sound) -> Pcm:
    stat = path.stat()
    identity = os.fsencode(f"{path.resolve()}|{stat.st_size}|{stat.st_mtime_ns}")
    cached = cache_folder() / f"{blake2b(identity, digest_size=16).hexdigest()}.pcm"
    if cached.exists():
        os.utime(cached)
    else:
        _forget_unused()
        with replacing(cached) as partial, partial.open("wb") as file:
            for block in decode(path):
                file.write(block.tobytes())
    return np.asarray(np.memmap(cached, np.int16, "r")).reshape(-1, 2)


def _forget_unused() -> None:
    for old in cache_folder().glob("*.pcm"):
        with suppress(OSError):  # Another process may have it open, or may have got there first.
            if time.time() - old.stat().st_mtime > _KEEP_UNUSED_S:
                old.unlink()
