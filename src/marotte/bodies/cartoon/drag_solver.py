"""Finds the channels' values that bring a grabbed point to the pointer, as when a foot is dragged."""

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from marotte.bodies.cartoon.marks import CartoonPose
from marotte.bodies.cartoon.parts import Element
from marotte.bodies.cartoon.picking import pick
from marotte.bodies.cartoon.poser import CartoonPoser, ancestors
from marotte.motion.channel import Floats, ranges_of
from marotte.motion.solving.least_squares import Effort, angles_reaching
from marotte.picture.geometry import inverted, moved_point

if TYPE_CHECKING:
    from marotte.bodies.cartoon.soft.dragging import HeldBone, HeldPin

_LIMB_BONES = 3
_EFFORT = Effort(rounds=24, far_damping=0.5, least_step=2e-3)
_WAYPOINTS = 4
_KINK_DEGREES = 8


def limb(poser: CartoonPoser, chain_name: str, element_id: int) -> list[Element]:
    """The vectors that lead to an element, from the last fork. The nearest comes first."""
    chain = poser.chain(chain_name)
    geometry, number = chain.geometry, chain.geometry.numbers[element_id]
    vectors = np.flatnonzero([False, *(element.is_vector for element in chain.elements)])
    forks = np.bincount(geometry.bases[vectors], minlength=len(geometry.bases)) > 1
    number = number if chain.elements[number - 1].is_vector else int(geometry.bases[number])
    bones: list[Element] = []
    while number and len(bones) < _LIMB_BONES and not (bones and forks[number]):
        if (bone := chain.elements[number - 1]).pin is not None or bone.id < 0:
            break
        bones.append(bone)
        number = int(geometry.bases[number])
    return bones


def picture_limb(poser: CartoonPoser, name: str) -> list[str]:
    """The picture, and the parts of an arm that it hangs from."""
    pictures = poser.body.pictures
    arm = takewhile(
        lambda n: pictures[n].role == "arm" and "angle" in pictures[n].offers, ancestors(pictures, name)
    )
    return [name, *arm][:_LIMB_BONES]


class CartoonGrip(NamedTuple):
    """A point that is held, and the channels that may change for it."""

    within: str
    element: int  # Or ORIGIN.
    offset: complex  # From that element's point, in the picture's own coordinates.
    channels: Sequence[str]
    # The drag's values so far, since the frame lags and could flip an elbow.
    reached: dict[str, float] | None = None

    def reach(
        self, poser: CartoonPoser, values: Floats, altered: Sequence[str], target: complex
    ) -> dict[str, float]:
        def place(tried: Floats) -> complex:
            pose, geometry = poser.pose(tried, altered), poser.chain(self.within).geometry
            point = geometry.points(pose.array)[geometry.numbers.get(self.element, 0)] + self.offset
            return moved_point(poser.transform(self.within, pose), point)

        return _followed(
            poser, values, self.channels, place, target, {} if self.reached is None else self.reached
        )


class SoftGrip:
    """A point of a soft picture that is held. It keeps its first distance from the pointer."""

    def __init__(self, held: "HeldBone | HeldPin", offset: complex) -> None:
        self._held, self._offset, self._reached = held, offset, dict[str, float]()

    def reach(
        self, poser: CartoonPoser, values: Floats, altered: Sequence[str], target: complex
    ) -> dict[str, float]:
        def place(tried: Floats) -> complex:
            return self._held.place(poser.pose(tried, altered)) + self._offset

        return _followed(poser, values, self._held.channels, place, target, self._reached)


def grip_at(
    poser: CartoonPoser, pose: CartoonPose, point: complex, near_px: float
) -> CartoonGrip | SoftGrip | None:
    """A grip on what is at `point`: by its bones, pins or channels, or else its limb's or picture's."""
    pictures = poser.body.pictures
    shown = [
        name for name in (poser.soft.in_order(pose) if poser.soft else pictures) if poser.opacity(name, pose)
    ]
    soft = {n for n in shown if pictures[n].bones or any(pin.kind == "draggable" for pin in pictures[n].pins)}
    name, ids = pick(poser, [n for n in shown if n not in soft], pose, np.array([point]), near_px)
    grip = _element_grip(poser, pose, point, name, ids)
    in_front = shown[shown.index(name) + 1 :] if grip else shown
    return _soft_grip(poser, pose, point, near_px, [n for n in in_front if n in soft]) or grip


