"""The channels that pictures and elements offer."""

from collections.abc import Iterator
from math import inf

from marotte.bodies.cartoon.parts import Element, Offer, Picture
from marotte.motion.channel import Channel

REACH_PX = 1000.0
LONGEST = 4.0
SHOWN = ("hidden", "shown")


def offered(label: str, part: Picture | Element, section: str) -> Iterator[Channel]:
    for offer in dict.fromkeys(part.offers):
        for ending, low, high, rest, unit in _RANGES.get(offer, ()):
            yield Channel(f"{label}.{ending}", low, high, rest, unit, section=section)
        if offer == "shown" and isinstance(part, Picture):
            yield Channel(f"{label}.shown", 0, 1, float(not part.hidden), choices=SHOWN, section=section)
        if offer == "which" and isinstance(part, Element):
            yield Channel(f"{label}.which", 0, len(part.choices), choices=part.all_shown, section=section)


# As on a pad, y rises upwards. Angles turn clockwise.
_RANGES: dict[Offer, list[tuple[str, float, float, float, str]]] = {
    "position": [(axis, -REACH_PX, REACH_PX, 0, "px") for axis in "xy"],
    "origin": [(f"origin.{axis}", -inf, inf, 0, "px") for axis in "xy"],
    "angle": [("angle", -360, 360, 0, "°")],
    "length": [("length", 0, LONGEST, 1, "×")],
    "scale": [("scale", 0, LONGEST, 1, "×")],
    "opacity": [("opacity", 0, 1, 1, "")],
    "breath": [("breath", 0, 1, 0, "")],
    "blend": [("blend", 0, 1, 0, "")],
}
