"""Which facets are seen, and in what order to paint them.

Sorting by depth goes wrong where surfaces cross, as an eye does its head. Samples show where, and the facets
there are halved until the order is right.
"""

import numpy as np

from marotte.film.vector.facets import DEPTH, Facets, X, Y, halved, sampled, together
from marotte.motion.channel import Floats, Indices, Mask

_SHORTEST_SIDE = 1.5  # In samples.
_MOST_HALVINGS = 12


def layered(facets: Facets, width: int, height: int) -> tuple[Facets, Indices, Floats]:
    """The visible facets, a layer for each that is above all that it hides, and each sample's depth."""
    owners, samples, depths = sampled(facets, width, height)
    nearest, fronts = np.full(width * height, np.inf), np.zeros(width * height, np.intp)
    np.minimum.at(nearest, samples, depths)
    is_front = depths == nearest[samples]
    for halvings in range(_MOST_HALVINGS + 1):
        is_seen = np.bincount(owners[is_front], minlength=len(facets.tags)) > 0
        facets, kept = facets.where(is_seen), is_seen[owners]
        owners, samples, is_front = (is_seen.cumsum() - 1)[owners[kept]], samples[kept], is_front[kept]
        fronts[samples[is_front]] = owners[is_front]
        hidden, hiding = owners[~is_front], fronts[samples[~is_front]]
        middles = facets.corners[..., DEPTH].mean(axis=1)
        is_wrong = middles[hidden] <= middles[hiding]
        chosen = np.union1d(hidden[is_wrong], hiding[is_wrong])
        chosen = chosen[facets.where(chosen).sides().max(axis=1) > _SHORTEST_SIDE]
        if not len(chosen) or halvings == _MOST_HALVINGS:
            break
        facets, owners = _with_halves(facets, chosen, owners, samples, width)
    return facets, _layers(len(facets.tags), hidden[~is_wrong], hiding[~is_wrong]), nearest


def are_in_front(facets: Facets, nearest: Floats, width: int, height: int) -> Mask:
    """Whether most of each facet is nearer than `nearest`. One that covers no sample goes by its middle."""
    owners, samples, depths = sampled(facets, width, height)
    votes = np.bincount(owners, np.where(depths <= nearest[samples], 1, -1), len(facets.tags))
    middles = facets.corners.mean(axis=1)
    under = middles[:, :2].astype(np.intp).clip(0, (width - 1, height - 1)) @ (1, width)
    return np.where(votes, votes > 0, middles[:, DEPTH] <= nearest[under])


def _with_halves(
    facets: Facets, chosen: Indices, owners: Indices, samples: Indices, width: int
) -> tuple[Facets, Indices]:
    """Appends the halves of the chosen facets, and reassigns those facets' samples to them."""
    (first, second), count = halved(facets.where(chosen)), len(facets.tags)
    places = np.full(count, -1)
    places[chosen] = np.arange(len(chosen))
    moving = np.flatnonzero(places[owners] >= 0)
    halves = places[owners[moving]]
    start, end, apex = (first.corners[..., X] + 1j * first.corners[..., Y])[halves].T
    spots = samples[moving] % width + 0.5 + 1j * (samples[moving] // width + 0.5)
    spot_sides, apex_sides = (((each - start) * (end - start).conj()).imag for each in (spots, apex))
    owners = owners.copy()
    owners[moving] = count + halves + len(chosen) * (spot_sides * apex_sides < 0)
    return together(facets, first, second), owners


def _layers(count: int, hidden: Indices, hiding: Indices) -> Indices:
    hidden, hiding = np.divmod(np.unique(hidden * count + hiding), count)
    layers = np.zeros(count, np.intp)
    while (layers[hiding] <= layers[hidden]).any():
        np.maximum.at(layers, hiding, layers[hidden] + 1)
    return layers
