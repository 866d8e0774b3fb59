"""Worlds, where things stand in them, and how a shot sees one. Y is up, and Z is towards the audience."""

from dataclasses import dataclass, field
from typing import ClassVar

from marotte.errors import require
from marotte.kinds.settings import require_color
from marotte.picture.scene import Vector

MAIN_WORLD = "main"
FARTHEST_M = 10_000.0
LEAST_SCALE, MOST_SCALE = 1e-4, 1e4


def _require_point(key: str, point: Vector) -> None:
    require(all(abs(n) <= FARTHEST_M for n in point), f"{key} needs three numbers within ±{FARTHEST_M:,g}")


@dataclass(frozen=True)
class WorldPlace:
    """Where a puppet stands before its `place` channels move it."""

    at: Vector = (0.0, 0.0, 0.0)  # Where its origin is, in metres. A card's is the middle of its bottom edge.
    turn: float = 0.0  # Degrees about the upright. At 90 it faces the audience's right.
    tilt: tuple[float, float] = (0.0, 0.0)  # Degrees that it leans forward, and to the audience's right.
    scale: float = 1.0  # A factor. For a card, the height of its picture in metres.
    mirrored: bool = False  # Left for right.
    hidden: bool = False  # It is not seen, and gives no light.
    locked: bool = False  # Arrange does not pick it or move it.
    parent: str = ""  # A puppet that it moves with. `at` is then from that one's origin.

    def __post_init__(self) -> None:
        _require_point("at", self.at)
        require(all(abs(n) <= 3600 for n in (self.turn, *self.tilt)), "turn and tilt must be within ±3600")
        require(
            LEAST_SCALE <= self.scale <= MOST_SCALE, f"scale must be from {LEAST_SCALE} to {MOST_SCALE:,g}"
        )


@dataclass(frozen=True)
class World:
    has_heading: ClassVar[bool] = True  # Or all its places would be on one line.

    floor: str = ""  # A colour, as #rrggbb. With none, only shadows lie on the backdrop.
    haze_m: float = 0.0  # How far beyond a shot's target things are half faded into its backdrop. 0 for none.
    places: dict[str, WorldPlace] = field(default_factory=dict)  # By puppet: all that stand in it.

    def __post_init__(self) -> None:
        if self.floor:
            require_color("floor", self.floor, "#808080")
        require(
            self.haze_m == 0 or 0.1 <= self.haze_m <= FARTHEST_M, "haze_m must be 0, or from 0.1 to 10,000"
        )
        for name in self.places:
            line = self.line_of(name)
            require(
                len(line) <= len(self.places), f"places has '{name}' moving with itself, so change a parent"
            )

    def line_of(self, name: str) -> list[str]:
        """A puppet, and then those here that it moves with."""
        line = [name]
        while (parent := self.places[line[-1]].parent) in self.places and len(line) <= len(self.places):
            line.append(parent)
        return line


@dataclass(frozen=True)
class Viewpoint:
    """A shot's camera in its world."""

    target: Vector = (0.0, 1.0, 0.0)  # What it looks at, in metres. With `follow`, from that puppet's head.
    distance_m: float = 5.0  # From the target.
    orbit: float = 0.0  # Degrees round the target, to the right.
    elevation: float = 8.0  # Degrees above the target.
    focal_mm: float = 40.0  # As on a full-frame camera. More is a narrower view.
    follow: str = ""  # A puppet that it keeps in frame.

    def __post_init__(self) -> None:
        _require_point("target", self.target)
        require(0.01 <= self.distance_m <= FARTHEST_M, "distance_m must be from 0.01 to 10,000")
        require(abs(self.orbit) <= 3600, "orbit must be within ±3600")
        require(abs(self.elevation) <= 89, "elevation must be within ±89")
        require(8 <= self.focal_mm <= 600, "focal_mm must be from 8 to 600")
