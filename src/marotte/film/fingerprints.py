"""Tells whether a frame that was painted elsewhere, or earlier, would be the same if painted now."""

import sys
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path

import msgspec

from marotte.document.folder import OpenShow
from marotte.files import stamp
from marotte.kinds.registry import registrations

_PAINTING_PACKAGES = (
    "bodies",
    "document",
    "film",
    "formats",
    "kinds",
    "motion",
    "picture",
    "playback",
    "stage",
)


@cache
def painter_version() -> str:
    """In words. It includes a digest of the code, since two checkouts may have one version number."""
    root, code = Path(__file__).parents[1], blake2b(digest_size=4)
    files = (file for package in _PAINTING_PACKAGES for file in (root / package).rglob("[!.]*.*"))
    for file in sorted(
        (f for f in files if f.suffix in (".py", ".glsl", ".vert", ".frag")), key=Path.as_posix
    ):
        code.update(file.read_bytes().replace(b"\r\n", b"\n"))
    python = "Python {}.{}".format(*sys.version_info)
    libraries = f"skia-python {version('skia-python')} and av {version('av')}"
    return f"Marotte {version('marotte')} ({code.hexdigest()}), {python}, {libraries}"


def _plugin_versions(opened: OpenShow) -> list[tuple[str, str]]:
    used = opened.show.plugins.values()
    return sorted({(each.package, each.version) for each in registrations() if each.package in used})


def fingerprint(opened: OpenShow, *settings: object) -> str:
    """Of a show, its files and the code that paints it. Settings count by their repr."""
    library, assets = opened.library, []
    for file in sorted((library.folder / "assets").rglob("*")):
        with suppress(OSError):  # A copy may be given the old file's time of change, but not its ctime.
            assets.append((file.name, stamp(file), file.stat().st_ctime_ns))
    takes = [*map(stamp, library.files_of(opened.show.timeline))]
    digest = blake2b(msgspec.msgpack.encode(opened.show), digest_size=12)  # Unsorted: order may be depth.
    digest.update(ascii((painter_version(), _plugin_versions(opened), assets, takes, settings)).encode())
    return digest.hexdigest()
