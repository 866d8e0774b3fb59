"""The closed polygons of all a skeleton's covers, before any smoothing."""

import cmath
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise
from math import tan
from typing import NamedTuple

import numpy as np

from marotte.bodies.skeleton.covers import Outline, Profile, best_start, profile_of, with_count
from marotte.bodies.skeleton.junctions import Junctions, Span
from marotte.bodies.skeleton.layout import SkeletonLayout
from marotte.bodies.skeleton.parts import Cover
from marotte.bodies.skeleton.rings import STRAIGHT, Bend, Rings
from marotte.bodies.skeleton.stitching import Loop, Stitches, webbed
from marotte.bodies.skeleton.webs import Web, web_of
from marotte.motion.channel import Floats, Indices
from marotte.motion.rotations import about, lengths, turn_between

_SHORTEST = 0.05  # The length of a cover on a connection of no length, as a part of its girth.
_TOO_CLOSE = 0.02  # Of a connection: two rings that are nearer than this are one.
_WEB_POINTS = 8
_KEPT = 8192  # Cache entries. An edit leaves most rings as they were.

_Section = tuple[Profile, float, float]  # A profile, a place along it, and the girth there.


class Cage(NamedTuple):
    positions: Floats
    faces: Indices
    owners: Indices  # Of each face: its connection.
    connections: Indices  # With `weights`, as Rings.placed gives them.
    weights: Floats
    spans: dict[int, Span]


def cage_of(layout: SkeletonLayout, covers: Mapping[str, Cover], is_smoothed: bool) -> Cage:
    return _Builder(layout, covers, is_smoothed).cage()


_outline_at = lru_cache(_KEPT)(Profile.at)


@lru_cache(_KEPT)
def _mean(first: _Section, second: _Section, roll: float) -> tuple[Outline, int]:
    """The mean of two sections, and the index of the second's point that is paired with the first's first."""
    ours, theirs = (_outline_at(profile, place) * girth for profile, place, girth in (first, second))
    count = max(len(ours), len(theirs))
    ours, theirs = with_count(ours, count), with_count(theirs, count) * cmath.exp(1j * roll)
    start = best_start(ours, theirs)
    return (ours + np.roll(theirs, -start)) / 2, start


@lru_cache(_KEPT)
def _dome(profile: Profile, place: float) -> tuple[Outline, Outline, float]:
    """A free end's narrowed ring, its pole and its height, in girths."""
    outline = _outline_at(profile, place)
    middle = outline.mean(keepdims=True)
    return middle + (outline - middle) * 0.7, middle, profile.dome * float(np.abs(outline - middle).min())


