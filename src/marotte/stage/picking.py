"""Between the frame's pixels and a world: where a point shows, and what a pointer is on."""

from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from marotte.motion.channel import Floats
from marotte.motion.rotations import unit
from marotte.picture.geometry import inverted, moved_point
from marotte.picture.scene import Scene
from marotte.picture.view_geometry import hull_points
from marotte.stage import matrices
from marotte.stage.cast_member import view_in
from marotte.stage.composition import SeenWorld
from marotte.stage.staging import Staged

_LEAST_DIP = 0.04  # Of a ray to the floor. A flatter one would meet it miles away, or never.
_LEAST_EYE_M = 0.3  # Above the floor that a pointer moves along.
_NEAREST_M = 0.02


def pixel_of(world: SeenWorld, point: ArrayLike) -> complex | None:
    """None if it is behind the camera."""
    if depth_m(world, point) < _NEAREST_M:
        return None
    x, y, _ = world.camera.projected(np.asarray(point, float))
    return moved_point(world.transform, complex(x, y))


def depth_m(world: SeenWorld, point: ArrayLike) -> float:
    return float(np.subtract(world.camera.eye, point) @ world.camera.axes()[2])


def metres_a_pixel(world: SeenWorld, point: ArrayLike) -> float:
    """Across the view, at a point."""
    return max(depth_m(world, point), _NEAREST_M) / world.camera.distance_m / world.transform[0]


def ray_through(world: SeenWorld, pixel: complex) -> Floats:
    """Its direction from the camera's eye."""
    at, (right, up, back) = moved_point(inverted(world.transform), pixel), world.camera.axes()
    return np.asarray(unit(at.real * right - at.imag * up - world.camera.distance_m * back))


def floor_point(world: SeenWorld, pixel: complex) -> Floats:
    """A pixel at or above the horizon gives a far point that way."""
    eye, way = np.array(world.camera.eye), ray_through(world, pixel)
    return np.asarray((eye + way * max(eye[1], _LEAST_EYE_M) / max(-way[1], _LEAST_DIP)) * (1, 0, 1))


def box_corners(staged: Staged) -> Floats:
    """Of a box round a puppet at rest, where it is now. Bits 2, 1 and 0 of a row's number are x, y and z."""
    return np.asarray(
        np.array([*product(*staged.member.bounds.T)]) @ staged.matrix[:3, :3].T + staged.matrix[:3, 3]
    )


def picked(world: SeenWorld, pixel: complex, among: set[str]) -> str:
    """The nearest of these puppets that shows at a pixel, or "". A card counts as its whole box."""
    eye, way = np.array(world.camera.eye), ray_through(world, pixel)
    seen = (name for name in among & world.cast.keys() if world.cast[name].member.body.is_seen)
    hits = [(distance, name) for name in seen if (distance := _hit(world.cast[name], eye, way)) < np.inf]
    return min(hits, default=(0, ""))[1]


def _hit(staged: Staged, eye: Floats, way: Floats) -> float:
    back, member = matrices.undone(staged.matrix), staged.member
    eye, way = matrices.moved_point(back, eye), back[:3, :3] @ way
    if view := view_in(member.drawn(staged.values, staged.altered)):
        return _hit_scene(view.scene, eye, way)
    (left, top, right, bottom), distance = member.paint_box, -eye[2] / way[2] if way[2] else -1
    x, y, _ = eye + distance * way
    return float(distance) if distance > 0 and left <= x <= right and top <= y <= bottom else np.inf


def _hit_scene(scene: Scene, eye: Floats, way: Floats) -> float:
    if not len(hull := hull_points(scene)):
        return np.inf
    with np.errstate(all="ignore"):
        ends = np.sort((np.array([hull.min(axis=0), hull.max(axis=0)]) - eye) / way, axis=0)
        if max(ends[0].max(), 0) > ends[1].min():
            return np.inf
        meshes = scene.model.meshes
        return min((_hit_triangles(scene.posed(m)[0][m.triangles], eye, way) for m in meshes), default=np.inf)


def _hit_triangles(corners: Floats, eye: Floats, way: Floats) -> float:
    """By the Möller-Trumbore test, from either side."""
    first, second, to_eye = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0], eye - corners[:, 0]
    across, along = np.cross(way, second), np.cross(to_eye, first)
    u, v, distance = np.array([(to_eye * across).sum(1), along @ way, (second * along).sum(1)]) / (
        first * across
    ).sum(1)
    return float(distance[(u >= 0) & (v >= 0) & (u + v <= 1) & (distance > 0)].min(initial=np.inf))
