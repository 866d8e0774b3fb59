"""Layered art as plain data, and the limits that every reader holds it to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from marotte.errors import require
from marotte.formats.images.image import MAX_PIXELS, MAX_SIDE_PX, Rgba
from marotte.picture.drawing import BlendMode

PixelBox = tuple[int, int, int, int]  # Left, top, right and bottom, on the canvas.

MAX_BYTES = 2_000_000_000
MAX_LAYERS = 2000  # Counting groups.
MAX_DEPTH = 20
MAX_STORED_PIXELS = 5_000_000_000  # Of all layers, as the file has them.
MAX_PAINTED_PIXELS = 600_000_000  # Of all layers, without their clear margins.

_MAX_NAME_CHARS = 200
_MOST_LISTED = 16


@dataclass(eq=False)
class ArtLayer:
    """A layer or a group. Its mask and its effects are in its pixels already."""

    name: str
    pixels: Rgba | None = None  # None for a group, or an empty layer.
    at: tuple[int, int] = (0, 0)  # Where its top left pixel is on the canvas.
    children: list["ArtLayer"] = field(default_factory=list)  # From the back.
    opacity: float = 1.0
    blend: BlendMode = "normal"
    is_hidden: bool = False
    is_isolated: bool = False  # Its children blend only with each other.
    # It shows only over the nearest unclipped layer beneath it in its group, or over all of those.
    clip: Literal["", "base", "all"] = ""

    def family(self) -> Iterator["ArtLayer"]:
        """Itself and all within it, from the back."""
        yield self
        for child in self.children:
            yield from child.family()

    @property
    def box(self) -> PixelBox:
        """Of its own pixels."""
        height, width = (0, 0) if self.pixels is None else self.pixels.shape[:2]
        return *self.at, self.at[0] + width, self.at[1] + height

    def paint(self, pixels: Rgba, at: tuple[int, int]) -> None:
        """Takes these pixels, without their clear margins."""
        rows, columns = (np.flatnonzero(pixels[..., 3].any(axis=axis)) for axis in (1, 0))
        self.pixels = None
        if len(rows):
            self.pixels = pixels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].copy()
            self.at = at[0] + int(columns[0]), at[1] + int(rows[0])

    def within(self, box: PixelBox) -> Rgba:
        """A copy of its own pixels over this box, which is clear where it has none."""
        pixels = np.zeros((box[3] - box[1], box[2] - box[0], 4), np.uint8)
        if self.pixels is not None and (shared := overlap(box, self.box)):
            pixels[slices(shared, box)] = self.pixels[slices(shared, self.box)]
        return pixels


@dataclass(eq=False)
class LayeredArt:
    width: int
    height: int
    root: ArtLayer
    notes: list[str] = field(default_factory=list)  # Sentences on what was flattened or lost.

    @property
    def box(self) -> PixelBox:
        return 0, 0, self.width, self.height


class LayerBudget:
    """Counts what a file holds, and raises ValueError as soon as that is past a limit."""

    def __init__(self, width: int, height: int) -> None:
        require(width > 0 and height > 0, "its canvas has no size, so the file is damaged. Save it again")
        _require_size("its canvas", width, height)
        self._layers = self._stored = self._painted = 0

    def declare(self, name: str, width: int, height: int, depth: int) -> None:
        """Counts a layer or a group, before its pixels are read."""
        self._layers += 1
        self._stored += width * height
        require(self._layers <= MAX_LAYERS, f"it has more than {MAX_LAYERS:,} layers. Merge some")
        require(depth <= MAX_DEPTH, f"its groups are nested more than {MAX_DEPTH} deep. Ungroup some")
        _require_size(f"its layer '{layer_name(name)}'", width, height)
        _require_total(self._stored, MAX_STORED_PIXELS, "pixels")

    def keep(self, layer: ArtLayer) -> None:
        self._painted += 0 if layer.pixels is None else layer.pixels.size // 4
        _require_total(self._painted, MAX_PAINTED_PIXELS, "painted pixels")


def _require_size(what: str, width: int, height: int) -> None:
    require(
        width * height <= MAX_PIXELS and max(width, height) <= MAX_SIDE_PX,
        f"{what} is {width:,} × {height:,} pixels. "
        f"Shrink it to {MAX_PIXELS // 10**6} million pixels, and {MAX_SIDE_PX:,} a side",
    )


def _require_total(count: int, most: int, what: str) -> None:
    require(count <= most, f"its layers have over {most // 10**6:,} million {what}. Shrink it, or merge some")


def layer_name(text: str) -> str:
    """Without the characters that XML and UTF-8 cannot hold, and never empty."""
    return re.sub(r"[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]", " ", text[:_MAX_NAME_CHARS]).strip() or "layer"


def overlap(one: PixelBox, other: PixelBox) -> PixelBox | None:
    left, top = max(one[0], other[0]), max(one[1], other[1])
    right, bottom = min(one[2], other[2]), min(one[3], other[3])
    return (left, top, right, bottom) if left < right and top < bottom else None


def slices(inner: PixelBox, outer: PixelBox) -> tuple[slice, slice]:
    """The rows and columns of `inner`, in an array that covers `outer`."""
    return slice(inner[1] - outer[1], inner[3] - outer[1]), slice(inner[0] - outer[0], inner[2] - outer[0])


def grown_box(box: PixelBox, by: int) -> PixelBox:
    return box[0] - by, box[1] - by, box[2] + by, box[3] + by


def listed(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(names[:_MOST_LISTED]) + more
