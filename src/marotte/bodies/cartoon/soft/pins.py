"""What each of a picture's pins hangs from, and where a pose puts it. Points are on the sheet, at rest."""

import cmath
from collections.abc import Iterator, Mapping
from math import radians
from typing import NamedTuple

from marotte.bodies.cartoon.marks import CartoonPose
from marotte.bodies.cartoon.parts import Picture, Pin
from marotte.bodies.cartoon.soft.bones import CartoonBone, nearest_bone, nearest_on_bone

_SHORTEST_SHARE = 0.3  # Of its bone. A pin that is nearer to the bone than this hangs from the bone's joint.


class HungPin(NamedTuple):
    pin: Pin
    at: complex
    anchor: complex  # What it swings about.
    carrier: str = ""  # The moving pin that is at the anchor, if one is.


def pin_point(picture: Picture, pin: Pin) -> complex:
    return complex(*picture.origin) + complex(*pin.at)


def hung_pins(picture: Picture, bones: Mapping[str, CartoonBone]) -> list[HungPin]:
    """The pins that move, each after its carrier. A dangling one hangs from whatever is nearest."""
    points = {pin: pin_point(picture, pin) for pin in picture.pins}

    def supports(at: complex) -> Iterator[complex]:
        yield from (point for pin, point in points.items() if pin.kind == "fixed")
        if picture.bones:
            bone = bones[nearest_bone(at, picture.bones, bones)]
            foot, start = nearest_on_bone(at, bone), complex(*bone.start)
            yield foot if abs(foot - at) > _SHORTEST_SHARE * abs(complex(*bone.end) - start) else start
        elif rests_on_pivot(picture):
            yield complex(*picture.origin) + complex(*picture.pivot)

    hung = [
        HungPin(pin, at, min(supports(at), key=lambda point: abs(point - at), default=at))
        for pin, at in points.items()
        if pin.kind == "draggable"
    ]
    waiting = {pin: at for pin, at in points.items() if pin.kind == "dangling"}
    while waiting:
        ways = [HungPin(pin, at, point) for pin, at in waiting.items() for point in supports(at)]
        ways += (HungPin(pin, at, other.at, other.pin.name) for pin, at in waiting.items() for other in hung)
        hung.append(min(ways, key=lambda way: abs(way.at - way.anchor)))
        del waiting[hung[-1].pin]
    return hung


def rests_on_pivot(picture: Picture) -> bool:
    """Whether its pivot holds it still, since no bone does, and no pin that the others could pull against."""
    kinds = [pin.kind for pin in picture.pins]
    is_held = "fixed" in kinds or ("draggable" in kinds and len(kinds) > 1)
    return not (picture.bones or is_held)


def pin_shifts(hung: list[HungPin], pose: CartoonPose) -> tuple[complex, ...]:
    """How far each has gone from its rest."""
    placed: dict[str, tuple[complex, complex]] = {"": (0j, 1)}  # A shift, and the turn that it passes on.
    for pin, at, anchor, carrier in hung:
        span, (shift, turn) = at - anchor, placed[carrier]
        if pin.kind == "draggable":
            shift = pose.offset(pin.name)
            turn = cmath.rect(1, cmath.phase(1 + shift / span)) if span else 1
        else:
            turn *= cmath.rect(1, radians(pose[f"{pin.name}.swing"]))
            shift += span * (turn - 1)
        placed[pin.name] = shift, turn
    return tuple(placed[each.pin.name][0] for each in hung)
