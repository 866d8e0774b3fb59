"""A show's text as outlines, set before it is painted, so that no worker needs its fonts."""

from collections.abc import Iterator
from hashlib import blake2b

from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.machine.body import MachineBody
from marotte.bodies.machine.gauges import Gauges
from marotte.document.assets import asset_page
from marotte.document.folder import OpenShow
from marotte.film.art import ShowArt
from marotte.film.text.lettering import typeset
from marotte.picture.art import Font, Typeface
from marotte.picture.drawing import Path
from marotte.stage.composition import Composition


class FontCache:
    """A Typesetter that takes all that it has set with it when it is pickled."""

    def __init__(self, opened: OpenShow, width_px: int, height_px: int) -> None:
        self._outlines: dict[tuple[str, Typeface], tuple[Path, float]] = {}
        art = ShowArt(opened.library, typeset=self)
        for text, font in self._texts(opened, art):
            art.lettering(text, font, (0, 0, 0, 1))
        staging = Composition(opened.show, opened.rig, art, width_px, height_px)
        for number in range(len(opened.show.timeline.titles)):  # Their lines depend on the frame's shape.
            staging.title(number)

    def __call__(self, text: str, typeface: Typeface) -> tuple[Path, float]:
        if (text, typeface) not in self._outlines:
            self._outlines[text, typeface] = typeset(text, typeface)
        return self._outlines[text, typeface]

    def digest(self) -> str:
        """Changes with the fonts."""
        return blake2b(
            b"".join(sorted(path.points.tobytes() for path, _ in self._outlines.values()))
        ).hexdigest()

    def _texts(self, opened: OpenShow, art: ShowArt) -> Iterator[tuple[str, Font]]:
        """Drawings and gauges set their own text as they are made."""
        for body in opened.show.seen_bodies().values():
            if isinstance(body, MachineBody):
                Gauges(body, art)
                yield from ((choice, "pen") for channel in body.actuators() for choice in channel.choices)
            elif isinstance(body, CartoonBody):
                elements = *body.elements(), *(each.element for each in body.alterations.values())
                for drawing in {element.shows for element in elements if element.kind == "piece"}:
                    asset_page(opened.library, drawing, self)
                for element in elements:
                    letters = {*element.all_shown} - body.symbols.keys() if element.kind == "symbol" else ()
                    texts = element.all_shown if element.kind == "text" else letters
                    yield from ((text, element.font) for text in texts)
