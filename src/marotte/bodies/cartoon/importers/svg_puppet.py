"""Makes a cartoon puppet of an SVG page."""

from collections import Counter
from itertools import groupby

from msgspec import structs

from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.cartoon.edits.common import changed_body, with_cartoon_body, with_role
from marotte.bodies.cartoon.importers.svg_faces import find_face
from marotte.bodies.cartoon.importers.svg_joints import Joints
from marotte.bodies.cartoon.importers.svg_layers import (
    SvgLayer,
    SvgPiece,
    group_as_figure,
    hide_off_page,
    pieces_of,
    split_pairs,
)
from marotte.bodies.cartoon.importers.svg_marks import marks_of, marks_text
from marotte.bodies.cartoon.parts import FARTHEST_PX, Element, Offer, Picture
from marotte.document.names import plain_name
from marotte.document.show import Puppet
from marotte.errors import MarotteError
from marotte.formats.svg.page import Page

_MOST_MOVABLE = 100  # Each adds three channels.


def puppet_of(page: Page, asset: str, place: object) -> tuple[Puppet, list[str]]:
    """The puppet, and sentences for the user."""
    if not (pieces := pieces_of(page)):
        lost = f" It has only {', '.join(page.lost)}." if page.lost else ""
        raise MarotteError(
            f"{place}: there is nothing in it that Marotte can draw.{lost} Choose another file."
        )
    aside = hide_off_page(pieces, page.box)
    find_face(pieces)
    split_pairs(pieces)
    group_as_figure(pieces, page.box)
    pictures = _pictures(pieces, asset)
    blank = CartoonBody(page.box, piece_counts={asset: len(page.pieces)})
    body = changed_body(blank, pictures=pictures)
    body = structs.replace(body, piece_marks=marks_text(marks_of(body, page)))
    puppet = with_cartoon_body(Puppet(body=blank), body)
    rigged = [
        name if p.role in name.lower() else f"{name} ({p.role})" for name, p in pictures.items() if p.role
    ]
    notes = [
        f"Rigged: {', '.join(rigged)}."
        if rigged
        else "Nothing is rigged, as no part is named like a head, eye, pupil, brow, mouth or arm."
    ]
    if aside:
        notes.append(f"Put aside, hidden, what lies wholly off the page: {aside} of {len(pieces)} pieces.")
    return puppet, notes + [f"Not kept: {what} ({count})." for what, count in page.lost.items()]


def _pictures(pieces: list[SvgPiece], asset: str) -> dict[str, Picture]:
    """A picture for each layer. One that others interrupt continues in more, which hang from its first."""
    joints, pictures = Joints(pieces), dict[str, Picture]()
    names: dict[SvgLayer, str] = {}
    uses = Counter[str]()

    def unused(layer: SvgLayer) -> str:
        name = wanted = plain_name(layer.name, "layer")
        while uses[name.casefold()]:
            uses[wanted.casefold()] += 1
            name = f"{wanted}-{uses[wanted.casefold()]}"
        uses[name.casefold()] += 1
        return name

    def add(layer: SvgLayer, elements: tuple[Element, ...]) -> None:
        at = joints.pivot(layer)
        x, y = (round(min(max(each, -FARTHEST_PX), FARTHEST_PX), 2) for each in (at.real, at.imag))
        if layer in names:
            pictures[unused(layer)] = Picture(pivot=(x, y), parent=names[layer], elements=elements)
            return
        if layer.parent and layer.parent not in names:
            add(layer.parent, ())
        offers: tuple[Offer, ...] = ()
        if len(names) < _MOST_MOVABLE:
            offers += ("position", "angle") if layer.is_movable or layer.role in ("head", "arm") else ()
            offers += ("shown",) if layer.is_hidden else ()
        names[layer], parent = unused(layer), names[layer.parent] if layer.parent else ""
        picture = Picture(
            pivot=(x, y), parent=parent, hidden=layer.is_hidden, offers=offers, elements=elements
        )
        pictures[names[layer]] = with_role(picture, layer.role)

    for layer, run in groupby(enumerate(pieces, 1), lambda each: each[1].layer):
        add(layer, tuple(Element(n, "piece", shows=asset, piece=piece.number) for n, piece in run))
    return pictures
