"""Edits to the show's links, which go by where they lead."""

from dataclasses import replace

from marotte.document.library import Library
from marotte.document.links.link import Link, OscMessage, Shapes, links_by_target
from marotte.document.links.ports import Port
from marotte.document.links.redirecting import moved
from marotte.document.show import Show
from marotte.document.specs import parse_link
from marotte.edits.base import Edit, changed
from marotte.errors import require, require_known


def _find_link(show: Show, to: str) -> Link:
    return require_known("link", parse_link(to).target, links_by_target(show.links))


def _find_servo_link(show: Show, to: str) -> Link:
    link = _find_link(show, to)
    require(link.spec.is_servo, f"{link.target} is not a board, so it has no ports")
    return link


def _with_link(show: Show, old: Link, new: Link) -> Show:
    return replace(show, links=tuple(new if link is old else link for link in show.links))


class AddLink(Edit, frozen=True):
    to: str

    def apply(self, show: Show, library: Library) -> Show:
        spec = parse_link(self.to)
        is_new = spec.target not in links_by_target(show.links)
        require(is_new, f"there is a link to {spec.target} already. Change that one, or choose another port")
        if spec.puppet:
            require_known("puppet", spec.puppet, show.puppets)
        return replace(show, links=(*show.links, Link(spec.target, (spec.puppet,) if spec.puppet else ())))


class ChangeLink(Edit, frozen=True):
    to: str
    puppets: tuple[str, ...] | None = None
    pattern: str | None = None
    messages: tuple[OscMessage, ...] | None = None
    shapes: Shapes | None = None
    nodes: bool | None = None
    offset_s: float | None = None
    inputs: tuple[int, ...] | None = None
    stay_parked: bool | None = None
    hold_parked: bool | None = None
    baud: int | None = None
    clock_hz: int | None = None
    custom_pins: bool | None = None

    def apply(self, show: Show, library: Library) -> Show:
        for name in self.puppets or ():
            require_known("puppet", name, show.puppets)
        old = _find_link(show, self.to)
        new = changed(old, **{key: getattr(self, key) for key in self.__struct_fields__ if key != "to"})
        return _with_link(show, old, new)


class RemoveLink(Edit, frozen=True):
    to: str

    def apply(self, show: Show, library: Library) -> Show:
        gone = _find_link(show, self.to)
        return replace(show, links=tuple(link for link in show.links if link is not gone))


class MoveLink(Edit, frozen=True):
    """Takes a servo link to another board, and converts its ports' numbers and units."""

    to: str
    new_to: str
    keep_numbers: bool = False  # They are the board's own already.

    def apply(self, show: Show, library: Library) -> Show:
        old, spec = _find_servo_link(show, self.to), parse_link(self.new_to)
        require(spec.is_servo, f"{spec.target} is not a board")
        require(spec.target not in links_by_target(show.links), f"there is a link to {spec.target} already")
        is_untried = old.spec.kind == "simulated" and spec.kind != "simulated"  # Its ends are only guesses.
        new = moved(old, spec, self.keep_numbers)
        return _with_link(show, old, replace(new, stay_parked=new.stay_parked or is_untried))


class SetPort(Edit, frozen=True):
    """In place of the port that has the number `replacing`, which by default is its own."""

    to: str
    port: Port
    replacing: int | None = None

    def apply(self, show: Show, library: Library) -> Show:
        link = _find_servo_link(show, self.to)
        number = self.port.number if self.replacing is None else self.replacing
        ports = {port.number: port for port in link.ports}
        if self.port.channel and self.port.channel != ports.get(number, Port(0, kind="switch")).channel:
            require_known("channel", self.port.channel, show.channels())
        return _with_link(show, link, replace(link, ports=tuple((ports | {number: self.port}).values())))


class RemovePort(Edit, frozen=True):
    to: str
    number: int

    def apply(self, show: Show, library: Library) -> Show:
        link = _find_servo_link(show, self.to)
        kept = tuple(port for port in link.ports if port.number != self.number)
        require(kept != link.ports, f"the link to {link.target} has no port {self.number}")
        return _with_link(show, link, replace(link, ports=kept))
