"""Catmull and Clark's subdivision of a closed surface."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from marotte.motion.channel import Floats, Indices


class Surface(NamedTuple):
    positions: Floats
    faces: Indices  # Four corners, or three and -1.
    owners: Indices
    weights: Any  # A sparse row for each vertex, with a column for each node.

    def triangles(self) -> tuple[Indices, Indices]:
        """The faces as triangles, and the index of each one's face."""
        quads = np.flatnonzero(self.faces[:, 3] >= 0)
        halves = np.concatenate([self.faces[:, :3], self.faces[quads][:, (0, 2, 3)]])
        return halves, np.append(np.arange(len(self.faces)), quads)


def subdivided(surface: Surface) -> Surface:
    """One level of subdivision. Weights are only interpolated: smoothing them would thin the joints."""
    faces, count = surface.faces, len(surface.positions)
    face, corner = np.nonzero(faces >= 0)
    sides = np.bincount(face, minlength=len(faces))
    own, firsts = faces[face, corner], np.arange(len(face)) - corner
    onward, last = own[firsts + (corner + 1) % sides[face]], firsts + (corner - 1) % sides[face]
    keys, edge = np.unique(np.minimum(own, onward) * count + np.maximum(own, onward), return_inverse=True)

    def gathering(rows: Indices, columns: Indices, shape: tuple[int, int]) -> Any:
        """Each row is the mean of its columns."""
        return sparse.csr_array((1 / np.bincount(rows)[rows], (rows, columns)), shape)

    of_faces, of_edges = gathering(face, own, (len(faces), count)), gathering(edge, own, (len(keys), count))
    middles = of_faces @ surface.positions
    edges = (of_edges @ surface.positions + gathering(edge, face, (len(keys), len(faces))) @ middles) / 2
    around = gathering(own, face, (count, len(faces))) @ middles
    around += gathering(own, onward, (count, count)) @ surface.positions
    valences = np.bincount(own)[:, None]
    corners = (around + (valences - 2) * surface.positions) / valences
    return Surface(
        np.concatenate([corners, edges, middles]),
        np.column_stack([own, count + edge, count + len(keys) + face, count + edge[last]]),
        surface.owners[face],
        sparse.vstack([surface.weights, of_edges @ surface.weights, of_faces @ surface.weights], "csr"),
    )
