"""The outlines of SVG's shapes, and the pens that draw them."""

from functools import lru_cache
from typing import Literal

import numpy as np

from marotte.formats.svg.geometry import diagonal, length, lengths, numbers, read_path_data, rectangle
from marotte.formats.svg.styles import Style, font_size
from marotte.picture.curves import ellipse, path, points_of, straight
from marotte.picture.drawing import Box, Group, Node, Paint, Path, Shape, Stroke
from marotte.picture.extent import moved_box
from marotte.picture.geometry import bounds, union

SHAPES = frozenset({"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"})

_CAPS: dict[str | None, Literal["butt", "round", "square"]] = {"round": "round", "square": "square"}
_JOINS: dict[str | None, Literal["miter", "round", "bevel"]] = {"round": "round", "bevel": "bevel"}

_path_data = lru_cache(maxsize=256)(read_path_data)


def pair(style: Style, across: str, down: str, port: complex, default: complex = 0) -> complex:
    """Two lengths, where `port` is 100% of each."""
    em = font_size(style)
    return complex(
        length(style.get(across), default.real, port.real, em),
        length(style.get(down), default.imag, port.imag, em),
    )


def box_of(corner: complex, size: complex) -> Box:
    return corner.real, corner.imag, corner.real + size.real, corner.imag + size.imag


def outline(tag: str, style: Style, port: complex) -> Path | None:
    match tag:
        case "path":
            return _path_data(style.get("d", "").removeprefix("path(").strip("'\") "))
        case "line":
            return path("ML", [pair(style, "x1", "y1", port), pair(style, "x2", "y2", port)])
        case "polyline" | "polygon":
            listed = numbers(style.get("points", ""))
            points = [complex(x, y) for x, y in zip(listed[::2], listed[1::2], strict=False)]
            return straight(np.array(points), is_closed=tag == "polygon") if points else None
    radii = pair(style, "rx", "ry", port, pair(style, "ry", "rx", complex(port.imag, port.real)))
    if tag == "rect":
        return rounded(pair(style, "x", "y", port), pair(style, "width", "height", port), radii)
    if tag == "circle":
        radii = length(style.get("r"), 0, diagonal(port), font_size(style)) * (1 + 1j)
    is_seen = radii.real > 0 and radii.imag > 0
    return ellipse(pair(style, "cx", "cy", port), radii.real, radii.imag) if is_seen else None


def rounded(corner: complex, size: complex, radii: complex) -> Path | None:
    if size.real <= 0 or size.imag <= 0:
        return None
    across, down = min(radii.real, size.real / 2), min(radii.imag, size.imag / 2)
    if across <= 0 or down <= 0:
        return rectangle(box_of(corner, size))
    ring, inner = points_of(ellipse(0, across, down)), size - 2 * complex(across, down)
    centres = corner + complex(across, down) + np.array([inner.real, inner, 1j * inner.imag, 0])
    arcs = [centres[(n + 1) % 4] + ring[3 * n : 3 * n + 4] for n in (3, 0, 1, 2)]
    return path("MLCLCLCLCZ", [arcs[-1][-1], *np.concatenate(arcs)])


def stroked_bounds(node: Node) -> Box | None:
    """With half of each stroke's width all round."""
    if isinstance(node, Group):
        boxes = [box for child in node.children if (box := stroked_bounds(child))]
        return moved_box(node.transform, union(boxes)) if boxes else None
    half = node.stroke.width / 2 if isinstance(node, Shape) and node.stroke else 0
    return (box := bounds(node)) and (box[0] - half, box[1] - half, box[2] + half, box[3] + half)


def pen_width(style: Style, port: complex) -> float:
    return length(style.get("stroke-width"), 1, diagonal(port), font_size(style))


def pen(paint: Paint, style: Style, port: complex) -> Stroke:
    dashes = lengths(style.get("stroke-dasharray", ""), diagonal(port), font_size(style))
    is_dashed = sum(dashes) > 1e-4 and min(dashes) >= 0
    return Stroke(
        paint,
        pen_width(style, port),
        _CAPS.get(style.get("stroke-linecap"), "butt"),
        _JOINS.get(style.get("stroke-linejoin"), "miter"),
        max(length(style.get("stroke-miterlimit"), 4), 1),
        tuple(dashes * (1 + len(dashes) % 2)) if is_dashed else (),
        length(style.get("stroke-dashoffset"), 0, diagonal(port)),
    )
