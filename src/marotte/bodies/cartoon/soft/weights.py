"""How much each bone moves each vertex. Distances are measured through the paint, never across a gap."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.sparse.linalg import splu
from scipy.spatial import KDTree

from marotte.bodies.cartoon.soft.bone_tree import BoneTree
from marotte.bodies.cartoon.soft.lattice import Lattice
from marotte.motion.channel import Floats, Indices
from marotte.picture.curves import Curve

_BLEND = 0.45  # How far a joint's bend fades, in half-widths of the thinner side.
_LEAST_WEIGHT = 0.03
_MOST_SAMPLES = 400  # Along one bone.


def bone_weights(lattice: Lattice, tree: BoneTree, bones: Indices) -> Floats:
    """A row for each vertex, which adds up to 1, and a column for each of `bones`."""
    count = len(lattice.points)
    sides = _pairs(lattice.quads[:, [0, 1, 1, 3, 3, 2, 2, 0]])
    edges = _pairs(lattice.quads[:, [0, 1, 1, 3, 3, 2, 2, 0, 0, 3, 1, 2]])
    owners, radii = _claims(lattice, tree, bones, edges)
    owned = np.eye(len(bones))[owners]
    if not len(seams := sides[owners[sides[:, 0]] != owners[sides[:, 1]]]):
        return np.asarray(owned)
    nearest = _search(lattice.points[seams[:, 0]]).query(_rows(lattice.points))[1]
    fade_cells = np.maximum(_BLEND * radii[seams].min(axis=1)[nearest] / lattice.cell, 0.8)
    links = _links(sides, count)
    links += links.T
    system = sparse.diags_array(links.sum(axis=1) + fade_cells**-2) - links
    weights = (splu(system.tocsc()).solve(owned / fade_cells[:, None] ** 2) - _LEAST_WEIGHT).clip(0)
    weights += 1e-9 * owned
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _claims(lattice: Lattice, tree: BoneTree, bones: Indices, edges: Indices) -> tuple[Indices, Floats]:
    """Each vertex's bone, and the paint's half-width there.

    A bone claims outwards from the widest discs that fit along it, so a thin arm takes little of a fat body.
    """
    points, count = lattice.points, len(lattice.points)
    samples, owners = _samples(tree, bones, lattice.cell)
    radii, (gaps, vertices) = lattice.depths(samples), _search(points).query(_rows(samples))
    for column in range(len(bones)):
        if (own := radii[(owners == column) & (radii > 0)]).size:  # Not as wide as what it merely enters.
            radii[owners == column] = radii[owners == column].clip(0, 1.25 * np.median(own))
    used = np.flatnonzero(gaps <= gaps.min() + lattice.cell)
    samples, owners, radii, vertices = samples[used], owners[used], radii[used], vertices[used]
    head_starts, is_limbs = radii - gaps[used], tree.is_in_limb[bones[owners]]
    found = _first_to_reach(points, edges, vertices, head_starts)
    # What lies wide of a limb, and joins the trunk without crossing that limb, is the trunk's.
    bone = bones[owners[found]]
    is_behind = ((points - tree.starts[bone]) / tree.spans[bone]).real < 0
    is_wide = np.abs(points - samples[found]) > 1.2 * radii[found] + lattice.cell
    is_open = ~is_limbs[found] | is_wide | (is_behind & ~tree.is_in_limb[tree.parents[bone]])
    if len(trunk := np.flatnonzero(~is_limbs)):
        again = _first_to_reach(
            points, edges[is_open[edges].all(axis=1)], vertices[trunk], head_starts[trunk]
        )
        found = np.where(is_limbs[found] & is_open & (again >= 0) & (found >= 0), trunk[again], found)
    if (is_lost := found < 0).any():  # A piece that no bone touches goes whole with what is nearest to it.
        pieces = connected_components(_links(edges, count), directed=False)[1][is_lost]
        away, beside = _search(points[~is_lost]).query(_rows(points[is_lost]))
        closest = np.zeros(pieces.max() + 1, np.intp)
        closest[pieces[np.argsort(-away)]] = beside[np.argsort(-away)]
        found[is_lost] = found[~is_lost][closest[pieces]]
    return owners[found], radii[found]


def _first_to_reach(points: Curve, edges: Indices, vertices: Indices, head_starts: Floats) -> Indices:
    """For each point, which of `vertices` is nearest along the edges, less its head start. -1 for none."""
    sources = len(points) + np.arange(len(vertices))
    ends = np.vstack([edges, np.column_stack([sources, vertices])]).astype(np.int32)
    costs = np.append(np.abs(np.diff(points[edges])), 1 + head_starts.max() - head_starts)
    graph = sparse.csr_array((costs, ends.T), (sources[-1] + 1,) * 2)
    found = dijkstra(graph, False, sources, return_predecessors=True, min_only=True)[2][: len(points)]
    return np.asarray(np.where(found < 0, -1, found - len(points)), np.intp)


def _links(edges: Indices, count: int) -> sparse.coo_array:
    return sparse.coo_array((np.ones(len(edges)), edges.T), (count, count))


def _samples(tree: BoneTree, bones: Indices, spacing: float) -> tuple[Curve, Indices]:
    """Points along each bone, and most of the way from it to its children, with their places in `bones`."""
    runs = []
    for column, bone in enumerate(bones.tolist()):
        start, span = tree.starts[bone], tree.spans[bone]
        runs.append((column, start + 0.08 * span, start + 0.92 * span))
        for joint in tree.starts[tree.parents == bone]:
            foot = start + span * np.clip(((joint - start) / span).real, 0.08, 0.92)
            if abs(joint - start - span) > spacing:
                runs.append((column, foot, foot + 0.7 * (joint - foot)))
    lines = [np.linspace(a, b, min(int(abs(b - a) / spacing) + 2, _MOST_SAMPLES)) for _, a, b in runs]
    return np.concatenate(lines), np.repeat([run[0] for run in runs], [*map(len, lines)])


def _pairs(ends: Indices) -> Indices:
    return np.unique(np.sort(ends.reshape(-1, 2), axis=1), axis=0)


def _rows(points: Curve) -> Floats:
    return np.column_stack([points.real, points.imag])


def _search(points: Curve) -> KDTree:
    return KDTree(_rows(points))
