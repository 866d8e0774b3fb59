"""Patterns, as their tiles. Figma writes every image as a pattern of one tile."""

from collections.abc import Callable, Sequence
from math import ceil, floor
from xml.etree.ElementTree import Element

from marotte.formats.svg.geometry import fitted, rectangle, unit_to, view_box
from marotte.formats.svg.shapes import box_of, pair
from marotte.formats.svg.transforms import read_transform
from marotte.picture.drawing import IDENTITY, Box, Group, Node
from marotte.picture.geometry import corners_of, inverted, moved, moved_point, placed

MAX_TILES = 4096


def tiled(
    href_chain: Sequence[Element], box: Box, port: complex, contents: Callable[[Element], Node]
) -> Group | None:
    """The pattern's tiles that cover `box`. None if that takes over `MAX_TILES`."""
    own = {key: value for element in reversed(href_chain) for key, value in element.attrib.items()}
    is_relative, stretch = own.get("patternUnits") != "userSpaceOnUse", (*unit_to(box)[:4], 0.0, 0.0)
    whole = 1 + 1j if is_relative else port
    corner, size = pair(own, "x", "y", whole), pair(own, "width", "height", whole)
    if is_relative:
        corner, size = moved_point(unit_to(box), corner), moved_point(stretch, size)
    if size.real < 1e-9 or size.imag < 1e-9:
        return Group(())
    transform, frame = read_transform(own.get("patternTransform", "")), box_of(0, size)
    corners = moved(inverted(transform), corners_of(box)) - corner
    columns, rows = (
        range(floor(each.min() + 1e-6), ceil(each.max() - 1e-6))
        for each in (corners.real / size.real, corners.imag / size.imag)
    )
    if max(columns.stop - columns.start, 1) * max(rows.stop - rows.start, 1) > MAX_TILES:
        return None
    if view := view_box(own.get("viewBox", "")):
        inner = fitted(view, frame, own.get("preserveAspectRatio", ""))
    else:
        inner = stretch if own.get("patternContentUnits") == "objectBoundingBox" else IDENTITY
    tile, clip = Group((contents(next(filter(len, href_chain), href_chain[0])),), inner), rectangle(frame)
    places = (corner + complex(x * size.real, y * size.imag) for y in rows for x in columns)
    return Group(tuple(Group((tile,), placed(at), clip) for at in places), transform)
