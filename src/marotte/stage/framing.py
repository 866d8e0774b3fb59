"""Viewpoints that frame a world's cast, and places for newcomers. None of it reads a file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from marotte.bodies.base import Body
from marotte.document.show import Show
from marotte.document.world import Viewpoint, World, WorldPlace
from marotte.motion.channel import Floats
from marotte.stage.camera import FILM_HEIGHT_MM, corners_of, vector, view_of
from marotte.stage.cast_member import STILL, Blocking
from marotte.stage.matrices import turned

ShotSize = Literal["close", "medium", "two", "wide"]

_CHARACTER_M, _PROP_M = (
    1.6,
    0.5,
)  # The heights of pictures, and the sizes of models that were not made in metres.
_SENSIBLE_M = {False: (0.08, 3.0), True: (0.02, 40.0)}  # By whether it is a prop.
_GAP_M = 0.25
# The frame's height, as so many heads and so much of the rest of the body, and the lens.
_PORTRAITS = {"close": (1.35, 0.16, 70.0), "medium": (1.3, 0.55, 50.0)}
_HEAD = 0.5  # Of the height of a puppet that is no humanoid.
_HEADROOM = 0.07  # Of the frame.
_PORTRAIT_DEGREES = 18.0  # The camera stands this much to the side that the puppet's face leaves open.


def _boxes(show: Show, world: World, names: Sequence[str], blocking: Mapping[str, Blocking]) -> list[Floats]:
    here = (
        name
        for name in names
        if name in world.places and name in show.puppets and not world.places[name].parent
    )
    return [corners_of(show.puppets[n].body, world.places[n], blocking.get(n, STILL)) for n in here]


def _subjects(show: Show, world: World) -> list[str]:
    """Its characters, or its props if it has none."""
    shown = [name for name in show.seen_bodies() if name in world.places and not world.places[name].hidden]
    return [name for name in shown if not show.puppets[name].prop] or shown


def _aspect(show: Show) -> float:
    return show.stage.width_px / show.stage.height_px


def usual_view(show: Show, name: str) -> Viewpoint:
    world = show.stage.worlds[name]
    return view_of(_boxes(show, world, _subjects(show, world), {}), _aspect(show), Viewpoint())


def framed_view(
    show: Show,
    world: World,
    size: ShotSize,
    names: Sequence[str],
    like: Viewpoint,
    blocking: Mapping[str, Blocking],
) -> Viewpoint:
    """A close or a medium shot follows its puppet, and the others hold still. Raises ValueError."""
    subjects = _subjects(show, world)
    names = [*names] if size != "wide" or names else subjects
    names = [*dict.fromkeys((*names, *subjects))][: {"two": 2, "wide": len(names)}.get(size, 1)]
    if not (boxes := _boxes(show, world, names, blocking)):
        raise ValueError("nobody stands in this world to frame")
    if size == "wide":
        return view_of(boxes, _aspect(show), replace(like, focal_mm=32, elevation=10), 1.55)
    if size == "two":
        for box in boxes:  # From the knees up.
            box[:, 1] = np.maximum(box[:, 1], box[:, 1].min() + 0.3 * np.ptp(box[:, 1]))
        return view_of(boxes, _aspect(show), replace(like, focal_mm=45, elevation=4), 1.15)
    body, place = show.puppets[names[0]].body, world.places[names[0]]
    head_share, body_share, focal_mm = _PORTRAITS[size]
    height_m = float(np.ptp(boxes[0][:, 1]))
    head_m = height_m * (
        1 - body.humanoid.rest_m["head"][1] / body.bounds_m()[1, 1] if body.humanoid else _HEAD
    )
    seen_m = float(head_share * head_m + body_share * (height_m - head_m))
    facing = (place.turn + blocking.get(names[0], STILL).turn - like.orbit + 180) % 360 - 180
    orbit = like.orbit + (facing - np.sign(facing) * min(abs(facing), _PORTRAIT_DEGREES)) * body.is_3d
    distance_m = round(max(seen_m * focal_mm / FILM_HEIGHT_MM, 0.01), 3)
    return Viewpoint(
        (0.0, round(float(_HEADROOM * seen_m + head_m / 2 - seen_m / 2), 3), 0.0),
        distance_m,
        round(float(orbit), 1),
        3,
        focal_mm,
        names[0],
    )


def sensible_scale(body: Body, is_prop: bool) -> float:
    """1 for a model that is of a likely size, and for a card its height."""
    wanted_m = _PROP_M if is_prop else _CHARACTER_M
    if not body.is_3d:
        return wanted_m
    (least_m, most_m), size_m = _SENSIBLE_M[is_prop], float(np.ptp(body.bounds_m(), axis=0).max())
    return 1.0 if least_m <= size_m <= most_m else float(f"{min(max(wanted_m / size_m, 1e-4), 1e4):.2g}")


def place_beside(show: Show, world: World, name: str, view: Viewpoint | None) -> WorldPlace:
    """On the floor, at a sensible size, and as near the middle of the view as there is room."""
    puppet = show.puppets[name]
    middle = np.array(view.target) * (1, 0, 1) if view and not view.follow else np.zeros(3)
    if puppet.body.is_light:
        return WorldPlace(vector(np.add(middle, (0.8, 2.2, 1.4)), 3), turn=-150, tilt=(40, 0))
    place = WorldPlace(scale=sensible_scale(puppet.body, puppet.prop))
    own, axes = corners_of(puppet.body, place), turned(view.orbit if view else 0)[:3, :3]
    half_m, to_floor = (
        float(np.ptp(own[:, 0])) / 2,
        -np.array([own[:, 0].mean(), own[:, 1].min(), own[:, 2].mean()]),
    )
    others = [(box - middle) @ axes for box in _boxes(show, world, [*show.seen_bodies().keys() - {name}], {})]
    # A floor, or a set that it can stand within, is not in the way.
    spans = [
        (box[:, 0].min() - _GAP_M - half_m, box[:, 0].max() + _GAP_M + half_m)
        for box in others
        if box[:, 1].max() > 0.15
        and np.ptp(box[:, 0]) < 4
        and box[:, 2].min() < 0.6
        and box[:, 2].max() > -0.6
    ]
    free = (
        x for x in (0.0, *(end for span in spans for end in span)) if not any(a < x < b for a, b in spans)
    )
    across_m = min(free, key=lambda x: (round(abs(x), 6), -x))
    return replace(place, at=vector(middle + across_m * axes[:, 0] + to_floor, 3))
