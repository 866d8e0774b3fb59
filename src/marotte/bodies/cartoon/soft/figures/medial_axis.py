"""The lines that run along the middle of a silhouette to its tips. A point is x + yj, in its pixels."""

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra

from marotte.motion.channel import Floats, Indices, Mask
from marotte.picture.curves import Curve

_MOST_TIPS = 32


class MedialAxis:
    """`mask` is all one piece. Its pixels are numbered, and a route is a list of those numbers."""

    def __init__(self, mask: Mask) -> None:
        mask = np.pad(mask, 1)
        rows, columns = np.nonzero(mask)
        self.points: Curve = columns - 0.5 + 1j * (rows - 0.5)
        self.radii: Floats = ndimage.distance_transform_edt(mask)[rows, columns]
        numbers = np.full(mask.shape, -1, np.int32)
        numbers[mask] = np.arange(len(rows))
        beside = np.array([numbers[rows + y, columns + x] for y, x in ((0, 1), (1, -1), (1, 0), (1, 1))])
        self._ends = np.nonzero(beside >= 0)[1].astype(np.int32), beside[beside >= 0]
        self._lengths = np.abs(self.points[self._ends[0]] - self.points[self._ends[1]])

    def branches(self, root: int, least_reach: float) -> list[tuple[Indices, float]]:
        """A route from `root` to each tip, and how far that stands out from the routes before it."""
        middling = self._graph(self._lengths / (self.radii[self._ends[0]] + self.radii[self._ends[1]]) ** 3)
        self._before = dijkstra(middling, False, root, return_predecessors=True)[1]
        plain, route = self._graph(self._lengths), np.array([root])
        is_covered, found = np.zeros(len(self.points), bool), list[tuple[Indices, float]]()
        while len(found) < _MOST_TIPS:
            for pixel in route[~is_covered[route] | (np.arange(len(route)) % 3 == 0)]:
                is_covered |= np.abs(self.points - self.points[pixel]) <= self.radii[pixel]
            reaches = dijkstra(plain, False, np.flatnonzero(is_covered), min_only=True)
            if reaches[tip := int(reaches.argmax())] < least_reach:
                break
            found.append(
                (route := self._merged(self.route(tip), [each for each, _ in found]), float(reaches[tip]))
            )
        return found

    def route(self, tip: int) -> Indices:
        """From the root that `branches` was last given."""
        back = [tip]
        while self._before[back[-1]] >= 0:
            back.append(self._before[back[-1]])
        return np.array(back[::-1], np.intp)

    def _merged(self, route: Indices, earlier: list[Indices]) -> Indices:
        """It takes an earlier route's own pixels for as long as it runs side by side with that."""
        best, best_count = route, 0
        for other in earlier:
            gaps = np.abs(self.points[route, None] - self.points[other])
            if (count := int((gaps.min(axis=1) < 1.1).cumprod().sum())) > best_count:
                best, best_count = np.append(other[: gaps[count - 1].argmin() + 1], route[count:]), count
        return best

    def _graph(self, costs: Floats) -> sparse.csr_array:
        return sparse.csr_array((costs, self._ends), (len(self.points),) * 2)


def shared_steps(first: Indices, second: Indices) -> int:
    """How many pixels two routes from one root have in common."""
    count = min(len(first), len(second))
    return int((first[:count] == second[:count]).sum())
