"""A picture's or a symbol's elements, compiled so that posing them is a few array operations."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby

import numpy as np

from marotte.bodies.cartoon.marks import CartoonPose
from marotte.bodies.cartoon.parts import ORIGIN, Element
from marotte.motion.channel import Floats
from marotte.picture.curves import Curve
from marotte.picture.drawing import Group, Node, Path, Points, Shape, Stroke, hex_color
from marotte.picture.geometry import placed

Drawer = Callable[[CartoonPose], Node]
# From the pose, every element's point, and the three points of every vector's curve.
_Batch = Callable[[CartoonPose, list[complex], Points], Node]


class ChainPoints:
    """Computes each element's point. Point 0 is the origin, and point n is that of the nth element."""

    def __init__(self, elements: Sequence[Element], index: Mapping[str, int]) -> None:
        self.numbers = {ORIGIN: 0} | {element.id: n for n, element in enumerate(elements, 1)}
        spots, spot = [0], 0
        for number, element in enumerate(elements, 1):
            spots.append(spot)
            spot = number if element.is_vector or element.id < 0 else spot  # Insertions chain too.
        bases = [0, *(spots[n] if e.pin is None else self.numbers[e.pin] for n, e in enumerate(elements, 1))]
        self.spots, self.bases = np.array(spots), np.array(bases)
        self._by = np.array([0, *(complex(*element.by) for element in elements)], complex)
        self._jumps = []  # Pointer jumping: each table reaches twice as far back as the last.
        jump = self.bases
        while jump.any():
            self._jumps.append(jump)
            jump = jump[jump]

        def offering(ending: str, vectors_only: bool) -> tuple[list[int], list[int]]:
            names = ((n, f"{e.label}.{ending}") for n, e in enumerate(elements, 1) if e.offers)
            found = [(n, index[name]) for n, name in names if name in index]
            found = [(n, channel) for n, channel in found if elements[n - 1].is_vector or not vectors_only]
            return [n for n, _ in found], [channel for _, channel in found]

        endings = {"angle": True, "length": True, "x": False, "y": False}
        self._offered = [tuple(np.array(a, np.intp) for a in offering(*ending)) for ending in endings.items()]
        self.is_moving = np.zeros(len(bases), bool)
        self.is_moving[np.concatenate([numbers for numbers, _ in self._offered])] = True
        for jump in self._jumps:
            self.is_moving |= self.is_moving[jump]

    def points(self, values: Floats | None = None) -> Curve:
        """The points as x + yj, from the origin, for these actuator values. By default, at rest."""
        points = self._by.copy()
        if values is not None:
            (turned, angles), (stretched, lengths), (across, xs), (up, ys) = self._offered
            points[turned] *= np.exp(1j * np.radians(values[angles]))
            points[stretched] *= values[lengths]
            points[across] += values[xs]
            points[up] -= 1j * values[ys]
        for jump in self._jumps:
            points += points[jump]
        return points


