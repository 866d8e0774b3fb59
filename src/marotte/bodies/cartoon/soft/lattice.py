"""Meshes whatever a picture paints with square cells, which are joined only where the paint is."""

from math import ceil

import numpy as np
from PIL import Image as Bitmap
from PIL import ImageDraw
from scipy import ndimage, sparse
from scipy.sparse.csgraph import connected_components

from marotte.bodies.cartoon.soft.raster import flat_points, leaves, paint_box, resampled, stroke_width
from marotte.motion.channel import Floats, Indices, Mask
from marotte.picture.curves import Curve
from marotte.picture.drawing import Box, Image, Node, WarpedImage
from marotte.picture.geometry import outlines, placed, size_of

MOST_CELLS = 3000
_SAMPLES = 4  # Along a cell's side, at which paint is looked for.
_FIRST_LOOK = 64  # Cells along the longer side, by which the painted area is measured.
_MOST_ACROSS = 160


class Lattice:
    """It covers all of a node's paint. `cell` is a cell's side, which is `least_cell` or more."""

    def __init__(self, node: Node, least_cell: float, most_cells: int = MOST_CELLS) -> None:
        box = paint_box(node)
        side = max(size_of(box).real, size_of(box).imag, 1e-3)
        area = _coverage(node, box, side / _FIRST_LOOK)[0].sum() * (side / _FIRST_LOOK / _SAMPLES) ** 2
        self.cell = max(np.sqrt(area / most_cells), side / _MOST_ACROSS, min(least_cell, side / 8))
        self._paint, self._corner = _coverage(node, box, self.cell)
        if not self._paint.any():
            self._paint[:] = True
        blocks = self._paint.reshape(len(self._paint) // _SAMPLES, _SAMPLES, -1, _SAMPLES)
        is_kept = blocks.any(axis=(1, 3))
        cells = np.cumsum(is_kept).reshape(is_kept.shape) - 1
        # A row for each cell: its top left, top right, bottom left and bottom right vertex.
        self.quads = _joined_corners(blocks, cells)
        rows, columns = np.nonzero(is_kept)
        self._cell_corners = self._corner + self.cell * (columns + 1j * rows)
        self.points: Curve = np.zeros(self.quads.max() + 1, complex)
        self.points[self.quads] = self._cell_corners[:, None] + self.cell * np.array([0, 1, 1j, 1 + 1j])
        self.triangles: Indices = self.quads[:, [0, 1, 3, 0, 3, 2]].reshape(-1, 3)
        nearest = ndimage.distance_transform_edt(~is_kept, return_distances=False, return_indices=True)
        self._nearest_cells = cells[tuple(nearest)]

    def depths(self, points: Curve) -> Floats:
        """How far each point is inside the paint's edge, or 0."""
        inside = ndimage.distance_transform_edt(np.pad(self._paint, 1)) * self.cell / _SAMPLES
        at = (points - self._corner) * _SAMPLES / self.cell + 0.5 + 0.5j
        return np.asarray(ndimage.map_coordinates(inside, [at.imag, at.real], order=1))

    def interpolated(self, values: Floats, points: Curve) -> Floats:
        """A row of `values` for each vertex gives a row for each point, from the nearest cell."""
        at, (height, width) = (points - self._corner) / self.cell, self._nearest_cells.shape
        rows, columns = at.imag.clip(0, height - 1).astype(int), at.real.clip(0, width - 1).astype(int)
        cells = self._nearest_cells[rows, columns]
        within = (points - self._cell_corners[cells]) / self.cell
        x, y = within.real.clip(0, 1), within.imag.clip(0, 1)
        shares = np.column_stack([(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y])
        return np.asarray(np.einsum("pc,pcb->pb", shares, values[self.quads[cells]]))


def _coverage(node: Node, box: Box, cell: float) -> tuple[Mask, complex]:
    """Which samples have paint on or beside them, over whole cells, and where the top left corner is."""
    corner, size = complex(*box[:2]) - (1 + 1j) * cell / 2, size_of(box) / cell
    sheet = Bitmap.new("L", (_SAMPLES * (ceil(size.real) + 1), _SAMPLES * (ceil(size.imag) + 1)))
    pen, scale = ImageDraw.Draw(sheet), _SAMPLES / cell
    for leaf, transform in leaves(node, placed(-corner * scale, 0, scale, scale)):
        if isinstance(leaf, Image):
            seen = resampled(
                leaf, Bitmap.fromarray((leaf.pixels[..., 3] > 2) * np.uint8(255)), transform, sheet.size
            )
            sheet.paste(255, mask=Bitmap.fromarray(np.asarray(seen) > 0))
            continue
        for line, is_filled in outlines(leaf, transform):
            flat = flat_points(line)
            if is_filled or isinstance(leaf, WarpedImage):
                pen.polygon(flat, fill=255)
            pen.line(flat, 255, max(round(stroke_width(leaf, transform)), 1), "curve")
    return np.asarray(ndimage.binary_dilation(np.asarray(sheet) > 0, np.ones((3, 3)))), corner


def _joined_corners(blocks: Mask, cells: Indices) -> Indices:
    """Numbers the cells' corners. Neighbours share theirs if paint crosses the side between them."""
    across = (blocks[:, :, :-1, -1] & blocks[:, :, 1:, 0]).any(axis=1)
    down = (blocks[:-1, -1] & blocks[1:, 0]).any(axis=2)
    left, right, above, below = cells[:, :-1][across], cells[:, 1:][across], cells[:-1][down], cells[1:][down]
    ours = np.concatenate([4 * left + 1, 4 * left + 3, 4 * above + 2, 4 * above + 3])
    theirs = np.concatenate([4 * right, 4 * right + 2, 4 * below, 4 * below + 1])
    count = 4 * (cells.max() + 1)
    links = sparse.coo_array((np.ones(len(ours)), (ours, theirs)), (count, count))
    return np.asarray(connected_components(links, directed=False)[1], np.intp).reshape(-1, 4)
