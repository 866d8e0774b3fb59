"""A cartoon's pose after some steps of a move, computed without the engine."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from marotte.document.show import Puppet
from marotte.motion.channel import Floats, rests_of
from marotte.motion.drives import Drives
from marotte.motion.rigs.rig import compile_rig
from marotte.motion.rigs.rigging import Move
from marotte.motion.state import State
from marotte.motion.step import step


class StepPose(NamedTuple):
    values: Floats  # Of its actuators.
    altered: list[str]


def pose_after_steps(puppet: Puppet, move: str, steps: int) -> StepPose:
    """The pose after the first `steps` steps, from rest. Moves that the steps fire are left out."""
    actuators, done = puppet.body.actuators(), puppet.moves.get(move, Move()).steps[: max(steps, 0)]
    if not done:
        return StepPose(rests_of(actuators), [])
    rig = compile_rig({"own": (actuators, replace(puppet, behaviours=(), bindings=(), moves={}))}, 60)
    drives = Drives(rig.rest.astype(np.float32), np.zeros(len(rig.rest), np.int32))
    for each in done:
        for name, value in each.set.items():
            drives.values[rig.index[f"own.{name}"]] = value
        for name, amount in each.nudge.items():
            drives.values[rig.index[f"own.{name}"]] += amount
    frame = step(rig, State.at_rest(rig), drives, 0)
    values = frame[[rig.index[f"own.{channel.name}"] for channel in actuators]].astype(float)
    return StepPose(values, [name for each in done for name in each.alter])
