"""SVG's gradients. Those that repeat are unrolled, since neither a canvas nor PostScript can repeat one."""

from collections.abc import Sequence
from math import ceil, floor
from xml.etree.ElementTree import Element

from marotte.formats.svg.geometry import diagonal, fraction, length, unit_to
from marotte.formats.svg.shapes import pair
from marotte.formats.svg.styles import Styles, read_color
from marotte.formats.svg.transforms import read_transform
from marotte.picture.drawing import Box, Color, LinearGradient, Paint, RadialGradient, Stops
from marotte.picture.geometry import combined, corners_of, inverted, moved, moved_point, placed

MAX_STOPS = 2048

_FARTHEST_FOCUS = 0.999


def gradient(
    href_chain: Sequence[Element], styles: Styles, opacity: float, box: Box, margin: float, port: complex
) -> Paint | None:
    """The paint for a shape in `box`, whose stroke reaches `margin` further. None if it paints nothing."""
    own = {key: value for element in reversed(href_chain) for key, value in element.attrib.items()}
    stops = _stops(next(filter(None, (each.findall("stop") for each in href_chain)), []), styles, opacity)
    if len(stops) < 2:
        return stops[0][1] if stops else None
    transform = read_transform(own.get("gradientTransform", ""))
    if own.get("gradientUnits") != "userSpaceOnUse":
        transform, port = combined(unit_to(box), transform), 1 + 1j
    if abs(transform[0] * transform[3] - transform[1] * transform[2]) < 1e-18:
        return None
    corners = corners_of((box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin))
    spread = own.get("spreadMethod", "pad")
    if href_chain[0].tag == "linearGradient":
        start = pair(own, "x1", "y1", port)
        if abs(along := pair(own, "x2", "y2", port, port.real) - start) < 1e-9:
            return stops[-1][1]
        # Bands stay parallel under any transform, so two points still describe them.
        bands = moved_point((*transform[:4], 0, 0), 1j * along)
        start, along = moved_point(transform, start), moved_point((*transform[:4], 0, 0), along)
        along -= (along / bands).real * bands
        reached = ((corners - start) / along).real
        first, last, stops = _unrolled(stops, spread, reached.min(), reached.max())
        start, end = start + first * along, start + last * along
        return LinearGradient((start.real, start.imag), (end.real, end.imag), stops)
    centre, whole = pair(own, "cx", "cy", port, port / 2), diagonal(port)
    if (radius := length(own.get("r"), whole / 2, whole)) < 1e-9:
        return stops[-1][1]
    focus = (pair(own, "fx", "fy", port, centre) - centre) / radius
    focus /= max(abs(focus) / _FARTHEST_FOCUS, 1)
    if 0 < (inner := length(own.get("fr"), 0, whole) / radius) < 1:
        stops = tuple((inner + offset * (1 - inner), color) for offset, color in stops)
    transform = combined(transform, placed(centre, 0, radius, radius))
    farthest = abs(moved(inverted(transform), corners) - focus).max() / (1 - abs(focus))
    _, last, stops = _unrolled(stops, spread, 0, farthest)
    grown = combined(transform, placed(focus * (1 - last), 0, last, last))
    return RadialGradient(grown, stops, (focus.real, focus.imag))


def _stops(elements: Sequence[Element], styles: Styles, opacity: float) -> Stops:
    stops: list[tuple[float, Color]] = []
    for style in map(styles.in_place, elements[:MAX_STOPS]):
        alpha = opacity * fraction(style.get("stop-opacity"))
        color = read_color(style.get("stop-color", ""), style, alpha) or (0, 0, 0, alpha)
        stops.append((max(fraction(style.get("offset"), 0), stops[-1][0] if stops else 0), color))
    return tuple(stops)


def _unrolled(stops: Stops, spread: str, least: float, most: float) -> tuple[int, int, Stops]:
    """The stops repeated to cover offsets `least` to `most`, after the first and last that they span."""
    if spread not in ("repeat", "reflect"):
        return 0, 1, stops
    stops = ((0, stops[0][1]), *stops, (1, stops[-1][1]))
    back = tuple((1 - offset, color) for offset, color in reversed(stops))
    first = floor(least)
    count = max(min(ceil(most) - first, MAX_STOPS // len(stops)), 1)
    laps = (back if spread == "reflect" and (first + lap) % 2 else stops for lap in range(count))
    unrolled = tuple(((lap + offset) / count, color) for lap, own in enumerate(laps) for offset, color in own)
    return first, first + count, unrolled
