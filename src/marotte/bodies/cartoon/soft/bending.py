"""Bends the nodes of a drawing with a skin. Images become meshes, and paths stay paths."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from math import inf

import numpy as np

from marotte.bodies.cartoon.soft.lattice import Lattice
from marotte.bodies.cartoon.soft.pieces import Piece
from marotte.bodies.cartoon.soft.skin import Mover, SkinPose, SoftSkin
from marotte.motion.channel import Floats
from marotte.picture.curves import Curve, points_of
from marotte.picture.drawing import (
    IDENTITY,
    POINTS_PER_VERB,
    Group,
    Image,
    MeshedImage,
    Node,
    Path,
    Points,
    Shape,
    Transform,
    WarpedImage,
)
from marotte.picture.geometry import bounds, combined, inverted, middle, moved, size_of

Ranks = tuple[float, ...]  # For each of a skin's bones. What a higher one moves is painted later.
_Bend = Callable[[SkinPose, Ranks], Node]

_PROBES = np.add.outer(np.linspace(-0.5, 0.5, 7), np.linspace(-0.5j, 0.5j, 7)).ravel()
_PIECE_CELLS = 4  # The longest piece of a bent path.
_MOST_PIECES = 48  # Of one segment.


class NodeBender:
    """Keeps what it has worked out of a node for as long as it is given that node again."""

    def __init__(self, skin: SoftSkin, to_sheet: Transform) -> None:
        self._skin, self._to_sheet = skin, to_sheet
        self._bends: dict[tuple[Node, Transform], _Bend] = {}
        self._earlier: dict[tuple[Node, Transform], _Bend] = {}

    def bent(self, nodes: tuple[Node, ...], pose: SkinPose, ranks: Ranks) -> tuple[Node, ...]:
        self._earlier, self._bends = self._bends, {}
        return tuple(self._bent(node, self._to_sheet, pose, ranks) for node in nodes)

    def _bent(self, node: Node, transform: Transform, pose: SkinPose, ranks: Ranks) -> Node:
        key = node, transform
        bend = self._bends[key] = self._earlier.get(key) or self._bend_of(node, transform)
        return bend(pose, ranks)

    def _bend_of(self, node: Node, transform: Transform) -> _Bend:
        """`transform` goes from the node's coordinates to the sheet's."""
        if not (box := bounds(node)):
            return lambda _, __: node
        size = size_of(box)
        probes = moved(transform, middle(box) + _PROBES.real * size.real + 1j * _PROBES.imag * size.imag)
        weights, frame = self._skin.weights_at(probes), self._frame(middle(box), transform)
        if not self._skin.is_supple and weights.min(axis=0).max() > 0.9999:  # One bone carries it whole.
            return lambda pose, _: Group((node,), frame(pose))
        if isinstance(node, Group):
            return self._group(node, transform)
        if isinstance(node, Image):
            return self._image(node, transform)
        if isinstance(node, Shape):
            return self._shape(node, transform, frame)
        if isinstance(node, WarpedImage):
            mover = self._mover(np.asarray(node.points @ (1, 1j), complex), transform)
            return lambda pose, _: WarpedImage(node.mesh, _rows(mover(pose)))
        return lambda pose, _: Group((node,), frame(pose))

    def _mover(self, points: Curve, transform: Transform, weights: Floats | None = None) -> Mover:
        on_sheet, back = moved(transform, points), inverted(transform)
        mover = self._skin.mover(on_sheet, self._skin.weights_at(on_sheet) if weights is None else weights)
        if back[:4] == IDENTITY[:4]:
            return lambda pose: mover(pose) + complex(*back[4:])
        return lambda pose: moved(back, mover(pose))

    def _frame(self, centre: complex, transform: Transform) -> Callable[[SkinPose], Transform]:
        """The transform that moves the neighbourhood of a point as the skin does."""
        weights = self._skin.weights_at(moved(transform, np.full(3, centre)))
        mover = self._mover(centre + 1e-3 * np.array([0, 1, 1j]), transform, weights)

        def frame(pose: SkinPose) -> Transform:
            at, across, down = mover(pose).tolist()
            across, down = 1e3 * (across - at), 1e3 * (down - at)
            at -= centre.real * across + centre.imag * down
            return across.real, across.imag, down.real, down.imag, at.real, at.imag

        return frame

    def _group(self, group: Group, outer: Transform) -> _Bend:
        transform = combined(outer, group.transform)
        if _is_one_image(group):  # As every layer is, so it is worth the shorter way.
            inner = self._bend_of(group.children[0], transform)
            return lambda pose, ranks: Group((inner(pose, ranks),), group.transform)
        clip = group.clip and self._path(group.clip, transform)

        def bend(pose: SkinPose, ranks: Ranks) -> Node:
            return replace(
                group,
                children=tuple(self._bent(child, transform, pose, ranks) for child in group.children),
                clip=clip(pose) if clip else None,
                mask=group.mask and self._bent(group.mask, transform, pose, ranks),
            )

        return bend

    def _shape(self, shape: Shape, transform: Transform, frame: Callable[[SkinPose], Transform]) -> _Bend:
        pieces = self._skin.pieces
        path = self._path(shape.path, transform, pieces.holding(shape, transform) if pieces else None)
        paints = shape.fill, shape.stroke and shape.stroke.color
        if all(paint is None or isinstance(paint, tuple) for paint in paints):
            return lambda pose, _: replace(shape, path=path(pose))

        def with_gradient(pose: SkinPose, _: Ranks) -> Node:
            own, bent = frame(pose), path(pose)
            points = _rows(moved(inverted(own), points_of(bent)))
            return Group((replace(shape, path=replace(bent, points=points)),), own)

        return with_gradient

    def _path(
        self, path: Path, transform: Transform, piece: Piece | None = None
    ) -> Callable[[SkinPose], Path]:
        scale = max(abs(complex(*transform[:2])), abs(complex(*transform[2:4])), 1e-9)
        verbs, points = _in_pieces(path, _PIECE_CELLS * self._skin.lattice.cell / scale)
        mover = self._mover(points, transform, piece.weights_at(moved(transform, points)) if piece else None)
        return lambda pose: Path(verbs, _rows(mover(pose)), path.even_odd)

    def _image(self, image: Image, transform: Transform) -> _Bend:
        if not self._skin.pieces:
            return self._mesh(image, transform, self._skin.lattice, self._skin.weights)
        bends = []
        for piece, own in self._skin.pieces.cut(image, transform):
            lattice = Lattice(Group((own,), transform), self._skin.lattice.cell)
            bends.append((piece.bone, self._mesh(own, transform, lattice, piece.weights_at(lattice.points))))
        return lambda pose, ranks: Group(
            tuple(
                bend(pose, ranks)
                for _, bend in sorted(bends, key=lambda each: -inf if each[0] is None else ranks[each[0]])
            )
        )

    def _mesh(self, image: Image, transform: Transform, lattice: Lattice, weights: Floats) -> _Bend:
        left, top, right, bottom = image.box
        points = moved(inverted(transform), lattice.points)
        points = points.real.clip(left, right) + 1j * points.imag.clip(top, bottom)
        a, b, c = points[lattice.triangles].T
        kept = lattice.triangles[np.abs(((b - a).conj() * (c - a)).imag) > 1e-9]
        if not len(kept):
            return lambda _, __: image
        used, numbers = np.unique(kept, return_inverse=True)
        triangles, weights = numbers.reshape(-1, 3), weights[used]
        mover = self._mover(points[used], transform, weights)

        @lru_cache(maxsize=16)
        def meshed(ranks: Ranks) -> MeshedImage:
            depths = weights @ np.array(ranks) if ranks else np.zeros(len(weights))
            order = np.argsort(depths[triangles].sum(axis=1).round(3), kind="stable")
            return MeshedImage(image, _rows(points[used]), triangles[order])

        return lambda pose, ranks: WarpedImage(meshed(ranks), _rows(mover(pose)))


def _is_one_image(node: Node) -> bool:
    if not isinstance(node, Group):
        return isinstance(node, Image)
    return len(node.children) == 1 and not (node.clip or node.is_layer) and _is_one_image(node.children[0])


def _rows(points: Curve) -> Points:
    return np.ascontiguousarray(points).view(float).reshape(-1, 2)


def _in_pieces(path: Path, longest: float) -> tuple[str, Curve]:
    """The same path, as cubic curves that are short enough to be bent by their control points."""
    given, verbs, points = iter(points_of(path).tolist()), "", list[complex]()
    first = at = 0j
    for verb in path.verbs:
        own = [next(given) for _ in range(POINTS_PER_VERB[verb])] or [first]
        if verb == "M":
            verbs, first = verbs + "M", own[0]
            points += own
        elif verb != "Z" or at != first:
            end = own[-1]
            if verb != "C":
                pull = own[0] if verb == "Q" else (at + end) / 2
                own = [(at + 2 * pull) / 3, (end + 2 * pull) / 3, end]
            length = abs(own[0] - at) + abs(own[1] - own[0]) + abs(end - own[1])
            count = min(int(length / longest) + 1, _MOST_PIECES)
            verbs += "C" * count
            points += _split(at, own[0], own[1], end, count)
        verbs, at = verbs + "Z" * (verb == "Z"), own[-1]
    return verbs, np.array(points, complex)


def _split(a: complex, b: complex, c: complex, d: complex, count: int) -> list[complex]:
    """A cubic curve as `count` of them: all their points but the first."""
    points = []
    for step in range(count + 1):
        t, s = step / count, 1 - step / count
        at = s**3 * a + 3 * s * t * (s * b + t * c) + t**3 * d
        handle = (s * s * (b - a) + 2 * s * t * (c - b) + t * t * (d - c)) / count
        points += [at - handle, at, at + handle]
    return points[2:-1]
