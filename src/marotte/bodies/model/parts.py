"""What a puppet's document says of its model. Places are in the file's own coordinates, at rest."""

from dataclasses import dataclass
from typing import Literal

from marotte.errors import require
from marotte.picture.scene import Vector

# The gaze's angle at which it stops, and the degrees or the weight reached there.
Range = tuple[float, float]


def require_places(*places: Vector | None) -> None:
    require(all(abs(n) <= 1e9 for place in places if place for n in place), "places must be within ±1e9")


@dataclass(frozen=True)
class Spring:
    to: Vector  # Where the bone ends.
    stiffness: float = 1.0  # How strongly it returns to rest.
    drag: float = 0.4  # The part of its speed that it loses at each step, from 0 to 1.
    gravity: Vector = (0.0, 0.0, 0.0)  # A steady pull, as a direction and a strength.
    radius_m: float = 0.0  # How near its end may come to a collider.
    avoids: tuple[int, ...] = ()  # Colliders, counted from 0.
    centre: str = ""  # A joint whose own motion does not swing it.

    def __post_init__(self) -> None:
        require_places(self.to, self.gravity)
        require(0 <= self.drag <= 1, "drag must be from 0 to 1")
        require(
            0 <= self.stiffness <= 1e6 and 0 <= self.radius_m <= 1e6,
            "stiffness and radius_m must be from 0 to 1e6",
        )


@dataclass(frozen=True)
class ModelJoint:
    at: Vector  # Where it is.
    parent: str = ""  # The joint that it hangs from.
    slides: bool = False  # It has x, y and z as well as its turn.
    scale: Vector | None = None  # Its scale at rest, if that is to have channels.
    spring: Spring | None = None  # Given, it swings by itself.
    turn: Vector | None = None  # From the file's pose to rest: an axis, times degrees.

    def __post_init__(self) -> None:
        require_places(self.at, self.scale, self.turn)


@dataclass(frozen=True)
class Collider:
    joint: str  # The joint that it moves with.
    at: Vector  # The centre of a sphere, or one end of a capsule.
    radius_m: float  # Its radius.
    to: Vector | None = None  # A capsule's other end.

    def __post_init__(self) -> None:
        require_places(self.at, self.to)
        require(0 <= self.radius_m <= 1e6, "radius_m must be from 0 to 1e6")


@dataclass(frozen=True)
class Gaze:
    """By default, eye bones are turned only if no shape looks about."""

    by: Literal["either", "bone", "expression"] = "either"  # Whether eye bones or expressions do the looking.
    # Towards the nose: the angle at which it stops, and the degrees or weight there.
    inner: Range = (30.0, 22.0)
    outer: Range = (30.0, 22.0)  # Likewise, away from the nose.
    down: Range = (30.0, 16.0)  # Likewise, down.
    up: Range = (30.0, 14.0)  # Likewise, up.

    def __post_init__(self) -> None:
        ranges = self.inner, self.outer, self.down, self.up
        require(all(0 <= n <= 180 for each in ranges for n in each), "a gaze's numbers must be from 0 to 180")
