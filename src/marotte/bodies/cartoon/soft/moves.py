"""The person's wave and walk, fitted to a cartoon's limbs."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from marotte.bodies.cartoon.soft.bones import CartoonBone
from marotte.bodies.cartoon.soft.posture import Postures
from marotte.document.show import Puppet
from marotte.motion.rigs.rigging import Binding, Move, Step

_KEYS = {"wave": "key:KeyG", "walk-right": "key:Period", "walk-left": "key:Comma", "stand": "key:Slash"}
_WAVE_S = 0.3, 0.18, 0.18, 0.18, 0.18, 0.35
# Of the upper arm and the forearm, in degrees from the most lift that clears the head.
_WAVE_LIFTS = np.array([(-25, -20, -30, -20, -30, 0), (-5, 25, -30, 25, -30, 0)])
# For each step of a walk: the left foot's place in strides, and how far each foot is raised.
_STRIDES = np.array([0.5, 1, 0.5, 0, -0.5, -1, -0.5, 0])
_RAISED = {"left": np.array([1, 0, 0, 0, 0, 0, 1, 0]), "right": np.array([0, 0, 0.8, 1, 0.8, 0, 0, 0])}
_WALK_STEP_S = 0.11
_STRIDE, _CLEARANCE, _DIP = 0.3, 0.14, 0.04  # In lengths of a leg.
_KNEE_DEGREES, _ARM_DEGREES = 50, 14


def with_figure_moves(puppet: Puppet, bones: Mapping[str, CartoonBone]) -> Puppet:
    """Adds those that its limbs allow and that it lacks, each with the person's key if that is free."""
    made = {"wave": _wave(bones), "walk-right": _walk(bones, 1), "walk-left": _walk(bones, -1)}
    if walk := made["walk-right"]:  # Its second step outlasts a walk's last pass.
        drawn = {name: float(name.endswith(".stretch")) for name in walk.steps[0].set}
        made["stand"] = Move((Step(0.3, set=drawn), Step(0.6)))
    new = {name: move for name, move in made.items() if move and name not in puppet.moves}
    free = [name for name in new if all(binding.input != _KEYS[name] for binding in puppet.bindings)]
    keys = (Binding(_KEYS[name], move=name, repeat="walk" in name) for name in free)
    return replace(puppet, moves=puppet.moves | new, bindings=(*puppet.bindings, *keys))


def _wave(bones: Mapping[str, CartoonBone]) -> Move | None:
    postures = Postures(bones, len(_WAVE_S))
    arms = sorted((limb for limb in postures.limbs if not limb.is_leg), key=lambda arm: arm.outwards)
    if not arms:
        return None
    upper, lower = _WAVE_LIFTS + arms[0].overhead
    postures.raise_arm(arms[0], upper, lower)
    postures.bends[-1], postures.stretches[-1] = 0, 1
    return Move(tuple(Step(s, set=values) for s, values in zip(_WAVE_S, _moving(postures), strict=True)))


def _walk(bones: Mapping[str, CartoonBone], way: int) -> Move | None:
    """One cycle, which leaves the arms down. A planted foot goes back just as fast as the body goes on."""
    postures = Postures(bones, len(_STRIDES))
    if not postures.legs:
        return None
    size = min(leg.length for leg in postures.legs)
    stride = way * _STRIDE * size
    postures.shift += 1j * _DIP * size * np.abs(_STRIDES)
    for limb in postures.limbs:
        if limb.is_leg:
            raised = _RAISED[limb.side]
            postures.bends[:, limb.lower] = way * _KNEE_DEGREES * raised
            postures.reach(
                limb, limb.tip + limb.outwards * stride * _STRIDES - 1j * _CLEARANCE * size * raised
            )
            postures.level_feet(limb, 1 - 0.5 * raised)
        else:
            lifts = max(limb.splay, _ARM_DEGREES) - way * _ARM_DEGREES * _STRIDES
            postures.raise_arm(limb, lifts, lifts + way * limb.outwards * _ARM_DEGREES)
    onwards = {f"{name}.shift.x": round(stride / 2, 2) for name, bone in bones.items() if not bone.parent}
    return Move(tuple(Step(_WALK_STEP_S, set=values, nudge=onwards) for values in _moving(postures)))


def _moving(postures: Postures) -> list[dict[str, float]]:
    """For each frame, the channels that are not at rest in all."""
    drives = {name: values.round(3) + 0.0 for name, values in postures.drives().items()}
    moving = {
        name: values.tolist()
        for name, values in drives.items()
        if (values != name.endswith(".stretch")).any()
    }
    return [dict(zip(moving, frame, strict=True)) for frame in zip(*moving.values(), strict=True)]