class Chain:
    def __init__(
        self,
        elements: Sequence[Element],
        index: Mapping[str, int],
        drawer: Callable[[Element], tuple[Drawer, bool]],
    ) -> None:
        """`drawer` returns the function that draws a mark, and whether that depends on the pose."""
        self.elements, self.geometry = elements, ChainPoints(elements, index)
        self._bends = np.array([0, *(element.bend for element in elements)])
        self._drawers = {n: drawer(e) for n, e in enumerate(elements, 1) if not e.is_vector}
        self._batches: list[tuple[_Batch, bool]] = []
        self._static: dict[int, Node] = {}
        numbers = range(1, len(elements) + 1)
        runs = [list(run) for _, run in groupby(numbers, lambda n: elements[n - 1].is_vector)]
        for depth in sorted({element.depth for element in elements}):
            for run in runs:
                if elements[run[0] - 1].is_vector:
                    self._add_vectors(run, depth)
                else:
                    self._add_marks([n for n in run if elements[n - 1].depth == depth])
        self.is_moving = any(is_moving for _, is_moving in self._batches)

    def draw(self, pose: CartoonPose) -> Group:
        points = self.geometry.points(pose.array)
        starts = points[self.geometry.spots]
        bows = (starts + points) / 2 + 2j * self._bends * (points - starts)
        curves = np.column_stack([starts, bows, points]).view(float).reshape(-1, 2)
        listed, static = points.tolist(), self._static
        if not static:
            static.update(
                (n, draw(pose, listed, curves)) for n, (draw, moves) in enumerate(self._batches) if not moves
            )
        return Group(
            tuple([static.get(n) or draw(pose, listed, curves) for n, (draw, _) in enumerate(self._batches)])
        )

    def mark(self, number: int, pose: CartoonPose, at: complex) -> Node:
        element, node = self.elements[number - 1], self._drawers[number][0](pose)
        size, degrees, opacity = element.size, element.angle, 1.0
        if element.offers:
            size *= pose.get(f"{element.label}.scale", 1)
            degrees += pose.get(f"{element.label}.angle", 0)
            opacity = pose.get(f"{element.label}.opacity", 1)
        if (at, size, degrees, opacity) == (0, 1, 0, 1):
            return node
        return Group((node,), placed(at, degrees, size, size), None, opacity)

    def _add_vectors(self, numbers: list[int], depth: int) -> None:
        elements, is_moving = (
            self.elements,
            self.geometry.is_moving | self.geometry.is_moving[self.geometry.spots],
        )
        run_start = numbers[0]
        for number in numbers:  # Fills first, so that no line is covered.
            if elements[number - 1].kind == "gap":
                run_start = number + 1
            elif fill := elements[number - 1].fill:
                if elements[number - 1].depth == depth:
                    moves = is_moving[run_start : number + 1].any()
                    self._batches.append((_filled(run_start, number + 1, fill), moves))
                run_start = number + 1
        own = (n for n in numbers if elements[n - 1].depth == depth)
        lines = [n for n in own if elements[n - 1].kind == "line" and elements[n - 1].color]
        for (color, width), alike in groupby(lines, lambda n: (elements[n - 1].color, elements[n - 1].width)):
            chosen = list(alike)
            self._batches.append((_stroked(chosen, Stroke(hex_color(color), width)), is_moving[chosen].any()))

    def _add_marks(self, numbers: list[int]) -> None:
        def base_of(number: int) -> int:
            """The point that a fixed mark moves with, or a negative key if the mark changes."""
            is_changing = self._drawers[number][1] or self.elements[number - 1].offers
            return -number if is_changing else int(self.geometry.bases[number])

        for base, marks in groupby(numbers, base_of):
            if base < 0:
                self._batches.append((self._changing(-base), True))
            else:
                self._batches.append((self._fixed_marks(base, list(marks)), self.geometry.is_moving[base]))

    def _changing(self, number: int) -> _Batch:
        return lambda pose, points, _: self.mark(number, pose, points[number])

    def _fixed_marks(self, base: int, numbers: list[int]) -> _Batch:
        nodes: tuple[Node, ...] = ()

        def draw(pose: CartoonPose, points: list[complex], _: Points) -> Node:
            nonlocal nodes
            nodes = nodes or tuple(self.mark(n, pose, complex(*self.elements[n - 1].by)) for n in numbers)
            return Group(nodes, (1, 0, 0, 1, points[base].real, points[base].imag))

        return draw


def _stroked(numbers: list[int], stroke: Stroke) -> _Batch:
    verbs, is_one_run = "MQ" * len(numbers), numbers[-1] - numbers[0] == len(numbers) - 1
    rows = (
        slice(3 * numbers[0], 3 * numbers[-1] + 3)
        if is_one_run
        else (3 * np.array(numbers)[:, None] + range(3)).ravel()
    )
    return lambda _, __, curves: Shape(Path(verbs, curves[rows]), None, stroke)


def _filled(first: int, end: int, fill: str) -> _Batch:
    rows = [3 * first, *(3 * number + row for number in range(first, end) for row in (1, 2))]
    verbs, color = "M" + "Q" * (end - first) + "Z", hex_color(fill)
    return lambda _, __, curves: Shape(Path(verbs, curves[rows]), color)
