"""Which paint is each arm's and leg's, where they are in one picture with the trunk."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from marotte.bodies.cartoon.soft.bone_tree import BoneTree
from marotte.bodies.cartoon.soft.figures.sketch import Sketch
from marotte.motion.channel import Floats, Indices, Mask
from marotte.picture.curves import Curve

_CORE, _REACH = 0.65, 1.6  # In half-widths of a limb: what is surely its own, and what may be.
_LINE_COST = 12  # Of crossing a line, against bare paint.
_SAMPLES = 40  # Along a bone.


class LimbAxis(NamedTuple):
    """In a sketch's pixels."""

    bones: Indices
    points: Curve  # Along its bones, from its base.
    half_widths: Floats

    def nearest(self, points: Curve) -> tuple[Floats, Indices]:
        gaps, numbers = KDTree(_rows(self.points)).query(_rows(points))
        return gaps, numbers

    def along(self, points: Curve) -> Floats:
        """How far down the limb each point lies. Below 0 behind it, and infinite past its first bone."""
        numbers, way = self.nearest(points)[1], self.points[1] - self.points[0]
        straight = ((points - self.points[0]) * np.conj(way)).real / abs(way)
        return np.asarray(np.where(numbers < _SAMPLES, straight, np.inf))


def limb_axes(sketch: Sketch, tree: BoneTree, bones: Indices) -> list[LimbAxis]:
    """Of the arms and legs that begin among `bones`."""
    depths, axes = ndimage.distance_transform_edt(np.pad(ndimage.binary_fill_holes(sketch.paint), 1)), []
    for upper in bones[tree.begins_arm_or_leg[bones]]:
        own = np.append(upper, bones[tree.carries(upper)[bones] & (bones != upper)])
        points = _along_bones(sketch, tree, own)
        found = ndimage.map_coordinates(depths, [points.imag + 0.5, points.real + 0.5], order=1)
        # It is no wider where it enters the trunk than further down.
        most = np.minimum(
            1.15 * np.median(found, axis=1), 0.6 * np.abs(tree.spans[own]).mean() / sketch.pixel
        )
        most[0] = min(most[0], 1.15 * np.percentile(found[:2], 40) + 1)
        axes.append(LimbAxis(own, points.ravel(), np.minimum(found, most[:, None]).clip(1).ravel()))
    return axes


def limb_regions(sketch: Sketch, tree: BoneTree, bones: Indices, axes: list[LimbAxis]) -> Indices:
    """For each pixel, 1 more than its limb's place in `axes`, or 0. Regions meet at lines where they can."""
    rows, columns = np.nonzero(solid := sketch.solid)
    points = columns + 0.5 + 1j * (rows + 0.5)
    widths = np.array(
        [(gaps - 0.5) / axis.half_widths[at] for axis in axes for gaps, at in [axis.nearest(points)]]
    )
    widths[np.array([axis.along(points) < -axis.half_widths[0] / 2 for axis in axes])] = np.inf
    seeds = np.where(widths.min(axis=0) <= _CORE, widths.argmin(axis=0) + 1, -1)
    is_far, is_on_trunk = np.zeros_like(solid), np.zeros_like(solid)
    is_far[solid] = widths.min(axis=0) > _REACH
    spine = _along_bones(sketch, tree, np.setdiff1d(bones, np.concatenate([a.bones for a in axes]))).ravel()
    is_on_trunk[
        spine.imag.clip(0, len(solid) - 1).astype(int), spine.real.clip(0, solid.shape[1] - 1).astype(int)
    ] = 1
    is_on_trunk = ndimage.binary_dilation(is_on_trunk)
    # What lies far from every limb is the trunk's, unless it is joined only to a limb, as a thing held is.
    seeds[
        ndimage.binary_propagation(is_on_trunk & is_far, mask=is_far)[solid]
        | is_on_trunk[solid] & (seeds < 0)
    ] = 0
    regions = np.full(solid.shape, -1, np.intp)
    if not len(sources := np.flatnonzero(seeds >= 0)):
        return regions + 1
    nearest = dijkstra(_graph(solid, sketch.lines), False, sources, True, min_only=True)[2]
    regions[solid] = np.where(nearest >= 0, seeds[nearest.clip(0)], -1)
    regions = regions[tuple(ndimage.distance_transform_edt(regions < 0, return_indices=True)[1])]
    smoothed = [ndimage.gaussian_filter((regions == number) * 1.0, 1.2) for number in range(len(axes) + 1)]
    return np.asarray(np.argmax(smoothed, axis=0))


def _along_bones(sketch: Sketch, tree: BoneTree, bones: Indices) -> Curve:
    on_sheet = tree.starts[bones, None] + tree.spans[bones, None] * np.linspace(0, 1, _SAMPLES)
    return np.asarray((on_sheet - sketch.corner) / sketch.pixel)


def _graph(mask: Mask, lines: Floats) -> sparse.csr_array:
    numbers = np.full(np.add(mask.shape, 2), -1, np.int32)
    numbers[1:-1, 1:-1][mask] = np.arange(count := mask.sum())
    rows, columns = np.nonzero(mask)
    steps = np.array([(0, 1), (1, -1), (1, 0), (1, 1)])
    beside = np.array([numbers[rows + 1 + y, columns + 1 + x] for y, x in steps])
    step, first = np.nonzero(beside >= 0)
    second, costs = beside[beside >= 0], 1 + _LINE_COST * lines[mask]
    lengths = np.hypot(*steps.T)[step] * (costs[first] + costs[second])
    return sparse.csr_array((lengths, (first.astype(np.int32), second)), (count, count))


def _rows(points: Curve) -> Floats:
    return np.column_stack([points.real, points.imag])
