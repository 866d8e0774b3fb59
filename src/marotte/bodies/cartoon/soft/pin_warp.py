"""Bends a lattice as rigidly as it can, so that some of its points follow pins and others stay.

As in Igarashi's method there are two linear steps. The first lets each vertex turn and scale its
surroundings, smoothly. The second keeps those turns and undoes the scaling.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu
from scipy.spatial import KDTree

from marotte.bodies.cartoon.soft.lattice import Lattice
from marotte.motion.channel import Floats, Indices, Mask
from marotte.picture.curves import Curve

_STIFFNESS = 0.12  # Of the picture's size: the distance over which a turn is spread.
_HOLD = 300.0  # How much harder a held vertex pulls than an edge does.
_CLEAR_SHARE = 0.12  # Of the picture's size, round a moving pin, in which bones hold nothing.


class PinWarp:
    """`moving` and `fixed` are pins at rest. The paint round each of the points `along_bones` stays too."""

    def __init__(self, lattice: Lattice, moving: Curve, fixed: Curve, along_bones: Curve) -> None:
        self._lattice, points, cell = lattice, lattice.points, lattice.cell
        size = max(np.ptp(points.real), np.ptp(points.imag))
        pins = np.append(moving, fixed)
        gaps = np.abs(points[:, None] - pins)
        apart = np.abs(pins[:, None] - moving) + np.eye(len(pins), len(moving)) * size
        apart[: len(moving), 0] = np.minimum(
            apart[: len(moving), 0], np.abs(moving[:, None] - fixed).min(axis=1, initial=size)
        )
        # A pin holds a disc, since a point would pull the paint out into a spike.
        radii = np.minimum(lattice.depths(pins).clip(1.5 * cell), 0.22 * apart.min(axis=1))
        holds = (gaps <= gaps.min(axis=0) + radii) & (gaps <= gaps.min(axis=1, keepdims=True))
        self._moves = holds[:, : len(moving)].astype(float)
        self._arms = points * self._moves.sum(axis=1) - self._moves @ moving  # From a vertex's pin to it.
        spines = np.append(along_bones, _between(fixed, moving))
        is_still = holds[:, len(moving) :].any(axis=1) | _round_spines(lattice, spines, moving, size)
        is_still &= ~self._moves.any(axis=1)

        edges = _edges(lattice)
        count, spans = len(points), np.diff(points[edges]).ravel()
        first, second = (sparse.eye_array(count, format="csr")[edges[:, end]] for end in (0, 1))
        change, mean = second - first, sparse.diags_array(spans / 2) @ (first + second)
        held = sparse.diags_array(np.sqrt(_HOLD) * (is_still | self._moves.any(axis=1)))
        # The unknowns are each vertex's shift, and then its turn and scale less 1.
        turning = sparse.diags_array(size * (np.sqrt(_HOLD) * _STIFFNESS * is_still + 1e-5))
        rules = sparse.block_array(
            [
                [held, -held @ sparse.diags_array(self._arms)],
                [change, -mean],
                [None, _STIFFNESS * size * change],
                [None, turning],
            ],
            format="csr",
        )
        pulls = rules[:count].conj().T @ (np.sqrt(_HOLD) * self._moves + 0j)
        self._turns = splu((rules.conj().T @ rules).tocsc()).solve(pulls)[count:]
        self._spread = (change.T @ mean).tocsr()
        self._solver = splu((change.T @ change + held @ held).tocsc())
        self._last: tuple[Sequence[complex], Floats] = (), np.zeros(0)

    def moved(self, points: Curve, shifts: Sequence[complex]) -> Curve:
        """Where points go when each moving pin has gone so far."""
        if shifts != self._last[0]:
            self._last = shifts, self._motions(np.array(shifts, complex))
        turns, slides = (
            np.ascontiguousarray(self._lattice.interpolated(self._last[1], points)).view(complex).T
        )
        return np.asarray(turns * points + slides)

    def _motions(self, shifts: Curve) -> Floats:
        """For each vertex, x and y of its turn about the sheet's origin, and of its slide after that."""
        turns = np.exp(1j * np.angle(1 + (self._turns * shifts).sum(axis=1)))
        targets = (self._moves * shifts).sum(axis=1) + (turns - 1) * self._arms
        pulls = self._spread @ (turns - 1) + _HOLD * targets
        across, down = self._solver.solve(_rows(pulls)).T
        shifted = across + 1j * down
        return np.column_stack([turns, shifted + (1 - turns) * self._lattice.points]).view(float)


def _between(fixed: Curve, moving: Curve) -> Curve:
    """Points on the lines between neighbouring fixed pins with no other pin between them."""
    pins = np.append(fixed, moving)
    lines = [
        np.linspace(a, b, 16)
        for a, b in combinations(fixed, 2)
        if (np.abs(pins - (a + b) / 2) > 0.499 * abs(b - a)).all()
    ]
    return np.array(lines, complex).ravel()


def _round_spines(lattice: Lattice, spines: Curve, moving: Curve, size: float) -> Mask:
    points = lattice.points[:, None]
    is_near = np.abs(points - spines) <= 0.7 * lattice.depths(spines) + lattice.cell
    return np.asarray(is_near.any(axis=1) & (np.abs(points - moving).min(axis=1) > _CLEAR_SHARE * size))


def _edges(lattice: Lattice) -> Indices:
    """The cells' sides, and ties from each loose piece of paint to where a larger one comes nearest."""
    sides = np.unique(lattice.quads[:, [0, 1, 1, 3, 2, 3, 0, 2]].reshape(-1, 2), axis=0)
    links = sparse.coo_array((np.ones(len(sides)), sides.T), (len(lattice.points),) * 2)
    pieces = connected_components(links, directed=False)[1]
    largest, *others = np.argsort(-np.bincount(pieces), kind="stable")
    edges, tied, rows = [sides], np.flatnonzero(pieces == largest), _rows(lattice.points)
    for piece in others:
        own = np.flatnonzero(pieces == piece)
        gaps, nearest = KDTree(rows[tied]).query(rows[own])
        edges.append(np.column_stack([own, tied[nearest]])[gaps <= gaps.min() + 2 * lattice.cell])
        tied = np.append(tied, own)
    return np.vstack(edges)


def _rows(points: Curve) -> Floats:
    return np.column_stack([points.real, points.imag])
