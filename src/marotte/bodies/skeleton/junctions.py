"""How the covers round each joint meet: which go straight on, which are webbed, and which stand apart."""

from math import acos, radians
from typing import NamedTuple

import numpy as np

from marotte.bodies.skeleton.layout import SkeletonLayout

_ONWARD = radians(55)  # Among siblings, one that turns further is a branch.
_CLEARLY = radians(10)  # And it must lead the others by this, or one of a mirrored pair would be chosen.
_FOLDED = radians(160)


class Span(NamedTuple):
    """The part of a cover that lies on one connection of a spine, or all of it."""

    first: int  # The connection whose cover it is.
    start: float
    end: float
    girths: tuple[float, float]


class Junctions:
    """How the covers meet at each joint. A connection has the number of its child joint."""

    def __init__(self, layout: SkeletonLayout) -> None:
        self._layout = layout
        self.onward: dict[int, int] = {}  # From a connection to the one whose cover is averaged with its.
        self.webs: dict[int, list[int]] = {}  # From a joint to its webbed children.
        self.spans: dict[int, Span] = {}
        self._covered = [bool(joint.parent and joint.cover) for joint in layout.joints]
        z = layout.axes[:, :, 2]
        bends = [acos(cosine) for cosine in (z * z[layout.parents]).sum(axis=1).clip(-1, 1).tolist()]
        for number, (name, joint) in enumerate(zip(layout.names, layout.joints, strict=True)):
            children = [layout.numbers[child] for child in layout.children[name]]
            children = sorted((n for n in children if not layout.joints[n].apart), key=bends.__getitem__)
            covered = [child for child in children if self._covered[child]]
            rivals = children if joint.spinal else covered  # A spine's next connection needs no cover.
            if joint.siblings != "pipes" and len(covered) > 1:
                self.webs[number] = covered
            elif rivals and self._covered[number] and _leads([bends[child] for child in rivals[:2]]):
                self.onward[number], self._covered[rivals[0]] = rivals[0], True
        for number, is_covered in enumerate(self._covered):
            if is_covered and number not in self.spans:
                self._spread(number)

    def _spread(self, first: int) -> None:
        joints, run = self._layout.joints, [first]
        while joints[run[-1]].spinal and run[-1] in self.onward:
            run.append(self.onward[run[-1]])
        low, high = joints[first].girths[0], joints[run[-1]].girths[1]
        reached = np.cumsum(self._layout.lengths_m[run] + 1e-9) if run[1:] else np.ones(1)
        marks = [0.0, *(reached / reached[-1]).tolist()]
        for number, start, end in zip(run, marks, marks[1:], strict=False):
            self.spans[number] = Span(
                first, start, end, (low + (high - low) * start, low + (high - low) * end)
            )


def _leads(bends: list[float]) -> bool:
    return bends[0] < _FOLDED if len(bends) == 1 else bends[0] < min(_ONWARD, bends[1] - _CLEARLY)
