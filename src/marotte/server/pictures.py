"""Drawings for one browser. What it had in its last picture is sent as a number."""

from itertools import count

from marotte.picture.drawing import Group, LinearGradient, Path, RadialGradient, Shape
from marotte.server.protocol.picture import GroupNode, LinearView, PathView, RadialView, ShapeNode


class PictureDiffer:
    def __init__(self) -> None:
        self._ids: dict[Shape | Group, int] = {}
        self._fresh_ids = count(1)

    def root(self, root: Group) -> GroupNode | int:
        had, self._ids = self._ids, {}
        node = self._node(root, had)
        assert not isinstance(node, ShapeNode)
        return node

    def _node(self, node: Shape | Group, had: dict[Shape | Group, int]) -> ShapeNode | GroupNode | int:
        if node in had:
            self._keep(node, had)
            return had[node]
        number = self._ids[node] = next(self._fresh_ids)
        if isinstance(node, Group):
            children = [self._node(child, had) for child in node.children]
            return GroupNode(
                number, children, node.transform, _path(node.clip) if node.clip else None, node.opacity
            )
        match node.fill:
            case LinearGradient(start, end, stops):
                return ShapeNode(number, _path(node.path), LinearView(start, end, stops), node.stroke)
            case RadialGradient(transform, stops):
                return ShapeNode(number, _path(node.path), RadialView(transform, stops), node.stroke)
            case color:
                return ShapeNode(number, _path(node.path), color, node.stroke)

    def _keep(self, node: Shape | Group, had: dict[Shape | Group, int]) -> None:
        self._ids[node] = had[node]
        for child in node.children if isinstance(node, Group) else ():
            self._keep(child, had)


def _path(path: Path) -> PathView:
    return PathView(path.verbs, path.points.astype("<f4").tobytes())
