"""Faces between loops of vertices. A face is four corners, anticlockwise from outside, or three and -1."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from marotte.motion.channel import Indices

Loop = Sequence[int]  # Anticlockwise, looking back from the child.


@cache
def _band(first: int, second: int) -> Indices:
    """The faces between two loops of these lengths, as indices into the two loops end to end."""
    steps = max(first, second)
    if second == 1:
        return np.array([(n, (n + 1) % first, first, -1) for n in range(first)])
    faces = []
    for step in range(steps):
        (a, next_a), (b, next_b) = (
            [(2 * each * count + steps) // (2 * steps) % count for each in (step, step + 1)]
            for count in (first, second)
        )
        corners = [*dict.fromkeys((a, next_a, first + next_b, first + b))]
        faces.append([*corners, -1][:4])
    return np.array(faces)


class Stitches:
    """Collects bands of faces. Those of one pattern are built together, which is far quicker."""

    def __init__(self) -> None:
        self._bands: dict[tuple[int, int], tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))

    def band(self, first: Loop, second: Loop, owner: int) -> None:
        """Joins two loops, the parent's side first, at their first vertices. Either may be one vertex."""
        vertices, owners = self._bands[len(first), len(second)]
        vertices += first
        vertices += second
        owners.append(owner)

    def quad(self, corners: Loop, owner: int) -> None:
        self.band(corners, (), owner)

    def faces(self) -> tuple[Indices, Indices]:
        """All the faces, and the owner of each."""
        faces, face_owners = [np.zeros((0, 4), np.intp)], [np.zeros(0, np.intp)]
        for (first, second), (vertices, owners) in self._bands.items():
            pattern = _band(first, second) if second else np.arange(4)[None]
            loops = np.column_stack([np.reshape(vertices, (len(owners), -1)), np.full(len(owners), -1)])
            faces.append(loops[:, pattern].reshape(-1, 4))
            face_owners.append(np.repeat(owners, len(pattern)))
        return np.concatenate(faces), np.concatenate(face_owners)


def webbed(rings: list[Loop], facing: list[int], is_circular: bool) -> tuple[list[Loop], list[Loop]]:
    """The quads between neighbouring rings, and the loops that are left open: the outer, and any inner.

    Each ring has a multiple of four vertices, and `facing` is the one of them nearest the next ring.
    """
    onward = {vertex: ring[(n + 1) % len(ring)] for ring in rings for n, vertex in enumerate(ring)}
    span = len(rings[0]) // 4

    def arc(number: int, turn: int) -> list[int]:
        first = facing[number] + turn * span - span // 2
        return [rings[number][(first + n) % len(rings[number])] for n in range(span + 1)]

    quads: list[Loop] = []
    for number in range(len(rings) - (not is_circular)):
        ours, theirs = arc(number, 0), arc((number + 1) % len(rings), 2)[::-1]
        quads += [(ours[n + 1], ours[n], theirs[n], theirs[n + 1]) for n in range(span)]
        onward[ours[0]], onward[theirs[-1]] = theirs[0], ours[-1]
    loops: list[Loop] = []
    for start in (arc(0, 0)[0], arc(0, 0)[-1])[: 1 + is_circular]:
        loop = [start]
        while (vertex := onward[loop[-1]]) != start:
            loop.append(vertex)
        loops.append(loop)
    return quads, loops
