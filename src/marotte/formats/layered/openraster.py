"""OpenRaster: a zip of stack.xml, which lists the layers from the top, and one PNG for each."""

import zipfile
import zlib
from math import isfinite
from pathlib import Path
from typing import NoReturn, cast, get_args
from xml.etree.ElementTree import Element, SubElement, TreeBuilder, tostring
from xml.parsers import expat

import numpy as np

from marotte.errors import MarotteError, require
from marotte.files import replacing
from marotte.formats.images.image import MAX_PIXELS, Rgba, png_bytes, read_image, shrunk
from marotte.formats.layered.layers import (
    MAX_BYTES,
    ArtLayer,
    LayerBudget,
    LayeredArt,
    layer_name,
    overlap,
    slices,
)
from marotte.picture.drawing import BlendMode

_MAX_STACK_BYTES = 4_000_000
_MAX_PNG_BYTES = 8 * MAX_PIXELS + 1_000_000  # The largest layer, at 16 bits and not compressed.
_FARTHEST_PX = 500_000
_THUMBNAIL_PX = 256
_PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
_SAVE_AGAIN = "Save it again from the painting program"
_OPERATIONS: dict[BlendMode, str] = {mode: f"svg:{mode}" for mode in get_args(BlendMode)}
_OPERATIONS |= {"normal": "svg:src-over", "add": "svg:plus"}
_BLENDS = {operation: mode for mode, operation in _OPERATIONS.items()} | {
    "svg:add": "add", "svg:src-atop": "normal", "krita:linear_dodge": "add", "krita:exclusion": "exclusion",
    "krita:soft_light": "soft-light", "krita:soft_light_svg": "soft-light", "krita:hard_light": "hard-light",
}  # fmt: skip
_KEEPS_COVERED = {"svg:dst-in": True, "svg:dst-out": False, "krita:erase": False}


def read_openraster(path: Path) -> LayeredArt:
    """Raises ValueError for a file that is damaged or past a limit."""
    try:
        with zipfile.ZipFile(path) as archive:
            return _Reader(archive).art()
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, UnicodeError):
        raise ValueError(f"it is not OpenRaster, or its zip is damaged or cut short. {_SAVE_AGAIN}") from None


class _Reader:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self._notes, self._unpacked_bytes = archive, list[str](), 0

    def art(self) -> LayeredArt:
        image = _parsed(self._archive.read(self._entry("stack.xml", _MAX_STACK_BYTES)))
        stack = image.find("stack")
        if image.tag != "image" or stack is None:
            raise ValueError(f"its stack.xml lists no layers. {_SAVE_AGAIN}")
        width, height = (round(_number(image, side, 0)) for side in "wh")
        budget = LayerBudget(width, height)
        self._declare(stack, budget, 1)
        return LayeredArt(width, height, ArtLayer("", children=self._children(stack, budget)), self._notes)

    def _entry(self, name: str, max_bytes: int) -> zipfile.ZipInfo:
        try:
            entry = self._archive.getinfo(name)
        except KeyError:
            raise ValueError(f"'{layer_name(name)}' is missing from it. {_SAVE_AGAIN}") from None
        # Other methods are unpacked with no bound on their size.
        is_usual = entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        require(is_usual, f"'{layer_name(name)}' is packed in a way that OpenRaster forbids. {_SAVE_AGAIN}")
        self._unpacked_bytes += entry.file_size
        require(
            entry.file_size <= max_bytes and self._unpacked_bytes <= MAX_BYTES,
            f"unpacked, '{layer_name(name)}' makes it too large. Shrink it, or merge some layers",
        )
        return entry

    def _declare(self, stack: Element, budget: LayerBudget, depth: int) -> None:
        for element in stack:
            width = height = 0
            if _is_raster(element):
                with self._archive.open(self._entry(element.get("src", ""), _MAX_PNG_BYTES)) as file:
                    head = file.read(24)
                require(head.startswith(_PNG_START), _damaged(element))
                width, height = int.from_bytes(head[16:20]), int.from_bytes(head[20:24])
            budget.declare(element.get("name", ""), width, height, depth)
            self._declare(element, budget, depth + 1)

    def _children(self, stack: Element, budget: LayerBudget) -> list[ArtLayer]:
        layers: list[ArtLayer] = []
        for element in reversed(stack):
            operation = element.get("composite-op", "svg:src-over")
            layer = ArtLayer(
                layer_name(element.get("name", "")),
                opacity=min(max(_number(element, "opacity", 1), 0), 1),
                blend=cast(BlendMode, _BLENDS.get(operation, "normal")),
                is_hidden=element.get("visibility") == "hidden",
                clip="all" if operation == "svg:src-atop" or element.get("alpha-preserve") == "true" else "",
            )
            if element.tag == "stack":
                layer.children = self._children(element, budget)
                layer.is_isolated = element.get("isolation", "isolate") == "isolate"
            elif _is_raster(element):
                at = round(_number(element, "x", 0)), round(_number(element, "y", 0))
                layer.paint(self._pixels(element), at)
                budget.keep(layer)
            else:
                self._notes.append(f"Not kept: '{layer.name}', which is not pixels. Rasterize it.")
                continue
            if operation in _KEEPS_COVERED and not layer.children:
                _cut_by(layer, layers, _KEEPS_COVERED[operation])
                continue
            if operation not in _BLENDS:
                self._notes.append(f"Not kept: the blend mode {layer_name(operation)} of '{layer.name}'.")
            layers.append(layer)
        return layers

    def _pixels(self, element: Element) -> Rgba:
        try:
            return read_image(self._archive.read(element.get("src", "")), "layer")
        except MarotteError:
            raise ValueError(_damaged(element)) from None


