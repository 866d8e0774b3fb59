"""Paints Drawings into a terminal's character cells, each a block character in two colours."""

from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from marotte.film.skia_painter import paint
from marotte.picture.drawing import Color, Drawing

Colors = Literal["true", "256", "none"]
Cells = NDArray[np.int16]  # Shape (rows, columns, 7): the character, and RGB in front and behind.

_CELL_WIDTH_PX, _CELL_HEIGHT_PX = 4, 8
_UNSEEN_CHANGE = 3  # Of a colour's 255 levels.
_SHADES = " ░▒▓█"


def _blocks() -> dict[str, NDArray[np.bool_]]:
    y, x = np.mgrid[:_CELL_HEIGHT_PX, :_CELL_WIDTH_PX]
    left, upper = x < 2, y < 4
    return {
        "▄": ~upper,
        **{char: y >= _CELL_HEIGHT_PX - eighths for eighths, char in enumerate("▁▂▃▄▅▆▇", 1)},
        **{char: x < quarters for quarters, char in enumerate("▎▌▊", 1)},
        "▘": left & upper, "▝": ~left & upper, "▖": left & ~upper, "▗": ~left & ~upper, "▚": left == upper,
    }  # fmt: skip


BLOCKS = _blocks()
_CHARACTERS = "".join(BLOCKS)
_MASKS = np.array([mask.ravel() for mask in BLOCKS.values()], np.float32)
_CUBE = np.array([0, 95, 135, 175, 215, 255])
_PALETTE = np.vstack(  # xterm's colours from 16 on. The first 16 are whatever the user has made them.
    [_CUBE[np.indices((6, 6, 6)).reshape(3, -1).T], np.arange(8, 248, 10)[:, None].repeat(3, axis=1)]
)
# Oklab's two matrices, from linear sRGB.
_TO_CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]]).T
_TO_OKLAB = np.array([[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]).T
# A wrong hue, or a colour more vivid than it should be, shows more than a wrong shade.
_HUE_WEIGHT, _VIVID_WEIGHT = 2, 3


def paint_cells(drawing: Drawing, columns: int, rows: int, backdrop: Color) -> Cells:
    """Each cell gets the block that best splits its pixels. A cell is taken to be twice as high as wide."""
    pixels = paint(drawing, columns * _CELL_WIDTH_PX, rows * _CELL_HEIGHT_PX, backdrop)[..., 2::-1]
    by_cell = pixels.reshape(rows, _CELL_HEIGHT_PX, columns, _CELL_WIDTH_PX, 3).transpose(0, 2, 4, 1, 3)
    levels = by_cell.reshape(-1, _MASKS.shape[1]).astype(np.float32)
    in_front = _MASKS.sum(axis=1)
    front = (levels @ _MASKS.T / in_front).reshape(rows, columns, 3, -1)
    behind = (levels @ (1 - _MASKS).T / (_MASKS.shape[1] - in_front)).reshape(front.shape)
    contrast = ((front - behind) ** 2).sum(axis=2) * in_front * (_MASKS.shape[1] - in_front)
    best = contrast.round().argmax(axis=2)[..., None, None]
    colors = (np.take_along_axis(side, best, axis=3)[..., 0].round() for side in (front, behind))
    return np.concatenate([best[..., 0], *colors], axis=2).astype(np.int16)


def cell_lines(cells: Cells, colors: Colors) -> list[str]:
    """A line of text with colour codes for each row."""
    return [_run(row, colors) for row in cells]


class CellWriter:
    """Rewrites only the cells that have changed, and never clears, so that nothing flickers."""

    def __init__(self, colors: Colors, top: int, left: int) -> None:
        self._colors, self._top, self._left = colors, top, left
        self._shown: Cells | None = None

    def changes(self, cells: Cells) -> str:
        if self._shown is None:
            self._shown, changed = cells.copy(), np.ones(cells.shape[:2], bool)
        else:
            is_plain = (np.abs(cells[..., 1:4] - cells[..., 4:]) <= _UNSEEN_CHANGE).all(axis=2)
            changed = (np.abs(cells[..., 1:] - self._shown[..., 1:]) > _UNSEEN_CHANGE).any(axis=2)
            changed |= (cells[..., 0] != self._shown[..., 0]) & ~is_plain
            self._shown[changed] = cells[changed]
        edges = np.diff(np.pad(changed, ((0, 0), (1, 1))).astype(np.int8))
        return "".join(
            f"\x1b[{self._top + row + 1};{self._left + start + 1}H{_run(cells[row, start:end], self._colors)}"
            for (row, start), (_, end) in zip(np.argwhere(edges > 0), np.argwhere(edges < 0), strict=True)
        )


def _oklab(rgb: NDArray[np.int_]) -> tuple[NDArray[np.float64], NDArray[np.complex128]]:
    """Lightness, and colour as a point whose angle is the hue."""
    lab = np.cbrt((rgb / 255) ** 2.2 @ _TO_CONES) @ _TO_OKLAB
    return lab[..., 0], lab[..., 1] + 1j * lab[..., 2]


_LIGHTNESSES, _TINTS = _oklab(_PALETTE)


@lru_cache(maxsize=1 << 15)
def nearest_of_256(red: int, green: int, blue: int) -> int:
    lightness, tint = _oklab(np.array([red, green, blue]))
    excess = np.abs(_TINTS) - np.abs(tint)
    hue_errors = np.abs(_TINTS - tint) ** 2 - excess**2
    chroma_errors = np.where(excess > 0, _VIVID_WEIGHT, 1) * excess**2
    return 16 + int(((_LIGHTNESSES - lightness) ** 2 + chroma_errors + _HUE_WEIGHT * hue_errors).argmin())


def _run(cells: Cells, colors: Colors) -> str:
    """Cells of one row as text with colour codes."""
    if colors == "none":
        light = (cells[:, 1:4] + cells[:, 4:]) @ np.array([0.3, 0.59, 0.11]) / 510
        return "".join(_SHADES[n] for n in np.searchsorted([0.2, 0.4, 0.6, 0.85], light))
    pairs = cells[:, 1:].reshape(-1, 3)
    if colors == "true":
        codes = [f"2;{red};{green};{blue}" for red, green, blue in pairs.tolist()]
    else:
        codes = [f"5;{nearest_of_256(*color)}" for color in pairs.tolist()]
    text, was = [], ("", "")
    for block, front, behind in zip(cells[:, 0].tolist(), codes[::2], codes[1::2], strict=True):
        text += [f"\x1b[38;{front};48;{behind}m" * ((front, behind) != was), _CHARACTERS[block]]
        was = front, behind
    return "".join(text) + "\x1b[0m"
