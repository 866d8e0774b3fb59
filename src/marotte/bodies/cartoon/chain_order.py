"""Reorders, adds or removes a chain's elements, and keeps the others' positions and base points."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from marotte.bodies.cartoon.chain import ChainPoints
from marotte.bodies.cartoon.parts import ORIGIN, Element
from marotte.picture.drawing import Point


def as_point(point: complex) -> Point:
    return round(float(point.real), 2) + 0.0, round(float(point.imag), 2) + 0.0


class ChainLayout:
    """A chain at rest, by its elements' ids."""

    def __init__(self, elements: Sequence[Element]) -> None:
        geometry, ids = ChainPoints(elements, {}), [ORIGIN, *(element.id for element in elements)]
        self.points: dict[int, complex] = dict(zip(ids, geometry.points().tolist(), strict=True))
        self.bases = {own: ids[base] for own, base in zip(ids, geometry.bases, strict=True)}
        self.starts = {own: ids[spot] for own, spot in zip(ids, geometry.spots, strict=True)}

    def add(self, element: Element, base: int, point: complex) -> Element:
        """Registers a new element at `point`, which starts at `base` and moves with it."""
        self.points[element.id], self.bases[element.id], self.starts[element.id] = point, base, base
        return element

    def relinked(
        self, wanted: Sequence[Element], new_ids: Iterator[int], origin: complex = 0
    ) -> tuple[Element, ...]:
        """`wanted`, with gaps and pins that keep each in place. `origin` is the new chain's, in this."""
        points, made, spot = {ORIGIN: origin}, [], ORIGIN

        def present(number: int) -> int:
            while number not in points:
                number = self.bases[number]
            return number

        for element in wanted:
            start, base = self.starts[element.id], present(self.bases[element.id])
            is_in_place = spot == present(start) and points[spot] == self.points[start]
            if element.kind == "line" and not is_in_place:
                gap = Element(next(new_ids), "gap", as_point(self.points[start] - points[present(start)]))
                if gap.by != (0, 0) or spot != present(start):
                    made.append(replace(gap, pin=None if spot == present(start) else present(start)))
                    spot, points[gap.id] = gap.id, self.points[start]
                base = spot if self.bases[element.id] == start else base
            pin = None if base == spot and element.pin is None else base
            points[element.id] = self.points[element.id]
            made.append(replace(element, by=as_point(points[element.id] - points[base]), pin=pin))
            spot = element.id if element.is_vector else spot
        return tuple(made)


def without_idle_gaps(elements: Sequence[Element], needed: set[int]) -> tuple[Element, ...]:
    """The elements without pinned gaps that nothing starts from, is based on or has in `needed`."""
    layout = ChainLayout(elements)
    used = (
        needed
        | {layout.bases[e.id] for e in elements}
        | {layout.starts[e.id] for e in elements if e.kind == "line"}
    )
    return tuple(e for e in elements if e.kind != "gap" or e.pin is None or e.id in used or e.offers)
