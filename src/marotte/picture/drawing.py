"""A Drawing: 2D paths and images in groups, with transforms, clips, masks, blend modes and paint.

X runs right and Y down. Everything is immutable, so a body may hand out the same object again for
geometry that has not changed, and painters then build it once.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from marotte.picture.scene import View
from marotte.picture.world import WorldView

Point = tuple[float, float]
Points = NDArray[np.float64]  # Shape (n, 2).
Color = tuple[float, float, float, float]  # sRGB and straight alpha, each from 0 to 1.
Transform = tuple[float, float, float, float, float, float]  # SVG's a b c d e f.
Box = tuple[float, float, float, float]  # Left, top, right, bottom.
Stops = tuple[tuple[float, Color], ...]  # Rising offsets from 0 to 1, blended with straight alpha.
# CSS's, and "add", which adds the colours.
BlendMode = Literal[
    "normal", "multiply", "screen", "overlay", "darken", "lighten", "color-dodge", "color-burn", "hard-light",
    "soft-light", "difference", "exclusion", "hue", "saturation", "color", "luminosity", "add",
]  # fmt: skip

IDENTITY: Transform = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)
POINTS_PER_VERB = {"M": 1, "L": 1, "Q": 2, "C": 3, "Z": 0}


def hex_color(text: str, alpha: float = 1.0) -> Color:
    """The colour written as `#rrggbb`."""
    red, green, blue = bytes.fromhex(text.removeprefix("#"))
    return (red / 255, green / 255, blue / 255, alpha)


@dataclass(frozen=True, slots=True, eq=False)
class Path:
    """SVG's absolute M, L, Q, C and Z, one letter a verb, and their points in order."""

    verbs: str
    points: Points
    even_odd: bool = False  # Otherwise it is filled, and clips, non-zero.


@dataclass(frozen=True, slots=True)
class LinearGradient:
    start: Point
    end: Point
    stops: Stops


@dataclass(frozen=True, slots=True)
class RadialGradient:
    """The unit circle about the origin, put in place (and squashed, if wanted) by `transform`."""

    transform: Transform
    stops: Stops
    focus: Point = (0.0, 0.0)  # Where offset 0 is, inside the unit circle.


Paint = Color | LinearGradient | RadialGradient


@dataclass(frozen=True, slots=True)
class Stroke:
    color: Paint
    width: float
    cap: Literal["butt", "round", "square"] = "round"
    join: Literal["miter", "round", "bevel"] = "round"
    miter_limit: float = 4.0
    dashes: tuple[float, ...] = ()  # Lengths drawn and skipped by turns: an even number of them.
    dash_offset: float = 0.0


@dataclass(frozen=True, slots=True, eq=False)
class Shape:
    """A path, filled and then stroked."""

    path: Path
    fill: Paint | None = None
    stroke: Stroke | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Image:
    """Pixels, stretched over a box."""

    pixels: NDArray[np.uint8]  # Rows of sRGB and straight alpha, shape (height, width, 4).
    box: Box
    is_fleeting: bool = False  # A video's frame, which painters must not keep.


@dataclass(frozen=True, slots=True, eq=False)
class MeshedImage:
    """An image cut into triangles. Their edges are not smoothed, so they should lie outside its paint."""

    image: Image
    points: Points  # In the coordinates of the image's box.
    triangles: NDArray[np.intp]  # Shape (n, 3), in painting order.


@dataclass(frozen=True, slots=True, eq=False)
class WarpedImage:
    """A meshed image with its points moved. Keep `mesh` from frame to frame, so that it is sent once."""

    mesh: MeshedImage
    points: Points


@dataclass(frozen=True, slots=True, eq=False)
class Group:
    """Children painted in order. `clip` and `mask` are in the children's coordinates."""

    children: tuple["Node", ...]
    transform: Transform = IDENTITY
    clip: Path | None = None
    opacity: float = 1.0
    mask: "Node | None" = None  # Not painted. Its alpha multiplies the children's.
    blend: BlendMode = "normal"  # With what is beneath, as far out as the nearest group that is a layer.
    is_isolated: bool = False  # It is a layer even with none of those, so that blends stay inside it.

    @property
    def is_layer(self) -> bool:
        """Its children are painted together on a clear sheet, which is then faded, masked and blended."""
        return self.opacity < 1 or self.is_isolated or self.mask is not None or self.blend != "normal"


Node = Shape | Image | WarpedImage | Group | View | WorldView


@dataclass(frozen=True, slots=True, eq=False)
class Drawing:
    """`box` is what a viewer should frame. It does not follow the motion, and paint may lie outside it."""

    root: Group
    box: Box


def fit(box: Box, width: float, height: float) -> Transform:
    """The transform that centres all of `box`, as large as it goes, in a picture of this size."""
    left, top, right, bottom = box
    scale = min(width / (right - left), height / (bottom - top))
    return (scale, 0, 0, scale, (width - scale * (left + right)) / 2, (height - scale * (top + bottom)) / 2)