class _Builder:
    def __init__(self, layout: SkeletonLayout, covers: Mapping[str, Cover], is_smoothed: bool) -> None:
        self._layout, self._junctions = layout, Junctions(layout)
        self._rings, self._stitches, self._spans = Rings(layout), Stitches(), self._junctions.spans
        kinds = {
            n: (layout.joints[s.first].cover, layout.joints[s.first].flipped) for n, s in self._spans.items()
        }
        profiles = {kind: profile_of(covers[kind[0]], kind[1], is_smoothed) for kind in set(kinds.values())}
        self._profiles = {number: profiles[kind] for number, kind in kinds.items()}
        self._lengths_m = layout.lengths_m.tolist()
        for number, span in self._spans.items():
            self._lengths_m[number] = max(self._lengths_m[number], _SHORTEST * span.girths[0])
        # Smoothing puts in the ring that is half way through a bend.
        self._shares = (0.0,) if is_smoothed else (0.0, 0.5)
        z = layout.axes[:, :, 2]
        bends = turn_between(z[layout.parents], z)
        x_axes = layout.axes[layout.parents].swapaxes(1, 2) @ about(-bends) @ layout.axes[:, :, :1]
        self._bends, self._rolls = (
            lengths(bends).tolist(),
            np.arctan2(x_axes[:, 1, 0], x_axes[:, 0, 0]).tolist(),
        )
        self._webs = {
            joint: web_of(
                layout, joint, children, self._radius_m(joint, 1), [self._radius_m(n, 0) for n in children]
            )
            for joint, children in self._junctions.webs.items()
        }
        self._starts: dict[int, Loop] = {}  # Rings that a connection shares with its parent or its siblings.
        self._ends: dict[int, Loop] = {}

    def cage(self) -> Cage:
        for web in self._webs.values():
            self._begin_web(web)
        for number in sorted(self._spans):
            self._cover(number)
        middles = {
            joint: self._rings.add(joint, np.zeros(2, complex), 0, self._lengths_m[joint])
            for joint in self._webs
        }
        positions, connections, weights = self._rings.placed()
        for joint, web in self._webs.items():
            self._close_web(joint, web, positions, middles[joint])
        faces, owners = self._stitches.faces()
        used, corners = np.unique(np.append(faces, -1), return_inverse=True)
        used, faces = used[1:], corners[:-1].reshape(-1, 4) - 1
        return Cage(positions[used], faces, owners, connections[used], weights[used], self._spans)

    def _section(self, number: int, part: float) -> _Section:
        """The section at this part of the way along a connection."""
        _, start, end, (low, high) = self._spans[number]
        return self._profiles[number], start + (end - start) * part, low + (high - low) * part

    def _outline(self, number: int, part: float) -> tuple[Outline, float]:
        profile, place, girth = self._section(number, part)
        return _outline_at(profile, place), girth

    def _radius_m(self, number: int, part: float) -> float:
        if number not in self._spans:
            return 0.0
        outline, girth = self._outline(number, part)
        return float(np.abs(outline - outline.mean()).mean()) * girth

    def _ring(self, number: int, part: float, bend: Bend = STRAIGHT) -> Loop:
        return self._rings.add(number, *self._outline(number, part), part * self._lengths_m[number], bend)

    def _zone(self, number: int, child: int, end: int) -> float:
        """The part of a connection, at one end, that bends with the joint that `child` leaves."""
        wide_m = self._spans[number].girths[end] * (1 + tan(min(self._bends[child], 2) / 2))
        return min(wide_m / self._lengths_m[number], 0.5)

    def _cover(self, number: int) -> None:
        parent, onward = int(self._layout.parents[number]), self._junctions.onward.get(number)
        is_averaged = self._junctions.onward.get(parent) == number
        first = self._webs[parent].start(number) if parent in self._webs else 0.0
        last = max(self._webs[number].end, first + 0.1) if number in self._webs else 1.0
        opening = self._zone(number, number, 0) if is_averaged else 0.0
        closing = 0.0 if onward is None else min(self._zone(number, onward, 1), 1 - first)
        opening = min(opening, last / 2)

        _, start, end, _ = self._spans[number]
        parts = [(place - start) / (end - start) for place in self._profiles[number].places]
        parts += [
            each for share in self._shares for each in (opening * (1 - share), 1 - closing * (1 - share))
        ]
        loops, reached = [self._starts.get(number) or self._closed_end(number, 0)], first
        for part in sorted(parts):
            if reached + _TOO_CLOSE < part < last - _TOO_CLOSE:
                bend = Bend(number, 1 - part / opening) if part < opening else STRAIGHT
                if onward is not None and part > 1 - closing:
                    bend = Bend(onward, 1 - (1 - part) / closing)
                loops.append(self._ring(number, reached := part, bend))
        if onward is not None:
            loops.append(self._averaged(number, onward))
        elif number in self._webs:
            loops.append(self._ends.setdefault(number, self._ring(number, last)))
        else:
            loops.append(self._closed_end(number, 1))
        for before, after in pairwise(loops):
            self._stitches.band(before, after, number)

    def _averaged(self, number: int, child: int) -> Loop:
        """The ring that two connections share: the mean of their ends, turned half way round the bend."""
        middle, start = _mean(self._section(number, 1), self._section(child, 0), round(self._rolls[child], 6))
        ring = self._rings.add(number, middle, 1, self._lengths_m[number], Bend(child, 1))
        self._starts[child] = [*ring[len(ring) - start :], *ring[: len(ring) - start]]
        return ring

    def _closed_end(self, number: int, end: int) -> Loop:
        profile, place, girth = self._section(number, end)
        narrowed, middle, bulge = _dome(profile, place)
        at_m, bulge_m, ring = (
            end * self._lengths_m[number],
            (2 * end - 1) * bulge * girth,
            self._ring(number, end),
        )
        shoulder = self._rings.add(number, narrowed, girth, at_m + 0.75 * bulge_m)
        pole = self._rings.add(number, middle, girth, at_m + 1.05 * bulge_m)
        for loops in pairwise((ring, shoulder, pole) if end else (pole, shoulder, ring)):
            self._stitches.band(*loops, number)
        return ring

    def _begin_web(self, web: Web) -> None:
        count = max(_WEB_POINTS, *(-(-self._profiles[n].outlines.shape[1] // 4) * 4 for n in web.children))
        for child in web.children:
            outline, girth = self._outline(child, part := web.start(child))
            along_m = part * self._lengths_m[child]
            self._starts[child] = self._rings.add(child, with_count(outline, count), girth, along_m)

    def _close_web(self, joint: int, web: Web, positions: Floats, middles: Loop) -> None:
        rings = [self._starts[child] for child in web.children]
        quads, loops = webbed(rings, web.facing([positions[ring] for ring in rings]), web.is_circular)
        owner = joint if joint in self._ends else web.children[0]
        for quad in quads:
            self._stitches.quad(quad, owner)
        for loop, middle in zip(loops, middles, strict=False):
            if loop is loops[0] and (end := self._ends.get(joint)):
                spread = positions[end][
                    (np.arange(len(loop)) * len(end) / len(loop)).round().astype(int) % len(end)
                ]
                misses = [
                    lengths(np.roll(positions[loop], -n, axis=0) - spread).sum() for n in range(len(loop))
                ]
                self._stitches.band(end, np.roll(loop, -int(np.argmin(misses))).tolist(), owner)
            else:
                positions[middle] = positions[loop].mean(axis=0)
                self._stitches.band([middle], loop, owner)
