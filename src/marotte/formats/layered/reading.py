"""Reads layered art of any sort."""

from pathlib import Path

from marotte.errors import require
from marotte.formats.layered.layers import MAX_BYTES, LayeredArt


def read_layers(path: Path) -> LayeredArt:
    """From a PSD, PSB or OpenRaster file, or a zip of PNGs. Raises ValueError."""
    require(path.stat().st_size <= MAX_BYTES, f"it is larger than {MAX_BYTES // 10**9} GB. Merge some layers")
    if path.suffix.casefold() == ".ora":
        from marotte.formats.layered.openraster import read_openraster

        return read_openraster(path)
    if path.suffix.casefold() == ".zip":
        from marotte.formats.layered.bundle import read_bundle

        return read_bundle(path)
    from marotte.formats.layered.photoshop import read_photoshop  # Slow to load.

    return read_photoshop(path)
