"""A Drawing as one page of level 3 PostScript, at a point for each pixel."""

import zlib
from base64 import a85encode
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from marotte.film.vector.flattening import flattened
from marotte.film.vector.path_text import numbers_text, segments
from marotte.picture.drawing import (
    IDENTITY,
    Color,
    Drawing,
    Group,
    Image,
    LinearGradient,
    Node,
    Paint,
    Path,
    Shape,
    Stops,
    Stroke,
    fit,
)

_PAPER = (1.0, 1.0, 1.0, 1.0)
_UNPAINTED = (255, 0, 255)  # The colour that an image leaves out.
_OPERATORS = {"M": "moveto", "L": "lineto", "C": "curveto", "Z": "closepath"}
_CAPS, _JOINS = ("butt", "round", "square"), ("miter", "round", "bevel")


def postscript_bytes(
    drawing: Drawing, width_px: int, height_px: int, backdrop: Color | None, is_encapsulated: bool
) -> bytes:
    page, root = f"0 0 {width_px} {height_px}", Group((drawing.root,), fit(drawing.box, width_px, height_px))
    setup = ["%%BeginSetup", f"<< /PageSize [{width_px} {height_px}] >> setpagedevice", "%%EndSetup"]
    lines = [
        "%!PS-Adobe-3.0 EPSF-3.0" if is_encapsulated else "%!PS-Adobe-3.0",
        "%%Creator: Marotte",
        f"%%BoundingBox: {page}",
        "%%LanguageLevel: 3",
        "%%Pages: 1",
        "%%EndComments",
        *([] if is_encapsulated else setup),
        "%%Page: 1 1",
        f"save 4 dict begin [1 0 0 -1 0 {height_px}] concat {page} rectclip",
        *([f"{numbers_text(backdrop[:3])} setrgbcolor {page} rectfill"] if backdrop else []),
        *(line for node in flattened(root, width_px, height_px, backdrop or _PAPER) for line in _node(node)),
        "end restore showpage",
        "%%EOF\n",
    ]
    return "\n".join(lines).encode("ascii")


def _node(node: Node) -> Iterator[str]:
    yield "gsave"
    if isinstance(node, Image):
        yield from _image(node)
    elif isinstance(node, Group):
        a, b, c, d, *_ = node.transform
        if abs(a * d - b * c) > 1e-12:  # PostScript stops at a transform that flattens everything.
            yield from [f"[{numbers_text(node.transform)}] concat"] * (node.transform != IDENTITY)
            if node.clip:
                yield from (*_path(node.clip), "eoclip" if node.clip.even_odd else "clip")
            yield from (line for child in node.children for line in _node(child))
    elif isinstance(node, Shape):
        yield from _path(node.path)
        if node.fill:
            rule = "eo" * node.path.even_odd
            yield from ("gsave", *_paint(node.fill, f"{rule}fill", f"{rule}clip"), "grestore")
        if node.stroke:
            yield from (_pen(node.stroke), *_paint(node.stroke.color, "stroke", "strokepath clip"))
    yield "grestore"


def _path(path: Path) -> Iterator[str]:
    yield "newpath"
    start = spot = [0.0, 0.0]
    for verb, numbers in segments(path):
        if verb == "Q":
            ends, control = np.array([spot, numbers[2:]]), np.array(numbers[:2])
            verb, numbers = "C", [*((ends + 2 * control) / 3).ravel(), *numbers[2:]]
        spot = numbers[-2:] or start
        start = spot if verb == "M" else start
        yield f"{numbers_text(numbers)} {_OPERATORS[verb]}".lstrip()


def _pen(stroke: Stroke) -> str:
    return (
        f"{stroke.width:g} setlinewidth {_CAPS.index(stroke.cap)} setlinecap "
        f"{_JOINS.index(stroke.join)} setlinejoin {stroke.miter_limit:g} setmiterlimit "
        f"[{numbers_text(stroke.dashes)}] {stroke.dash_offset % (sum(stroke.dashes) or 1):g} setdash"
    )


def _paint(paint: Paint, plain: str, clip: str) -> Iterator[str]:
    if isinstance(paint, tuple):
        yield f"{numbers_text(paint[:3])} setrgbcolor {plain}"
        return
    if isinstance(paint, LinearGradient):
        yield f"{clip} << /ShadingType 2 /Coords [{numbers_text((*paint.start, *paint.end))}]"
    else:
        yield f"{clip} [{numbers_text(paint.transform)}] concat"
        yield f"<< /ShadingType 3 /Coords [{numbers_text(paint.focus)} 0 0 0 1]"
    yield from ("/ColorSpace /DeviceRGB /Extend [true true] /Function", *_function(paint.stops), ">> shfill")


def _function(stops: Stops) -> Iterator[str]:
    ends = pairwise(((0.0, stops[0][1]), *stops, (1.0, stops[-1][1])))
    spans = [(start, first, last) for (start, first), (end, last) in ends if end - start > 1e-6]
    yield "<< /FunctionType 3 /Domain [0 1] /Functions ["
    for _, first, last in spans:
        colors = f"/C0 [{numbers_text(first[:3])}] /C1 [{numbers_text(last[:3])}]"
        yield f"<< /FunctionType 2 /Domain [0 1] /N 1 {colors} >>"
    yield from ("] /Bounds [", *(numbers_text([start]) for start, _, _ in spans[1:]))
    yield f"] /Encode [{len(spans)} {{0 1}} repeat] >>"


def _image(image: Image) -> Iterator[str]:
    (left, top, right, bottom), (height, width, _) = image.box, image.pixels.shape
    rgb, is_left_out = image.pixels[..., :3].copy(), image.pixels[..., 3] == 0
    kind = "/ImageType 1 /Interpolate true"
    if is_left_out.any():
        rgb[(rgb == _UNPAINTED).all(axis=2), 1] += 1
        rgb[is_left_out] = _UNPAINTED
        kind = f"/ImageType 4 /MaskColor [{numbers_text(_UNPAINTED)}]"
    yield f"[{numbers_text((right - left, 0, 0, bottom - top, left, top))}] concat /DeviceRGB setcolorspace"
    yield "/data currentfile /ASCII85Decode filter def"
    yield f"{{ << {kind} /Width {width} /Height {height} /ImageMatrix [{width} 0 0 {height} 0 0]"
    yield "/BitsPerComponent 8 /Decode [0 1 0 1 0 1] /DataSource data /FlateDecode filter >> image"
    yield "data flushfile } exec"
    # Indented, since a line that began with %% would be taken for a comment.
    yield " " + a85encode(zlib.compress(rgb.tobytes()), wrapcol=100).decode().replace("\n", "\n ") + "~>"
