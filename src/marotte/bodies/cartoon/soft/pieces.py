"""Cuts the arms and legs of a one-piece figure free of its trunk, but for a hinge at each one's base.

So the trunk keeps its shape, and a limb that was drawn against it lifts away. A line between two pieces
goes with both, and what a limb hid of the trunk is filled in.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from PIL import Image as Bitmap
from PIL import ImageDraw
from scipy import ndimage

from marotte.bodies.cartoon.soft.bone_tree import BoneTree
from marotte.bodies.cartoon.soft.figures.sketch import Sketch
from marotte.bodies.cartoon.soft.lattice import Lattice
from marotte.bodies.cartoon.soft.limb_regions import LimbAxis, limb_axes, limb_regions
from marotte.bodies.cartoon.soft.raster import flat_points, from_pixels, rough_raster, stroke_width
from marotte.bodies.cartoon.soft.weights import bone_weights
from marotte.motion.channel import Floats, Indices, Mask
from marotte.picture.curves import Curve
from marotte.picture.drawing import Group, Image, Node, Shape, Transform
from marotte.picture.geometry import combined, moved, outlines, placed

_HINGE = -0.25, 1.1  # In half-widths down a limb: where it begins to turn, and where it has turned fully.
_LEAST_HINGE_CELLS = 2.5
_SHARED_LINE_PX = 3  # In the sketch.
_HIDDEN = 0.56  # The share of trunk round a point of a limb, above which the trunk goes on behind it.
_OWN_SHARE = 0.75  # Of a shape, that must be in a limb for it to go with that limb.
_RIM_SHARE = 0.25  # Of a limb's outline, that a shape must cover to be partly that limb's, as a shirt is.

WeightsAt = Callable[[Curve], Floats]  # A row for each point on the sheet, and a column for each bone.


class Piece(NamedTuple):
    mask: Mask  # Over the sketch.
    bone: int | None  # The column of the bone whose rank it has. With none, it is at the back.
    weights_at: WeightsAt


class Pieces:
    """The trunk is the first. `bones` include some in no limb. `cell` is the side of a mesh's cells."""

    def __init__(self, rest: Node, tree: BoneTree, bones: Indices, cell: float) -> None:
        self._sketch = sketch = Sketch(*rough_raster(rest))
        self._tree, self._bones, self._cell = tree, bones, cell
        self._axes = axes = limb_axes(sketch, tree, bones)
        self._regions = regions = limb_regions(sketch, tree, bones, axes)
        grid = np.add.outer(1j * np.arange(len(regions)), np.arange(regions.shape[1])) + 0.5 + 0.5j
        cell_px = cell / sketch.pixel
        overlaps, sockets = [], np.zeros_like(sketch.paint)
        for number, axis in enumerate(axes, 1):
            is_near = np.abs(grid - axis.points[0]) < 3 * axis.half_widths[0] + 2 * cell_px
            past = np.full(regions.shape, np.inf)
            past[is_near] = axis.along(grid[is_near]) - _HINGE[0] * axis.half_widths[0]
            regions[(regions == number) & (past < 0)] = 0
            is_within = np.abs(grid - axis.points[0]) < axis.half_widths[0] + 1.5 * cell_px
            sockets |= (np.abs(past) < 0.7 * axis.half_widths[0]) & is_within
            overlaps.append((past < 1) & (past > -1.5 * cell_px) & is_within)
        self._hidden = self._hidden_trunk(max(axis.half_widths.max() for axis in axes))
        trunk_bones = np.setdiff1d(bones, np.concatenate([axis.bones for axis in axes]))
        mask = self._with_lines(regions == 0) | self._hidden
        trunk = Piece(mask, self._column(trunk_bones[0]), self._weights(mask, trunk_bones))
        self._sockets = Piece(sockets, None, trunk.weights_at)  # Behind all, to fill what a hinge opens.
        self.pieces = [trunk]
        for number, (axis, overlap) in enumerate(zip(axes, overlaps, strict=True), 1):
            mask = self._with_lines(regions == number) | overlap
            weights_at = partial(self._hinged, axis, trunk.weights_at, self._weights(mask, axis.bones))
            self.pieces.append(Piece(mask, self._column(axis.bones[0]), weights_at))

    def weights_at(self, points: Curve) -> Floats:
        """Each point's are those of the piece that it lies in, or nearest to."""
        at, (height, width) = (points - self._sketch.corner) / self._sketch.pixel, self._regions.shape
        numbers = self._regions[
            at.imag.clip(0, height - 1).astype(int), at.real.clip(0, width - 1).astype(int)
        ]
        weights = np.zeros((len(points), len(self._bones)))
        for number in np.unique(numbers):
            weights[numbers == number] = self.pieces[number].weights_at(points[numbers == number])
        return weights

    def holding(self, shape: Shape, transform: Transform) -> Piece | None:
        """The one piece that a shape is part of. A trunk may lie under a limb, but not out to its rim."""
        sketch = self._sketch
        pen = ImageDraw.Draw(drawn := Bitmap.new("1", sketch.paint.shape[::-1]))
        for line, is_filled in outlines(shape, transform):
            flat = flat_points((line - sketch.corner) / sketch.pixel)
            if is_filled:
                pen.polygon(flat, 1)
            pen.line(flat, 1, round(stroke_width(shape, transform) / sketch.pixel) + 3)
        if not (is_covered := np.asarray(drawn) & sketch.paint).any():
            return None
        shares = [piece.mask[is_covered].mean() for piece in self.pieces]
        if best := int(np.argmax(shares)):
            return self.pieces[best] if shares[best] >= _OWN_SHARE else None
        return None if any(is_covered[rim].mean() > _RIM_SHARE for rim in self._rims) else self.pieces[0]

    @cached_property
    def _rims(self) -> list[Mask]:
        """Each limb's part of the figure's outline, beside its upper bone."""
        outline, rims = self._sketch.paint & ~ndimage.binary_erosion(self._sketch.paint), []
        for number, axis in enumerate(self._axes, 1):
            rim = outline & (self._regions == number)
            rim[rim] = np.isfinite(axis.along(np.argwhere(rim) @ np.array([1j, 1])))
            rims.append(rim)
        return [rim for rim in rims if rim.any()]

    def cut(self, image: Image, transform: Transform) -> Iterator[tuple[Piece, Image]]:
        """Each piece's share of an image, which `transform` puts on the sheet."""
        sketch, (height, width, _) = self._sketch, image.pixels.shape
        to_sketch = placed(-sketch.corner / sketch.pixel, 0, 1 / sketch.pixel, 1 / sketch.pixel)
        a, b, c, d, e, f = combined(to_sketch, from_pixels(image, transform))

        def enlarged(bitmap: Bitmap.Image) -> Bitmap.Image:
            numbers = a, c, e + 2, b, d, f + 2
            return bitmap.transform(
                (width, height), Bitmap.Transform.AFFINE, numbers, Bitmap.Resampling.BILINEAR
            )

        def cover(mask: Mask) -> Bitmap.Image:
            soft = ndimage.gaussian_filter(np.pad(mask, 2, "edge") * 255.0, 0.8).astype(np.uint8)
            return enlarged(Bitmap.fromarray(soft)).point(lambda level: min(max(5 * (level - 70), 0), 255))

        for piece in (self._sockets, *self.pieces):
            own = Bitmap.fromarray(image.pixels).copy()
            if piece is self.pieces[0] and self._hidden.any():
                own.paste(enlarged(self._trunk_colors()), mask=cover(self._hidden))
            alpha = Bitmap.fromarray(np.minimum(np.asarray(cover(piece.mask)), image.pixels[..., 3]))
            own.putalpha(alpha)
            if box := alpha.getbbox():
                corners = np.array([complex(*box[:2]), complex(*box[2:])])
                first, last = moved(from_pixels(image, placed(0)), corners).tolist()
                yield piece, Image(np.asarray(own.crop(box)), (first.real, first.imag, last.real, last.imag))

    def _with_lines(self, mask: Mask) -> Mask:
        return np.asarray(
            ndimage.binary_dilation(mask, iterations=_SHARED_LINE_PX, mask=self._sketch.strokes)
        )

    def _hidden_trunk(self, half_width_px: float) -> Mask:
        """Where a limb covers a bay in the trunk's outline, with that limb's own line."""
        is_trunk = (self._regions == 0) & self._sketch.paint
        around = ndimage.gaussian_filter(is_trunk * 1.0, 1.5 * half_width_px, mode="constant")
        bays = (self._regions > 0) & self._sketch.paint & (around > _HIDDEN)
        bays = ndimage.binary_opening(bays, iterations=2)
        return np.asarray(ndimage.binary_dilation(self._with_lines(bays)) & self._sketch.paint)

    def _trunk_colors(self) -> Bitmap.Image:
        """The nearest plain colour of the trunk, at each pixel of the sketch and 2 more all round."""
        is_plain = (self._regions == 0) & self._sketch.solid & ~self._hidden & (self._sketch.lines < 0.3)
        nearest = ndimage.distance_transform_edt(~is_plain, return_indices=True)[1]
        colors = ndimage.gaussian_filter(self._sketch.colors[tuple(nearest)] * 255, (1, 1, 0))
        return Bitmap.fromarray(np.pad(colors, ((2, 2), (2, 2), (0, 0)), "edge").astype(np.uint8))

    def _column(self, bone: int) -> int:
        return int(np.flatnonzero(self._bones == bone)[0])

    def _weights(self, mask: Mask, bones: Indices) -> WeightsAt:
        sketch = self._sketch
        pixels = np.repeat((mask & sketch.paint)[..., None] * np.uint8(255), 4, axis=2)
        far = sketch.corner + complex(*mask.shape[::-1]) * sketch.pixel
        lattice = Lattice(
            Image(pixels, (sketch.corner.real, sketch.corner.imag, far.real, far.imag)), self._cell
        )
        weights = np.zeros((len(lattice.points), len(self._bones)))
        weights[:, [*map(self._column, bones)]] = bone_weights(lattice, self._tree, bones)
        return partial(lattice.interpolated, weights)

    def _hinged(self, axis: LimbAxis, trunk: WeightsAt, limb: WeightsAt, points: Curve) -> Floats:
        start, end = np.array(_HINGE) * axis.half_widths[0]
        length = max(end - start, _LEAST_HINGE_CELLS * self._cell / self._sketch.pixel)
        along = axis.along((points - self._sketch.corner) / self._sketch.pixel)
        shares = ((along - start) / length).clip(0, 1)[:, None]
        return np.asarray(shares * limb(points) + (1 - shares) * trunk(points))


def pieces_of(pictures: Iterable[Node], tree: BoneTree, bones: Indices, least_cell: float) -> Pieces | None:
    """None unless the bones are those of both a trunk and an arm or a leg."""
    limbs = [tree.carries(upper)[bones] for upper in bones[tree.begins_arm_or_leg[bones]]]
    if not limbs or (tree.is_in_limb[bones] | np.any(limbs, axis=0)).all():
        return None
    return Pieces(whole := Group(tuple(pictures)), tree, bones, Lattice(whole, least_cell).cell)
