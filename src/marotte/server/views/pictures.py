"""Encodes Drawings for one browser. A node that was in its last picture is sent as its id alone.

An image that it had a while ago, such as another mouth, is sent without its pixels.
"""

from functools import lru_cache
from hashlib import blake2b
from itertools import count
from typing import cast

from marotte.formats.images.image import preview_bytes
from marotte.picture.drawing import (
    Color,
    Group,
    Image,
    LinearGradient,
    MeshedImage,
    Node,
    Paint,
    Path,
    Points,
    RadialGradient,
    Stroke,
    WarpedImage,
)
from marotte.picture.extent import points_box
from marotte.picture.scene import Model, View
from marotte.picture.world import Card, Member, WorldView
from marotte.picture.world_members import members_of, posed_member
from marotte.picture.world_passes import SHADOW_PX, passes_of
from marotte.server.protocol.picture import (
    GroupNode,
    ImageNode,
    LinearView,
    MemberNode,
    MeshedImageNode,
    ModelNode,
    PathView,
    RadialView,
    ShapeNode,
    StrokeView,
    ViewNode,
    WarpNode,
    WorldNode,
)
from marotte.server.views.models import member_node, model_node, view_node

_LONGEST_SIDE_PX = 4096
_MOST_DIGESTS = 256  # The browser keeps twice as many images.

_Ids = dict[Node | Member | Model | MeshedImage, int]


class PictureDiffer:
    def __init__(self) -> None:
        self._ids: _Ids = {}
        self._fresh_ids = count(1)
        self._digests: set[str] = set()

    def root(self, root: Group) -> GroupNode | int:
        had, self._ids = self._ids, {}
        node = self._node(root, had)
        assert isinstance(node, GroupNode | int)
        return node

    def _node(
        self, node: Node, had: _Ids
    ) -> ShapeNode | ImageNode | WarpNode | ViewNode | WorldNode | GroupNode | int:
        if node in had:
            self._keep(node, had)
        if node in self._ids:
            return self._ids[node]
        number = self._ids[node] = next(self._fresh_ids)
        if isinstance(node, Group):
            children = [self._node(child, had) for child in _children(node)]
            clip, has_mask = _path(node.clip) if node.clip else None, node.mask is not None
            return GroupNode(
                number, children, node.transform, clip, node.opacity, has_mask, node.blend, node.is_layer
            )
        if isinstance(node, WarpedImage):
            box = points_box(node.points) or (0, 0, 0, 0)
            return WarpNode(number, self._mesh(node.mesh, had), _floats(node.points), box)
        if isinstance(node, Image):
            return self._image(number, node)
        if isinstance(node, View):
            return view_node(number, node, self._model(node.scene.model, had))
        if isinstance(node, WorldView):
            p = passes_of(node)
            members = [self._member(member, had) for member in p.members]
            return WorldNode(
                number,
                members,
                node.box,
                p.uniforms,
                p.words,
                SHADOW_PX,
                p.shadows,
                p.casters,
                p.cards,
                [*p.draws],
            )
        fill = _paint(node.fill) if node.fill else None
        return ShapeNode(number, _path(node.path), fill, _stroke(node.stroke) if node.stroke else None)

    def _member(self, member: Member, had: _Ids) -> MemberNode | int:
        known = self._known_id(member, had)
        children: list[ModelNode | GroupNode | int] = [self._model(posed_member(member).scene.model, had)]
        if isinstance(member.content, Card):
            children.append(cast(GroupNode | int, self._node(member.content.root, had)))
        return known or member_node(self._ids[member], member, children)

    def _image(self, number: int, image: Image) -> ImageNode:
        encoded, digest = _encoded(image)
        if digest in self._digests:
            return ImageNode(number, b"", digest, image.box)
        if len(self._digests) == _MOST_DIGESTS:
            self._digests.clear()
        self._digests.add(digest)
        return ImageNode(number, encoded, digest, image.box)

    def _model(self, model: Model, had: _Ids) -> ModelNode | int:
        return self._known_id(model, had) or model_node(self._ids[model], model)

    def _mesh(self, mesh: MeshedImage, had: _Ids) -> MeshedImageNode | int:
        if known := self._known_id(mesh, had):
            return known
        image, triangles = self._image(0, mesh.image), mesh.triangles.astype("<u4")
        return MeshedImageNode(self._ids[mesh], image, _floats(mesh.points), triangles.tobytes())

    def _known_id(self, part: Member | Model | MeshedImage, had: _Ids) -> int:
        """0 if the browser lacks it, and it then has a new id."""
        known = self._ids.get(part) or had.get(part, 0)
        self._ids[part] = known or next(self._fresh_ids)
        return known

    def _keep(self, node: Node, had: _Ids) -> None:
        self._ids[node] = had[node]
        if isinstance(node, View | WarpedImage):
            self._known_id(node.scene.model if isinstance(node, View) else node.mesh, had)
        for member in members_of(node) if isinstance(node, WorldView) else ():
            self._member(member, had)
        for child in _children(node) if isinstance(node, Group) else ():
            self._keep(child, had)


def _children(group: Group) -> tuple[Node, ...]:
    return group.children if group.mask is None else (*group.children, group.mask)


def _floats(points: Points) -> bytes:
    return points.astype("<f4").tobytes()


@lru_cache(maxsize=1024)
def _encoded(image: Image) -> tuple[bytes, str]:
    encoded = preview_bytes(image.pixels, _LONGEST_SIDE_PX)
    return encoded, blake2b(encoded, digest_size=12).hexdigest()


def _path(path: Path) -> PathView:
    return PathView(path.verbs, _floats(path.points), path.even_odd)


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
