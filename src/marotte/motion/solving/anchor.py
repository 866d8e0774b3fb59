"""Keeps a severed limb where it was when it was severed."""

from dataclasses import dataclass

import numpy as np

from marotte.motion.channel import Floats, Indices
from marotte.motion.rotations import angles_of
from marotte.motion.solving.solver import Solver, SolverTick
from marotte.motion.solving.solver_pose import SolverPose


@dataclass
class Anchor(Solver):
    """Writes where a limb is attached into six channels, which stop changing while it is severed."""

    bone: int
    channels: Indices  # The bone's start and its parent's three angles, on the stage.
    limb: Indices  # The angles of all beyond it. While it is severed, they stay as performed.
    severs: tuple[str, ...]  # The alterations that sever it,
    mends: tuple[str, ...]  # and those that attach it again.
    kind: str = "anchor"

    def initial_state(self) -> Floats:
        """The six channels' values, or zeros until they are known."""
        return np.zeros(6)

    def solve(self, pose: SolverPose, state: Floats, tick: SolverTick) -> None:
        severed, mended = (
            max((pose.altered.get(name, -1) for name in names), default=-1)
            for names in (self.severs, self.mends)
        )
        if not (severed > mended and state.any()):
            parent = pose.transforms[pose.armature.parents[self.bone], :3, :3]
            state[:] = *pose.transforms[self.bone, :3, 3], *np.degrees(angles_of(parent))
        pose.values[self.channels] = state  # They move no bone, so the transforms stay valid.
        if severed > mended:
            pose.set(self.limb, pose.performed[self.limb])
