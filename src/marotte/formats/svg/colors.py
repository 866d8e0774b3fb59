"""CSS's colours, in sRGB."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tinycss2 import color4

from marotte.picture.drawing import Color

_Floats = NDArray[np.float64]

_MOST_CHARS = 200
_LIGHTEST = {"lab": 100, "lch": 100, "oklab": 1, "oklch": 1}


def _to_xyz(white: tuple[float, ...], *primaries: tuple[float, float]) -> _Floats:
    """From linear red, green and blue of these chromaticities."""
    columns = np.array([(x, y, 1 - x - y) for x, y in primaries]).T
    return np.asarray(columns * np.linalg.solve(columns, white))


def _srgb_light(level: float) -> float:
    return level / 12.92 if level <= 0.04045 else ((level + 0.055) / 1.055) ** 2.4


def _srgb_level(light: float) -> float:
    return light * 12.92 if light <= 0.0031308 else 1.055 * light ** (1 / 2.4) - 0.055


_BRADFORD = np.array([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]])
_FROM_D50 = (
    np.linalg.inv(_BRADFORD) @ np.diag((_BRADFORD @ color4.D65) / (_BRADFORD @ color4.D50)) @ _BRADFORD
)
_SRGB = _to_xyz(color4.D65, (0.64, 0.33), (0.3, 0.6), (0.15, 0.06))

# How a coordinate becomes linear light, and how that becomes XYZ under D65.
_SPACES: dict[str, tuple[Callable[[float], float], _Floats]] = {
    "xyz-d65": (float, np.eye(3)),
    "xyz-d50": (float, _FROM_D50),
    "srgb-linear": (float, _SRGB),
    "display-p3": (_srgb_light, _to_xyz(color4.D65, (0.68, 0.32), (0.265, 0.69), (0.15, 0.06))),
    "a98-rgb": (
        lambda level: level ** (563 / 256),
        _to_xyz(color4.D65, (0.64, 0.33), (0.21, 0.71), (0.15, 0.06)),
    ),
    "prophoto-rgb": (
        lambda level: level / 16 if level <= 1 / 32 else level**1.8,
        _FROM_D50 @ _to_xyz(color4.D50, (0.734699, 0.265301), (0.159597, 0.840403), (0.036598, 0.000105)),
    ),
    "rec2020": (
        lambda level: level / 4.5 if level < 0.08124 else ((level + 0.0993) / 1.0993) ** (1 / 0.45),
        _to_xyz(color4.D65, (0.708, 0.292), (0.17, 0.797), (0.131, 0.046)),
    ),
}


@lru_cache(maxsize=4096)
def parse_color(text: str) -> Color | None:
    """None if it cannot be read. Beyond sRGB, each channel is clipped."""
    with suppress(NotImplementedError, ArithmeticError, RecursionError, ValueError):
        color = color4.parse_color(text.partition(" icc-color")[0][:_MOST_CHARS].lower())
        if isinstance(color, color4.Color) and np.isfinite([part or 0 for part in color]).all():
            red, green, blue = (min(max(float(level), 0.0), 1.0) for level in _levels(color))
            return red, green, blue, color.alpha
    return None


def _levels(color: Any) -> list[float]:
    if color.space in _LIGHTEST:
        lightness, second, third = (part or 0 for part in color.coordinates)
        lightness = min(max(lightness, 0), _LIGHTEST[color.space])
        second = max(second, 0) if color.space.endswith("lch") else second
        color = color4.Color(color.space, (lightness, second, third), color.alpha)
        color = color.to("xyz-d65" if color.space.startswith("ok") else "xyz-d50")
    if color.space not in _SPACES:
        return list(color.to("srgb").coordinates)
    light_of, to_xyz = _SPACES[color.space]
    lights = [np.copysign(light_of(abs(part or 0.0)), part or 0.0) for part in color.coordinates]
    return [_srgb_level(light) for light in np.linalg.solve(_SRGB, to_xyz @ lights)]
