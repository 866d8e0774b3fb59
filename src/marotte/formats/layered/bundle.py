"""A zip of PNG layers, in which the studio sends a folder, or several images that were dropped at once."""

import os
import re
import shutil
import zipfile
import zlib
from pathlib import Path

from marotte.errors import MarotteError, require
from marotte.formats.layered.folder import read_folder
from marotte.formats.layered.layers import MAX_BYTES, MAX_DEPTH, MAX_LAYERS, LayeredArt
from marotte.partials import scratch_folder


def read_bundle(path: Path) -> LayeredArt:
    """As `read_folder`, of what it unpacks to. Raises ValueError."""
    with scratch_folder() as folder:
        unpack_bundle(path, folder)
        try:
            return read_folder(folder)
        except MarotteError as error:
            raise ValueError(str(error).removeprefix(f"{folder}{os.sep}")) from None


def unpack_bundle(path: Path, folder: Path) -> None:
    """Raises ValueError."""
    try:
        with zipfile.ZipFile(path) as archive:
            _unpack(archive, folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, UnicodeError):
        raise ValueError("it is not a zip of PNG files, or it is damaged. Make it again") from None


def _unpack(archive: zipfile.ZipFile, folder: Path) -> None:
    entries = [entry for entry in archive.infolist() if entry.filename.casefold().endswith(".png")]
    require(len(entries) <= MAX_LAYERS, f"it has more than {MAX_LAYERS:,} layers. Merge some")
    is_bounded = all(entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries)
    is_bounded &= sum(entry.file_size for entry in entries) <= MAX_BYTES
    require(is_bounded, f"unpacked, it may be larger than {MAX_BYTES // 10**9} GB. Merge some layers")
    for entry in entries:
        # No name can lead out of the folder.
        names = [re.sub(r'[<>:"\\|?*]', "_", name) for name in entry.filename.split("/") if name.strip(". ")]
        require(len(names) <= MAX_DEPTH, f"its folders are nested more than {MAX_DEPTH} deep. Ungroup some")
        (target := folder.joinpath(*names)).parent.mkdir(parents=True, exist_ok=True)
        with archive.open(entry) as packed, target.open("wb") as file:
            shutil.copyfileobj(packed, file)
