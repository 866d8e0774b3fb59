"""What a cartoon is made of. X runs right and Y down, in the pixels of its sheet."""

from copy import copy
from dataclasses import dataclass
from typing import ClassVar, Literal

from marotte.bodies.cartoon.layered.cues import Cue
from marotte.bodies.cartoon.paths import read_path
from marotte.bodies.rules import require_name
from marotte.errors import require
from marotte.kinds.settings import require_color
from marotte.picture.art import Font
from marotte.picture.drawing import BlendMode, Point

Kind = Literal["line", "gap", "path", "symbol", "text", "piece", "image", "eye", "mouth"]
Offer = Literal[
    "angle", "length", "position", "origin", "scale", "opacity", "shown", "which", "blend", "breath"
]
Role = Literal["", "figure", "head", "eye", "pupil", "brow", "mouth", "lip", "jaw", "arm", "blink", "lid"]
PinKind = Literal["fixed", "draggable", "dangling"]

INK = "#f4f1ea"
ORIGIN = 0  # In `pin`, the picture's origin.
VECTORS = ("line", "gap")
FARTHEST_PX = 1e6
MAX_TEXT_CHARS = 1000
MAX_PINS = 32  # In one picture.

_PLACING: tuple[Offer, ...] = ("position", "angle", "scale", "opacity")
PICTURE_OFFERS: tuple[Offer, ...] = (*_PLACING, "shown", "origin", "breath")
ELEMENT_OFFERS: dict[Kind, tuple[Offer, ...]] = {
    "line": ("angle", "length", "position"),
    "gap": ("angle", "length", "position"),
    "path": (*_PLACING, "blend"),
    "symbol": (*_PLACING, "which"),
    "text": (*_PLACING, "which"),
    "piece": ("position", "opacity"),
    "image": _PLACING,
    "eye": _PLACING,
    "mouth": _PLACING,
}


def require_point(key: str, point: tuple[float, ...]) -> None:
    require(all(abs(n) <= FARTHEST_PX for n in point), f"{key} needs numbers within ±{FARTHEST_PX:g}")


@dataclass(frozen=True)
class Element:
    """One thing in a picture. It lies `by` from the spot, where the last vector ended, or from its pin.

    A vector (a line or a gap) runs from the spot to there, and moves the spot. Nothing else does.
    """

    is_inline: ClassVar[bool] = True

    id: int  # Unique in the cartoon.
    kind: Kind = "line"  # A gap is an invisible line, and a piece is one shape of an SVG file.
    by: Point = (0.0, 0.0)  # Its point, in pixels from the spot or the pin.
    pin: int | None = None  # An earlier element's id, or 0 for the picture's origin.
    color: str = INK  # Of its line, its letters or its outline. "" is none.
    width: float = 6.0  # Of its line, in pixels.
    fill: str = ""  # A colour. On a line, it fills the run of lines that it ends.
    bend: float = 0.0  # How far a line bows, in its own lengths.
    path: str = ""  # For the kind "path": SVG path data, about its point.
    pressures: tuple[float, ...] = ()  # One for each point that the path goes through.
    second: str = ""  # Another path, to blend to.
    shows: str = ""  # The symbol, the text or the file in assets/.
    piece: int = 0  # Which shape of the SVG file, in document order.
    font: Font = "pen"  # For text and letters.
    size: float = 1.0  # A factor. For text, eyes and mouths it is in pixels.
    angle: float = 0.0  # Degrees clockwise, about its point.
    depth: int = 0  # A higher one is painted later, wherever it is in its chain.
    name: str = ""  # What its channels are named after. By default, its kind and id.
    offers: tuple[Offer, ...] = ()  # Which of its properties are channels.
    choices: tuple[str, ...] = ()  # What it can show besides `shows`.

    def __post_init__(self) -> None:
        require(0 < self.id < 2**31, "id must be from 1 to 2147483647")
        require_point("by", self.by)
        for key in ("color", "fill"):
            if color := getattr(self, key):
                require_color(key, color, INK)
        require(0 <= self.width <= 1000, "width must be from 0 to 1000")
        require(0.001 <= self.size <= 10_000, "size must be from 0.001 to 10000")
        require(abs(self.bend) <= 100 and abs(self.angle) <= 3600, "bend or angle is out of range")
        require(all(0 <= pressure <= 1 for pressure in self.pressures), "pressures must be from 0 to 1")
        require(bool(self.path) == (self.kind == "path"), 'path goes with the kind "path", which needs one')
        for key in ("path", "second"):
            try:
                read_path(getattr(self, key))
            except ValueError as error:
                raise ValueError(f"{key} {error}") from None
        needs_shows = self.kind in ("symbol", "text", "piece", "image")
        require(
            bool(self.shows) == needs_shows, "shows goes with a symbol, text, piece or image, which needs it"
        )
        require(all(len(text) <= MAX_TEXT_CHARS for text in self.all_shown), "shows is too long")
        if self.name:
            require_name("name", self.name)
        allowed = ELEMENT_OFFERS[self.kind]
        require(set(self.offers) <= set(allowed), f"offers of a {self.kind} are among {', '.join(allowed)}")
        require("which" not in self.offers or bool(self.choices), "offers has 'which', which needs choices")
        has_both = bool(read_path(self.path).verbs and read_path(self.second).verbs)
        require("blend" not in self.offers or has_both, "offers has 'blend', which needs a second path")

    def copy_as(self, new_id: int) -> "Element":
        """A copy with another id. It skips the checks, since a picture may have thousands of insertions."""
        twin = copy(self)
        vars(twin)["id"] = new_id
        return twin

    @property
    def is_vector(self) -> bool:
        return self.kind in VECTORS

    @property
    def label(self) -> str:
        """What its channels are named after."""
        return self.name or f"{self.kind}{self.id}"

    @property
    def all_shown(self) -> tuple[str, ...]:
        return self.shows, *self.choices


