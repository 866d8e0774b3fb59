"""Finds the elements of a posed cartoon that lie under a click, or inside a lasso."""

from collections.abc import Iterator

import numpy as np

from marotte.bodies.cartoon.marks import CartoonPose
from marotte.bodies.cartoon.parts import Element
from marotte.bodies.cartoon.paths import distances_to
from marotte.bodies.cartoon.poser import CartoonPoser
from marotte.motion.channel import Mask
from marotte.picture.curves import Curve, path
from marotte.picture.drawing import Image, Shape
from marotte.picture.geometry import outlines

Outline = list[tuple[Curve, bool]]  # Lines on the sheet, and whether each is filled.

_ENCLOSED_SHARE = 0.75
_GRID = 100
_MOST_CORNERS = 200


def element_outlines(poser: CartoonPoser, name: str, pose: CartoonPose) -> Iterator[tuple[Element, Outline]]:
    """Of a picture or a symbol, from the back. Insertions are left out."""
    chain, transform = poser.chain(name), poser.transform(name, pose)
    points = chain.geometry.points(pose.array).tolist()
    for number, element in enumerate(chain.elements, 1):
        start, end = points[chain.geometry.spots[number]], points[number]
        if element.id < 0:
            continue
        bow = (start + end) / 2 + 2j * element.bend * (end - start)
        node = Shape(path("MQ", [start, bow, end])) if element.is_vector else chain.mark(number, pose, end)
        yield element, list(outlines(node, transform))


def pick(
    poser: CartoonPoser, names: list[str], pose: CartoonPose, points: Curve, near_px: float
) -> tuple[str, list[int]]:
    """The picture's name and the ids picked.

    One point is a click, for the front element there. More are a lasso, which takes what it encloses in the
    picture that has most, or else the image that it covers most.
    """
    best: tuple[float, str, list[int]] = 0, "", []
    for name in reversed(names):
        found = [*element_outlines(poser, name, pose)]
        images = {
            e.id: _seen_points(poser.art.image(e.shows), outline) for e, outline in found if e.kind == "image"
        }
        if len(points) > 1:
            ids = [element.id for element, outline in found if outline and _is_enclosed(outline, points)]
            cuts = [(inside(seen, points).sum() / (len(seen) + 1), name, [n]) for n, seen in images.items()]
            best = max(best, (len(ids), name, ids), *cuts, key=lambda each: each[0])
            continue
        for element, outline in sorted(found, key=lambda each: (each[0].kind != "gap", each[0].depth))[::-1]:
            seen = images.get(element.id)
            is_seen = seen is None or np.abs(seen - points[0]).min(initial=np.inf) <= 2 * near_px
            if is_seen and _is_hit(outline, points[0], near_px + element.width / 2):
                return name, [element.id]
    return best[1:]


def pick_area(
    poser: CartoonPoser, names: list[str], pose: CartoonPose, point: complex
) -> tuple[str, list[int]]:
    """The smallest closed shape round a point, filled or not. For a run of lines, its last line."""
    found: list[tuple[float, str, list[int]]] = []
    for name in names:
        run: list[Curve] = []
        for element, outline in element_outlines(poser, name, pose):
            lines = [line for line, _ in outline]
            run = [*run, *lines] if element.kind == "line" else []
            is_closed = len(run) > 1 and abs(run[0][0] - run[-1][-1]) < 2 * element.width + 1
            for loop in [np.concatenate(run)] if is_closed else lines if element.kind == "path" else []:
                if inside(np.array([point]), loop)[0]:
                    found.append((abs((loop.conj() * np.roll(loop, -1)).imag.sum()), name, [element.id]))
            run = [] if is_closed or element.fill else run
    return min(found, default=(0, "", []))[1:]


def _seen_points(image: Image, outline: Outline) -> Curve:
    """A grid of points on the sheet, where the image is opaque."""
    corner, right, _, below, _ = outline[0][0]
    height, width, _ = image.pixels.shape
    rows, columns = np.nonzero(
        image.pixels[:: (stride := max(height, width) // _GRID + 1), ::stride, 3] > 127
    )
    return np.asarray(
        corner + stride * ((right - corner) * columns / width + (below - corner) * rows / height)
    )


def _is_hit(outline: Outline, point: complex, near_px: float) -> bool:
    return any(
        distances_to(point, line, np.append(line[1:], line[-1])).min() <= near_px
        or (is_filled and inside(np.array([point]), line)[0])
        for line, is_filled in outline
    )


def _is_enclosed(outline: Outline, lasso: Curve) -> bool:
    return bool(inside(np.concatenate([line for line, _ in outline]), lasso).mean() >= _ENCLOSED_SHARE)


def inside(points: Curve, polygon: Curve) -> Mask:
    polygon = polygon[:: len(polygon) // _MOST_CORNERS + 1]
    towards = polygon - points[:, None]
    return np.asarray(
        np.abs(np.angle(np.roll(towards, -1, axis=1) * towards.conjugate()).sum(axis=1)) > np.pi
    )
