"""Writes a posed Scene as binary STL for printing: closed shells, in millimetres with Z up."""

import struct
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from marotte.files import replacing
from marotte.motion.channel import Floats, Indices
from marotte.motion.rotations import unit
from marotte.picture.layers import outward_triangles
from marotte.picture.scene import Scene

_TO_PRINTER_MM = 1000 * np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])  # For rows.
_SAME = 1e-6  # Of the model's size.
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def write_stl(path: Path, scene: Scene) -> None:
    """The scene must have a solid mesh."""
    points_m, triangles, is_solid = _welded(scene)
    shells = _components(triangles[:, :2], triangles[:, 1:], len(points_m))[triangles[:, 0]]
    onward = np.roll(triangles, 1, axis=1)
    sides, backwards = triangles * len(points_m) + onward, onward * len(points_m) + triangles
    is_open = np.bincount(shells, ~np.isin(sides, backwards).all(axis=1)) > 0
    triangles = triangles[is_solid | ~is_open[shells]]

    corners = _kept_apart(points_m @ _TO_PRINTER_MM)[triangles]
    facets = np.zeros(len(corners), _FACET)
    facets["corners"] = corners
    facets["normal"] = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    with replacing(path) as partial:
        partial.write_bytes(struct.pack("<80sI", b"Marotte, in millimetres", len(facets)) + facets.tobytes())


def _welded(scene: Scene) -> tuple[Floats, Indices, NDArray[np.bool_]]:
    """Points, triangles, and which are solid. Vertices with the same rest position and weights are merged."""
    meshes = scene.model.meshes
    firsts = np.cumsum([0, *(len(mesh.positions) for mesh in meshes)])
    outward = outward_triangles(scene)
    triangles = np.concatenate([each + first for each, first in zip(outward, firsts, strict=False)])
    is_solid = np.repeat([mesh.is_solid for mesh in meshes], [len(mesh.triangles) for mesh in meshes])
    at_rest = np.concatenate([mesh.morphed(scene.weights)[0] for mesh in meshes])
    followed = np.concatenate(
        [(m.weights * (1.0 + m.nodes)).sum(axis=1) * (1 if m.is_solid else -1) for m in meshes]
    )
    marks = np.column_stack([at_rest / np.abs(at_rest).max(), followed])
    distinct, places = np.unique(marks, axis=0, return_inverse=True)
    pairs = KDTree(distinct).query_pairs(_SAME, output_type="ndarray")
    joined = _components(pairs[:, 0], pairs[:, 1], len(distinct))[places.ravel()]
    points_m = np.zeros((joined.max() + 1, 3))
    points_m[joined] = np.concatenate([scene.posed(mesh)[0] for mesh in meshes])
    triangles = joined[triangles]
    has_area = (triangles != np.roll(triangles, 1, axis=1)).all(axis=1)
    return points_m, triangles[has_area], is_solid[has_area]


def _components(starts: Indices, ends: Indices, count: int) -> Indices:
    links = coo_array((np.ones(starts.size, bool), (starts.ravel(), ends.ravel())), (count, count))
    return np.asarray(connected_components(links, directed=False)[1], np.intp)


def _kept_apart(points: Floats) -> Floats:
    """With coincident points moved very slightly apart, since STL identifies a vertex by its position."""
    points, nudge = points.astype(np.float32), _SAME * np.abs(points).max()
    random = np.random.default_rng(0)
    while len(firsts := np.unique(points, axis=0, return_index=True)[1]) < len(points):
        touching = np.setdiff1d(np.arange(len(points)), firsts)
        points[touching] += nudge * random.normal(size=(len(touching), 3))
    return points.astype(float)
