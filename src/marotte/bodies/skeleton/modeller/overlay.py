"""Lines and dots in a pane's pixels."""

import numpy as np

from marotte.bodies.skeleton.modeller.panes import PanePoints
from marotte.picture.drawing import Path, Shape, Stroke, hex_color

ACCENT, LIGHT, QUIET, DARK, BRANCH = "#6db9ec", "#f2f4f7", "#969ca8", "#101114", "#e8b75c"
DASHED = (4.0, 4.0)


def lines(
    spots: PanePoints, color: str, width_px: float = 1, alpha: float = 1, dashes: tuple[float, ...] = ()
) -> Shape:
    """One line through each row of spots."""
    stroke = Stroke(hex_color(color, alpha), width_px, "butt" if width_px <= 1 else "round", dashes=dashes)
    return Shape(_path(np.atleast_2d(spots), ""), None, stroke)


def dots(spots: PanePoints, color: str, across_px: float) -> Shape:
    return lines(np.atleast_1d(spots)[:, None] + np.array([0, 0.01]), color, across_px)


def outline(spots: PanePoints, color: str, width_px: float, fill_alpha: float) -> Shape:
    return Shape(_path(spots[None], "Z"), hex_color(color, fill_alpha), Stroke(hex_color(color), width_px))


def _path(rows: PanePoints, ending: str) -> Path:
    verbs = ("M" + "L" * (rows.shape[1] - 1) + ending) * len(rows)
    return Path(verbs, np.column_stack([rows.real.ravel(), rows.imag.ravel()]))
