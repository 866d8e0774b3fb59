"""Edits to a cartoon's pins. Points are on the sheet."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count

from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.cartoon.chain_order import as_point
from marotte.bodies.cartoon.edits.common import CartoonEdit, changed_body
from marotte.bodies.cartoon.parts import Picture, Pin, PinKind
from marotte.bodies.cartoon.soft.edits import SoftEdit
from marotte.edits.base import changed
from marotte.errors import require_known
from marotte.picture.drawing import Point


class AddPin(SoftEdit, frozen=True):
    """Sticks a pin into a picture, which then bends round its pins."""

    picture: str  # The picture's name.
    at: Point  # Where it goes in.
    kind: PinKind = "fixed"  # It holds its spot, has the channels x and y, or swings.
    name: str = ""  # By default, pin1, pin2 and so on.

    def edited_body(self, body: CartoonBody) -> CartoonBody:
        picture = require_known("picture", self.picture, body.pictures)
        taken = {*body.chains(), *_pins(body), *(element.label for element in body.elements())}
        name = self.name or next(f"pin{n}" for n in count(1) if f"pin{n}" not in taken)
        pin = Pin(name, _within(picture, self.at), self.kind)
        return _with_pins(body, self.picture, (*picture.pins, pin))


class ChangePin(SoftEdit, frozen=True):
    name: str  # The pin's.
    to: str | None = None  # Its new name.
    at: Point | None = None  # Its new place. The art stays.
    kind: PinKind | None = None  # It holds its spot, has the channels x and y, or swings.
    dangle: float | None = None  # How loosely it swings, above 0 and up to 1.

    def edited_body(self, body: CartoonBody) -> CartoonBody:
        name, old = require_known("pin", self.name, _pins(body))
        at = self.at and _within(body.pictures[name], self.at)
        new = changed(old, name=self.to, at=at, kind=self.kind, dangle=self.dangle)
        return _with_pins(body, name, tuple(new if pin is old else pin for pin in body.pictures[name].pins))

    def renamed(self, body: CartoonBody) -> Mapping[str, str]:
        return {self.name: self.to or self.name}


class RemovePin(CartoonEdit, frozen=True):
    name: str  # The pin's.

    def edited_body(self, body: CartoonBody) -> CartoonBody:
        name, old = require_known("pin", self.name, _pins(body))
        return _with_pins(body, name, tuple(pin for pin in body.pictures[name].pins if pin is not old))


def _pins(body: CartoonBody) -> dict[str, tuple[str, Pin]]:
    """By its name, each pin's picture and the pin."""
    return {pin.name: (name, pin) for name, picture in body.pictures.items() for pin in picture.pins}


def _within(picture: Picture, point: Point) -> Point:
    return as_point(complex(*point) - complex(*picture.origin))


def _with_pins(body: CartoonBody, name: str, pins: tuple[Pin, ...]) -> CartoonBody:
    return changed_body(body, pictures=body.pictures | {name: replace(body.pictures[name], pins=pins)})


PIN_EDITS = AddPin, ChangePin, RemovePin
