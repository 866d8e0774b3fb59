"""Forward kinematics for several puppets as one computation, which takes little longer than for one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from marotte.motion.armature import ZERO, Armature, chained
from marotte.motion.channel import Floats, Indices
from marotte.motion.solving.solver_pose import SolverPose

_MOST_KEPT = 16


@dataclass(slots=True)
class _Forest:
    """Armatures as one, over their padded values end to end. Each puppet's whole is a bone after its own."""

    members: list[Armature]  # Held, so that no other gets one's id.
    armature: Armature
    wholes: Indices


_forests: dict[tuple[tuple[int, int], ...], _Forest] = {}


def pose_together(poses: Iterable[SolverPose]) -> None:
    """Works out `transforms` for those that lack them."""
    if len(stale := [pose for pose in poses if not pose.has_transforms]) < 2:
        return
    key = tuple((id(pose.armature), len(pose.values)) for pose in stale)
    if key not in _forests:
        if len(_forests) == _MOST_KEPT:
            _forests.clear()
        _forests[key] = _forest_of(stale)
    forest = _forests[key]
    local = forest.armature.local(np.concatenate([pose.values for pose in stale]))
    local[forest.wholes] = [pose.armature.placing(pose.values) for pose in stale]
    transforms: Floats = chained(local, forest.armature.parents)
    for pose, whole in zip(stale, forest.wholes.tolist(), strict=True):
        pose.transforms = transforms[whole - len(pose.armature.parents) : whole + 1]


def _forest_of(poses: Sequence[SolverPose]) -> _Forest:
    parts, wholes, first_bone, first_value = [], [], 0, 0
    for pose in poses:
        own, count = pose.armature, len(pose.armature.parents)
        freedoms = np.vstack([own.freedoms, np.full(own.freedoms.shape[1], ZERO)]) % len(pose.values)
        parts.append(
            (
                np.append(own.parents % (count + 1) + first_bone, -2),
                np.concatenate([own.rest, np.eye(3)[None]]),
                np.vstack([own.origins_m, np.zeros(3)]),
                np.append(own.lengths_m, 0),
                freedoms + first_value,
            )
        )
        wholes.append(first_bone + count)
        first_bone, first_value = first_bone + count + 1, first_value + len(pose.values)
    parents, rest, origins_m, lengths_m, freedoms = map(np.concatenate, zip(*parts, strict=True))
    armature = Armature(parents, rest, origins_m, lengths_m, freedoms, np.full(4, ZERO))
    return _Forest([pose.armature for pose in poses], armature, np.array(wholes, np.intp))
