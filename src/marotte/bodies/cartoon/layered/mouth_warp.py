"""Bends a painted mouth: its corners rise and fall, and it parts along its darkest line to talk."""

from collections.abc import Mapping

import numpy as np

from marotte.bodies.cartoon.layered.cues import both, lip_gap
from marotte.bodies.cartoon.layered.grids import grid_triangles, padded, pairs
from marotte.picture.curves import Curve, between, ellipse
from marotte.picture.drawing import Group, Image, MeshedImage, Node, Shape, Stroke, WarpedImage, hex_color

_COLUMNS = 17  # From corner to corner.
_RISE = 0.17  # Of its width, at its corners.
_WIDEST_GAP = 0.62  # Of its width.
_THROAT, _TONGUE, _TEETH = map(hex_color, ("#4a1220", "#ee7f92", "#fffdf8"))


class MouthWarp:
    """`image` is centred on `at`. One that does not `open` only smiles and frowns."""

    def __init__(self, image: Image, at: complex, size: float, opens: bool) -> None:
        self._opens = opens
        self._last: tuple[object, tuple[Node, ...]] = None, ()
        pixels = padded(image).pixels
        extent = complex(*pixels.shape[1::-1]) * size
        corner, far = at - extent / 2, at + extent / 2
        seam = corner + _seam(pixels) * size
        self._width, self._middle_x = (seam[-1] - seam[0]).real, (seam[-1] + seam[0]).real / 2
        self._sag = float(seam[_COLUMNS // 2].imag - (seam[0] + seam[-1]).imag / 2)
        line = np.r_[complex(corner.real, seam[0].imag), seam, complex(far.real, seam[-1].imag)]
        self._grid = np.stack([line.real + 1j * corner.imag, line, line, line.real + 1j * far.imag])
        self._across = np.clip((line.real - self._middle_x) / (self._width / 2), -1, 1)
        lying = Image(pixels, (corner.real, corner.imag, far.real, far.imag))
        self._mesh = MeshedImage(lying, pairs(self._grid), grid_triangles(len(line), (0, 2)))

    def bent(self, shapes: Mapping[str, float]) -> tuple[Node, ...]:
        """Its nodes, or none if it is as it was painted."""
        up, down = (_RISE * self._width + max(way * self._sag, 0) for way in (-1, 1))
        rises = [up * shapes[f"mouthSmile{s}"] - down * shapes[f"mouthFrown{s}"] for s in ("Left", "Right")]
        rounded = max(shapes["mouthPucker"], shapes["mouthFunnel"]) * self._opens
        gap = (lip_gap(shapes) + 0.2 * rounded * (1 - both(shapes, "mouthPress"))) * self._opens
        wide = 0.12 * both(shapes, "mouthSmile") + 0.25 * both(shapes, "mouthStretch") * self._opens
        teeth = min(both(shapes, "mouthLowerDown") + both(shapes, "mouthUpperUp"), 1) * self._opens
        key = [round(each, 2) for each in (*rises, rounded, gap, wide, teeth)]
        if key != self._last[0]:
            self._last = key, self._bent(*key) if any(key) else ()
        return self._last[1]

    def _bent(
        self, left: float, right: float, rounded: float, gap: float, wide: float, teeth: float
    ) -> tuple[Node, ...]:
        across, depth = self._across, _WIDEST_GAP * self._width * min(gap, 1)
        rises = np.where(across > 0, left, right) * across**2 - (left + right) / 6
        rises -= rounded * self._sag * (across**2 - 0.5)  # Rounded lips have no smile in them.
        lens = (1 - across**2) ** (0.75 - 0.3 * min(rounded + gap, 1))
        raised = 0.2 + 0.2 * rounded
        points = self._grid - 1j * rises + 1j * depth * lens * (np.array([[0], [0], [1], [1]]) - raised)
        points += (points.real - self._middle_x) * (wide - 0.42 * rounded - 0.12 * gap)
        lips = WarpedImage(self._mesh, pairs(points))
        if not depth:
            return (lips,)
        upper, lower = points[1, 1:-1], points[2, 1:-1]
        opening, half = between(upper, lower), (upper[-1] - upper[0]).real / 2
        inside = [Shape(ellipse(lower[_COLUMNS // 2], 0.6 * half, 0.4 * depth), _TONGUE)]
        if bared := min(0.09 * self._width, 0.45 * depth) * min(2 * teeth, 1):
            inside.append(Shape(between(upper, upper + 1j * bared * lens[1:-1] ** 0.3), _TEETH))
        rim = Stroke(_THROAT, min(0.02 * self._width, depth))  # It hides the mesh's unsmoothed edges.
        return lips, Shape(opening, _THROAT), Group(tuple(inside), clip=opening), Shape(opening, stroke=rim)


def _seam(pixels: np.ndarray) -> Curve:
    """Points along the line where the lips meet, in the image's pixels."""
    alpha = pixels[..., 3] / 255
    lightness = pixels[..., :3] @ np.array([0.3, 0.59, 0.11])
    solid = lightness[alpha >= alpha.max() / 2]
    ink = alpha * (1 - (lightness - solid.min()) / max(np.ptp(solid), 60)).clip(0, 1) ** 4 + 1e-9
    weights = ink.sum(axis=0)
    xs, ys = np.arange(len(weights)) + 0.5, (np.arange(len(ink)) + 0.5) @ ink / weights
    inked = xs[weights > 0.05 * weights.max()]
    columns = np.linspace(inked[0] - 0.5, inked[-1] + 0.5, _COLUMNS)
    curve = np.polynomial.Polynomial.fit(xs, ys, min(4, len(inked) - 1), w=np.sqrt(weights))
    return np.asarray(columns + 1j * curve(columns).clip(1, len(ink) - 1))
