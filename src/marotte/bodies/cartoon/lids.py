"""Eyelids for a drawn eye, cut to the shape of its white and coloured like the skin around it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from marotte.picture.curves import joined, path
from marotte.picture.drawing import (
    IDENTITY,
    Box,
    Group,
    Node,
    Paint,
    Path,
    Shape,
    Stroke,
    Transform,
    hex_color,
)
from marotte.picture.geometry import (
    bounds,
    combined,
    middle,
    moved_path,
    outlines,
    placed,
    size_of,
    solid_fills,
)

_LASHES = hex_color("#1c1a22")
_LIGHT = 0.75
_WIDEST_OUTLINE = 0.15  # Of the eye's size.
_MEETING = 0.62  # How far down the eye the lids meet, at its corners.
_SAG = 0.15  # Of the eye's height.


@dataclass(frozen=True)
class Lids:
    white: Shape
    transform: Transform  # From the white's coordinates to those of the eye's picture.
    box: Box  # In the latter.
    skin: Paint
    # Other shapes that outline the white, to be painted again over the lids.
    outlines_behind: tuple[Node, ...]
    outlines_in_front: tuple[Node, ...]

    def drawn(self, shut: float, slant: float) -> tuple[Node, ...]:
        """The lids, `shut` from 0 to 1. `slant` lowers the upper lid's right end, from -1 to 1."""
        left, top, _, _ = self.box
        size, rising = size_of(self.box), max(shut - 0.5, 0) * 2

        def edge(down: float, sag: float, drop: float, closed_at: float | None = None) -> Path:
            shares = [-0.1 + 1j * (down - drop), 0.5 + 1j * (down + 2 * sag), 1.1 + 1j * (down + drop)]
            ends = [] if closed_at is None else [1.1 + 1j * closed_at, -0.1 + 1j * closed_at]
            points = np.array(shares + ends)
            points = complex(left, top) + points.real * size.real + 1j * points.imag * size.imag
            return path("MQLLZ" if ends else "MQ", points)

        upper = _MEETING * shut, _SAG * (2 * shut - 1) * shut, 0.45 * slant
        lids = (
            Shape(edge(1 - (1 - _MEETING) * rising, _SAG, 0, 1.5), self.skin),
            Shape(edge(*upper, -0.5), self.skin),
            Shape(edge(*upper), stroke=Stroke(_LASHES, 0.04 * max(size.real, size.imag))),
        )
        white = moved_path(self.transform, self.white.path)
        # Lids that ended at the white's own edge would leave a light fringe.
        grown = moved_path(
            combined(placed(middle(self.box), 0, 1.05, 1.05), placed(-middle(self.box))), white
        )
        if self.white.stroke:
            own = Group((Shape(self.white.path, stroke=self.white.stroke),), self.transform)
            return Group(lids, clip=white), own, *self.outlines_in_front
        rim = replace(joined([grown, white]), even_odd=True)
        behind = (Group(self.outlines_behind, clip=rim),) if self.outlines_behind else ()
        return Group(lids, clip=grown), *behind, *self.outlines_in_front


def find_lids(eye: Node, beneath: Iterable[Node], skin_at: complex) -> Lids | None:
    """Lids for an eye with one white on skin, or None. `beneath` is from the front to the back."""
    if not (whole := bounds(eye)):
        return None
    for shape, transform, color in solid_fills(eye):
        box = bounds(shape, transform)
        if box and min(color[:3]) > _LIGHT and size_of(box).real > 0.6 * size_of(whole).real:
            behind = [*beneath]
            under = (fill for node in behind for fill in reversed([*solid_fills(node)]))
            skins = (tint for each, place, tint in under if _is_skin(Group((each,), place), skin_at, box))
            if (skin := next(skins, None)) is None:
                return None
            shapes = [each for node in (*reversed(behind), eye) for each in _shapes(node, IDENTITY)]
            at = next(
                n for n, each in enumerate(shapes) if (each.children[0], each.transform) == (shape, transform)
            )
            back = tuple(each for each in shapes[:at] if _is_outline(each, box))
            front = tuple(e for e in shapes[at + 1 :] if _is_outline(e, box) and not _covers(e, middle(box)))
            return Lids(shape, transform, box, skin, back, front)
    return None


def _shapes(node: Node, transform: Transform) -> Iterator[Group]:
    """Each shape in a group of its own with its whole transform, in painting order."""
    if isinstance(node, Shape):
        yield Group((node,), transform)
    elif isinstance(node, Group) and node.opacity > 0:
        for child in node.children:
            for each in _shapes(child, combined(transform, node.transform)):
                yield replace(each, opacity=each.opacity * node.opacity)


def _is_outline(node: Node, white: Box) -> bool:
    """Whether it is about as large as the white, in its place, and not light itself."""
    if not (box := bounds(node)) or any(min(color[:3]) > _LIGHT for _, _, color in solid_fills(node)):
        return False
    return bool(np.abs(np.subtract(box, white)).max() < _WIDEST_OUTLINE * abs(size_of(white)) / 2**0.5)


def _is_skin(node: Node, point: complex, white: Box) -> bool:
    box = bounds(node)
    return (
        box is not None
        and size_of(box).real >= 1.5 * size_of(white).real
        and _winding_number(node, point) != 0
    )


def _covers(node: Node, point: complex) -> bool:
    """Whether it is filled at the point by the even-odd rule, so that a ring's hole never counts."""
    return _winding_number(node, point) % 2 == 1


def _winding_number(node: Node, point: complex) -> int:
    """The winding number of its filled lines round the point."""
    spokes = (np.append(line, line[0]) - point for line, is_filled in outlines(node) if is_filled)
    return round(float(sum(np.angle(each[1:] * each[:-1].conj()).sum() for each in spokes)) / (2 * np.pi))
