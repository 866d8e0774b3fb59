"""Transforms, as SVG's attributes and CSS spell them."""

import re
from collections.abc import Mapping
from math import cos, radians, tan

from marotte.formats.svg.calculation import LARGEST
from marotte.formats.svg.geometry import BALANCED, length, position_in, quantities
from marotte.picture.drawing import IDENTITY, Box, Transform
from marotte.picture.geometry import combined, placed, size_of

TRANSFORM_KEYS = "translate", "rotate", "scale", "transform"  # In the order in which CSS applies them.

_FUNCTION = re.compile(rf"\b([a-z][a-z3]{{0,11}})\s*\(({BALANCED})\)")


def own_transform(style: Mapping[str, str], box: Box) -> Transform | None:
    """An element's transform, about its `transform-origin` in `box`. None if it cannot be drawn."""
    texts = [_as_function(key, style[key]) for key in TRANSFORM_KEYS if style.get(key, "none") != "none"]
    if (transform := _parsed(" ".join(texts), size_of(box))) is None:
        return None
    origin = position_in(style.get("transform-origin", "0 0"), box)
    return combined(placed(origin), combined(transform, placed(-origin))) if origin else transform


def read_transform(text: str) -> Transform:
    """A gradient's or a pattern's transform. As SVG asks, a malformed one is the identity."""
    return _parsed(text, 0j) or IDENTITY


def _as_function(key: str, value: str) -> str:
    if key == "rotate" and value[:2].lower() in ("x ", "y ", "z "):
        return f"rotate{value[0]}({value[2:]})"
    return value if key == "transform" else f"{key}({value})"


def _parsed(text: str, size: complex) -> Transform | None:
    whole = IDENTITY
    for name, inside in _FUNCTION.findall(text.lower()):
        if (step := _step(name, quantities(inside), size)) is None:
            return None
        whole = combined(whole, step)
    return whole if all(abs(number) <= LARGEST for number in whole) else None


def _step(name: str, texts: list[str], size: complex) -> Transform | None:
    """One transform function. There is no perspective, so a rotation out of the page is a scale."""
    values = [length(text) for text in texts]
    angles = [radians(value) for value in values]
    match name, texts:
        case "matrix", [_, _, _, _, _, _]:
            return values[0], values[1], values[2], values[3], values[4], values[5]
        case "matrix3d", _ if len(values) == 16 and not (values[3] or values[7]):
            return values[0], values[1], values[4], values[5], values[12], values[13]
        case "translate" | "translate3d" | "translatex", [x, *rest]:
            return placed(complex(length(x, whole=size.real), length([*rest, "0"][0], whole=size.imag)))
        case "translatey", [y]:
            return placed(1j * length(y, whole=size.imag))
        case "scale" | "scale3d", [_, *rest]:
            return placed(0, 0, values[0], values[1 if rest else 0])
        case "scalex" | "scaley", [_]:
            return placed(0, 0, *(values[0], 1) if name == "scalex" else (1, values[0]))
        case "rotate" | "rotatez", [_] | [_, _] | [_, _, _]:
            about = complex(*values[1:])
            return combined(placed(about, values[0]), placed(-about))
        case "rotatex" | "rotatey", [_]:
            return placed(0, 0, *(1, cos(angles[0])) if name == "rotatex" else (cos(angles[0]), 1))
        case "skew" | "skewx", [_, *rest]:
            return 1, tan(angles[1]) if rest else 0, tan(angles[0]), 1, 0, 0
        case "skewy", [_]:
            return 1, tan(angles[0]), 0, 1, 0, 0
        case "translatez" | "scalez", [_]:
            return IDENTITY
    return None
