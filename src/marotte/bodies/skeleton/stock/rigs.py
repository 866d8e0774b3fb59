"""Short ways to write a creature's rig."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from marotte.bodies.skeleton.parts import USUAL_LIMITS, Freedom, Limits
from marotte.document.show import Puppet
from marotte.motion.rigs.rigging import Binding, Mix, Step

Pose = dict[str, float]

LOCKED: dict[Freedom, Limits] = dict.fromkeys(USUAL_LIMITS, (0.0, 0.0)) | {"length": (1.0, 1.0)}


def free(x: Limits = (0, 0), y: Limits = (0, 0), twist: Limits = (0, 0)) -> dict[Freedom, Limits]:
    """These limits, and no other freedom."""
    return LOCKED | {"extend.x": x, "extend.y": y, "twist": twist}


def step(duration_s: float, values: Mapping[str, float] | None = None, **nudge: float) -> Step:
    return Step(duration_s, set=dict(values or {}), nudge=nudge)


def feeding(source: str, targets: Mapping[str, float]) -> list[Mix]:
    """Mixes that give each target its amount at 1, and the opposite at -1."""
    return [Mix(source, target, curve=((-1.0, -amount), (1.0, amount))) for target, amount in targets.items()]


def either_way(source: str, below: Iterable[str], above: Iterable[str]) -> list[Mix]:
    """Mixes that raise `below` as the source goes negative, and `above` as it goes positive."""
    ways = (below, ((-1.0, 1.0), (0.0, 0.0))), (above, ((0.0, 0.0), (1.0, 1.0)))
    return [Mix(source, target, curve=curve) for targets, curve in ways for target in targets]


def fading(*poses: str) -> list[Mix]:
    return [Mix(pose, pose=pose) for pose in poses]


def stick(axis: str, channel: str) -> Binding:
    """A binding of a gamepad's stick. Its y is inverted, so that up is positive."""
    return Binding(f"gamepad:{axis}", channel, dead_zone=0.12, invert=axis.endswith("y"))


def with_postures(puppet: Puppet, postures: Mapping[str, Pose]) -> Puppet:
    """Adds a posture of the body to each of these expressions' poses."""
    return replace(puppet, poses=puppet.poses | {n: puppet.poses[n] | pose for n, pose in postures.items()})
