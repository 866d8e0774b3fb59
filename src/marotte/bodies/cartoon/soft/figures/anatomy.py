"""Tells the head, trunk, arms and legs of a silhouette. It faces the viewer, so its left is towards +x."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from marotte.bodies.cartoon.soft.figures.limb_lines import arm_joints, leg_joints, length_of, shortened
from marotte.bodies.cartoon.soft.figures.medial_axis import MedialAxis, shared_steps
from marotte.bodies.cartoon.soft.figures.sketch import one_piece
from marotte.bodies.humanoid.bones import SIDES
from marotte.motion.channel import Indices, Mask
from marotte.picture.curves import Curve

_MOST_RAYS = 7  # With more long tips and no neck, it is a sun or a star.
# In heights of the figure.
_LEAST_TIP, _LEAST_LIMB, _FEET_ZONE, _FLOOR_ZONE = 0.03, 0.075, 0.2, 0.08
_PLAIN_LEG = 0.2  # Without two arms, shorter legs may be the corners of a bust.
_LEAST_ARM, _LONGEST_FINGER = 0.14, 0.14
_WIDEST_LONE_ARM = 0.045  # Its half-width. A wider one is a cape or a tail.
_LONGER_ARM = 1.35  # An arm that is so many times the other's length holds something.
_SPLAYS_DEGREES = np.arange(0, 75, 5)


class Arm(NamedTuple):
    line: Curve  # Down its middle, from the shoulder.
    fingers: Curve  # Their tips, if they fork from the line's end.
    fitness: float
    is_on_head: bool

    @property
    def tip(self) -> complex:
        return complex(self.fingers.mean() if len(self.fingers) else self.line[-1])

    @property
    def length(self) -> float:
        return length_of(np.append(self.line, self.tip))


class Anatomy:
    """Points are in the pixels of `mask`, which is not empty."""

    def __init__(self, mask: Mask) -> None:
        axis = MedialAxis(ndimage.binary_fill_holes(one_piece(mask)))
        self._points, self._radii = points, radii = axis.points, axis.radii
        self._top, self._bottom = points.imag.min(), points.imag.max()
        self.height = self._bottom - self._top + 1
        # The head is high, thick and central, as raised hands, ears and feelers are not.
        middle_x = np.average(points.real, weights=radii)
        fitness = 2 * radii - points.imag - 0.9 * np.abs(points.real - middle_x)
        high_radii = radii * (points.imag < self._top + 0.45 * self.height)
        self._crown = int(np.where(high_radii >= 0.3 * high_radii.max(), fitness, -np.inf).argmax())
        self._branches = axis.branches(self._crown, _LEAST_TIP * self.height)
        self._legs = self._find_legs()
        if self._legs:
            self._spine = self._legs[0][: shared_steps(*self._legs)]
        else:
            self._spine = axis.route(
                int((points.imag + 0.9 * radii - np.abs(points.real - middle_x)).argmax())
            )
        self._neck = self._find_neck()
        self.legs = [self._line(self._limb(leg, self._spine)) for leg in self._legs]  # The right one first.
        self.arms = {side: self._find_arms(sign) for side, sign in SIDES.items()}  # The likeliest first.

    @property
    def is_plainly_a_figure(self) -> bool:
        """Whether it stands upright on two legs, and has two arms, or else a neck and long legs."""
        rays = sum(reach > 2 * _LEAST_LIMB * self.height for _, reach in self._branches)
        if not self.legs or (not self._neck and rays > _MOST_RAYS):
            return False
        is_tall = min(map(length_of, self.legs)) >= _PLAIN_LEG * self.height
        return all(self.arms.values()) or bool(self._neck and is_tall)

    @property
    def has_neck(self) -> bool:
        return bool(self._neck)

    def limbs(self) -> dict[str, list[complex]]:
        """Four points for each, from its base. A bug's further arms are `left arm2` and so on."""
        limbs = {
            f"{side} leg": leg_joints(leg) for side, leg in zip(("right", "left"), self.legs, strict=False)
        }
        found = self._matched_arms()
        shortest = min((arms[0].length for arms in found.values()), default=0)
        alike = {side: [arm for arm in arms if self._is_like(arm, arms[0])] for side, arms in found.items()}
        is_bug = sum(map(len, alike.values())) >= 4
        for side, arms in alike.items():
            for number, arm in enumerate(arms if is_bug else arms[:1], 1):
                if (
                    arm.length > _LONGER_ARM * shortest > _LONGER_ARM * _LEAST_ARM * self.height
                    and not is_bug
                ):
                    joints = arm_joints(shortened(arm.line, 1.05 * shortest))
                elif len(arm.fingers):
                    joints = [*arm_joints(arm.line, 1)[:3], arm.tip]
                else:
                    joints = arm_joints(arm.line)
                limbs[f"{side} arm{number if number > 1 else ''}"] = joints
        return limbs

    def trunk(self) -> list[complex]:
        """The pelvis, the waist, the throat and the crown."""
        spine, head = self._points[self._spine], complex(self._points[self._crown])
        crown = complex(head.real, max(head.imag - self._radii[self._crown], self._top))
        pelvis = complex(
            np.mean([leg[0] for leg in self.legs]) if self.legs else spine[-1].real + 1j * self._bottom
        )
        throat = complex(spine[self._neck]) if self._neck else (crown + pelvis) / 2
        level = np.mean([arms[0].line[0] for arms in self.arms.values() if arms] or [throat]).imag
        if not self._neck or throat.imag > level + 0.05 * self.height:
            shoulders = complex(spine[np.abs(spine.imag - level).argmin()].real, level)
            throat = shoulders + 0.3 * (crown - shoulders)
        if not crown.imag + 2 < throat.imag < pelvis.imag - 0.05 * self.height:
            crown = complex(crown.real, min(crown.imag, pelvis.imag - 4))
            throat = (crown + pelvis) / 2
        return [pelvis, (pelvis + throat) / 2, throat, crown]

    def splay(self, arm: list[complex]) -> float:
        """The least degrees out from hanging straight down at which a forearm clears the trunk."""
        outwards = np.sign(arm[0].real - self._points[self._spine].real.mean())
        ways = 1j * np.exp(-1j * outwards * np.radians(_SPLAYS_DEGREES))
        forearms = arm[0] + np.outer(ways, (0.5, 0.75, 1)) * np.abs(np.diff(arm)).sum()
        gaps = np.abs(forearms[..., None] - self._points[self._spine]) - self._radii[self._spine]
        is_clear = gaps.min(axis=(1, 2)) > 0.5 * self.half_width(arm[1]) + 0.025 * self.height
        return float(_SPLAYS_DEGREES[is_clear.argmax() if is_clear.any() else -1])

    def half_width(self, at: complex) -> float:
        return float(self._radii[np.abs(self._points - at).argmin()])

    def _matched_arms(self) -> dict[str, list[Arm]]:
        """Where the line between a hanging arm and the body is lost, the other arm shows where it was."""
        found = {side: arms for side, arms in self.arms.items() if arms}
        if not found:
            return found
        side = min(found, key=lambda side: found[side][0].line[0].imag)
        high, other, spine = (
            found[side][0],
            next(each for each in SIDES if each != side),
            self._points[self._spine],
        )
        mirrored = 2 * spine[np.abs(spine.imag - high.line[0].imag).argmin()].real - high.line.conj()
        gaps = np.abs(self._points - mirrored[:, None])
        radii, own = self._radii[gaps.argmin(axis=1)], np.median([*map(self.half_width, high.line[::4])])
        is_hanging = (high.tip - high.line[0]).imag > 0.8 * high.length
        is_within = (gaps.min(axis=1) < 1) & (radii > 0.4 * own)
        if other in found:
            low = found[other][0]
            is_above = mirrored.imag < low.line[0].imag - own
            is_short = low.tip.imag > low.line[0].imag and is_above.sum() > 0.06 * self.height
            if is_hanging and is_short and is_within[is_above].all():
                found[other] = [low._replace(line=np.append(mirrored[is_above], low.line))]
        elif is_hanging and is_within.mean() > 0.95:
            found[other] = [high._replace(line=mirrored, fingers=high.fingers[:0])]
        elif own > _WIDEST_LONE_ARM * self.height:
            return {}
        return found

    def _is_like(self, arm: Arm, main: Arm) -> bool:
        """Whether it is as much an arm as the likeliest on its side, and so no tail, hem or lock of hair."""
        is_apart = np.abs(arm.line[len(arm.line) // 2] - main.line).min() > 0.04 * self.height
        is_long = arm.length > max(0.35 * main.length, 0.8 * _LEAST_ARM * self.height)
        return arm is main or (is_apart and is_long and not arm.is_on_head and bool(self._neck))

    def _find_legs(self) -> list[Indices]:
        """The routes to the two lowest tips that are well apart: the right foot's, and the left's."""
        floor = self._bottom - _FEET_ZONE * self.height
        low = [route for route, _ in self._branches if self._points[route].imag.max() >= floor]

        def apart(pair: tuple[Indices, Indices]) -> float:
            trunk = pair[0][: shared_steps(*pair)]
            return min(length_of(self._points[route[self._exit(route, trunk) :]]) for route in pair)

        def fitness(pair: tuple[Indices, Indices]) -> float:
            depth = sum(self._points[route].imag.max() for route in pair)
            return float(depth + 0.5 * min(apart(pair), 0.3 * self.height))

        pairs = [pair for pair in combinations(low, 2) if apart(pair) >= _LEAST_LIMB * self.height]
        if not pairs:
            return []
        best = max(pairs, key=fitness)
        standing = [r for r in low if self._points[r[-1]].imag > self._bottom - _FLOOR_ZONE * self.height]
        others = sum(min(apart((r, leg)) for leg in best) > 2 * _LEAST_LIMB * self.height for r in standing)
        spine = best[0][: shared_steps(*best)]
        if others > 1 or not all(self._is_limb(leg, spine) for leg in best):  # As when it is on all fours.
            return []
        lines = [self._points[self._limb(leg, spine)] for leg in best]
        shorter, longer = sorted(map(length_of, lines))
        back = (lines[0][0] + lines[1][0]) / 2 - self._points[self._crown]
        if longer > min(2.5 * shorter, self.height) or back.imag < max(abs(back.real), 0.05 * self.height):
            return []
        return sorted(best, key=lambda route: self._points[route[len(spine) - 1 :]].real.mean())

    def _find_neck(self) -> int:
        """The step of the spine at which it first narrows markedly, or 0."""
        radii = self._radii[self._spine]
        widest = np.maximum.accumulate(radii)
        is_narrow = (radii < 0.75 * widest) & (widest > 0.035 * self.height)
        is_narrow &= self._points[self._spine].imag < self._top + 0.7 * self.height
        if not is_narrow.any():
            return 0
        first = int(is_narrow.argmax())
        near = radii[first : first + int(widest[first]) + 1]
        return first + int((near <= near.min() + 0.5).argmax())

    def _find_arms(self, side: float) -> list[Arm]:
        """What stands out on one side. Ears, hems and toes count for less."""
        spine, legs, found = self._spine, self._legs or [self._spine], list[tuple[Indices, Arm]]()
        throat = self._points[spine[self._neck]].imag
        has_trunk = self._neck and self._points[spine[-1]].imag - throat > 0.12 * self.height
        for route, _ in self._branches:
            fork = max(shared_steps(route, leg) for leg in legs)
            if self._points[route[-1]].imag > self._bottom - _FLOOR_ZONE * self.height or fork == len(route):
                continue
            own = self._points[route[max(self._exit(route, each) for each in legs) :]]
            beside = self._points[spine[np.abs(self._points[spine].imag - own[0].imag).argmin()]]
            if fork > self._exit(legs[-(side > 0)], spine) + 2 or side * (own.real.mean() - beside.real) <= 0:
                continue
            if length_of(own) < _LEAST_LIMB * self.height or not self._is_limb(route, spine):
                continue
            is_on_head = bool(has_trunk and own[0].imag < throat - 0.04 * self.height)
            lowness = (own[0].imag - self._top) / self.height
            if lowness < 0.12 or (is_on_head and length_of(own) < 1.5 * _LEAST_ARM * self.height):
                continue
            fitness = length_of(own) * (0.3 if is_on_head else 1) * min(1.3 - lowness, 0.4 + 2 * lowness)
            found.append((route, Arm(*self._with_fingers(route), fitness, is_on_head)))
        found.sort(key=lambda each: -each[1].fitness)
        return [
            arm
            for number, (route, arm) in enumerate(found)
            if all(shared_steps(route, other) <= self._exit(route, spine) + 3 for other, _ in found[:number])
        ]

    def _with_fingers(self, route: Indices) -> tuple[Curve, Curve]:
        """An arm's line, which ends where any fingers fork, and their tips."""
        own = self._from_shoulder(self._limb(route, self._spine))
        start, longest = len(route) - len(own), _LONGEST_FINGER * self.height
        forks = [
            (fork, other[-1])
            for other, _ in self._branches
            if start + 0.5 * len(own) < (fork := shared_steps(route, other)) < len(route)
            and max(len(route), len(other)) - fork < longest
        ]
        if not forks:
            return self._line(own), np.zeros(0, complex)
        wrist = min(fork for fork, _ in forks)
        wrist = max(wrist - int(self._radii[route[wrist]]), start + 3)
        return self._line(route[start:wrist]), self._points[[route[-1], *(tip for _, tip in forks)]]

    def _from_shoulder(self, arm: Indices) -> Indices:
        """Without the stretch across the shoulder, by which a hanging arm's route leaves the trunk."""
        points, half_width = self._points[arm], float(np.median(self._radii[arm]))
        near = min(int(2 * half_width), len(arm) // 3)
        way = points[min(2 * near + 2, len(arm) - 1)] - points[near]
        is_aside = np.abs(((points[:near] - points[near]) * way.conjugate()).imag) > 0.3 * half_width * abs(
            way
        )
        return arm[int(is_aside.cumprod().sum()) :]

    def _exit(self, route: Indices, trunk: Indices) -> int:
        """The step at which a route leaves the discs that fit along another."""
        gaps = np.abs(self._points[route, None] - self._points[trunk]) - self._radii[trunk]
        return int(np.flatnonzero(gaps.min(axis=1) <= 0)[-1])

    def _limb(self, route: Indices, spine: Indices) -> Indices:
        """A limb's own part of its route, from where it has left the trunk and narrowed to its own width."""
        own = route[self._exit(route, spine) :]
        radii = self._radii[own]
        is_trunk = radii[: len(own) * 2 // 5] > 1.35 * np.median(radii[len(own) // 4 :]) + 1
        # One that stays wide for long is a thick limb with something thin at its end.
        count = int(is_trunk.cumprod().sum())
        return own[count if count < 3 * radii[0] else 0 :]

    def _is_limb(self, route: Indices, spine: Indices) -> bool:
        """Whether it is longer than it is wide, and no mere corner."""
        own = self._limb(route, spine)
        if (length := length_of(self._points[own])) < max(_LEAST_LIMB * self.height, 4):
            return False
        inner, outer = map(np.mean, np.array_split(self._radii[own], 2))
        return bool(length >= inner + outer and not (outer < 0.55 * inner and length < 4 * inner))

    def _line(self, route: Indices) -> Curve:
        return np.asarray(ndimage.gaussian_filter1d(self._points[route], 1.0, mode="nearest"))
