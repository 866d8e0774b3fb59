"""Where a joint's webbed children part from each other and from their parent."""

from typing import NamedTuple

import numpy as np

from marotte.bodies.skeleton.layout import SkeletonLayout
from marotte.motion.channel import Floats
from marotte.motion.rotations import lengths, unit

_NEAREST, _FARTHEST = 0.1, 0.7  # Of a child's length.
_CLEARANCE = 1.1


class Web(NamedTuple):
    children: list[int]  # Along the row, or anticlockwise round the ring.
    starts: list[float]  # The part of each child that the web takes up.
    end: float  # The part of the parent that it leaves.
    is_circular: bool

    def start(self, child: int) -> float:
        return self.starts[self.children.index(child)] if child in self.children else 0.0

    def facing(self, rings: list[Floats]) -> list[int]:
        """In each child's first ring, the point that is most towards the next and away from the last."""
        middles = np.array([ring.mean(axis=0) for ring in rings])
        onward, back = (unit(np.roll(middles, way, axis=0) - middles) for way in (-1, 1))
        if not self.is_circular:
            onward[-1] = back[0] = 0
        return [
            int((unit(ring - mid) @ way).argmax())
            for ring, mid, way in zip(rings, middles, onward - back, strict=True)
        ]


def web_of(
    layout: SkeletonLayout, joint: int, children: list[int], radius_m: float, radii_m: list[float]
) -> Web:
    """`radius_m` is at the end of the joint's own cover, and `radii_m` at the starts of the children's."""
    is_circular = layout.joints[joint].siblings == "ring" and len(children) > 2
    ways = layout.axes[children, :, 2] @ layout.axes[joint]
    flat = ways[:, :2] if layout.lengths_m[joint] or not is_circular else ways @ _widest(ways)[:2].T
    flat = flat - flat.mean(axis=0)
    order = np.argsort(
        np.arctan2(flat[:, 1], flat[:, 0]) if is_circular else ways @ _widest(ways)[0], kind="stable"
    )
    ways, radii, numbers = ways[order], np.array(radii_m)[order], np.array(children)[order]

    parted_m = (radii + np.roll(radii, -1)) / np.maximum(lengths(ways - np.roll(ways, -1, axis=0)), 1e-6)
    parted_m[-1] *= is_circular
    splay = np.where(ways[:, 2] > 0, lengths(ways[:, :2]), 1)
    starts_m = _CLEARANCE * np.maximum(np.maximum(parted_m, np.roll(parted_m, 1)), radius_m * splay)
    starts = (starts_m / np.maximum(layout.lengths_m[numbers], 1e-9)).clip(_NEAREST, _FARTHEST)
    short_m = float((radii * splay - starts * layout.lengths_m[numbers] * ways[:, 2]).max()) + 0.4 * radius_m
    end = 1 - np.clip(short_m / max(layout.lengths_m[joint], 1e-9), 0, 0.6)
    return Web(numbers.tolist(), starts.tolist(), float(end), is_circular)


def _widest(ways: Floats) -> Floats:
    """Axes as rows, from the one along which the directions differ most. The third points as they do."""
    axes = np.linalg.svd(ways - ways.mean(axis=0))[2]
    axes[2] *= 1 if axes[2] @ ways.sum(axis=0) >= 0 else -1
    axes[1] = np.cross(axes[2], axes[0])
    return np.asarray(axes)
