"""The channels that any tree of joints has, and where they are among a body's actuators."""

from collections.abc import Iterable, Iterator, Mapping
from math import inf

import numpy as np

from marotte.motion.armature import ONE, ZERO
from marotte.motion.channel import Channel, Indices
from marotte.motion.swing_twist import ANGLES

Index = Mapping[str, int]

WHOLE = ("x", "y", "z", "heading")
_FREEDOMS = dict.fromkeys((*ANGLES, "rotate"), ZERO) | {"length": ONE} | dict.fromkeys("xyz", ZERO)


def whole_channels() -> Iterator[Channel]:
    return (
        Channel(name, -inf, inf, unit="°" if name == "heading" else "m", section="Whole") for name in WHOLE
    )


def reach_channels(joint: str, limb_m: float, is_pinned: bool) -> Iterator[Channel]:
    far = float(f"{2 * limb_m:.2g}")
    yield from (Channel(f"{joint}.reach.{axis}", -far, far, 0, "m", section="Targets") for axis in "xyz")
    yield Channel(f"{joint}.pin", rest=float(is_pinned), section="Targets")


def freedoms_of(joints: Iterable[str], index: Index) -> Indices:
    table = [[index.get(f"{name}.{each}", none) for each, none in _FREEDOMS.items()] for name in joints]
    return np.array(table, np.intp).reshape(-1, len(_FREEDOMS))


def channels_named(index: Index, names: Iterable[str], joint: str = "") -> Indices:
    return np.array([index.get(f"{joint}.{name}" if joint else name, ZERO) for name in names], np.intp)