def _soft_grip(
    poser: CartoonPoser, pose: CartoonPose, point: complex, near_px: float, names: list[str]
) -> SoftGrip | None:
    for name in reversed(names):
        from marotte.bodies.cartoon.soft.dragging import held_part  # SciPy is slow to load.

        if held := held_part(poser, name, pose, point, near_px):
            return SoftGrip(held, point - held.place(pose))
    return None


def _element_grip(
    poser: CartoonPoser, pose: CartoonPose, point: complex, name: str, ids: list[int]
) -> CartoonGrip | None:
    if not ids:
        return None
    chain, local = poser.chain(name), moved_point(inverted(poser.transform(name, pose)), point)
    number = chain.geometry.numbers[ids[0]]
    own, offset = chain.elements[number - 1].label, local - chain.geometry.points(pose.array)[number]
    bones = [f"{bone.label}.angle" for bone in limb(poser, name, ids[0])]
    ways = [CartoonGrip(name, ids[0], offset, names) for names in ([f"{own}.x", f"{own}.y"], bones)]
    for part in (name, *ancestors(poser.body.pictures, name)):
        turns = [f"{other}.angle" for other in picture_limb(poser, part)]
        ways += (CartoonGrip(name, ids[0], offset, names) for names in ([f"{part}.x", f"{part}.y"], turns))
    usable = (
        way._replace(channels=[c for c in way.channels if c in poser.index], reached={}) for way in ways
    )
    return next((way for way in usable if way.channels), None)


def _followed(
    poser: CartoonPoser,
    values: Floats,
    names: Sequence[str],
    place: Callable[[Floats], complex],
    target: complex,
    reached: dict[str, float],
) -> dict[str, float]:
    """Goes on from the values in `reached` towards `target`, in a few steps, and updates them."""
    values = values.copy()
    values[[poser.index[name] for name in reached]] = [*reached.values()]
    for waypoint in np.linspace(place(values), target, _WAYPOINTS + 1)[1:].tolist():
        reached |= _reach(poser, values, names, place, waypoint)
        values[[poser.index[name] for name in reached]] = [*reached.values()]
    return dict(reached)


def _reach(
    poser: CartoonPoser,
    values: Floats,
    names: Sequence[str],
    place: Callable[[Floats], complex],
    target: complex,
) -> dict[str, float]:
    """The least change of the channels that brings `place(values)`, the grabbed point, to `target`."""
    channels = np.array([poser.index[name] for name in names], np.intp)
    lowest, highest = ranges_of([poser.channels[n] for n in channels])
    is_angle = np.array([name.endswith((".angle", ".bend")) for name in names])

    def placed(tried: Floats) -> complex:
        (whole := values.copy())[channels] = tried
        return place(whole)

    # The solver works in radians and in lengths of the limb, and takes a shift of that length as a radian.
    start = values[channels]
    origin = placed(start)
    slopes_px = np.array([abs(placed(start + step) - origin) for step in np.eye(len(start))])
    size_px = max(np.degrees(slopes_px * is_angle).max() or abs(target - origin), 1)
    units = np.where(is_angle, np.degrees(1), size_px / np.maximum(slopes_px, 1e-9))

    def ends(tried: Floats) -> Floats:
        points = np.apply_along_axis(placed, -1, tried * units) / size_px
        return np.stack([points.real, points.imag], axis=-1)

    # A straight limb has no slope towards its own root, so it is also tried with a kink either way.
    kink = _KINK_DEGREES * is_angle * (-1.0) ** np.arange(len(names))
    goal, low, high = np.array([[target.real, target.imag]]) / size_px, lowest / units, highest / units
    mobility, group = np.ones(1), np.zeros(1, np.intp)
    solutions = (
        units * angles_reaching(goal, ends, guess[None], low, high, mobility, group, _EFFORT)[0]
        for guess in np.clip(start + np.outer((0, 1, -1), kink), lowest, highest) / units
    )
    best = min(solutions, key=lambda end: (round(abs(target - placed(end))), np.abs(end - start).sum()))
    return dict(zip(names, best.round(2).tolist(), strict=True))
