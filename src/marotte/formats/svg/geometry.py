"""SVG's numbers, lengths and path data. As SVG asks, what is malformed is ignored."""

import re
from contextlib import suppress
from functools import lru_cache
from math import ceil, hypot, pi

import svgelements
import tinycss2

from marotte.formats.svg.calculation import LARGEST, MAX_SUM_DEPTH, SUMS, calculated, units_of
from marotte.picture.curves import path, straight
from marotte.picture.drawing import Box, Path, Transform
from marotte.picture.geometry import corners_of

MAX_SUM_CHARS = 2000

# A pattern for text whose brackets are balanced.
BALANCED = r"(?:[^()]|\(" * (MAX_SUM_DEPTH + 1) + "[^()]*+" + r"\))*+" * (MAX_SUM_DEPTH + 1)

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_QUANTITY = re.compile(rf"({_NUMBER})([a-z%]*)|\b(?:{'|'.join(SUMS)})\({BALANCED}\)", re.IGNORECASE)
_SIDES = {"left": "0", "top": "0", "center": "50%", "right": "100%", "bottom": "100%"}

_units = lru_cache(maxsize=256)(units_of)


def numbers(text: str) -> list[float]:
    return [min(max(float(number), -LARGEST), LARGEST) for number in re.findall(_NUMBER, text)]


def quantities(text: str) -> list[str]:
    """Each number with its unit, and each sum, as it is written."""
    return [found[0] for found in _QUANTITY.finditer(text)]


def split(text: str, separators: str = r"\s") -> list[str]:
    """The text split at these characters, but not inside brackets."""
    return re.findall(rf"(?:[^(){separators}]|\({BALANCED}\))++", text)


def lengths(text: str, whole: float = 1.0, em: float = 16.0) -> list[float]:
    """In pixels, where `whole` is 100%. Angles are in degrees."""
    sizes = (_size(each, whole, em) for each in quantities(text))
    return [size for size in sizes if size is not None]


@lru_cache(maxsize=4096)
def _size(quantity: str, whole: float, em: float) -> float | None:
    units = _units(em, whole)
    if (found := _QUANTITY.match(quantity)) and found[1]:
        unit = units.get(found[2].lower())
        return numbers(found[1])[0] * (unit.value if unit else 1)
    if len(quantity) <= MAX_SUM_CHARS:
        with suppress(ValueError):
            return calculated(tinycss2.parse_one_component_value(quantity), units)[0]
    return None


def page_side(text: str | None) -> float:
    """The root's width or height. 0 if it is left to whatever holds the page."""
    return 0 if re.search(r"%|\dv", text or "") else length(text)


def length(text: str | None, default: float = 0.0, whole: float = 1.0, em: float = 16.0) -> float:
    return next(iter(lengths(text or "", whole, em)), default)


def fraction(text: str | None, default: float = 1.0) -> float:
    return min(max(length(text, default), 0), 1)


def diagonal(size: complex) -> float:
    """The length that is 100% for a value that is neither horizontal nor vertical, such as a radius."""
    return hypot(size.real, size.imag) / 2**0.5


def position_in(text: str, box: Box) -> complex:
    """A CSS position within the box. An axis that is left out is centred, and words come in either order."""
    x, y, *_ = *split(text.lower()), "center", "center"
    if x in ("top", "bottom") or y in ("left", "right"):
        x, y = y, x
    across, down = (
        length(_SIDES.get(x, x), whole=box[2] - box[0]),
        length(_SIDES.get(y, y), whole=box[3] - box[1]),
    )
    return complex(box[0] + across, box[1] + down)


def view_box(text: str) -> Box | None:
    match numbers(text):
        case [x, y, width, height] if width > 1e-9 and height > 1e-9:
            return x, y, x + width, y + height
    return None


def fitted(view: Box, port: Box, aspect: str) -> Transform:
    """Puts `view` in `port` as preserveAspectRatio says."""
    width, height = view[2] - view[0], view[3] - view[1]
    across, down = (port[2] - port[0]) / width, (port[3] - port[1]) / height
    if "none" not in aspect:
        across = down = (max if "slice" in aspect else min)(across, down)
    x_share = 0 if "xMin" in aspect else 1 if "xMax" in aspect else 0.5
    y_share = 0 if "YMin" in aspect else 1 if "YMax" in aspect else 0.5
    x = port[0] + x_share * (port[2] - port[0] - width * across) - view[0] * across
    y = port[1] + y_share * (port[3] - port[1] - height * down) - view[1] * down
    return across, 0, 0, down, x, y


def unit_to(box: Box) -> Transform:
    """The transform that stretches the unit square over the box."""
    return box[2] - box[0], 0, 0, box[3] - box[1], box[0], box[1]


def rectangle(box: Box) -> Path:
    return straight(corners_of(box), is_closed=True)


def read_path_data(text: str) -> Path:
    """The path of a `d` attribute, as far as its first mistake."""
    segments, verbs = svgelements.Path(), ""
    points: list[complex] = []
    with suppress(ValueError, TypeError, IndexError, AttributeError, ArithmeticError):
        segments.parse(text)
    with suppress(ValueError, TypeError, ArithmeticError):
        for segment in segments:
            for verb, own in _verbs_of(segment):
                spots = [complex(point.x, point.y) for point in own if point is not None]
                if len(spots) < len(own) or not all(abs(spot) <= LARGEST for spot in spots):
                    raise ValueError
                verbs += verb
                points += spots
    return path(verbs, points) if verbs.startswith("M") else path("", [])


def _verbs_of(segment: svgelements.PathSegment) -> list[tuple[str, list[svgelements.Point]]]:
    match segment:
        case svgelements.Move():
            return [("M", [segment.end])]
        case svgelements.Close():
            return [("Z", [])]
        case svgelements.QuadraticBezier():
            return [("Q", [segment.control, segment.end])]
        case svgelements.CubicBezier():
            return [("C", [segment.control1, segment.control2, segment.end])]
        case svgelements.Arc() if segment.sweep:
            curves = segment.as_cubic_curves(ceil(abs(segment.sweep) / (pi / 2) - 1e-6) or 1)
            return [each for curve in curves for each in _verbs_of(curve)]
    return [("L", [segment.end])]
