"""Drawing in a cartoon, and changing its elements. Points are on the sheet, as it is seen at rest."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count, takewhile
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, structs

from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.cartoon.chain_order import ChainLayout, as_point, without_idle_gaps
from marotte.bodies.cartoon.edits.common import (
    CartoonEdit,
    cartoon_of,
    chain_of,
    changed_body,
    find_element,
    next_id,
    with_chain,
    with_element,
)
from marotte.bodies.cartoon.parts import INK, ORIGIN, Element, Offer, Picture, require_point
from marotte.bodies.cartoon.paths import freehand, path_text, read_path
from marotte.bodies.cartoon.picking import element_outlines
from marotte.bodies.cartoon.poser import CartoonPoser, chain_origin
from marotte.document.names import unused_name
from marotte.document.references import with_values_as
from marotte.document.show import Puppet
from marotte.edits.base import changed
from marotte.picture.art import BlankArt, Font
from marotte.picture.curves import Curve, ellipse, path, points_of
from marotte.picture.drawing import Path, Point
from marotte.picture.geometry import polylines

Tool = Literal[
    "line", "gap", "curve", "freehand", "ellipse", "rectangle", "symbol", "text", "image", "eye", "mouth"
]

_SMOOTHING_PER_SNAP = 0.2  # How far smoothing may move a stroke, for each pixel of `snap_px`.
_ATTACH_PX = 60  # A mark this near to a vector's end moves with it.
_SAMPLES = 50
_USUAL_SIZES_PX = {"text": 60.0, "eye": 70.0, "mouth": 120.0}


class Draw(CartoonEdit, frozen=True):
    """`points` are where the pointer went. A line of one point goes there from the vector before.

    In a picture that has marks or an image but no vector yet, it is invisible: the start for the next line.
    """

    tool: Tool  # What is drawn.
    points: Annotated[list[Point], Meta(min_length=1, max_length=20_000)]  # On the sheet.
    within: str = ""  # A picture or a symbol. By default the front picture, which is made if need be.
    after: int | None = None  # The id of the element to follow. By default, the last.
    pressures: tuple[float, ...] = ()  # A pen's, from 0 to 1, for each point.
    color: str = INK  # Of the line or the letters.
    width: float = 6.0  # Of the line, in pixels.
    fill: str = ""  # A colour, or empty for none.
    shows: str = ""  # The symbol, the text or the image in assets/.
    font: Font = "pen"  # For text.
    snap_px: Annotated[float, Meta(ge=0, le=1000)] = 8.0  # An end this near to a vector's end joins it.
    second_of: int | None = None  # It becomes this path's second version.

    def edited_body(self, body: CartoonBody) -> CartoonBody:
        require_point("points", tuple(number for point in self.points for number in point))
        if not (name := self.within or next(reversed(body.pictures), "")):
            name = unused_name("picture", body.chains())
            body = changed_body(body, pictures={name: Picture(origin=self.points[0])})
        if self.second_of is not None:
            return self._second(body, *find_element(body, self.second_of))
        elements, ids = chain_of(body, name), count(next_id(body))
        layout, points = (
            ChainLayout(elements),
            np.array([complex(*p) for p in self.points]) - chain_origin(body, name),
        )
        order = [ORIGIN, *(element.id for element in elements)]
        at = len(elements) if self.after not in order else order.index(self.after)
        joints = [ORIGIN, *(element.id for element in elements[:at] if element.is_vector)]

        depth = (
            elements[at - 1].depth if 0 < at < len(elements) else max((e.depth for e in elements), default=0)
        )

        def snapped(point: complex) -> int | None:
            joint = min(reversed(joints), key=lambda joint: round(abs(layout.points[joint] - point), 1))
            return joint if abs(layout.points[joint] - point) <= self.snap_px else None

        if self.tool not in ("line", "gap", "curve"):
            mark, point = self._mark(next(ids), points)
            drawn = np.concatenate([[0j], *polylines(read_path(mark.path))]) + point
            base = _base_for_mark(body, name, layout, joints, drawn)
            new = [layout.add(replace(mark, pin=base, depth=depth), base, point)]
            return with_chain(body, name, layout.relinked([*elements[:at], *new, *elements[at:]], ids))

        start = joints[-1] if len(points) == 1 else snapped(points[0])
        if len(points) == 1 and at > 0 and start == ORIGIN and self.tool != "gap":
            return structs.replace(self, tool="gap", within=name).edited_body(body)
        new = []
        if start is None:
            start = next(ids)
            new.append(layout.add(Element(start, "gap", pin=ORIGIN), ORIGIN, points[0]))
        end = snapped(points[-1])
        tip = points[-1] if end in (None, start) else layout.points[end or ORIGIN]
        vector = replace(self._vector(next(ids), layout.points[start], tip, points), depth=depth)
        if start == joints[-1]:  # It is inserted into the chain, and so moves what follows.
            vector = replace(vector, by=as_point(tip - layout.points[start]))
            before = _with_fill_passed_on(elements[:at], layout, vector.fill)
            return with_chain(body, name, (*before, vector, *elements[at:]))
        new.append(layout.add(vector, start, tip))
        return with_chain(body, name, layout.relinked([*elements[:at], *new, *elements[at:]], ids))

    def _vector(self, new_id: int, start: complex, end: complex, points: Curve) -> Element:
        if self.tool == "gap":
            return Element(new_id, "gap")
        bows = (
            ((points - start) / (end - start)).imag if self.tool == "curve" and end != start else np.zeros(1)
        )
        bend = round(float(np.clip(max(bows, key=abs), -100, 100)), 3)
        return Element(new_id, color=self.color, width=self.width, fill=self.fill, bend=bend)

    def _mark(self, new_id: int, points: Curve) -> tuple[Element, complex]:
        """The non-vector element that the tool makes, and its point."""
        ink = Element(new_id, color=self.color, width=self.width, fill=self.fill)
        match self.tool:
            case "freehand" | "ellipse" | "rectangle":
                shape, pressures, centre = self._path(points)
                own = path_text(path(shape.verbs, points_of(shape) - centre))
                return replace(ink, kind="path", path=own, pressures=pressures), centre
            case "eye" | "mouth" | "text":
                size = round(2 * float(abs(points[-1] - points[0])), 1)
                size = size if size > 2 * self.snap_px and self.tool != "text" else _USUAL_SIZES_PX[self.tool]
                return replace(ink, kind=self.tool, shows=self.shows, font=self.font, size=size), points[0]
        return Element(new_id, "image" if self.tool == "image" else "symbol", shows=self.shows), points[-1]

    def _path(self, points: Curve) -> tuple[Path, tuple[float, ...], complex]:
        """The path that the tool makes, its pressures, and the point that it turns about."""
        centre, half = (points[0] + points[-1]) / 2, (points[-1] - points[0]) / 2
        if self.tool == "ellipse":
            return ellipse(centre, abs(half.real), abs(half.imag)), (), centre
        if self.tool == "rectangle":
            return (
                path("MLLLZ", centre + np.array([-half, half.conjugate(), half, -half.conjugate()])),
                (),
                centre,
            )
        shape, kept = freehand(points, self.snap_px * _SMOOTHING_PER_SNAP)
        is_pressed = len(self.pressures) == len(points) and len(set(self.pressures)) > 1
        pressures = tuple(round(self.pressures[n], 2) for n in kept) if is_pressed else ()
        return shape, pressures, complex(points[kept].mean()) if shape.verbs[-1] == "Z" else points[0]

    def _second(self, body: CartoonBody, name: str, element: Element) -> CartoonBody:
        if element.kind != "path" or self.tool not in ("freehand", "ellipse", "rectangle"):
            raise ValueError("a second version is a stroke or a shape, drawn for another")
        at = chain_origin(body, name) + ChainLayout(chain_of(body, name)).points[element.id]
        shape, _, _ = self._path(np.array([complex(*point) for point in self.points]))
        own = (points_of(shape) - at) / element.size * np.exp(-1j * np.radians(element.angle))
        offers: tuple[Offer, ...] = tuple(dict.fromkeys((*element.offers, "blend")))
        return with_element(body, replace(element, second=path_text(path(shape.verbs, own)), offers=offers))


def _with_fill_passed_on(
    elements: tuple[Element, ...], layout: ChainLayout, fill: str
) -> tuple[Element, ...]:
    """Clears the last line's fill if a new line of that fill continues its run, and so takes it over."""
    vectors = [element for element in elements if element.is_vector]
    if not (fill and vectors and (last := vectors[-1]).fill == fill):
        return elements
    run = [last, *takewhile(lambda each: each.kind == "line" and not each.fill, reversed(vectors[:-1]))]
    if len(run) > 1 and abs(layout.points[layout.starts[run[-1].id]] - layout.points[last.id]) < 1:
        return elements
    return tuple(replace(element, fill="") if element is last else element for element in elements)


