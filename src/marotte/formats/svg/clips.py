"""Clips, and masks as far as they amount to clips."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from marotte.formats.svg.geometry import rectangle, unit_to
from marotte.formats.svg.shapes import box_of, pair
from marotte.formats.svg.styles import Style
from marotte.picture.curves import joined
from marotte.picture.drawing import IDENTITY, Box, Group, Image, Node, Path, Shape, Transform
from marotte.picture.extent import moved_box
from marotte.picture.geometry import bounds, combined, moved_path, polylines

Region = list[list[Path]]  # All that is inside every path of at least one list.

MAX_CLIP_SHAPES = 2000

_MOST_HOLES = 16  # Each is one more clip inside the last.


def clip_region(stencil: Node) -> Region:
    return _merged(paths for paths, _, _ in _covered(stencil, IDENTITY, 1))


def mask_region(stencil: Node, is_alpha: bool) -> tuple[Region, float | None]:
    """The mask as a clip, in which black cuts holes, and its opacity there, or None if that varies."""
    left, top, right, bottom = bounds(stencil) or (0, 0, 0, 0)
    around = rectangle((2 * left - right, 2 * top - bottom, 2 * right - left, 2 * bottom - top))
    region: Region = []
    strengths: set[float | None] = set()
    holes = 0
    for paths, node, opacity in _covered(stencil, IDENTITY, 1):
        if not isinstance(node, Shape) or not isinstance(node.fill, tuple) or node.stroke:
            strengths.add(None)
        else:
            red, green, blue, alpha = node.fill
            light = 1 if is_alpha else 0.2125 * red + 0.7154 * green + 0.0721 * blue
            if light < 0.01 and alpha * opacity == 1 and (holes := holes + 1) <= _MOST_HOLES:
                outside = replace(joined([around, paths[0]]), even_odd=True)
                region = [[*each, outside] for each in _merged(region)]
                continue
            strengths.add(round(light * alpha * opacity, 2))
        region.append(paths)
    return _merged(region), None if len(strengths) > 1 else next(iter(strengths), 1)


def mask_frame(mask: Style, box: Box, port: complex) -> Box:
    """A mask's own region, outside which it hides all. `box` is that of what it masks."""
    is_relative = mask.get("maskUnits") != "userSpaceOnUse"
    whole = 1 + 1j if is_relative else port
    corner, size = (
        pair(mask, "x", "y", whole, -0.1 * whole),
        pair(mask, "width", "height", whole, 1.2 * whole),
    )
    frame = box_of(corner, complex(max(size.real, 0), max(size.imag, 0)))
    return moved_box(unit_to(box), frame) if is_relative else frame


def clipped(node: Node, region: Region) -> Node:
    copies = []
    for paths in region:
        copy = node
        for clip in paths:
            copy = Group((copy,), clip=clip)
        copies.append(copy)
    return copies[0] if len(copies) == 1 else Group(tuple(copies))


def _merged(parts: Iterable[list[Path]]) -> Region:
    """The parts as a region, with paths joined wherever that cuts no hole."""
    region: Region = []
    by_winding: dict[bool, list[Path]] = {}
    for shape, *clips in parts:
        if clips or (shape.even_odd and shape.verbs.count("M") > 1):
            region.append([shape, *clips])
        else:
            lines = (line - line[0] for line in polylines(shape))
            area = sum((line[:-1].conj() * line[1:]).imag.sum() for line in lines)
            by_winding.setdefault(bool(area > 0), []).append(shape)
    return region + [[alike[0] if len(alike) == 1 else joined(alike)] for alike in by_winding.values()]


def _covered(node: Node, transform: Transform, opacity: float) -> Iterator[tuple[list[Path], Node, float]]:
    """Each shape's outline and clips, the shape itself, and how far it is faded."""
    if isinstance(node, Group):
        transform = combined(transform, node.transform)
        own = [moved_path(transform, node.clip)] if node.clip else []
        for child in node.children:
            for paths, shape, faded in _covered(child, transform, opacity * node.opacity):
                yield paths + own, shape, faded
    elif isinstance(node, Image | Shape):
        outline = rectangle(node.box) if isinstance(node, Image) else node.path
        yield [moved_path(transform, outline)], node, opacity
