"""Proposes a figure's bones from a picture of it. They are a humanoid's, listed from the back."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy import ndimage

from marotte.bodies.cartoon.chain_order import as_point
from marotte.bodies.cartoon.soft.bones import CartoonBone
from marotte.bodies.cartoon.soft.figures.anatomy import Anatomy, Arm
from marotte.bodies.cartoon.soft.figures.limb_lines import arm_joints, leg_joints, length_of
from marotte.bodies.cartoon.soft.figures.medial_axis import MedialAxis
from marotte.bodies.cartoon.soft.figures.seams import Seams, slit
from marotte.bodies.cartoon.soft.figures.sketch import SIDE_PX, Sketch, one_piece
from marotte.bodies.humanoid.bones import SIDES
from marotte.formats.images.cutouts import cropped
from marotte.formats.images.image import Rgba
from marotte.formats.images.scenery import figure_of
from marotte.motion.channel import Mask

# From the back: each part's parent, and then its bones.
PARTS = {
    **{f"{s} leg": ("hips", f"{s}UpperLeg", f"{s}LowerLeg", f"{s}Foot") for s in ("right", "left")},
    "trunk": ("", "hips", "chest", "head"),
    **{f"{s} arm": ("chest", f"{s}UpperArm", f"{s}LowerArm", f"{s}Hand") for s in ("right", "left")},
}
_LEAST_SIDE_PX = 48
_LEAST_SPLAY_DEGREES = 10.0
_MAIN_SHARE = 0.7  # Of the paint, that must be in one piece.
_LONG_LEG, _SHORT_ARM, _SAME_HAND = 0.36, 0.14, 0.06  # In heights of the figure.


def proposed_bones(
    pixels: Rgba, corner: complex = 0, pixel: float = 1, *, insists: bool = False
) -> dict[str, CartoonBone]:
    """Empty unless it is plainly a figure. If it `insists`, any shape gets a trunk and the limbs that it has.

    The picture's top left is at `corner` on the sheet, and each of its pixels is `pixel` wide there.
    """
    if not (sketch := _sketch_of_figure(pixels, corner, pixel, _LEAST_SIDE_PX // (6 if insists else 1))):
        return {}
    whole = one_piece(sketch.solid)
    if not insists and (whole & sketch.solid).sum() < _MAIN_SHARE * sketch.solid.sum():
        return {}
    figure = _parted(whole, Seams(whole, sketch.lines))
    if not figure.is_plainly_a_figure:
        if not insists:
            return {}
        figure = Anatomy(whole)  # Cuts that made no figure of it would only tear it.
    parts, bones = figure.limbs() | {"trunk": figure.trunk()}, dict[str, CartoonBone]()
    for part in sorted(parts, key=lambda part: [*PARTS].index(part.rstrip("0123456789"))):
        if np.abs(np.diff(joints := parts[part])).min() >= 0.5:
            splay = figure.splay(joints) if "arm" in part else 0.0
            points = sketch.on_sheet(np.array(joints)).tolist()
            bones |= part_bones(part, points, figure.half_width(joints[1]) * sketch.pixel, splay)
    return bones if "hips" in bones else {}


def limb_bones(part: str, sketch: Sketch, base: complex) -> dict[str, CartoonBone]:
    """The bones of a limb that is drawn by itself, from its end nearest to `base`. Empty if it is no limb."""
    if not sketch.paint.any():
        return {}
    axis = MedialAxis(ndimage.binary_fill_holes(one_piece(sketch.paint)))
    points = sketch.on_sheet(axis.points)
    if not (branches := axis.branches(int(np.abs(points - base).argmin()), SIDE_PX / 4)):
        return {}
    route = branches[0][0]
    half_width = float(np.median(axis.radii[route]))
    line = points[route[min(int(half_width), len(route) // 4) :]]
    joints = (arm_joints if "arm" in part else leg_joints)(
        ndimage.gaussian_filter1d(line, 2.0, mode="nearest")
    )
    return part_bones(part, joints, half_width * sketch.pixel, _LEAST_SPLAY_DEGREES * ("arm" in part))


def part_bones(
    part: str, joints: list[complex], half_width: float = 1, splay: float = 0
) -> dict[str, CartoonBone]:
    """One of PARTS, or a numbered copy of one, through four points on the sheet.

    A stubby limb folds less, to show both its bones.
    """
    parent, *followed = PARTS[kind := part.rstrip("0123456789")]
    names = [name + part.removeprefix(kind) for name in followed]
    upper, lower, last = (
        CartoonBone(as_point(start), as_point(end), outer, follows=follows * (part != kind))
        for (start, end), outer, follows in zip(pairwise(joints), (parent, *names), followed, strict=False)
    )
    if parent:
        fold = np.interp(np.abs(np.diff(joints[:3])).mean() / half_width, (1.5, 6), (45, 145))
        upper, lower = replace(upper, limb=True, splay=splay), replace(lower, fold=float(round(fold)))
    return dict(zip(names, (upper, lower, last), strict=True))


def _sketch_of_figure(pixels: Rgba, corner: complex, pixel: float, least_px: int) -> Sketch | None:
    """Without any scenery. None if it is smaller than `least_px` either way."""
    if not (is_figure := figure_of(pixels[..., 3] > 127)).any():
        return None
    own, middle = cropped(pixels * is_figure[..., None])
    sketch = Sketch(own, corner + (middle - complex(*own.shape[1::-1]) / 2) * pixel, pixel)
    return sketch if min(own.shape[:2]) >= least_px and sketch.paint.sum() > SIDE_PX else None


def _parted(mask: Mask, seams: Seams) -> Anatomy:
    """The figure, cut open along those seams that give it longer limbs."""
    figure = Anatomy(mask)
    for seam in seams.between_legs() if _leg_drop(figure) < _LONG_LEG * figure.height else ():
        if _leg_drop(other := Anatomy(opened := slit(mask, seam))) > 1.25 * _leg_drop(figure):
            figure, mask = other, opened
    for side, sign in SIDES.items():
        best = figure, mask
        for seam in seams.beside_arm(sign):
            if (is_raised := bool(seam[0][-1] > seam[0][0])) and not figure.has_neck:
                continue  # A line down the side of a round body is a stripe or a shadow.
            other = Anatomy(opened := slit(mask, seam))
            new, old, first = (next(iter(each.arms[side]), None) for each in (other, best[0], figure))
            if (
                not new
                or (new.tip.imag < new.line[0].imag) != is_raised
                or len(other.legs) < len(figure.legs)
            ):
                continue
            is_fitter = new.fitness > (1.4 if is_raised else 1.1) * (old.fitness if old else 0)
            if is_fitter and _may_replace(new, first, figure.height, is_raised=is_raised):
                best = other, opened
        figure, mask = best
    return figure


def _leg_drop(figure: Anatomy) -> float:
    return min((float(np.ptp(leg.imag)) + 0.1 * length_of(leg) for leg in figure.legs), default=0)


def _may_replace(new: Arm, clear: Arm | None, height: float, *, is_raised: bool) -> bool:
    """An arm that stands clear may be made longer, but gives way to no pleat, lapel or lock of hair."""
    if new.is_on_head or new.length < _SHORT_ARM * height:
        return False
    if not clear or clear.is_on_head:
        return True
    is_stub = clear.length < _SHORT_ARM * height
    return (is_stub or not is_raised) and abs(new.tip - clear.tip) < _SAME_HAND * height