def _is_raster(element: Element) -> bool:
    return element.tag == "layer" and not element.get("src", "").casefold().endswith(".svg")


def _damaged(element: Element) -> str:
    return f"the image of its layer '{layer_name(element.get('name', ''))}' is damaged. {_SAVE_AGAIN}"


def _cut_by(mask: ArtLayer, beneath: list[ArtLayer], keeps_covered: bool) -> None:
    """Erases from the layers beneath what a mask covers, or all else."""
    for layer in () if mask.is_hidden else (each for top in beneath for each in top.family()):
        if layer.pixels is not None and (keeps_covered or overlap(layer.box, mask.box)):
            cover = mask.within(layer.box)[..., 3] * np.float32(mask.opacity / 255)
            layer.pixels[..., 3] = np.rint(layer.pixels[..., 3] * (cover if keeps_covered else 1 - cover))
            layer.paint(layer.pixels, layer.at)


def _number(element: Element, key: str, otherwise: float) -> float:
    try:
        number = float(element.get(key, otherwise))
    except ValueError:
        number = float("nan")
    is_fit = isfinite(number) and (key in ("w", "h") or abs(number) <= _FARTHEST_PX)
    require(is_fit, f"its stack.xml has {key}={element.get(key, '')[:20]!r}, which is wrong. {_SAVE_AGAIN}")
    return number


def _parsed(text: bytes) -> Element:
    def refuse(*_: object) -> NoReturn:
        raise ValueError(f"its stack.xml declares entities, which OpenRaster has none of. {_SAVE_AGAIN}")

    parser, builder = expat.ParserCreate(), TreeBuilder()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse
    try:
        parser.Parse(text, True)
    except (expat.ExpatError, LookupError) as error:
        raise ValueError(f"its stack.xml is damaged ({error}). {_SAVE_AGAIN}") from None
    return builder.close()


def write_openraster(path: Path, art: LayeredArt, merged: Rgba) -> None:
    """The same art always gives the same bytes. OpenRaster can clip a layer only to all beneath it."""
    files: dict[str, bytes] = {}

    def add(stack: Element, layer: ArtLayer) -> None:
        element = SubElement(stack, "stack" if layer.pixels is None else "layer", name=layer.name)
        element.set("opacity", f"{layer.opacity:g}")
        element.set("visibility", "hidden" if layer.is_hidden else "visible")
        is_atop = layer.clip and layer.blend == "normal"
        element.set("composite-op", "svg:src-atop" if is_atop else _OPERATIONS[layer.blend])
        if layer.clip and not is_atop:
            element.set("alpha-preserve", "true")
        if layer.pixels is None:
            element.set("isolation", "isolate" if layer.is_isolated else "auto")
        else:
            files[name := f"data/layer{len(files)}.png"] = png_bytes(layer.pixels)
            element.attrib |= {"src": name, "x": str(layer.at[0]), "y": str(layer.at[1])}
        for child in reversed(layer.children):
            add(element, child)

    image = Element("image", version="0.0.5", w=str(art.width), h=str(art.height))
    root = SubElement(image, "stack")
    for layer in reversed(art.root.children):
        add(root, layer)
    files["stack.xml"] = tostring(image, "utf-8", xml_declaration=True)
    files["mergedimage.png"] = png_bytes(merged)
    files["Thumbnails/thumbnail.png"] = png_bytes(np.asarray(shrunk(merged, _THUMBNAIL_PX)))
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, data in ({"mimetype": b"image/openraster"} | files).items():
            archive.writestr(zipfile.ZipInfo(name), data)


def plainly_merged(art: LayeredArt) -> Rgba:
    """Its layers laid over each other, with no blending."""
    from PIL import Image

    merged = Image.new("RGBA", (art.width, art.height))
    for layer in art.root.family():
        if layer.pixels is not None and (box := overlap(layer.box, art.box)):
            merged.alpha_composite(Image.fromarray(layer.pixels[slices(box, layer.box)]), box[:2])
    return np.asarray(merged)
