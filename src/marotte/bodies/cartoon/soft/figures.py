"""Finds an upright figure in a silhouette, and proposes its bones from its shape alone."""

from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
from scipy import ndimage

from marotte.bodies.cartoon.chain_order import as_point
from marotte.bodies.cartoon.soft.bones import CartoonBone
from marotte.bodies.cartoon.soft.medial_axis import MedialAxis, shared_steps
from marotte.motion.channel import Indices, Mask
from marotte.picture.curves import Curve

_SIDE_PX = 260  # The silhouette's longer side, as it is studied.
_LEAST_SIDE_PX = 48
_WIDEST_GAP_PX = 4  # Between pieces of one figure.
_MAIN_SHARE = 0.7  # Of the paint, that must be in the figure.
_MOST_RAYS = 7  # With more long tips and no neck, it is a sun or a star.
# In heights of the figure.
_LEAST_TIP, _LEAST_LIMB, _FEET_ZONE, _FLOOR_ZONE = 0.04, 0.075, 0.2, 0.08
# Along a limb.
_WRIST, _ANKLES, _MARKED_BEND = 0.78, (0.6, 0.9), 0.15

# From the back: each part's parent, and then its bones.
PARTS = {
    **{f"{s} leg": ("hips", f"{s}UpperLeg", f"{s}LowerLeg", f"{s}Foot") for s in ("right", "left")},
    "trunk": ("", "hips", "chest", "head"),
    **{f"{s} arm": ("chest", f"{s}UpperArm", f"{s}LowerArm", f"{s}Hand") for s in ("right", "left")},
}
_SPLAYS_DEGREES = np.arange(0, 75, 5)
_LEAST_SPLAY_DEGREES = 10.0
_PLAIN_LEG = 0.2  # In heights. Without two arms, shorter legs may be the corners of a bust.


def proposed_bones(mask: Mask, corner: complex = 0, pixel: float = 1) -> dict[str, CartoonBone]:
    """Named as a humanoid's, and listed from the back. Empty for no figure.

    A figure stands on two legs, and has two arms that are clear of its body, or else a neck and long legs.
    The mask's top left is at `corner` on the sheet, and each of its pixels is `pixel` wide there.
    """
    if min(mask.shape) < _LEAST_SIDE_PX or not mask.any():
        return {}
    shrink = max(mask.shape) / _SIDE_PX
    if (whole := _one_piece(_resampled(mask, shrink))) is None:
        return {}
    joints = (figure := _Figure(MedialAxis(whole))).joints()
    if any(np.abs(np.diff(points)).min() < 0.5 for points in joints.values()):
        return {}
    bones: dict[str, CartoonBone] = {}
    for part in filter(joints.__contains__, PARTS):
        own, splay = joints[part], figure.splay(joints[part]) if "arm" in part else 0.0
        points = [corner + point * shrink * pixel for point in own]
        bones |= part_bones(part, points, figure.half_width(own[1]) * shrink * pixel, splay)
    return bones


