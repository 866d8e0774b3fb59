"""A skeleton's covers as skinned meshes, one for each colour and texture."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from marotte.bodies.skeleton.cage import Cage
from marotte.bodies.skeleton.layout import SkeletonLayout
from marotte.bodies.skeleton.subdivision import Surface, subdivided
from marotte.motion.channel import Floats, Indices
from marotte.motion.rotations import applied, unit
from marotte.picture.art import Art
from marotte.picture.drawing import hex_color
from marotte.picture.scene import Material, Mesh

INFLUENCES = 4


def surface_of(cage: Cage, nodes: Indices, smoothing: int) -> Surface:
    """`nodes` has a row for each connection: the node of its start, of its end, and its helper."""
    columns, rows = nodes[cage.connections, (0, 1, 2)].ravel(), np.repeat(np.arange(len(cage.positions)), 3)
    shape = len(cage.positions), int(nodes.max(initial=0)) + 1
    weights = sparse.csr_array((cage.weights.ravel(), (rows, columns)), shape)
    weights.eliminate_zeros()
    surface = Surface(cage.positions, cage.faces, cage.owners, weights)
    for _ in range(smoothing if len(cage.faces) else 0):
        surface = subdivided(surface)
    return surface


def meshes_of(
    surface: Surface, cage: Cage, layout: SkeletonLayout, art: Art, is_smoothed: bool
) -> Iterator[Mesh]:
    triangles, faces = surface.triangles()
    corners = np.where(surface.faces < 0, surface.faces[:, :1], surface.faces)
    a, b, c, d = surface.positions[corners.T]
    areas = np.cross(c - a, d - b)
    spread = (np.bincount(corners.ravel(), np.repeat(area, 4), len(surface.positions)) for area in areas.T)
    normals = _directions(np.column_stack([*spread])) if is_smoothed else None
    nodes, weights = _strongest(surface.weights)
    positions, owners = surface.positions.astype(np.float32), surface.owners[faces]

    looks = [
        (joint.color, joint.texture) for joint in (layout.joints[span.first] for span in cage.spans.values())
    ]
    kinds, kind_of = [*dict.fromkeys(looks)], np.zeros(len(layout.names), np.intp)
    kind_of[[*cage.spans]] = [*map(kinds.index, looks)]
    kind_of = kind_of[owners]
    for kind, (color, texture) in enumerate(kinds):
        own = triangles[chosen := kind_of == kind]
        if texture or normals is None:  # Its corners differ from face to face.
            used, indices = own.ravel(), np.arange(own.size)
        else:
            is_used = np.bincount(own.ravel(), minlength=len(positions)) > 0
            used, indices = np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[own]
        yield Mesh(
            positions[used],
            np.repeat(_directions(areas[faces[chosen]]), 3, axis=0) if normals is None else normals[used],
            indices.astype(np.uint32).reshape(-1, 3),
            nodes[used],
            weights[used],
            Material(hex_color(color)[:3], art.image(texture).pixels if texture else None),
            _uvs(surface.positions[own], owners[chosen], cage, layout) if texture else None,
        )


def _directions(vectors: Floats) -> Any:
    return np.where(vectors.any(axis=1, keepdims=True), unit(vectors), (0, 1, 0)).astype(np.float32)


def _strongest(weights: Any) -> tuple[Any, Any]:
    counts = np.diff(weights.indptr)
    rows, order = np.repeat(np.arange(len(counts)), counts), np.arange(weights.nnz)
    crowded = np.flatnonzero(counts[rows] > INFLUENCES)
    order[crowded] = crowded[np.lexsort((-weights.data[crowded], rows[crowded]))]
    ranks = np.arange(weights.nnz) - weights.indptr[rows]
    kept, place = order[ranks < INFLUENCES], (rows * INFLUENCES + ranks)[ranks < INFLUENCES]
    nodes, shares = (np.zeros((len(counts), INFLUENCES), kind) for kind in (np.uint16, np.float32))
    nodes.ravel()[place], shares.ravel()[place] = weights.indices[kept], weights.data[kept]
    return nodes, shares / (shares @ np.ones((INFLUENCES, 1), np.float32))


def _uvs(corners: Floats, owners: Indices, cage: Cage, layout: SkeletonLayout) -> Any:
    """UVs that wrap a texture once round a cover and over its ends, with its middle towards Y."""
    marks = np.zeros((len(layout.names), 2))
    marks[[*cage.spans]] = [(span.start, span.end) for span in cage.spans.values()]
    firsts = np.zeros(len(marks), np.intp)
    firsts[[*cage.spans]] = [span.first for span in cage.spans.values()]
    own = applied(layout.axes[owners].swapaxes(1, 2)[:, None], corners - layout.starts[owners, None])
    across = 0.5 + np.arctan2(-own[..., 0], own[..., 1]) / (2 * np.pi)
    middle = 0.5 + np.arctan2(-own[..., 0].sum(axis=1), own[..., 1].sum(axis=1))[:, None] / (2 * np.pi)
    across -= np.round(across - middle)  # So that no triangle runs the long way round.
    start, end = marks[owners].T[..., None]
    along = start + (end - start) * own[..., 2] / np.maximum(layout.lengths_m[owners, None], 1e-6)
    covers = firsts[owners]
    low, high = np.full(len(marks), np.inf), np.full(len(marks), -np.inf)
    np.minimum.at(low, covers, along.min(axis=1))
    np.maximum.at(high, covers, along.max(axis=1))
    along = (along - low[covers, None]) / np.maximum(high - low, 1e-9)[covers, None]
    return np.stack([across, 1 - along.clip(0.002, 0.998)], axis=-1).reshape(-1, 2).astype(np.float32)
