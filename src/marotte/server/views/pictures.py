"""Encodes Drawings for one browser. A node that was in its last picture is sent as its id alone."""

from functools import lru_cache
from hashlib import blake2b
from itertools import count

from marotte.formats.images.image import preview_bytes
from marotte.picture.drawing import (
    Color,
    Group,
    Image,
    LinearGradient,
    Node,
    Paint,
    Path,
    RadialGradient,
    Stroke,
)
from marotte.picture.scene import Model, View
from marotte.server.protocol.picture import (
    GroupNode,
    ImageNode,
    LinearView,
    ModelNode,
    PathView,
    RadialView,
    ShapeNode,
    StrokeView,
    ViewNode,
)
from marotte.server.views.models import model_node, view_node

_LONGEST_SIDE_PX = 4096


class PictureDiffer:
    def __init__(self) -> None:
        self._ids: dict[Node | Model, int] = {}
        self._fresh_ids = count(1)

    def root(self, root: Group) -> GroupNode | int:
        had, self._ids = self._ids, {}
        node = self._node(root, had)
        assert isinstance(node, GroupNode | int)
        return node

    def _node(
        self, node: Node, had: dict[Node | Model, int]
    ) -> ShapeNode | ImageNode | ViewNode | GroupNode | int:
        if node in had:
            self._keep(node, had)
        if node in self._ids:
            return self._ids[node]
        number = self._ids[node] = next(self._fresh_ids)
        if isinstance(node, Group):
            children = [self._node(child, had) for child in node.children]
            return GroupNode(
                number, children, node.transform, _path(node.clip) if node.clip else None, node.opacity
            )
        if isinstance(node, Image):
            return ImageNode(number, *_encoded(node), node.box)
        if isinstance(node, View):
            return view_node(number, node, self._model(node.scene.model, had))
        fill = _paint(node.fill) if node.fill else None
        return ShapeNode(number, _path(node.path), fill, _stroke(node.stroke) if node.stroke else None)

    def _model(self, model: Model, had: dict[Node | Model, int]) -> ModelNode | int:
        if model in had:
            self._ids[model] = had[model]
        if model in self._ids:
            return self._ids[model]
        self._ids[model] = next(self._fresh_ids)
        return model_node(self._ids[model], model)

    def _keep(self, node: Node, had: dict[Node | Model, int]) -> None:
        self._ids[node] = had[node]
        if isinstance(node, View):
            self._model(node.scene.model, had)
        for child in node.children if isinstance(node, Group) else ():
            self._keep(child, had)


@lru_cache(maxsize=64)
def _encoded(image: Image) -> tuple[bytes, str]:
    encoded = preview_bytes(image.pixels, _LONGEST_SIDE_PX)
    return encoded, blake2b(encoded, digest_size=12).hexdigest()


def _path(path: Path) -> PathView:
    return PathView(path.verbs, path.points.astype("<f4").tobytes(), path.even_odd)


def _paint(paint: Paint) -> Color | LinearView | RadialView:
    if isinstance(paint, LinearGradient):
        return LinearView(paint.start, paint.end, paint.stops)
    if isinstance(paint, RadialGradient):
        return RadialView(paint.transform, paint.stops, paint.focus)
    return paint


def _stroke(line: Stroke) -> StrokeView:
    return StrokeView(
        _paint(line.color), line.width, line.cap, line.join, line.miter_limit, line.dashes, line.dash_offset
    )
