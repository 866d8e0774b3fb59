"""A box round what a picture shows, quick enough for every frame."""

from functools import lru_cache

from marotte.picture.drawing import Box, Group, Image, Node, Path, Points, Transform, WarpedImage
from marotte.picture.geometry import union
from marotte.picture.scene import View
from marotte.picture.view_geometry import model_box
from marotte.picture.world import WorldView


def extent(node: Node) -> Box | None:
    """It may be a little large, since it uses control points and transforms whole boxes. None if empty."""
    if isinstance(node, Image | WorldView):
        return node.box
    if isinstance(node, WarpedImage):
        return points_box(node.points)
    if isinstance(node, View):
        return model_box(node)
    if not isinstance(node, Group):
        if not (box := _hull(node.path)):
            return None
        half = node.stroke.width / 2 if node.stroke else 0
        return box[0] - half, box[1] - half, box[2] + half, box[3] + half
    if not (node.opacity and (boxes := [box for child in node.children if (box := extent(child))])):
        return None
    box = union(boxes) if node.clip is None else overlap(union(boxes), _hull(node.clip))
    box = box if node.mask is None else overlap(box, extent(node.mask))
    return box and moved_box(node.transform, box)


def overlap(one: Box | None, other: Box | None) -> Box | None:
    if not (one and other):
        return None
    box = max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])
    return box if box[0] <= box[2] and box[1] <= box[3] else None


@lru_cache(maxsize=4096)
def _hull(path: Path) -> Box | None:
    return points_box(path.points)


def points_box(points: Points) -> Box | None:
    if not len(points):
        return None
    (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return left, top, right, bottom


def moved_box(transform: Transform, box: Box) -> Box:
    (a, b, c, d, e, f), (left, top, right, bottom) = transform, box
    xs = [a * x + c * y + e for x in (left, right) for y in (top, bottom)]
    ys = [b * x + d * y + f for x in (left, right) for y in (top, bottom)]
    return min(xs), min(ys), max(xs), max(ys)
