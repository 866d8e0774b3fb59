"""A shot's camera in its world, and viewpoints that frame its cast."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import sin

import numpy as np

from marotte.bodies.base import Body
from marotte.document.world import FARTHEST_M, Viewpoint, WorldPlace
from marotte.motion.channel import Floats
from marotte.picture.scene import Camera, Vector
from marotte.stage.cast_member import STILL, Blocking
from marotte.stage.matrices import turned
from marotte.stage.staging import Staged, standing

FILM_HEIGHT_MM = 24.0

_NEAREST_M, _FARTHEST_M = 0.05, 300.0
_STEADY_SHARE = 0.25  # Of a followed head's motion about its hips, that the camera leaves in the picture.
_SWAY_DEGREES = 0.9
_SWAY_HZ = (0.23, 0.61, 1.37), (0.31, 0.73, 1.63), (0.17, 0.47, 1.11)
_MARGIN = 1.22
_LIGHT_M = 0.5  # The size of a light, which is not seen.


def camera_of(view: Viewpoint, moves: Mapping[str, float], followed: Staged | None, time_s: float) -> Camera:
    """`moves` has the summed channels of the show's cameras."""
    orbit, elevation = view.orbit + moves.get("orbit", 0), view.elevation + moves.get("rise", 0)
    axes = turned(orbit, -min(max(elevation, -89), 89))
    target = np.array(view.target) + (_steadied_head(followed) if followed else 0)
    target += turned(orbit)[:3, :3] @ [moves.get(f"move.{axis}", 0) for axis in "xyz"]
    distance_m = max(view.distance_m * moves.get("dolly", 1), 0.01)
    eye = target + distance_m * axes[:3, 2]
    sway = [moves.get("handheld", 0) * _SWAY_DEGREES * _wander(time_s, each) for each in _SWAY_HZ]
    aim = [moves.get(name, 0) + each for name, each in zip(("aim.x", "aim.y", "roll"), sway, strict=True)]
    axes = axes @ turned(-aim[0], aim[1], aim[2])
    depths = min(_NEAREST_M / distance_m, 0.05) * max(distance_m / 5, 1), max(_FARTHEST_M / distance_m, 20)
    return Camera(vector(eye), vector(eye - distance_m * axes[:3, 2]), vector(axes[:3, 1]), depths=depths)


def frame_height_m(camera: Camera, view: Viewpoint) -> float:
    """At the target."""
    return camera.distance_m * FILM_HEIGHT_MM / view.focal_mm


def vector(numbers: Floats, decimals: int = 9) -> Vector:
    x, y, z = (np.round(numbers, decimals) + 0.0).tolist()
    return x, y, z


def _wander(time_s: float, rates_hz: Sequence[float]) -> float:
    return sum(sin(2 * np.pi * hz * time_s + 7 * hz) / number for number, hz in enumerate(rates_hz, 1)) / 1.5


def _steadied_head(puppet: Staged) -> Floats:
    """Its head, less a part of its bobbing, so that the set does not shake with it."""
    member, head, hips = puppet.member, puppet.joint("head")[:3, 3], puppet.joint("hips")[:3, 3]
    rest_head, rest_hips = (
        (puppet.matrix @ member.joint(member.rest, (), n))[:3, 3] for n in ("head", "hips")
    )
    travelled = (hips - rest_hips) * (1, 0, 1) if member.is_solid else 0
    steady = head + _STEADY_SHARE * (rest_head + travelled - head)
    return np.asarray(steady - (0, puppet.blocking.lift, 0))


def corners_of(body: Body, place: WorldPlace, by: Blocking = STILL) -> Floats:
    """The eight corners of a box round a puppet at rest, in the world. It reads no file."""
    if not body.is_seen:
        ends = np.array([[-_LIGHT_M / 2] * 3, [_LIGHT_M / 2] * 3])
    elif body.is_3d:
        ends = body.bounds_m() - body.origin_m()
    else:
        left, top, right, bottom = body.box()
        half = min((right - left) / (bottom - top), 1) / 2
        ends = np.array([(-half, 0, 0), (half, 1, 0)])
    corners = np.array([*product(*ends.T)]) * place.scale * by.scale * (-1 if place.mirrored else 1, 1, 1)
    matrix = standing(place, by)
    return np.asarray(corners @ matrix[:3, :3].T + matrix[:3, 3])


def view_of(boxes: Iterable[Floats], aspect: float, like: Viewpoint, margin: float = _MARGIN) -> Viewpoint:
    """From the side and with the lens of `like`, and just far enough away to see all these corners."""
    if not (boxes := [*boxes]):
        return replace(like, follow="")
    points, axes = np.concatenate(boxes), turned(like.orbit, -like.elevation)[:3, :3]
    seen = points @ axes
    middle = (seen.min(axis=0) + seen.max(axis=0)) / 2
    x, y, z = (seen - middle).T
    needed = 2 * margin * np.maximum(np.abs(x) / aspect, np.abs(y)) * like.focal_mm / FILM_HEIGHT_MM + z
    distance_m = round(min(max(float(needed.max()), 0.01), FARTHEST_M), 3)
    target = vector((axes @ middle).clip(-FARTHEST_M, FARTHEST_M), 3)
    return replace(like, target=target, distance_m=distance_m, follow="")
