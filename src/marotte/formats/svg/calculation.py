"""CSS's units, and its sums in `calc()`, `min()`, `max()` and `clamp()`."""

from collections.abc import Mapping
from math import copysign, e, inf, isnan, nan, pi
from typing import Any, NamedTuple

LARGEST = 1e9
MAX_SUM_DEPTH = 16
SUMS = "calc", "min", "max", "clamp"


class Quantity(NamedTuple):
    value: float
    powers: tuple[int, ...] = (0, 0, 0)  # Of pixels, degrees and percent.


LENGTH, ANGLE, PERCENT = (1, 0, 0), (0, 1, 0), (0, 0, 1)

_PIXELS = {"px": 1, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "q": 24 / 25.4}
_DEGREES = {"deg": 1, "rad": 180 / pi, "grad": 0.9, "turn": 360}
_FIXED = {unit: Quantity(size, LENGTH) for unit, size in _PIXELS.items()}
_FIXED |= {unit: Quantity(size, ANGLE) for unit, size in _DEGREES.items()}
_CONSTANTS = {"pi": pi, "e": e, "infinity": inf, "-infinity": -inf, "nan": nan}
_SUFFIXES: dict[tuple[int, ...], str] = {(0, 0, 0): "", LENGTH: "px", ANGLE: "deg", PERCENT: "%"}

Units = Mapping[str, Quantity]


def units_of(em: float, whole: float | None, rem: float = 16, screen: complex = 300 + 150j) -> Units:
    """`whole` is 100% in pixels. With none, percentages cannot be added to lengths."""
    width, height = screen.real / 100, screen.imag / 100
    sizes = {"em": em, "ex": em / 2, "ch": em / 2, "rem": rem, "vw": width, "vh": height}
    sizes |= {"vmin": min(width, height), "vmax": max(width, height)}
    percent = Quantity(1, PERCENT) if whole is None else Quantity(whole / 100, LENGTH)
    return _FIXED | {unit: Quantity(size, LENGTH) for unit, size in sizes.items()} | {"%": percent}


def calculated(token: Any, units: Units) -> tuple[float, str]:
    """A number and its unit, which is px, deg, % or none. ValueError if it cannot be worked out."""
    value, powers = _term(token, units, 0)
    if powers not in _SUFFIXES:
        raise ValueError
    return 0.0 if isnan(value) else min(max(value, -LARGEST), LARGEST), _SUFFIXES[powers]


def _term(token: Any, units: Units, depth: int) -> Quantity:
    if depth > MAX_SUM_DEPTH:
        raise ValueError
    match token.type:
        case "number":
            return Quantity(float(token.representation))
        case "percentage" | "dimension" if unit := units.get(getattr(token, "lower_unit", "%")):
            return Quantity(float(token.representation) * unit.value, unit.powers)
        case "ident" if token.lower_value in _CONSTANTS:
            return Quantity(_CONSTANTS[token.lower_value])
        case "() block":
            return _sum(token.content, units, depth + 1)
        case "function":
            return _function(token.lower_name, between_commas(token.arguments), units, depth + 1)
    raise ValueError


def _function(name: str, arguments: list[list[Any]], units: Units, depth: int) -> Quantity:
    if name == "clamp" and len(arguments) == 3:
        least, wanted, most = arguments
        result = _sum(wanted, units, depth)
        for bound, choose in ((most, min), (least, max)):
            if "".join(each.serialize() for each in bound).strip().lower() != "none":
                result = choose(_alike(result, _sum(bound, units, depth)))
        return result
    if name in ("min", "max") or (name == "calc" and len(arguments) == 1):
        return (min if name == "min" else max)(_alike(*(_sum(each, units, depth) for each in arguments)))
    raise ValueError


def _sum(tokens: list[Any], units: Units, depth: int) -> Quantity:
    tokens = [each for each in tokens if each.type not in ("whitespace", "comment")]
    if len(tokens) % 2 == 0:
        raise ValueError
    terms = [_term(tokens[0], units, depth)]
    for sign, token in zip(tokens[1::2], tokens[2::2], strict=True):
        value, powers = _term(token, units, depth)
        if sign == "/":
            value, powers = 1 / value if value else copysign(inf, value), tuple(-each for each in powers)
        if sign in ("*", "/"):
            last = terms.pop()
            terms.append(Quantity(last.value * value, tuple(map(sum, zip(last.powers, powers, strict=True)))))
        elif sign in ("+", "-"):
            terms.append(Quantity(value if sign == "+" else -value, powers))
        else:
            raise ValueError
    return Quantity(sum(each.value for each in _alike(*terms)), terms[0].powers)


def _alike(*quantities: Quantity) -> tuple[Quantity, ...]:
    if len({each.powers for each in quantities}) > 1:
        raise ValueError
    return quantities


def between_commas(tokens: list[Any]) -> list[list[Any]]:
    parts: list[list[Any]] = [[]]
    for token in tokens:
        if token == ",":
            parts.append([])
        else:
            parts[-1].append(token)
    return parts
