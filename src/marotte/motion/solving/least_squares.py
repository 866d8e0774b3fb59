"""Damped least squares, the one method of inverse kinematics for limbs in 2D and in 3D."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from marotte.motion.channel import Floats, Indices
from marotte.motion.rotations import lengths

_NEAR = 2e-4  # In lengths of a limb, as are the next two.
_DAMPING = 0.03
_LONGEST_STRIDE = 0.3
_PROBE = 1e-4  # Radians.


class Effort(NamedTuple):
    rounds: int  # At most.
    far_damping: float  # Times the distance left. It keeps a limb steady when its target is out of reach.
    least_step: float = 0.0  # Radians. It stops once no angle changes by this much in a round.


def angles_reaching(
    targets: Floats,
    ends: Callable[[Floats], Floats],
    angles: Floats,
    low: Floats,
    high: Floats,
    mobility: Floats,
    groups: Indices,
    effort: Effort,
) -> Floats:
    """From `angles`, those within `low` and `high` that bring each limb's end nearest to its target.

    Each array has a row for each limb. Angles are radians, and points are in lengths of their limb.
    `ends` gives the limbs' ends for such angles, which may have more axes in front. An angle with less
    `mobility` changes less. Limbs with one number in `groups` are refined until all of them are near.
    """
    if lengths(targets - ends(angles)).max() < _NEAR:
        return angles
    probes = np.vstack([np.zeros(angles.shape[1]), _PROBE * np.eye(angles.shape[1])])[:, None]
    identity, has_groups = np.eye(targets.shape[1]), groups.any()
    for _ in range(effort.rounds):
        probed = ends(angles + probes)
        errors = targets - probed[0]
        if (misses := lengths(errors)[:, None]).max() < _NEAR:
            break
        errors *= _LONGEST_STRIDE / np.maximum(misses, _LONGEST_STRIDE)
        slopes = (probed[1:] - probed[0]).transpose(1, 2, 0) / _PROBE
        pull = (errors[:, None] @ slopes)[:, 0]
        free = mobility * ~((angles <= low) & (pull < 0) | (angles >= high) & (pull > 0))
        slopes = slopes * free[:, None]
        damping = (_DAMPING**2 + effort.far_damping * misses)[..., None] * identity
        forces = np.linalg.solve(slopes @ slopes.swapaxes(1, 2) + damping, errors[..., None])
        change = (slopes * forces).sum(axis=1) * free
        if has_groups:
            change *= np.bincount(groups, misses[:, 0] >= _NEAR)[groups, None] > 0
        before, angles = angles, np.minimum(np.maximum(angles + change, low), high)
        if effort.least_step and np.abs(angles - before).max() < effort.least_step:
            break
    return angles
