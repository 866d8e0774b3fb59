"""Draws the elements that are not vectors, each about its own point."""

from collections.abc import Callable, Mapping

from marotte.bodies.cartoon.features import draw_ready_made_eye, draw_ready_made_mouth
from marotte.bodies.cartoon.parts import INK, Element
from marotte.bodies.cartoon.paths import blend_ends, pressure_outline, read_path, through
from marotte.formats.faces.arkit import FACE_VALUES
from marotte.motion.channel import Floats
from marotte.picture.art import Art
from marotte.picture.drawing import Group, Node, Path, Shape, Stroke, hex_color
from marotte.picture.geometry import middle, placed

LETTER_PX = 60.0  # How high a letter is that stands in a symbol's place.


class CartoonPose:
    """One frame, as a cartoon's parts read it."""

    def __init__(self, values: Floats, index: Mapping[str, int]) -> None:
        self.array, self.index = values, index
        self.values: list[float] = values.tolist()
        self._shapes: dict[str, float] = {}

    def shapes(self) -> dict[str, float]:
        """The face's channels, for a cartoon that has them."""
        self._shapes = self._shapes or {name: self[name] for name in FACE_VALUES}
        return self._shapes

    def __getitem__(self, name: str) -> float:
        return self.values[self.index[name]]

    def get(self, name: str, rest: float) -> float:
        return self.values[self.index[name]] if name in self.index else rest

    def offset(self, label: str) -> complex:
        return complex(self.get(f"{label}.x", 0), -self.get(f"{label}.y", 0))


def mark_drawer(
    element: Element, art: Art, symbol: Callable[[str, CartoonPose], Node | None], side: str
) -> Callable[[CartoonPose], Node]:
    """A function that draws the element. `symbol` returns None for a name that is a single letter."""
    ink = hex_color(element.color or INK)

    def shown(pose: CartoonPose) -> str:
        return (
            element.all_shown[round(pose.get(f"{element.label}.which", 0))]
            if element.offers
            else element.shows
        )

    def letter(text: str) -> Node:
        return Group((art.lettering(text, element.font, ink),), placed(0, 0, LETTER_PX, LETTER_PX))

    match element.kind:
        case "symbol":
            return lambda pose: symbol(shown(pose), pose) or letter(shown(pose))
        case "text":
            return lambda pose: art.lettering(shown(pose), element.font, ink)
        case "piece":
            return lambda _: art.piece(element.shows, element.piece)
        case "image":
            image = art.image(element.shows)
            centred = Group((image,), placed(-middle(image.box)))
            return lambda _: centred
        case "eye":
            return lambda pose: draw_ready_made_eye(element, pose.shapes(), side)
        case "mouth":
            return lambda pose: draw_ready_made_mouth(element, pose.shapes())
    return _path_drawer(element)


def _path_drawer(element: Element) -> Callable[[CartoonPose], Node]:
    first = read_path(element.path)
    drawn = _painted(element, first)
    if "blend" not in element.offers:
        return lambda _: drawn
    ours, theirs = blend_ends(first, read_path(element.second))

    def blended(pose: CartoonPose) -> Node:
        part = pose[f"{element.label}.blend"]
        return (
            _painted(element, through(ours + (theirs - ours) * part, first.verbs[-1] == "Z"))
            if part
            else drawn
        )

    return blended


def _painted(element: Element, shape: Path) -> Node:
    fill = hex_color(element.fill) if element.fill else None
    if not element.color:
        return Shape(shape, fill)
    if not element.pressures:
        return Shape(shape, fill, Stroke(hex_color(element.color), element.width))
    line = Shape(pressure_outline(shape, element.pressures, element.width), hex_color(element.color))
    return Group((Shape(shape, fill), line)) if fill else line
