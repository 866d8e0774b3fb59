"""One picture's soft surface: where its bones, its pins and its swing take any point of it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from marotte.bodies.cartoon.soft.bone_tree import BoneTree, PosedBones
from marotte.bodies.cartoon.soft.lattice import MOST_CELLS, Lattice
from marotte.bodies.cartoon.soft.pieces import Pieces
from marotte.bodies.cartoon.soft.pin_warp import PinWarp
from marotte.bodies.cartoon.soft.skinning import SkinnedPoints
from marotte.bodies.cartoon.soft.weights import bone_weights
from marotte.motion.channel import Floats
from marotte.picture.curves import Curve
from marotte.picture.drawing import Node

_TIP_SWING = 1.4  # Its far end turns this many times its swing, and its pivot not at all.
_DANGLING_CELLS, _PINNED_CELLS = 300, 1200
_STILL_SHARE, _FADING_SHARE = 0.08, 0.5  # Of its reach, round a fixed pin: no swing, and then more and more.


class SkinPose(NamedTuple):
    bones: PosedBones | None  # Those of the skin, in its order. None if they do not bend it.
    swing_radians: float
    pin_shifts: tuple[complex, ...] = ()  # Of the pins that move. Empty if none has.


class SkinPins(NamedTuple):
    moving: tuple[complex, ...] = ()
    fixed: tuple[complex, ...] = ()


Mover = Callable[[SkinPose], Curve]


class SoftSkin:
    """Points are on the sheet, as is `rest`, the picture. `pivot` is None unless it dangles."""

    def __init__(
        self,
        rest: Node,
        tree: BoneTree,
        bones: Sequence[str],
        pivot: complex | None,
        least_cell: float,
        pins: SkinPins,
        pieces: Callable[[], Pieces | None],
    ) -> None:
        self._pieces = pieces
        self.bones = np.array([tree.numbers[name] for name in dict.fromkeys(bones)], np.intp)
        self._rest, self._tree, self.pivot, self._least_cell = rest, tree, pivot, least_cell
        self._pins, self.is_supple = pins, pivot is not None or bool(pins.moving)

    @cached_property
    def lattice(self) -> Lattice:
        cells = MOST_CELLS if len(self.bones) > 1 else _PINNED_CELLS if self._pins.moving else _DANGLING_CELLS
        return Lattice(self._rest, self._least_cell, cells)

    @cached_property
    def weights(self) -> Floats:
        """A row for each of the lattice's vertices, and a column for each bone."""
        if len(self.bones) < 2:
            return np.ones((len(self.lattice.points), len(self.bones)))
        return bone_weights(self.lattice, self._tree, self.bones)

    @property
    def pieces(self) -> Pieces | None:
        """None unless it has both a trunk and an arm or a leg."""
        return self._pieces()

    def weights_at(self, points: Curve) -> Floats:
        if len(self.bones) < 2:
            return np.ones((len(points), len(self.bones)))
        return (
            self.pieces.weights_at(points) if self.pieces else self.lattice.interpolated(self.weights, points)
        )

    def swing_shares(self, points: Curve) -> Floats:
        """How much of the swing turns each point about the pivot."""
        if self.pivot is None:
            return np.zeros(len(points))
        gaps = np.abs(points[:, None] - np.array(self._pins.fixed)).min(axis=1, initial=np.inf)
        freedom = np.sin(np.pi / 2 * ((gaps / self._reach - _STILL_SHARE) / _FADING_SHARE).clip(0, 1)) ** 2
        return np.asarray(_TIP_SWING * np.minimum(np.abs(points - self.pivot) / self._reach, 1) * freedom)

    def mover(self, points: Curve, weights: Floats) -> Mover:
        """A function from a pose to where these points are in it."""
        starts, ways = self._tree.starts[self.bones], self._tree.ways[self.bones]
        skinned, shares = SkinnedPoints(points, weights, starts, ways), self.swing_shares(points)

        def moved(pose: SkinPose) -> Curve:
            bent = self._warp.moved(points, pose.pin_shifts) if pose.pin_shifts else points
            if pose.swing_radians and self.pivot is not None:
                bent = self.pivot + (bent - self.pivot) * np.exp(1j * pose.swing_radians * shares)
            if pose.bones is None:
                return bent
            return (skinned if bent is points else SkinnedPoints(bent, weights, starts, ways)).moved(
                pose.bones
            )

        return moved

    @cached_property
    def _warp(self) -> PinWarp:
        along = self._tree.starts[self.bones, None] + self._tree.spans[self.bones, None] * np.linspace(
            0, 1, 12
        )
        moving, fixed = (np.array(each, complex) for each in self._pins)
        return PinWarp(self.lattice, moving, fixed, along.ravel())

    @cached_property
    def _reach(self) -> float:
        return max(float(np.abs(self.lattice.points - (self.pivot or 0)).max()), 1e-6)
