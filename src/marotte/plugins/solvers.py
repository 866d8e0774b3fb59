"""For writing a solver, and for a body that supplies solvers. See docs/develop/adding-a-solver.md."""

from marotte.motion.armature import ONE, ZERO, Armature
from marotte.motion.channel import Channel, Floats, Indices
from marotte.motion.solving.follow_through import FollowThrough
from marotte.motion.solving.inverse_kinematics import ChainGoals, InverseKinematics, bend_chains
from marotte.motion.solving.look_at import LookAtSolver
from marotte.motion.solving.solver import Solver, SolverTick
from marotte.motion.solving.solver_pose import SolverPose
from marotte.motion.solving.solvers import Solvers

__all__ = [
    "ONE", "ZERO", "Armature", "ChainGoals", "Channel", "Floats", "FollowThrough", "Indices",
    "InverseKinematics", "LookAtSolver", "Solver", "SolverPose", "SolverTick", "Solvers", "bend_chains",
]  # fmt: skip
