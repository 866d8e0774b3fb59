"""A skeleton's actuators."""

from collections.abc import Collection, Iterator
from math import inf

from marotte.bodies.jointed.channels import reach_channels, whole_channels
from marotte.bodies.skeleton.layout import SkeletonLayout
from marotte.motion.channel import Channel
from marotte.motion.swing_twist import ANGLES

ANCHOR = (*(f"anchor.{axis}" for axis in "xyz"), *(f"anchor.{angle}" for angle in ANGLES))

_AIM_AHEAD = 2  # In sizes of the skeleton.


def size_m(layout: SkeletonLayout) -> float:
    """A round figure for how far things may need to move."""
    return float(f"{max(abs(layout.ends).max(initial=0), 0.1):.1g}")


def chain_of(layout: SkeletonLayout, number: int) -> list[int]:
    """The connections that reach for a joint's target, from the base."""
    chain = list[int]()
    for _ in range(layout.joints[number].reach):
        if layout.parents[number] >= 0:
            chain, number = [number, *chain], int(layout.parents[number])
    return chain


def channels_of(layout: SkeletonLayout, severable: Collection[str]) -> Iterator[Channel]:
    yield from whole_channels()
    size = size_m(layout)
    for number, (name, joint) in enumerate(zip(layout.names, layout.joints, strict=True)):
        for freedom, (low, high) in joint.all_limits().items():
            if low < high:
                rest, unit = (1.0, "×") if freedom == "length" else (0.0, "°")
                yield Channel(f"{name}.{freedom}", float(low), float(high), rest, unit, section=name)
        if not joint.parent or name in severable:
            yield from (
                Channel(f"{name}.{axis}", -2 * size, 2 * size, 0, "m", section=name) for axis in "xyz"
            )
        if chain := chain_of(layout, number):
            yield from reach_channels(name, max(layout.lengths_m[chain].sum(), 5e-4), joint.pinned)
        if joint.aim is not None:
            yield Channel(f"{name}.aim", rest=joint.aim, section="Targets")
            for axis, rest in zip(
                "xyz", (layout.ends[number] + (0, 0, _AIM_AHEAD * size)).tolist(), strict=True
            ):
                far = 2 * _AIM_AHEAD * size
                yield Channel(f"{name}.aim.{axis}", rest - far, rest + far, rest, "m", section="Targets")
        if name in severable:
            yield from (Channel(f"{name}.{part}", -inf, inf, section="Severed limbs") for part in ANCHOR)
