"""Takes a servo link to another board, whose ports may be numbered and measured otherwise."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from marotte.document.links.boards import BOARDS, BoardKind
from marotte.document.links.link import Link
from marotte.document.links.ports import Port
from marotte.document.specs import Spec

# Where port 0 lands. Pins 0 and 1 are an Arduino's serial line, and a new bus servo has the id 1.
_FIRST_NUMBERS = {"firmata": 2, "dynamixel": 1, "feetech": 1, "artnet": 1}


@dataclass(frozen=True)
class Conversion:
    old_kind: str
    new_kind: str
    keeps_numbers: bool = False

    @property
    def back(self) -> "Conversion":
        return Conversion(self.new_kind, self.old_kind, self.keeps_numbers)

    def number(self, number: int) -> int:
        if self.keeps_numbers:
            return number
        return number - _FIRST_NUMBERS.get(self.old_kind, 0) + _FIRST_NUMBERS.get(self.new_kind, 0)

    def position(self, position: float) -> float:
        """A servo's. The middles match, and so do the angles."""
        old, new = BOARDS[self.old_kind].scale, BOARDS[self.new_kind].scale
        return round(new.middle + (position - old.middle) * self._gain, 2)

    def port(self, port: Port) -> Port:
        moved = replace(
            port,
            number=self.number(port.number),
            fine=port.fine and self.new_kind == "artnet",
            motor=port.motor if self.new_kind in ("onboard", "simulated") else None,
            active_low=port.active_low and not BOARDS[self.new_kind].is_dmx,
        )
        if port.kind != "servo" or self._gain == 1:
            return moved
        positions = {key: getattr(port, key) for key in ("minimum", "centre", "maximum", "park")}
        rates = {key: getattr(port, key) for key in ("speed", "acceleration")}
        changes: dict[str, float] = {k: self.position(v) for k, v in positions.items() if v is not None}
        changes |= {key: max(1, round(rate * self._gain)) for key, rate in rates.items() if rate}
        return replace(moved, **changes)  # type: ignore[arg-type]

    @property
    def _gain(self) -> float:
        return BOARDS[self.new_kind].scale.per_us / BOARDS[self.old_kind].scale.per_us


def moved(link: Link, spec: Spec, keeps_numbers: bool = False) -> Link:
    """Raises ValueError if that board cannot take its ports."""
    if spec.kind == link.spec.kind:
        return replace(link, to=spec.target)
    conversion, board = Conversion(link.spec.kind, spec.kind, keeps_numbers), BOARDS[spec.kind]
    ports = tuple(conversion.port(port) for port in link.ports)
    kept = {key: getattr(link, key) for key in ("offset_s", "stay_parked", "hold_parked")}
    return Link(spec.target, ports=ports, inputs=_readable(link.inputs, board), **kept)


def redirection(link: Link, spec: Spec) -> Conversion:
    """For one run. Ports keep their numbers if the board has them, since they may be a file's own pins."""
    is_same_wiring = {link.spec.kind, spec.kind} == {"firmata", "onboard"}  # Output 0 is on pin 2.
    do_fit = all(port.number >= _FIRST_NUMBERS.get(spec.kind, 0) for port in link.ports)
    return Conversion(link.spec.kind, spec.kind, do_fit and not is_same_wiring)


def redirected(link: Link, spec: Spec) -> Link:
    return moved(link, spec, redirection(link, spec).keeps_numbers)


def _readable(inputs: tuple[int, ...], board: BoardKind) -> tuple[int, ...]:
    return tuple(number for number in inputs if number in board.inputs)


def redirections(links: Iterable[Link], specs: Sequence[Spec]) -> dict[str, Link]:
    """By target, the show's servo link that each servo SPEC takes over.

    That is the one that leads there already, or else the first of the same kind, or else the first.
    """
    free = [link for link in links if link.spec.is_servo]
    taken: dict[str, Link] = {}
    for likeness in ("target", "kind", "is_servo"):
        for spec in specs:
            alike = [link for link in free if getattr(link.spec, likeness) == getattr(spec, likeness)]
            if alike and spec.target not in taken:
                taken[spec.target] = alike[0]
                free.remove(alike[0])
    return taken
