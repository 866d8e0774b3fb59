"""Rings of vertices round connections, collected one by one and then positioned all at once."""

from typing import NamedTuple

import numpy as np

from marotte.bodies.skeleton.covers import Outline
from marotte.bodies.skeleton.layout import SkeletonLayout
from marotte.motion.channel import Floats, Indices
from marotte.motion.rotations import about, applied, turn_between


class Bend(NamedTuple):
    """A ring near a joint turns part of the way with the joint, and so keeps its size."""

    child: int  # The connection that leaves the joint.
    share: float  # 1 on the joint, where it is half way between the two connections.


STRAIGHT = Bend(-1, 0.0)


class Rings:
    def __init__(self, layout: SkeletonLayout) -> None:
        self._layout, self._count = layout, 0
        self._outlines: list[Outline] = []
        self._rows: list[tuple[float, ...]] = []

    def add(self, owner: int, outline: Outline, girth: float, along_m: float, bend: Bend = STRAIGHT) -> range:
        """Adds a ring, and returns its vertices' indices."""
        self._outlines.append(outline)
        self._rows.append((owner, girth, along_m, *bend))
        self._count += len(outline)
        return range(self._count - len(outline), self._count)

    def placed(self) -> tuple[Floats, Indices, Floats]:
        """Positions; and for each, three connections, with the weights of their starts, ends and helpers."""
        layout, sizes = self._layout, [len(outline) for outline in self._outlines]
        owners, girths, along_m, children, shares = np.array(self._rows, float).reshape(-1, 5).T
        owners, children = owners.astype(np.intp), children.astype(np.intp)
        z, is_before = layout.axes[:, :, 2], (children != owners) & (children >= 0)
        bends = turn_between(z[layout.parents], z)[children] * (shares * (is_before - 0.5))[:, None]
        axes, pivots_m = about(bends) @ layout.axes[owners], layout.lengths_m[owners] * is_before
        middles = layout.starts[owners] + z[owners] * pivots_m[:, None]
        middles += axes[:, :, 2] * (along_m - pivots_m)[:, None]
        points = np.concatenate([np.zeros(0, complex), *self._outlines]).view(float).reshape(-1, 2)
        spokes = applied(np.repeat(axes[:, :, :2] * girths[:, None, None], sizes, axis=0), points)
        far = (along_m / np.maximum(layout.lengths_m[owners], 1e-9)).clip(0, 1)
        weights = np.column_stack([(1 - shares) * (1 - far), (1 - shares) * far, shares])
        connections = np.column_stack([owners, owners, np.where(children < 0, owners, children)])
        middles, connections, weights = (
            np.repeat(each, sizes, axis=0) for each in (middles, connections, weights)
        )
        return middles + spokes, connections, weights