def _base_for_mark(body: CartoonBody, name: str, layout: ChainLayout, joints: list[int], drawn: Curve) -> int:
    """The id of the point that a new mark moves with: the nearest, or the base of the nearest mark."""
    drawn = drawn[:: len(drawn) // _SAMPLES + 1]
    apart = [(np.abs(drawn - layout.points[joint]).min().round(1), joint) for joint in reversed(joints)]
    poser, origin = CartoonPoser(body, BlankArt()), chain_origin(body, name)
    if len(joints) > 1:
        for element, outline in element_outlines(poser, name, poser.pose(poser.rest)):
            if outline and not element.is_vector and layout.bases[element.id] in joints:
                points = np.concatenate([line for line, _ in outline]) - origin
                distances = np.abs(drawn[:, None] - points[:: len(points) // _SAMPLES + 1])
                apart.append((distances.min().round(1), layout.bases[element.id]))
    distance, base = min(apart, key=lambda each: each[0])
    return base if distance <= _ATTACH_PX else ORIGIN


class MoveElements(CartoonEdit, frozen=True):
    """Moves their points by a difference. A vector's end carries all that follows it."""

    elements: tuple[int, ...]  # Their ids, all in one picture or symbol.
    by: Point  # In pixels.

    def edited_body(self, body: CartoonBody) -> CartoonBody:
        name, chosen = common_chain(body, self.elements), set(self.elements)
        layout, carried, made = ChainLayout(chain_of(body, name)), set(), []
        for element in chain_of(body, name):
            is_carried = layout.bases[element.id] in carried
            if is_carried or element.id in chosen:
                carried.add(element.id)
            moves = element.id in chosen and not is_carried
            made.append(
                replace(element, by=as_point(complex(*element.by) + complex(*self.by))) if moves else element
            )
        return with_chain(body, name, tuple(made))


class ChangeElements(CartoonEdit, frozen=True):
    """What is None stays as it is. A pinned point stays where it is when the vectors before it change."""

    elements: tuple[int, ...]  # Their ids, all in one picture or symbol.
    color: str | None = None  # Of the line or the letters.
    width: float | None = None  # Of the line, in pixels.
    fill: str | None = None  # A colour, or empty for none.
    shows: str | None = None  # The symbol, the text or the file in assets/.
    font: Font | None = None  # For text.
    size: float | None = None  # A factor, or pixels for text, eyes and mouths.
    angle: float | None = None  # Degrees clockwise.
    name: str | None = None  # What its channels are named after.
    offers: tuple[Offer, ...] | None = None  # Which of its properties are channels.
    choices: tuple[str, ...] | None = None  # What it can show besides `shows`.
    pinned: bool | None = None  # It is placed from the picture's origin.

    def edited_body(self, body: CartoonBody) -> CartoonBody:
        name, chosen = common_chain(body, self.elements), set(self.elements)
        layout = ChainLayout(chain_of(body, name))
        keys = ("color", "width", "fill", "shows", "font", "size", "angle", "name", "offers", "choices")

        def change(element: Element) -> Element:
            element = changed(element, **{key: getattr(self, key) for key in keys})
            if self.pinned is None:
                return element
            base = ORIGIN if self.pinned else layout.starts[element.id]
            by = as_point(layout.points[element.id] - layout.points[base])
            return replace(element, by=by, pin=base if self.pinned else None)

        return with_chain(body, name, tuple(change(e) if e.id in chosen else e for e in chain_of(body, name)))

    def changed_puppet(self, puppet: Puppet) -> Puppet:
        """Also renumbers `which` in moves and poses, so that they show the same choice as before."""
        for element in (
            find_element(cartoon_of(puppet), each)[1] for each in self.elements if self.choices is not None
        ):
            now = (self.shows or element.shows, *(self.choices or ()))
            numbers = {
                old: now.index(name) if name in now else 0 for old, name in enumerate(element.all_shown)
            }
            puppet = with_values_as(puppet, f"{element.label}.which", numbers)
        return super().changed_puppet(puppet)

    def renamed(self, body: CartoonBody) -> Mapping[str, str]:
        _, element = find_element(body, self.elements[0])
        return {element.label: changed(element, name=self.name).label}


class EraseElements(CartoonEdit, frozen=True):
    """Erases elements. The rest stay in place, but erasing only gaps closes them."""

    elements: tuple[int, ...]  # Their ids, all in one picture or symbol.

    def edited_body(self, body: CartoonBody) -> CartoonBody:
        name, chosen = common_chain(body, self.elements), set(self.elements)
        elements = chain_of(body, name)
        if all(element.kind == "gap" for element in elements if element.id in chosen):
            elements = tuple(replace(e, by=(0.0, 0.0), pin=None) if e.id in chosen else e for e in elements)
        left = ChainLayout(elements).relinked(
            [e for e in elements if e.id not in chosen], count(next_id(body))
        )
        return with_chain(
            body, name, without_idle_gaps(left, {each.after for each in body.alterations.values()})
        )


class ReorderElements(CartoonEdit, frozen=True):
    """Paints them at the front or the back of their picture. They keep their places in its chain."""

    elements: tuple[int, ...]  # Their ids, all in one picture or symbol.
    to: Literal["front", "back"]  # Which way.

    def edited_body(self, body: CartoonBody) -> CartoonBody:
        name, chosen = common_chain(body, self.elements), set(self.elements)
        elements = chain_of(body, name)
        depths = [element.depth for element in elements if element.id not in chosen] or [0]
        depth = max(depths) + 1 if self.to == "front" else min(depths) - 1
        return with_chain(
            body, name, tuple(replace(e, depth=depth) if e.id in chosen else e for e in elements)
        )


def common_chain(body: CartoonBody, ids: tuple[int, ...]) -> str:
    name = find_element(body, ids[0])[0] if ids else ""
    if not name or not set(ids) <= {element.id for element in chain_of(body, name)}:
        raise ValueError("pick one or more elements of one picture")
    return name