@dataclass(frozen=True)
class Pin:
    """A point of a picture, round which the picture bends."""

    is_inline: ClassVar[bool] = True

    name: str  # What its channels are named after.
    at: Point  # From the picture's origin.
    kind: PinKind = "fixed"  # It holds its spot, has the channels x and y, or swings.
    dangle: float = 0.6  # How loosely a dangling one swings, above 0 and up to 1.

    def __post_init__(self) -> None:
        require_name("a pin's name", self.name)
        require_point("at", self.at)
        require(0 < self.dangle <= 1, "dangle must be above 0, and up to 1")


@dataclass(frozen=True)
class Picture:
    origin: Point = (0.0, 0.0)  # Where its chain begins, on the sheet.
    pivot: Point = (0.0, 0.0)  # What it turns about, from the origin.
    parent: str = ""  # A picture that it moves with.
    pin: int | None = None  # An element of that, whose point it rides on.
    role: Role = ""  # The part of a face or figure that it is, which rigs it.
    hidden: bool = False  # At rest. A move can show it.
    offers: tuple[Offer, ...] = ()  # Which of its properties are channels.
    elements: tuple[Element, ...] = ()  # Its chain, in the order drawn.
    bones: tuple[str, ...] = ()  # The bones that bend it. With none, it rides on its parent.
    dangle: float = 0.0  # How loosely it swings from its pivot, from 0, for not at all, to 1.
    pins: tuple[Pin, ...] = ()  # What holds it, drags it or lets it swing.
    layer: str = ""  # Its layer's name in the file that it came from.
    group: str = ""  # A picture that it is painted in, whose opacity, blend and clip it shares.
    opacity: float = 1.0  # From 0 to 1, for it and all that are painted in it.
    blend: BlendMode = "normal"  # How it mixes with what is beneath it.
    isolated: bool = False  # What is painted in it blends with nothing outside it.
    clip: tuple[str, ...] = ()  # Pictures beneath it. It shows only where they do.
    cue: Cue = ""  # The shape of the mouth, or the view of the head, that it is shown for.
    choice: str = ""  # One of the body's choices, which shows it only for its option.
    option: str = ""  # One of that choice's options.
    parallax: float = 0.0  # Pixels that it slides beyond the face at a full turn. Below 0, it is behind.

    def __post_init__(self) -> None:
        require_point("origin", self.origin)
        require_point("pivot", self.pivot)
        require(0 <= self.dangle <= 1, "dangle must be from 0 to 1")
        require(len(self.pins) <= MAX_PINS, f"a picture can have {MAX_PINS} pins at most")
        require(0 <= self.opacity <= 1, "opacity must be from 0 to 1")
        require(abs(self.parallax) <= FARTHEST_PX, f"parallax must be within ±{FARTHEST_PX:g}")
        require(set(self.offers) <= set(PICTURE_OFFERS), f"offers are among {', '.join(PICTURE_OFFERS)}")

    @property
    def is_layered(self) -> bool:
        """Whether it uses anything that layered art has."""
        is_blended = self.group or self.clip or self.isolated or (self.opacity, self.blend) != (1, "normal")
        is_swapped = self.cue or self.choice or self.role in ("blink", "lid")
        return bool(self.layer or self.parallax or is_blended or is_swapped)

    @property
    def is_facial(self) -> bool:
        return self.role not in ("", "arm") or bool(self.cue or self.parallax)


@dataclass(frozen=True)
class Insertion:
    """An alteration: each time, one more of `element` goes after `after` and its earlier insertions."""

    picture: str  # The picture that it goes into.
    after: int  # An element's id, or 0 for the picture's origin.
    element: Element  # What is inserted.

    def __post_init__(self) -> None:
        require(not self.element.offers and self.element.pin is None, "element can have no offers and no pin")
