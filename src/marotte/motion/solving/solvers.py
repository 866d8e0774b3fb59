"""All of one puppet's solvers, which `step` runs after its mixes and physics."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from marotte.motion.armature import Armature, padded
from marotte.motion.channel import Floats, Indices
from marotte.motion.moves.compiled import ALTERATION
from marotte.motion.rotations import angles_of
from marotte.motion.solving.follow_through import FollowThrough
from marotte.motion.solving.inverse_kinematics import InverseKinematics
from marotte.motion.solving.look_at import LookAtSolver
from marotte.motion.solving.solver_pose import SolverPose
from marotte.motion.solving.spring_bones import SpringBones


@dataclass(slots=True)
class Anchor:
    """Notes where a limb is held from. Once it is severed the note stands, so it stays where it was."""

    bone: int
    channels: Indices  # A position and three angles, on the stage.
    limb: Indices  # The angles of all beyond it. The solvers would move them as if it were still held.
    severs: tuple[str, ...]  # Alterations.
    mends: tuple[str, ...]


@dataclass(slots=True)
class Solvers:
    """What a body supplies. Channels are numbered as its actuators are."""

    armature: Armature
    lowest: Floats  # Padded.
    highest: Floats
    reaches: tuple[InverseKinematics, ...]
    looks: tuple[LookAtSolver, ...]
    trails: FollowThrough | None
    anchors: tuple[Anchor, ...]
    swings: SpringBones | None = None

    @property
    def has_work(self) -> bool:
        return bool(self.reaches or self.looks or self.trails or self.anchors or self.swings)

    def posed(self, values: Floats) -> SolverPose:
        """Those that need no memory."""
        work = SolverPose(self.armature, padded(values), self.lowest, self.highest)
        for look in self.looks:
            look.solve(work)
        for reaches in self.reaches:
            reaches.solve(work)
        return work


@dataclass(slots=True)
class PlacedSolvers:
    solvers: Solvers
    channels: Indices  # The puppet's actuators in the rig.
    alterations: tuple[str, ...]  # The rig's, under the puppet's own names, and empty where another's.

    def solve(self, values: Floats, memory: Floats, altered: bytes, tick_s: float, is_afresh: bool) -> Floats:
        """The puppet's actuators. `values` and the rows of `memory` are the rig's, and that is changed."""
        solvers, work = self.solvers, self.solvers.posed(values[self.channels])
        for loose in (each for each in (solvers.trails, solvers.swings) if each):
            hosts = self.channels[loose.hosts]
            memory[:, hosts] = loose.solve(work, memory[:, hosts].T, tick_s, is_afresh).T
        for anchor in solvers.anchors:
            host = self.channels[anchor.channels[0]]
            is_severed = _is_severed(anchor.severs, anchor.mends, self.alterations, altered)
            if not (is_severed and memory[:, host].any()):
                parent = work.pose[solvers.armature.parents[anchor.bone], :3, :3]
                memory[:, host] = *work.pose[anchor.bone, :3, 3], *np.degrees(angles_of(parent))
            work.values[anchor.channels] = memory[:, host]
            if is_severed:
                work.set(anchor.limb, values[self.channels[anchor.limb]])
        return work.values[:-2]


@lru_cache(maxsize=256)
def _is_severed(severs: tuple[str, ...], mends: tuple[str, ...], names: tuple[str, ...], log: bytes) -> bool:
    made = (names[number] for number in reversed(np.frombuffer(log, ALTERATION).tolist()))
    return next((name in severs for name in made if name in severs or name in mends), False)
