"""Edits to a cartoon's pictures and symbols as wholes. Points are on the sheet."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count

from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.cartoon.chain_order import ChainLayout, as_point, without_idle_gaps
from marotte.bodies.cartoon.edits.common import (
    CartoonEdit,
    chain_of,
    changed_body,
    next_id,
    role_of,
    with_chain,
    with_role,
)
from marotte.bodies.cartoon.edits.drawing import common_chain
from marotte.bodies.cartoon.layered.cues import VIEW_YAWS, Cue
from marotte.bodies.cartoon.parts import ORIGIN, Element, Offer, Picture, Role
from marotte.bodies.cartoon.poser import chain_origin
from marotte.edits.base import changed
from marotte.errors import require_known
from marotte.picture.drawing import Box, Point
from marotte.picture.geometry import middle


def require_new(body: CartoonBody, name: str) -> None:
    if name in body.chains():
        raise ValueError(f"there is a picture or a symbol named '{name}' already")


def with_picture_after(
    pictures: dict[str, Picture], after: str, new: dict[str, Picture]
) -> dict[str, Picture]:
    return {
        n: p
        for name, old in pictures.items()
        for n, p in ({name: old} | (new if name == after else {})).items()
    }


class AddPicture(CartoonEdit, frozen=True):
    name: str  # It may give the picture a role, as "left eye" does.
    origin: Point | None = None  # By default, the middle of the sheet.

    def edited_body(self, body: CartoonBody) -> CartoonBody:
        require_new(body, self.name)
        picture = Picture(self.origin or as_point(middle(body.sheet)))
        return changed_body(
            body, pictures=body.pictures | {self.name: with_role(picture, role_of(self.name))}
        )


class ChangePicture(CartoonEdit, frozen=True):
    """`to` renames it, or a symbol. A new origin takes the picture along, and those that hang from it."""

    name: str  # The picture or the symbol.
    to: str | None = None  # Its new name.
    origin: Point | None = None  # Where its chain begins.
    pivot: Point | None = None  # What it turns about.
    parent: str | None = None  # The picture that it moves with, or empty for none.
    role: Role | None = None  # The part of a face or figure that it is.
    hidden: bool | None = None  # At rest.
    offers: tuple[Offer, ...] | None = None  # Which of its properties are channels.
    index: int | None = None  # Its place in the painting order, from the back.
    cue: Cue | None = None  # The shape of the mouth, or the view of the head, that it is shown for.

    def edited_body(self, body: CartoonBody) -> CartoonBody:
        chain_of(body, self.name)
        if self.name in body.pictures:
            body = changed_body(body, pictures=self._pictures(body))
        return _renamed(body, self.name, self.to) if self.to not in (None, self.name) else body

    def renamed(self, body: CartoonBody) -> Mapping[str, str]:
        return {self.name: self.to or self.name}

    def _pictures(self, body: CartoonBody) -> dict[str, Picture]:
        old = body.pictures[self.name]
        picture = changed(old, parent=self.parent, hidden=self.hidden, offers=self.offers)
        picture = replace(picture, pin=old.pin if picture.parent == old.parent else None)
        if self.pivot:
            picture = replace(picture, pivot=as_point(complex(*self.pivot) - complex(*picture.origin)))
        role = (old.role or role_of(self.to or "")) if self.role is None else self.role
        is_shape = bool(self.cue) and self.cue not in VIEW_YAWS
        role = "mouth" if is_shape else role
        is_cue_kept = role == "mouth" or old.cue in VIEW_YAWS or role == old.role
        picture = replace(picture, cue=(old.cue if is_cue_kept else "") if self.cue is None else self.cue)
        if self.cue or (role == "blink" != old.role):  # The face shows and hides it from now on.
            picture = replace(picture, hidden=False, offers=tuple(o for o in picture.offers if o != "shown"))
        pictures = body.pictures | {self.name: with_role(picture, role) if role != old.role else picture}
        shift, family = complex(*(self.origin or old.origin)) - complex(*old.origin), [self.name]
        for name in family:
            pictures[name] = replace(pictures[name], origin=as_point(complex(*pictures[name].origin) + shift))
            family += (other for other, child in body.pictures.items() if child.parent == name)
        names = [name for name in pictures if name != self.name or self.index is None]
        if self.index is not None:
            names.insert(max(self.index, 0), self.name)
        return {name: pictures[name] for name in names}


def _renamed(body: CartoonBody, old: str, new: str) -> CartoonBody:
    require_new(body, new)

    def now(name: str) -> str:
        return new if name == old else name

    def use(element: Element) -> Element:
        if element.kind != "symbol" or old not in element.all_shown:
            return element
        return replace(element, shows=now(element.shows), choices=tuple(map(now, element.choices)))

    return changed_body(
        body,
        pictures={
            now(name): replace(
                p,
                parent=now(p.parent),
                group=now(p.group),
                clip=tuple(map(now, p.clip)),
                elements=tuple(map(use, p.elements)),
            )
            for name, p in body.pictures.items()
        },
        symbols={now(name): tuple(map(use, elements)) for name, elements in body.symbols.items()},
        alterations={
            name: replace(each, picture=now(each.picture), element=use(each.element))
            for name, each in body.alterations.items()
        },
    )


class RemovePicture(CartoonEdit, frozen=True):
    """Removes a picture or an unused symbol. What hung from a picture then hangs from its parent."""

    name: str  # The picture or the symbol.

    def edited_body(self, body: CartoonBody) -> CartoonBody:
        chain_of(body, self.name)
        used = (*body.elements(), *(each.element for each in body.alterations.values()))
        if any(element.kind == "symbol" and self.name in element.all_shown for element in used):
            raise ValueError(f"the symbol '{self.name}' is in use, so erase its uses first")
        parent = body.pictures.get(self.name, Picture()).parent
        group = body.pictures.get(self.name, Picture()).group

        def freed(picture: Picture) -> Picture:
            picture = replace(picture, parent=parent, pin=None) if picture.parent == self.name else picture
            clip = tuple(base for base in picture.clip if base != self.name)
            return replace(picture, group=group if picture.group == self.name else picture.group, clip=clip)

        return changed_body(
            body,
            pictures={name: freed(picture) for name, picture in body.pictures.items() if name != self.name},
            symbols={name: elements for name, elements in body.symbols.items() if name != self.name},
            alterations={name: each for name, each in body.alterations.items() if each.picture != self.name},
        )


class MakeSymbol(CartoonEdit, frozen=True):
    """Makes a symbol of these elements, and replaces them by a use of it. With none, it is empty."""

    name: str  # The new symbol's.
    elements: tuple[int, ...] = ()  # Their ids, all in one picture or symbol.
    at: Point | None = None  # Its own origin. By default, where the first of them starts.

    def edited_body(self, body: CartoonBody) -> CartoonBody:
        require_new(body, self.name)
        if not self.elements:
            return changed_body(body, symbols=body.symbols | {self.name: ()})
        source, chosen, ids = common_chain(body, self.elements), set(self.elements), count(next_id(body))
        elements = chain_of(body, source)
        layout, inside = ChainLayout(elements), [element for element in elements if element.id in chosen]
        base = layout.starts[inside[0].id] if inside[0].is_vector else layout.bases[inside[0].id]
        at = layout.points[base if inside[0].is_vector else inside[0].id]
        at = complex(*self.at) - chain_origin(body, source) if self.at else at
        use = layout.add(Element(next(ids), "symbol", pin=base, shows=self.name), base, at)
        wanted = [use if e is inside[-1] else e for e in elements if e.id not in chosen or e is inside[-1]]
        symbols = body.symbols | {self.name: layout.relinked(inside, ids, at)}
        left = layout.relinked(wanted, ids)
        return with_chain(body, source, left, symbols=symbols | ({source: left} if source in symbols else {}))


class MakePart(CartoonEdit, frozen=True):
    """These elements become a picture of their own, which hangs from theirs. Its name may give it a role."""

    name: str  # The new picture's.
    elements: tuple[int, ...]  # Their ids, all in one picture or symbol.
    pivot: Point  # What it turns about, unless it is joined at a line's end.

    def edited_body(self, body: CartoonBody) -> CartoonBody:
        require_new(body, self.name)
        name, chosen, ids = common_chain(body, self.elements), set(self.elements), count(next_id(body))
        source = require_known("picture", name, body.pictures)
        layout, first = ChainLayout(source.elements), next(e for e in source.elements if e.id in chosen)
        pin = layout.starts[first.id] if first.is_vector else layout.bases[first.id]
        # Lines turn about where they begin, and so does a head about the neck that it rides on.
        is_jointed = first.is_vector or (pin != ORIGIN and role_of(self.name) in ("head", "arm"))
        at = layout.points[pin] if is_jointed else 0j
        pivot = as_point(0j if is_jointed else complex(*self.pivot) - complex(*source.origin))
        inside = layout.relinked([element for element in source.elements if element.id in chosen], ids, at)
        origin = as_point(complex(*source.origin) + at)
        part = with_role(Picture(origin, pivot, name, pin or None, elements=inside), role_of(self.name))
        left = layout.relinked([element for element in source.elements if element.id not in chosen], ids)
        moved = {
            key: replace(each, picture=self.name)
            for key, each in body.alterations.items()
            if each.after in chosen
        }
        body = with_chain(body, name, without_idle_gaps(left, {ORIGIN, pin}))
        pictures = with_picture_after(body.pictures, name, {self.name: part})
        return changed_body(body, pictures=pictures, alterations=body.alterations | moved)


class ChangeSheet(CartoonEdit, frozen=True):
    sheet: Box | None = None  # What the stage frames: left, top, right and bottom.
    trace: str | None = None  # An image in assets/, or "" for none.

    def edited_body(self, body: CartoonBody) -> CartoonBody:
        trace = body.trace if self.trace is None else self.trace
        return changed_body(body, sheet=self.sheet or body.sheet, trace=trace)
