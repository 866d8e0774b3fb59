"""What Arrange draws over a world, in the picture's pixels."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np

from marotte.document.show import Show
from marotte.document.world import WorldPlace
from marotte.motion.channel import Floats
from marotte.picture.drawing import Box, Point
from marotte.server.protocol.stage import GizmoHandle, LightMark, WorldOutlines
from marotte.stage.composition import SeenWorld
from marotte.stage.matrices import undone
from marotte.stage.picking import box_corners, depth_m, metres_a_pixel, pixel_of
from marotte.stage.staging import Staged, sizing

ARM_SHARE = 0.17  # The length of a gizmo's arm, in heights of the picture.
RING_ARMS, AIM_ARMS = 0.72, 1.35
SCALE_WAY = (-1 - 1j) / abs(1 + 1j)  # On the screen.
AXES = {"x": np.eye(3)[0], "y": np.eye(3)[1], "z": np.eye(3)[2]}

_SHORTEST_ARMS = 0.42  # An axis that points at the camera is drawn this long, so that it can be taken.
_MARGIN_SHARE = 0.04
_GRID_M, _GRID_NEAREST_M = 5, 0.2


def origin_of(staged: Staged) -> Floats:
    """The point that its place names, in the world."""
    assert isinstance(staged.place, WorldPlace)
    return np.asarray((staged.matrix @ undone(sizing(staged.member, staged.place, staged.blocking)))[:3, 3])


def is_held(show: Show, name: str, time_s: float) -> bool:
    begun = [hold for hold in show.timeline.holds if hold.prop == name and hold.time_s <= time_s]
    return bool(begun and max(begun, key=lambda hold: hold.time_s).by)


def on_screen(world: SeenWorld, at: Floats, way: Floats) -> complex:
    """A direction at a point. Its length is 1 if it lies across the view."""
    here, there = pixel_of(world, at), pixel_of(world, at + way * metres_a_pixel(world, at))
    return 0j if here is None or there is None else there - here


def world_outlines(
    show: Show, world: SeenWorld, frame: Box, selected: str, time_s: float, is_aside: bool
) -> WorldOutlines:
    arm_px, lights, handles, edges = ARM_SHARE * frame[3], [], [], []
    for name, each in world.cast.items():
        if each.member.body.is_light and (at := pixel_of(world, origin_of(each))) is not None:
            at, way = _within(at, frame, 0), _shining(world, each)
            tip = None if way is None else point_of(at + 0.45 * arm_px * way)
            lights.append(LightMark(name, each.member.body.light(each.values).kind, point_of(at), tip))
    if staged := world.cast.get(selected):
        assert isinstance(staged.place, WorldPlace)
        edges = [*_box_edges(world, staged)] if staged.member.body.is_seen else []
        if not (staged.place.locked or is_held(show, selected, time_s)):
            handles = _gizmo(world, staged, frame)
    is_bare = is_aside and not show.stage.worlds[show.shot_at(time_s).world].floor
    return WorldOutlines(is_aside, lights, [*_grid(world)] if is_bare else [], edges, handles)


def point_of(pixel: complex) -> Point:
    return round(pixel.real, 1), round(pixel.imag, 1)


def _shining(world: SeenWorld, light: Staged) -> complex | None:
    is_aimed = light.member.body.light(light.values).kind in ("sun", "spot")
    return on_screen(world, origin_of(light), light.matrix[:3, 2]) if is_aimed else None


def _within(pixel: complex, frame: Box, room_px: float) -> complex:
    """The nearest pixel that is in the picture, with this much room to its sides and above."""
    *_, width, height = frame
    edge = _MARGIN_SHARE * height
    x = min(max(pixel.real, edge + room_px), width - edge - room_px)
    return complex(x, min(max(pixel.imag, edge + room_px), height - edge - _SHORTEST_ARMS * room_px))


def _gizmo(world: SeenWorld, staged: Staged, frame: Box) -> list[GizmoHandle]:
    origin, arm_px, is_light = origin_of(staged), ARM_SHARE * frame[3], staged.member.body.is_light
    if (seen := pixel_of(world, origin)) is None:
        return []
    at = _within(seen, frame, arm_px)

    def arm(way: complex, least: float = _SHORTEST_ARMS) -> list[Point]:
        way = way * max(least / abs(way), 1) if abs(way) > 1e-3 else 1j * least
        return [point_of(at), point_of(at + arm_px * way)]

    handles = [GizmoHandle(name, arm(on_screen(world, origin, AXES[name]))) for name in ("x", "y", "z")]
    if is_light:
        way = _shining(world, staged)
        return handles if way is None else [*handles, GizmoHandle("aim", arm(AIM_ARMS * way))]
    x, z = (RING_ARMS * arm_px * on_screen(world, origin, AXES[name]) for name in ("x", "z"))
    # The ring ends at its knob, to the front left, where no arm is.
    right = world.camera.axes()[0]
    angles = np.arctan2(-right[2], right[0]) - 1.1 + np.linspace(0, 2 * np.pi, 41)
    ring = [point_of(at + x * np.sin(angle) + z * np.cos(angle)) for angle in angles.tolist()]
    return [GizmoHandle("turn", ring), GizmoHandle("scale", arm(0.8 * SCALE_WAY)), *handles]


def _grid(world: SeenWorld) -> Iterable[tuple[Point, Point]]:
    middle = np.round(world.camera.target) * (1, 0, 1)
    for step_m in range(-_GRID_M, _GRID_M + 1):
        for across, along in ((AXES["x"], AXES["z"]), (AXES["z"], AXES["x"])):
            ends = [middle + step_m * across + way * _GRID_M * along for way in (-1, 1)]
            (near_m, near), (far_m, far) = sorted(
                ((depth_m(world, end), end) for end in ends), key=lambda e: e[0]
            )
            if near_m < _GRID_NEAREST_M < far_m:
                near = near + (far - near) * (_GRID_NEAREST_M - near_m) / (far_m - near_m)
            if (a := pixel_of(world, near)) is not None and (b := pixel_of(world, far)) is not None:
                yield point_of(a), point_of(b)


def _box_edges(world: SeenWorld, staged: Staged) -> Iterable[tuple[Point, Point]]:
    pixels = [pixel_of(world, corner) for corner in box_corners(staged)]
    for one, other in combinations(range(8), 2):
        if one ^ other in (1, 2, 4) and (a := pixels[one]) is not None and (b := pixels[other]) is not None:
            yield point_of(a), point_of(b)
