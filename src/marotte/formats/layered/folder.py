"""A folder of images as layers, and its folders as groups."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from marotte.errors import MarotteError, as_sentence, require
from marotte.formats.images.image import image_size, read_image
from marotte.formats.layered.layers import ArtLayer, LayerBudget, LayeredArt, layer_name
from marotte.formats.layered.openraster import plainly_merged, write_openraster
from marotte.partials import scratch_folder

_NUMBER = re.compile(r"(\d+)[ ._-]+(?=\S)")
# Where names have no numbers, the order from the back. The first word that is found counts.
_USUAL_ORDER = (
    r"back ?(ground|drop)|\bbg\b|scenery|sky|floor", r"back|rear|behind|tail|wing", r"leg|foot|feet|shoe",
    r"body|torso|neck", r"wear|shirt|dress|coat|cloth", r"arm|hand", r"\bears?\b", r"head|face", "",
    r"mouth|lip|jaw|nose", r"eye", r"pupil|iri[sd]", r"lash|lid|blink", r"hair|bang|fringe", r"brow",
    r"hat|glasses",
)  # fmt: skip
_SOUGHT_FIRST = (0, 1, 14, 12, 11)  # "eyebrow" is no eye, and "back hair" is behind.


@contextmanager
def packed_folder(folder: Path) -> Iterator[tuple[Path, list[str]]]:
    """A temporary OpenRaster file of its name, and notes for the user. Raises MarotteError."""
    try:
        art = read_folder(folder)
    except ValueError as error:
        raise MarotteError(f"{folder}: {as_sentence(error)}") from None
    with scratch_folder() as staging:
        write_openraster(packed := staging / f"{folder.resolve().name}.ora", art, plainly_merged(art))
        yield packed, art.notes


def read_folder(folder: Path) -> LayeredArt:
    """Layers whose names start with numbers go by those, from the back. Raises ValueError or MarotteError."""
    budget = LayerBudget(1, 1)
    sizes = [*_declared(folder, budget, 1)]
    require(bool(sizes), "the folder has no PNG files. Export each layer as a PNG of the whole canvas")
    width, height = map(max, zip(*sizes, strict=True))
    LayerBudget(width, height)
    art = LayeredArt(width, height, ArtLayer("", children=_layers(folder, budget)))
    if len(set(sizes)) > 1:
        art.notes.append("Its images differ in size, so each is at the top left. Export the whole canvas.")
    return art


def _entries(folder: Path) -> list[Path]:
    visible = (path for path in folder.iterdir() if not path.name.startswith("."))
    return [path for path in visible if _is_group(path) or (path.is_file() and path.suffix.lower() == ".png")]


def _is_group(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _declared(folder: Path, budget: LayerBudget, depth: int) -> Iterator[tuple[int, int]]:
    for path in _entries(folder):
        width, height = (0, 0) if _is_group(path) else image_size(path)
        budget.declare(path.name, width, height, depth)
        yield from _declared(path, budget, depth + 1) if _is_group(path) else [(width, height)]


def _layers(folder: Path, budget: LayerBudget) -> list[ArtLayer]:
    placed = []
    for path in _entries(folder):
        name = path.name if _is_group(path) else path.stem
        number = _NUMBER.match(name)
        layer = ArtLayer(layer_name(name[number.end() :] if number else name))
        if _is_group(path):
            layer.children = _layers(path, budget)
        else:
            layer.paint(read_image(path), (0, 0))
            budget.keep(layer)
        natural = re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.casefold())
        placed.append(((0, natural) if number else (1 + _usual_place(name), natural), layer))
    return [layer for _, layer in sorted(placed, key=lambda pair: pair[0])]


def _usual_place(name: str) -> int:
    words, places = name.casefold().replace("_", " "), (*_SOUGHT_FIRST, *range(len(_USUAL_ORDER))[::-1])
    found = (n for n in places if _USUAL_ORDER[n] and re.search(_USUAL_ORDER[n], words))
    return next(found, _USUAL_ORDER.index(""))
