"""An anglepoise lamp of three joints. Points are complex numbers, with y down."""

from cmath import rect
from math import radians
from pathlib import Path
from typing import Annotated

from marotte.plugins.bodies import (
    Body,
    Channel,
    Drawing,
    Floats,
    Group,
    Setting,
    Settings,
    Shape,
    StockPuppet,
    Stroke,
    ellipse,
    faded,
    hex_color,
    linear,
    path,
    placed,
)  # fmt: skip

_STEEL = hex_color("#c9cfda")
_JOINTS = {"shoulder": 45, "elbow": 55, "head": 70}  # Degrees each way.


class Lamp(Settings, Body, frozen=True, tag="lamp"):
    color: Annotated[str, Setting("The paint of its foot and shade.", is_color=True)] = "#e2553f"
    bulb_color: Annotated[str, Setting("The colour of its light.", is_color=True)] = "#ffe9a8"
    arm_length: Annotated[float, Setting("How long each of its two arms is.", 20, 40, "cm")] = 32.0

    def actuators(self) -> list[Channel]:
        return [
            *(Channel(name, -end, end, unit="°") for name, end in _JOINTS.items()),
            Channel("light", rest=1),
        ]

    def draw(self, values: Floats) -> Drawing:
        shoulder, elbow, head, light = values.tolist()
        paint, glow = hex_color(self.color), hex_color(self.bulb_color)
        joints = [-6j]
        for degrees in (shoulder - 115, shoulder + elbow - 50):
            joints.append(joints[-1] + rect(self.arm_length, radians(degrees)))
        beam = linear(14, 75, (0, faded(glow, 0.6 * light)), (1, faded(glow, 0)))
        shade = (
            Shape(path("MLLLZ", [14 - 10j, 75 - 36j, 75 + 36j, 14 + 10j]), beam),
            Shape(ellipse(14, 5.5, 5.5), faded(glow, 0.25 + 0.75 * light)),
            Shape(path("MQQZ", [15 - 12j, 1 - 11j, 0, 1 + 11j, 15 + 12j]), paint),
            Shape(ellipse(-1, 6, 4.5), paint),
        )
        arms = Shape(path("MLL", joints), stroke=Stroke(_STEEL, 2.2))
        foot = Shape(path("MCZ", [-16, -14 - 8j, 14 - 8j, 16]), paint)
        hinges = (Shape(ellipse(at, 2.4, 2.4), paint, Stroke(_STEEL, 0.8)) for at in joints)
        turned = Group(shade, placed(joints[-1], shoulder + elbow + head + 20))
        return Drawing(Group((arms, foot, turned, *hinges)), box=(-60, -90, 80, 3))

    @classmethod
    def stock(cls) -> list[StockPuppet]:
        return [StockPuppet.read(Path(__file__).with_name("lamp.toml"))]
