"""What painters need to know of each member of a world. Cards and the floor are painted as models."""

from dataclasses import dataclass, replace
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from marotte.picture.layers import mirrored_meshes
from marotte.picture.scene import Material, Matrices, Mesh, Model, Scene, SceneNode, Vector, Vertices
from marotte.picture.view_geometry import Floats, hull_points, skinning_rows
from marotte.picture.world import Card, Member, WorldView

FLOOR_REACH_M = 60.0  # It fades away towards there.

_FLOOR_SINK_M = 0.004  # So that a set's own floor is seen.
_CORNERS = np.array([[(bit >> axis) & 1 for axis in range(3)] for bit in range(8)], bool)


@dataclass(frozen=True, slots=True)
class PosedMember:
    scene: Scene  # In the world's coordinates.
    rows: Vertices  # The top three of each node's skinning matrix.
    mirrored: list[int]  # The meshes whose triangles run clockwise.
    corners: Floats  # Of a box round it, each with a fourth number of 1. None at all if it is empty.
    words: list[str]  # What its `lit` shader defines, besides its meshes' words.
    scale: float


def _square(material: Material) -> Model:
    positions = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], np.float32)
    mesh = Mesh(
        positions,
        np.tile(np.array([0, 0, 1], np.float32), (4, 1)),
        np.array([(0, 1, 2), (0, 2, 3)], np.uint32),
        np.zeros((4, 4), np.uint16),
        np.tile(np.array([1, 0, 0, 0], np.float32), (4, 1)),
        material,
        np.column_stack([positions[:, 0], 1 - positions[:, 1]]),
    )
    return Model((mesh,), (SceneNode("square"),), np.eye(4)[None], np.eye(4)[None])


_SHEET = Material((1, 1, 1), clearness="blend", writes_depth=True, is_two_sided=True, roughness=1.0)
# A painter puts each card's picture in place of this texture.
_CARD = _square(replace(_SHEET, texture=np.zeros((1, 1, 4), np.uint8), wraps=("clamp", "clamp")))
_posed: WeakKeyDictionary[Member, PosedMember] = WeakKeyDictionary()


def members_of(view: WorldView) -> tuple[Member, ...]:
    """Its own, and last the floor."""
    return *view.members, _floor(view.floor)


def posed_member(member: Member) -> PosedMember:
    if member not in _posed:
        own = Scene(_CARD, np.eye(4)[None]) if isinstance(member.content, Card) else member.content
        words = ["CARD"] if own.model is _CARD else ["TOON"] * (member.shading == "toon")
        _posed[member] = _placed(own, member.matrix, words)
    return _posed[member]


def _placed(own: Scene, matrix: Matrices, words: list[str]) -> PosedMember:
    scene = replace(own, transforms=matrix @ own.transforms)
    points, corners = hull_points(scene), np.ones((0, 4))
    if len(points):
        corners = np.column_stack([np.where(_CORNERS, points.max(axis=0), points.min(axis=0)), np.ones(8)])
    scale = float(np.linalg.norm(matrix[:3, 1]))
    return PosedMember(scene, skinning_rows(scene), mirrored_meshes(scene), corners, words, scale)


@lru_cache(maxsize=16)
def _floor(color: Vector | None) -> Member:
    material = replace(_SHEET, color=color or (1, 1, 1), writes_depth=bool(color), is_two_sided=False)
    side, low = 2 * FLOOR_REACH_M, -FLOOR_REACH_M
    lying = np.array([(side, 0, 0, low), (0, 0, 1, -_FLOOR_SINK_M), (0, -side, 0, -low), (0, 0, 0, 1)])
    scene = Scene(_square(material), np.eye(4)[None])
    floor = Member(scene, lying, casts_shadows=False)
    _posed[floor] = _placed(scene, lying, ["FLOOR", *["CLEAR_FLOOR"] * (not color)])
    return floor