def limb_bones(part: str, mask: Mask, corner: complex, pixel: float, base: complex) -> dict[str, CartoonBone]:
    """The bones of a limb that is drawn by itself, from its end nearest to `base`. Empty if it is no limb."""
    shrink = max(mask.shape) / _SIDE_PX
    if (whole := _one_piece(_resampled(mask, shrink))) is None:
        return {}
    axis, scale = MedialAxis(whole), shrink * pixel
    points = corner + axis.points * scale
    if not (branches := axis.branches(int(np.abs(points - base).argmin()), _SIDE_PX / 4)):
        return {}
    route = branches[0][0]
    half_width = float(np.median(axis.radii[route]))
    line = ndimage.gaussian_filter1d(
        points[route[min(int(half_width), len(route) // 4) :]], 2.0, mode="nearest"
    )
    joints = _limb_joints(line, _WRIST) if "arm" in part else _leg_joints(line)
    return part_bones(part, joints, half_width * scale, _LEAST_SPLAY_DEGREES * ("arm" in part))


def part_bones(
    part: str, joints: list[complex], half_width: float = 1, splay: float = 0
) -> dict[str, CartoonBone]:
    """One of PARTS, through four points on the sheet. A stubby limb folds less, to show both its bones."""
    parent, *names = PARTS[part]
    upper, lower, last = (
        CartoonBone(as_point(start), as_point(end), outer)
        for (start, end), outer in zip(pairwise(joints), (parent, *names), strict=False)
    )
    if parent:
        fold = np.interp(np.abs(np.diff(joints[:3])).mean() / half_width, (1.5, 6), (45, 145))
        upper, lower = replace(upper, limb=True, splay=splay), replace(lower, fold=float(round(fold)))
    return dict(zip(names, (upper, lower, last), strict=True))


def _resampled(mask: Mask, shrink: float) -> Mask:
    """It keeps lines that are thinner than its new pixels."""
    rows, columns = ((np.arange(0, side, shrink)).astype(int) for side in mask.shape)
    shares = np.add.reduceat(np.add.reduceat(mask.astype(np.int32), rows, axis=0), columns, axis=1)
    return np.asarray(shares >= max(min(shrink, 0.5 * shrink**2), 1))


def _one_piece(mask: Mask) -> Mask | None:
    """The largest piece, joined to those that nearly touch it. None if that is not most of the paint."""
    for gap_px in range(_WIDEST_GAP_PX + 1):
        joined = ndimage.distance_transform_edt(~mask) <= gap_px
        pieces, count = ndimage.label(joined, np.ones((3, 3)))
        if not count:
            return None
        areas = np.bincount(pieces[mask])
        if areas.max() >= 0.98 * areas.sum() or gap_px == _WIDEST_GAP_PX:
            break
    return (
        ndimage.binary_fill_holes(pieces == areas.argmax())
        if areas.max() >= _MAIN_SHARE * areas.sum()
        else None
    )


class _Figure:
    """It faces the viewer, so its left is towards +x."""

    def __init__(self, axis: MedialAxis) -> None:
        self._points, self._radii = points, radii = axis.points, axis.radii
        self._top, self._bottom = points.imag.min(), points.imag.max()
        self._height = self._bottom - self._top + 1
        # The head is high, thick and central, as raised hands, ears and feelers are not.
        middle_x = np.average(points.real, weights=radii)
        fitness = 2 * radii - points.imag - 0.9 * np.abs(points.real - middle_x)
        high_radii = radii * (points.imag < self._top + 0.45 * self._height)
        self._crown = int(np.where(high_radii >= 0.3 * high_radii.max(), fitness, -np.inf).argmax())
        self._branches = axis.branches(self._crown, _LEAST_TIP * self._height)
        self._legs = self._find_legs()
        self._spine = self._legs[0][: shared_steps(*self._legs)] if self._legs else np.zeros(0, np.intp)

    def joints(self) -> dict[str, list[complex]]:
        """Four points for each limb, from its base, and for the trunk, from below. Empty for no figure."""
        if not self._legs:
            return {}
        spine, joints = self._spine, {}
        neck = self._neck(spine)
        if (
            not neck
            and sum(reach > 2 * _LEAST_LIMB * self._height for _, reach in self._branches) > _MOST_RAYS
        ):
            return {}
        for side, sign, leg in zip(("right", "left"), (-1, 1), self._legs, strict=True):
            if not self._is_limb(leg, spine):
                return {}
            joints[f"{side} leg"] = _leg_joints(self._line(self._limb(leg, spine)))
            if (arm := self._arm(sign, self._legs, spine, neck)) is not None and self._is_limb(arm, spine):
                joints[f"{side} arm"] = _limb_joints(self._line(self._limb(arm, spine)), _WRIST)
        bases = [points[0] for part, points in joints.items() if "arm" in part]
        shorter, longer = sorted(np.abs(np.diff(joints[f"{side} leg"])).sum() for side in ("right", "left"))
        is_plain = len(bases) == 2 or (neck and shorter >= _PLAIN_LEG * self._height)
        if not is_plain or longer > min(2.5 * shorter, self._height):
            return {}
        pelvis, throat = (
            (joints["left leg"][0] + joints["right leg"][0]) / 2,
            complex(self._points[spine[neck]]),
        )
        level = np.mean(bases or [throat]).imag
        shoulders = complex(
            self._points[spine[np.abs(self._points[spine].imag - level).argmin()]].real, level
        )
        head = complex(self._points[self._crown])
        crown = complex(head.real, max(head.imag - self._radii[self._crown], self._top))
        if not neck or throat.imag > shoulders.imag + 0.05 * self._height:
            throat = shoulders + 0.3 * (crown - shoulders)
        back = pelvis - throat
        if back.imag < max(abs(back.real), 0.05 * self._height):
            return {}
        return joints | {"trunk": [pelvis, (pelvis + throat) / 2, throat, crown]}

    def splay(self, arm: list[complex]) -> float:
        """The least degrees out from hanging straight down at which a forearm clears the trunk."""
        outwards = np.sign(arm[0].real - self._points[self._spine].real.mean())
        ways = 1j * np.exp(-1j * outwards * np.radians(_SPLAYS_DEGREES))
        forearms = arm[0] + np.outer(ways, (0.5, 0.75, 1)) * np.abs(np.diff(arm)).sum()
        gaps = np.abs(forearms[..., None] - self._points[self._spine]) - self._radii[self._spine]
        is_clear = gaps.min(axis=(1, 2)) > 0.5 * self.half_width(arm[1]) + 0.025 * self._height
        return float(_SPLAYS_DEGREES[is_clear.argmax() if is_clear.any() else -1])

    def half_width(self, at: complex) -> float:
        return float(self._radii[np.abs(self._points - at).argmin()])

    def _find_legs(self) -> list[Indices]:
        """The routes to the two lowest tips that are well apart: the right foot's, and the left's."""
        floor = self._bottom - _FEET_ZONE * self._height
        low = [route for route, _ in self._branches if self._points[route].imag.max() >= floor]

        def apart(pair: tuple[Indices, Indices]) -> float:
            trunk = pair[0][: shared_steps(*pair)]
            return min(self._length(route[self._exit(route, trunk) :]) for route in pair)

        def fitness(pair: tuple[Indices, Indices]) -> float:
            depth = sum(self._points[route].imag.max() for route in pair)
            return float(depth + 0.5 * min(apart(pair), 0.3 * self._height))

        pairs = [pair for pair in combinations(low, 2) if apart(pair) >= _LEAST_LIMB * self._height]
        if not pairs:
            return []
        best = max(pairs, key=fitness)
        standing = [
            route for route in low if self._points[route[-1]].imag > self._bottom - _FLOOR_ZONE * self._height
        ]
        if (
            sum(
                min(apart((route, leg)) for leg in best) > 2 * _LEAST_LIMB * self._height
                for route in standing
            )
            > 1
        ):
            return []  # It is on all fours.
        return sorted(best, key=lambda route: self._points[route[shared_steps(*best) - 1 :]].real.mean())

    def _neck(self, spine: Indices) -> int:
        """The step of the spine at which it first narrows markedly, or 0."""
        radii = self._radii[spine]
        widest = np.maximum.accumulate(radii)
        is_narrow = (radii < 0.75 * widest) & (widest > 0.035 * self._height)
        if not is_narrow.any():
            return 0
        first = int(is_narrow.argmax())
        near = radii[first : first + int(widest[first]) + 1]
        return first + int((near <= near.min() + 0.5).argmax())

    def _arm(self, side: int, legs: list[Indices], spine: Indices, neck: int) -> Indices | None:
        """The route to the tip that stands out most on one side. Ears, hems and toes count for less."""
        best: tuple[float, Indices | None] = 0, None
        for route, _ in self._branches:
            fork = max(shared_steps(route, leg) for leg in legs)
            if self._points[route[-1]].imag > self._bottom - _FLOOR_ZONE * self._height or fork == len(route):
                continue
            own = route[max(self._exit(route, each) for each in legs) :]
            base, length = self._points[own[0]], self._length(own)
            beside = self._points[spine[np.abs(self._points[spine].imag - base.imag).argmin()]]
            is_on_leg = fork > self._exit(legs[side > 0], spine) + 2
            if is_on_leg or length < _LEAST_LIMB * self._height:
                continue
            if side * (self._points[own].real.mean() - beside.real) <= 0:
                continue
            is_on_head = neck and base.imag < self._points[spine[neck]].imag - 0.04 * self._height
            lowness = (base.imag - self._top) / self._height
            fitness = length * (0.3 if is_on_head else 1) * (1.3 - lowness)
            if fitness > best[0]:
                best = fitness, route
        return best[1]

    def _exit(self, route: Indices, trunk: Indices) -> int:
        """The step at which a route leaves the discs that fit along another."""
        gaps = np.abs(self._points[route, None] - self._points[trunk]) - self._radii[trunk]
        return int(np.flatnonzero(gaps.min(axis=1) <= 0)[-1])

    def _limb(self, route: Indices, spine: Indices) -> Indices:
        """A limb's own part of its route, from where it has left the trunk and narrowed to its own width."""
        own = route[self._exit(route, spine) :]
        radii = self._radii[own]
        is_trunk = radii[: len(own) * 2 // 5] > 1.35 * np.median(radii[len(own) // 4 :]) + 1
        return own[int(is_trunk.cumprod().sum()) :]

    def _is_limb(self, route: Indices, spine: Indices) -> bool:
        """Whether it is longer than it is wide, and no mere corner."""
        own = self._limb(route, spine)
        length, (inner, outer) = self._length(own), map(np.mean, np.array_split(self._radii[own], 2))
        is_corner = outer < 0.55 * inner and length < 4 * inner
        return bool(length >= max(_LEAST_LIMB * self._height, inner + outer) and not is_corner)

    def _line(self, route: Indices) -> Curve:
        return np.asarray(ndimage.gaussian_filter1d(self._points[route], 1.0, mode="nearest"))

    def _length(self, route: Indices) -> float:
        return float(np.abs(np.diff(self._points[route])).sum())


def _shares(line: Curve) -> Curve:
    lengths = np.append(0, np.abs(np.diff(line)).cumsum())
    return np.asarray(lengths / max(lengths[-1], 1e-9))


def _along(line: Curve, *shares: float) -> list[complex]:
    return [*np.interp(shares, _shares(line).real, line).tolist()]


def _leg_joints(line: Curve) -> list[complex]:
    """The ankle is where the leg has nearly stopped going down."""
    drops = line.imag - line[0].imag
    ankle = float(np.clip(_shares(line).real[(drops >= 0.85 * drops.max()).argmax()], *_ANKLES))
    return _limb_joints(line, ankle)


def _limb_joints(line: Curve, last: float) -> list[complex]:
    """The elbow or the knee is at a marked bend, or else half way to `last`, the wrist's or ankle's share."""
    base, end, tip = _along(line, 0, last, 1)
    middles = np.array(_along(line, *np.linspace(0.35, 0.7, 15) * last))
    asides = np.abs(((middles - base) / ((end - base) or 1)).imag)
    return [
        base,
        middles[asides.argmax()] if asides.max() > _MARKED_BEND else _along(line, last / 2)[0],
        end,
        tip,
    ]
