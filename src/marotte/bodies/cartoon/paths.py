"""Reads and writes a cartoon's path text, and makes paths of freehand strokes."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from marotte.motion.channel import Floats
from marotte.picture.curves import Curve, joined, loop, path, points_of, straight
from marotte.picture.drawing import POINTS_PER_VERB, Path
from marotte.picture.geometry import polylines

BLEND_POINTS = 48

_CORNER_DEGREES = 65
_CLOSING_SHARE = 0.06  # A stroke that ends this near its start, for its length, is meant to be closed.
_CAP = np.exp(1j * np.linspace(0, np.pi, 7)[1:-1])


@lru_cache(maxsize=8192)
def read_path(text: str) -> Path:
    """SVG's absolute M, L, Q, C and Z, each letter written out. Raises ValueError."""
    verbs = "".join(re.findall("[A-DF-Za-df-z]", text))
    try:
        numbers = np.array(re.sub("[MLQCZ,]", " ", text).split(), float)
        is_whole = len(numbers) == 2 * sum(POINTS_PER_VERB[verb] for verb in verbs)
    except (KeyError, ValueError):
        is_whole = False
    if not is_whole or verbs[:1] not in "M" or not (np.abs(numbers) <= 1e6).all():
        raise ValueError('is written like "M 0 0 L 10 0 C 20 0 20 10 10 10 Z", with every capital letter')
    return Path(verbs, numbers.reshape(-1, 2))


def path_text(shape: Path) -> str:
    numbers = iter(f"{number + 0:g}" for number in shape.points.round(1).ravel().tolist())
    return " ".join(
        word
        for verb in shape.verbs
        for word in (verb, *(next(numbers) for _ in range(2 * POINTS_PER_VERB[verb])))
    )


def freehand(points: Curve, tolerance_px: float) -> tuple[Path, list[int]]:
    """A smooth path near the points that keeps corners, and the indices of those that it goes through."""
    kept = _simplified(points, tolerance_px)
    if len(kept) < 2 or (len(kept) == 2 and points[kept[0]] == points[kept[1]]):
        return path("ML", [points[0], points[0] + 0.1]), [0, 0]
    length = np.abs(np.diff(points[kept])).sum()
    is_closed = len(kept) > 4 and abs(points[-1] - points[0]) < _CLOSING_SHARE * length
    knots = points[kept[:-1] if is_closed else kept]
    arriving, leaving = knots - np.roll(knots, 1), np.roll(knots, -1) - knots
    is_corner = np.abs(np.angle(leaving * arriving.conjugate(), deg=True)) > _CORNER_DEGREES
    is_corner[[0, -1]] |= not is_closed
    along = (arriving + leaving) / (np.abs(arriving + leaving) + 1e-9)
    # Each handle is as long as a third of its own span, so that uneven spans do not loop.
    after = knots + np.where(is_corner, leaving, along * np.abs(leaving)) / 3
    before = knots - np.where(is_corner, arriving, along * np.abs(arriving)) / 3
    cubics = np.column_stack([after, np.roll(before, -1), np.roll(knots, -1)])[: len(kept) - 1]
    return path("M" + "C" * len(cubics) + "Z" * bool(is_closed), [knots[0], *cubics.ravel()]), kept


def _simplified(points: Curve, tolerance_px: float) -> list[int]:
    """The indices of the points that Ramer-Douglas-Peucker simplification keeps."""
    kept, spans = {0, len(points) - 1}, [(0, len(points) - 1)]
    while spans:
        first, last = spans.pop()
        distances = distances_to(points[first:last], points[first], points[last])
        if len(distances) and distances.max() > tolerance_px:
            kept.add(farthest := first + int(distances.argmax()))
            spans += [(first, farthest), (farthest, last)]
    return sorted(kept)


def distances_to(points: Curve | complex, starts: Curve | complex, ends: Curve | complex) -> Floats:
    """The distances from points to straight segments."""
    along = np.asarray(ends - starts)
    part = np.clip(((points - starts) * along.conjugate()).real / (np.abs(along) ** 2 + 1e-12), 0, 1)
    return np.asarray(np.abs(points - starts - part * along), float)


def pressure_outline(shape: Path, pressures: Sequence[float], width: float) -> Path:
    """The outline of a stroke that is `width` wide at half pressure."""
    outlines = []
    for line in polylines(shape):
        line = line[np.append(True, np.abs(np.diff(line)) > 1e-6)]
        if len(line) > 1:
            places = np.linspace(0, len(pressures) - 1, len(line))
            along = np.gradient(line)
            radii = np.interp(places, np.arange(len(pressures)), pressures) * 0.8 + 0.1
            across = -1j * along / (np.abs(along) + 1e-9) * radii * width
            ring = np.concatenate(
                [
                    line + across,
                    line[-1] + across[-1] * _CAP,
                    (line - across)[::-1],
                    line[0] - across[0] * _CAP,
                ]
            )
            outlines.append(straight(ring, is_closed=True))
    return joined(outlines) if outlines else shape


def blend_ends(first: Path, second: Path) -> tuple[Curve, Curve]:
    """Both paths as BLEND_POINTS points, matched so that a blend moves them least."""
    is_closed = first.verbs.endswith("Z")
    ours, theirs = (_resampled(np.concatenate(polylines(each)), is_closed) for each in (first, second))
    starts = range(BLEND_POINTS if is_closed else 1)
    ways = [np.roll(way, start) for way in (theirs, theirs[::-1]) for start in starts]
    return ours, min(ways, key=lambda way: float((np.abs(way - ours) ** 2).sum()))


def through(points: Curve, is_closed: bool) -> Path:
    if is_closed:
        return loop(points)
    return path("M" + "C" * (len(points) - 1), points_of(loop(points, (0, len(points) - 1)))[:-3])


def _resampled(line: Curve, is_closed: bool) -> Curve:
    line = np.append(line, line[:is_closed])
    lengths = np.append(0, np.abs(np.diff(line)).cumsum())
    wanted = np.linspace(0, lengths[-1], BLEND_POINTS, endpoint=not is_closed)
    return np.asarray(np.interp(wanted, lengths, line), complex)
