"""A WorldView: scenes and cards in one space, under one set of lights, as one camera sees them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from marotte.picture.scene import Camera, Matrices, Scene, Shading, Vector

if TYPE_CHECKING:
    from marotte.picture.drawing import Box, Group

LightKind = Literal["sun", "spot", "point", "ambient"]


@dataclass(frozen=True, slots=True)
class Light:
    kind: LightKind
    color: Vector  # Linear, times its level. At 1, a surface that faces it shows its own colour.
    at: Vector = (0.0, 0.0, 0.0)
    way: Vector = (0.0, -1.0, 0.0)  # A unit vector, along which it shines.
    reach_m: float = 10.0  # A spot or a point has faded to nothing this far away.
    cone_degrees: float = 45.0  # A spot's, from side to side.
    casts_shadows: bool = True  # Of a sun or a spot.


@dataclass(frozen=True, slots=True, eq=False)
class Card:
    """A drawing, of which `box` fills the square from (0, 1, 0) at its top left to (1, 0, 0)."""

    root: "Group"
    box: "Box"


@dataclass(frozen=True, slots=True, eq=False, weakref_slot=True)
class Member:
    """One thing in a world. It is the same object for as long as it holds still, so it is built once."""

    content: Scene | Card
    matrix: Matrices  # One 4 by 4, from its coordinates to the world's.
    opacity: float = 1.0
    shading: Shading = "smooth"
    casts_shadows: bool = True


@dataclass(frozen=True, slots=True, eq=False)
class WorldView:
    """A node of a Drawing, in the camera's x and y. Where there is nothing, it is transparent."""

    members: tuple[Member, ...]
    lights: tuple[Light, ...]
    camera: Camera
    box: "Box"  # The part that is seen.
    floor: Vector | None = None  # sRGB. With none, only shadows lie on it.
    haze: Vector = (0.0, 0.0, 0.0)  # sRGB, that far things fade to.
    haze_m: float = 0.0  # How far beyond the camera's target a thing is half faded. 0 for no haze.
