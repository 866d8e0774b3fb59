"""A model's actuators."""

from collections.abc import Iterator
from math import inf

from marotte.bodies.humanoid.bones import SIDES
from marotte.bodies.jointed.channels import reach_channels, whole_channels
from marotte.bodies.model.layout import ModelLayout
from marotte.motion.channel import Channel
from marotte.motion.swing_twist import ANGLES

GAZE = ("gaze.yaw", "gaze.pitch")  # To its own left, and up.


def limbs_of(layout: ModelLayout) -> dict[str, list[int]]:
    """The arms and legs that can reach, by their lower bones: those whose two bones are joined directly."""
    limbs = {}
    for side in SIDES if layout.is_humanoid else ():
        for limb in ("Arm", "Leg"):
            upper, lower = layout.bones[f"{side}Upper{limb}"], layout.bones[f"{side}Lower{limb}"]
            if layout.parents[lower] == upper and layout.lengths_m[[upper, lower]].all():
                limbs[f"{side}Lower{limb}"] = [upper, lower]
    return limbs


def joint_channels(layout: ModelLayout) -> Iterator[Channel]:
    yield from whole_channels()
    for number, (prefix, joint) in enumerate(zip(layout.prefixes, layout.joints, strict=True)):
        yield from (Channel(f"{prefix}.{angle}", -180, 180, 0, "°", section=prefix) for angle in ANGLES)
        if joint.slides or layout.is_reparented[number] or prefix == "hips":
            yield from (Channel(f"{prefix}.{axis}", -inf, inf, 0, "m", section=prefix) for axis in "xyz")
        for axis, rest in zip("xyz", joint.scale or (), strict=False):
            yield Channel(f"{prefix}.scale.{axis}", -inf, inf, rest, "×", section=prefix)
    for prefix, chain in limbs_of(layout).items():
        yield from reach_channels(prefix, layout.lengths_m[chain].sum(), prefix.endswith("Leg"))
