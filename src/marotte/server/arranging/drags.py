"""Where a drag in a world puts a puppet. It is drawn there at once, and the show is edited when it ends."""

from dataclasses import replace
from math import asin, atan2, degrees

import numpy as np

from marotte.document.show import Show
from marotte.document.world import FARTHEST_M, LEAST_SCALE, MOST_SCALE, WorldPlace
from marotte.edits.base import Edit
from marotte.edits.world.blocking import BlockPuppet, blocking_at
from marotte.edits.world.places import StandPuppet
from marotte.motion.channel import Floats
from marotte.motion.rotations import unit
from marotte.server.arranging.handles import (
    AIM_ARMS,
    ARM_SHARE,
    AXES,
    RING_ARMS,
    SCALE_WAY,
    on_screen,
    origin_of,
)
from marotte.stage.camera import vector
from marotte.stage.composition import Draft, SeenWorld
from marotte.stage.matrices import standing_axes
from marotte.stage.picking import box_corners, floor_point, metres_a_pixel, pixel_of

_SNAP_ARMS = 0.15  # How near the floor a puppet comes before it snaps to it.
_TURN_STEP, _TURN_SNAP = 45, 4  # Degrees.
_FLATTEST_AXIS = 0.25  # An axis that is more foreshortened than this moves no faster for it.


class PlaceDrag:
    """With the handle "", the puppet slides along the floor."""

    def __init__(
        self, show: Show, world: SeenWorld, name: str, handle: str, time_s: float, height_px: float
    ) -> None:
        self._world, self._name, self._handle, self._time_s = world, name, handle, time_s
        self._staged = staged = world.cast[name]
        place = staged.place
        assert isinstance(place, WorldPlace)
        keyed, now = blocking_at(show, name, time_s), staged.blocking
        self._origin, self._arm_px = origin_of(staged), ARM_SHARE * height_px
        at, scale = np.add(place.at, keyed[:3]), place.scale * keyed.scale
        self._start = self._place = replace(
            place, at=_point(at), turn=_wrapped(place.turn + keyed.turn), scale=_scale(scale)
        )
        self._turn = place.turn + keyed.turn - self._start.turn  # Whole turns, which keys must not lose.
        # What moves it besides its keys, such as a take, goes on doing so.
        x, y, z = np.subtract(now[:3], keyed[:3]).tolist()
        self._rest = now._replace(x=x, y=y, z=z, turn=now.turn - keyed.turn, scale=1.0)
        parent = world.cast.get(place.parent)
        self._to_own = np.eye(3) if parent is None else standing_axes(parent.matrix).T

    def moved(self, press: complex, by: complex) -> Draft:
        """`by` is how far the pointer is from `press`, in the picture's pixels."""
        start = self._start
        if self._handle == "turn":
            turn = start.turn + 90 * by.real / (RING_ARMS * self._arm_px)
            even = _TURN_STEP * round(turn / _TURN_STEP)
            self._place = replace(
                start, turn=_within_turns(even if abs(turn - even) < _TURN_SNAP else round(turn))
            )
        elif self._handle == "scale":
            doublings = min(max((by / SCALE_WAY).real / self._arm_px, -20), 20)
            self._place = replace(start, scale=_scale(start.scale * 2**doublings))
        elif self._handle == "aim":
            self._place = self._aimed(by)
        else:
            shift = self._along(self._handle, by) if self._handle else self._slid(press, by)
            self._place = replace(start, at=_point(start.at + self._to_own @ shift))
        return Draft(self._name, self._place, self._rest)

    def edits(self) -> list[Edit]:
        name, place, at_s = self._name, self._place, self._time_s
        if place == self._start:
            return []
        if self._handle == "scale":
            return [BlockPuppet(name, at_s, scale=place.scale)]
        if self._handle not in ("turn", "aim"):
            return [BlockPuppet(name, at_s, *place.at)]
        tilted = [StandPuppet(name, tilt=place.tilt, at_s=at_s)] if self._handle == "aim" else []
        return [BlockPuppet(name, at_s, turn=place.turn + self._turn), *tilted]

    def _slid(self, press: complex, by: complex) -> Floats:
        """As if it were held by the floor under it, since a ray through its head may never reach that."""
        foot = pixel_of(self._world, self._origin * (1, 0, 1))
        foot = press if foot is None else foot
        return floor_point(self._world, foot + by) - floor_point(self._world, foot)

    def _along(self, axis: str, by: complex) -> Floats:
        way, pixel_m = (
            on_screen(self._world, self._origin, AXES[axis]),
            metres_a_pixel(self._world, self._origin),
        )
        along_px = (by / (way / abs(way) if abs(way) > 1e-3 else 1j)).real
        shift_m = along_px * pixel_m / max(abs(way), _FLATTEST_AXIS)
        if axis == "y" and self._staged.member.body.is_seen:
            lowest_m = box_corners(self._staged)[:, 1].min() - self._staged.blocking.lift
            if abs(lowest_m + shift_m) < _SNAP_ARMS * self._arm_px * pixel_m:
                shift_m = -lowest_m
        return np.asarray(AXES[axis] * shift_m)

    def _aimed(self, by: complex) -> WorldPlace:
        (right, up, _), by = self._world.camera.axes(), by / (AIM_ARMS * self._arm_px)
        x, y, z = self._to_own @ unit(self._staged.matrix[:3, 2] + by.real * right - by.imag * up)
        down = round(degrees(asin(min(max(-y, -1), 1))))
        return replace(self._start, turn=round(degrees(atan2(x, z))), tilt=(down, self._start.tilt[1]))


def _point(at: Floats) -> tuple[float, float, float]:
    return vector(at.clip(-FARTHEST_M, FARTHEST_M), 3)


def _scale(scale: float) -> float:
    return float(f"{min(max(scale, LEAST_SCALE), MOST_SCALE):.4g}")


def _wrapped(turn: float) -> float:
    return (turn + 180) % 360 - 180


def _within_turns(turn: float) -> float:
    return min(max(turn, -1080), 1080)
