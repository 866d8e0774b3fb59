"""Moves a browser's own view of a world, which changes no shot."""

from collections.abc import Mapping
from dataclasses import replace
from math import asin, atan2, degrees

import numpy as np

from marotte.document.world import FARTHEST_M, Viewpoint
from marotte.stage.camera import FILM_HEIGHT_MM, vector
from marotte.stage.composition import SeenWorld
from marotte.stage.matrices import turned

_ORBIT_DEGREES = 160  # For a drag as long as the picture is high.


def view_as_seen(world: SeenWorld, height_px: float) -> Viewpoint:
    """The view that shows what the shot's camera does now, with its channels and whom it follows."""
    camera = world.camera
    x, y, z = camera.axes()[2].tolist()
    focal_mm = FILM_HEIGHT_MM * camera.distance_m * world.transform[0] / height_px
    view = Viewpoint(orbit=round(degrees(atan2(x, z)), 2), focal_mm=round(min(max(focal_mm, 8), 600), 1))
    view = orbited(replace(view, elevation=0), 1j * degrees(asin(y)) / _ORBIT_DEGREES)
    target = vector(np.clip(camera.target, -FARTHEST_M, FARTHEST_M), 3)
    return dollied(replace(view, target=target, distance_m=1), camera.distance_m)


def orbited(view: Viewpoint, by: complex) -> Viewpoint:
    """`by` is a drag to the right and down, in heights of the picture. The world follows the pointer."""
    orbit, elevation = view.orbit - _ORBIT_DEGREES * by.real, view.elevation + _ORBIT_DEGREES * by.imag
    return replace(
        view, orbit=round((orbit + 180) % 360 - 180, 2), elevation=round(min(max(elevation, -89), 89), 2)
    )


def panned(view: Viewpoint, by: complex) -> Viewpoint:
    by *= view.distance_m * FILM_HEIGHT_MM / view.focal_mm
    target = view.target + turned(view.orbit, -view.elevation)[:3, :3] @ (-by.real, by.imag, 0)
    return replace(view, target=vector(target.clip(-FARTHEST_M, FARTHEST_M), 3))


def dollied(view: Viewpoint, factor: float) -> Viewpoint:
    return replace(view, distance_m=round(min(max(view.distance_m * factor, 0.05), FARTHEST_M), 3))


def without_moves(view: Viewpoint, moves: Mapping[str, float]) -> Viewpoint:
    """The view that a camera's orbit, rise, dolly, zoom and move channels turn into this one."""
    carried = turned(view.orbit)[:3, :3] @ [moves.get(f"move.{axis}", 0) for axis in "xyz"]
    focal_mm = round(min(max(view.focal_mm / moves.get("zoom", 1), 8), 600), 1)
    view = replace(
        view, target=vector((view.target - carried).clip(-FARTHEST_M, FARTHEST_M), 3), focal_mm=focal_mm
    )
    view = orbited(view, complex(moves.get("orbit", 0), -moves.get("rise", 0)) / _ORBIT_DEGREES)
    return dollied(view, 1 / moves.get("dolly", 1))
