"""A joint's two swings and its twist, as one rotation. Angles are degrees, in the last axis."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marotte.motion.channel import Floats, Indices
from marotte.motion.rotations import lengths, unit

ANGLES = ("extend.x", "extend.y", "twist")

Degrees = NDArray[np.floating[Any]]

_CONJUGATE = np.array([-1.0, -1, -1, 1])
_SLACK_DEGREES = 1e-3


def groups_in(names: Sequence[str]) -> Indices:
    """For each joint whose three `ANGLES` are all in `names`, a row of their places there."""
    places = {name: place for place, name in enumerate(names)}
    joints = (name.removesuffix(ANGLES[2]) for name in names if name.endswith(f".{ANGLES[2]}"))
    rows = [[places.get(joint + angle, -1) for angle in ANGLES] for joint in joints]
    return np.array([row for row in rows if -1 not in row], np.intp).reshape(-1, 3)


@dataclass(slots=True)
class RotationGroups:
    """Joints whose three angles are blended as one rotation. Each array has a row a joint."""

    channels: Indices
    lowest: Floats
    highest: Floats

    @classmethod
    def among(cls, names: Sequence[str], lowest: Floats, highest: Floats) -> "RotationGroups | None":
        channels = groups_in(names)
        return cls(channels, lowest[channels], highest[channels]) if len(channels) else None

    def gap(self, start: Degrees, end: Degrees) -> Floats:
        """The rotation vector from `start` to `end`: the short way, unless that crosses a limit."""
        first, last = quaternions(start), quaternions(end)
        is_opposed = (first * last).sum(axis=-1) < 0
        if is_opposed.any():
            middle = degrees_of(first - last)
            is_opposed &= (np.abs(middle - middle.clip(self.lowest, self.highest)) < _SLACK_DEGREES).all(-1)
        turn = _product(np.where(is_opposed[..., None], -last, last), first * _CONJUGATE)
        angle = 2 * np.arctan2(lengths(turn[..., :3]), turn[..., 3])
        return np.asarray(unit(turn[..., :3]) * np.degrees(angle)[..., None])

    def turned(self, start: Degrees, turn: Floats) -> Floats:
        """The angles after a rotation vector is applied to `start`, within the limits."""
        half = np.radians(lengths(turn))[..., None] / 2
        whole = _product(np.concatenate([unit(turn) * np.sin(half), np.cos(half)], -1), quaternions(start))
        return np.where(half < 1e-9, start, degrees_of(whole).clip(self.lowest, self.highest))

    def blended(self, start: Degrees, end: Degrees, part: Degrees | float) -> Floats:
        return np.where(part == 1, end, self.turned(start, self.gap(start, end) * part))


def quaternions(degrees: Degrees) -> Floats:
    """Quaternions (x, y, z, w) from rows of the three angles."""
    half = np.radians(degrees, dtype=float) / 2
    swing, twist = lengths(half[..., :2]), np.exp(1j * half[..., 2])
    aside = (half[..., 0] + 1j * half[..., 1]) * np.sinc(swing / np.pi) * twist.conj()
    along = np.cos(swing) * twist
    return np.stack([aside.real, aside.imag, along.imag, along.real], axis=-1)


def degrees_of(turns: Floats) -> Floats:
    """The inverse of `quaternions`, for any length and either sign."""
    x, y, z, w = np.moveaxis(np.where(turns[..., 3:] < 0, -turns, turns), -1, 0)
    twist = np.arctan2(z, w)
    aside = (x + 1j * y) * np.exp(1j * twist)
    aside *= np.arctan2(np.abs(aside), np.hypot(z, w)) / np.maximum(np.abs(aside), 1e-30)
    return np.asarray(2 * np.degrees(np.stack([aside.real, aside.imag, twist], axis=-1)))


def continuous_quaternions(rows: Degrees) -> Floats:
    """Quaternions for angles over time, signed to be nearest the one before, so that they can be averaged."""
    turns = quaternions(rows)
    flips = ((turns[1:] * turns[:-1]).sum(axis=-1, keepdims=True) < 0).cumsum(axis=0)
    turns[1:] *= 1 - 2 * (flips % 2)
    return turns


def _product(after: Floats, before: Floats) -> Floats:
    (a, a_w), (b, b_w) = ((each[..., :3], each[..., 3:]) for each in (after, before))
    w = a_w * b_w - (a * b).sum(axis=-1, keepdims=True)
    return np.concatenate([a_w * b + b_w * a + np.cross(a, b), w], axis=-1)
