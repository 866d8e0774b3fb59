"""Inverse kinematics, by damped least squares. It starts afresh from the performed pose at each tick."""

from dataclasses import dataclass

import numpy as np

from marotte.motion.armature import ANGLES, ROTATE, placed_points
from marotte.motion.channel import Floats, Indices
from marotte.motion.rotations import about, angles_of, applied, lengths, spun, swung, turn_between, unit
from marotte.motion.solving.solver_pose import SolverPose

_ROUNDS = 16
_NEAR = 2e-4  # Of a chain's length, as are the next two.
_DAMPING = 0.03
_LONGEST_STRIDE = 0.3
_PROBE = 1e-4  # Radians.
_TWIST_EASE = 0.5  # Limbs would rather bend than twist.


@dataclass(slots=True)
class InverseKinematics:
    """Chains with equally many bones, none of which moves another."""

    bones: Indices  # A row for each, from its base.
    offsets: Indices  # The channels that move its target.
    pins: Indices  # At 0 the target starts from where the chain ends anyway, and at 1 from its home.
    homes_m: Floats  # In the object.
    feet: Indices  # Bones at the end of a chain, which stay level while it is pinned.
    feet_chains: Indices
    feet_rest: Floats  # In the object's axes.

    def solve(self, work: SolverPose) -> None:
        offsets, pins = work.values[self.offsets], work.values[self.pins]
        if not (active := offsets.any(axis=1) | (pins > 0)).any():
            return
        whole, ends = work.pose[-1], work.armature.ends(work.pose, work.values)[self.bones[:, -1]]
        targets = (
            ends + pins[:, None] * (placed_points(whole, self.homes_m) - ends) + offsets @ whole[:3, :3].T
        )
        reach(work, self.bones[active], targets[active])
        if (is_pinned := pins[self.feet_chains] > 0).any():
            feet, channels = self.feet[is_pinned], work.armature.freedoms[self.feet[is_pinned], ANGLES]
            unturned = work.armature.unturned(work.pose, work.values, feet)
            level = unturned.swapaxes(-1, -2) @ whole[:3, :3] @ self.feet_rest[is_pinned]
            share = pins[self.feet_chains[is_pinned], None]
            work.set(channels, work.values[channels] + share * np.degrees(angles_of(level)))


def reach(work: SolverPose, bones: Indices, targets: Floats) -> None:
    """Bends each row of bones until it ends at its target on the stage, or as near as its limits allow."""
    armature, channels = work.armature, work.armature.freedoms[bones, ANGLES]
    unturned = spun(armature.rest[bones], np.radians(work.values[armature.freedoms[bones, ROTATE]]))
    unturned[:, 0] = armature.unturned(work.pose, work.values, bones[:, 0])
    spans = armature.reaches_m(work.values)[bones]
    sizes = np.maximum(np.abs(spans).sum(axis=1, keepdims=True), 1e-9)
    spans, targets = spans / sizes, (targets - work.pose[bones[:, 0], :3, 3]) / sizes
    targets /= np.maximum(lengths(targets), 1)[:, None]

    count, links = bones.shape
    angles, low, high = (
        np.radians(each[channels]).reshape(count, -1) for each in (work.values, work.lowest, work.highest)
    )
    probes = np.vstack([np.zeros(3 * links), _PROBE * np.eye(3 * links)])[:, None]
    ease = np.tile((1, 1, _TWIST_EASE), links) * (low < high)

    def ends(tried: Floats) -> Floats:
        turns = unturned @ swung(tried.reshape(*tried.shape[:-1], links, 3))
        end = np.zeros((*tried.shape[:-1], 3))
        for link in reversed(range(links)):
            end[..., 2] += spans[:, link]
            end = applied(turns[..., link, :, :], end)
        return end

    if links == 2 and not (low[:, 4].any() or high[:, 4].any()):
        angles, targets = _hinged(angles, low, high, unturned, spans, targets)
    else:
        angles = _bent(angles, low, high, lengths(targets) / np.maximum(lengths(ends(angles)), 1e-9))
    for _ in range(_ROUNDS * bool(lengths(targets - ends(angles)).max() >= _NEAR)):
        probed = ends(angles + probes)
        errors = targets - probed[0]
        if (misses := lengths(errors)[:, None]).max() < _NEAR:
            break
        errors *= _LONGEST_STRIDE / np.maximum(misses, _LONGEST_STRIDE)
        slopes = (probed[1:] - probed[0]).transpose(1, 2, 0) / _PROBE
        pull = (errors[:, None] @ slopes)[:, 0]
        free = ease * ~((angles <= low) & (pull < 0) | (angles >= high) & (pull > 0))
        slopes = slopes * free[:, None]
        # More damping while far off keeps a limb steady when its target is out of reach.
        damping = (_DAMPING**2 + 0.3 * misses)[..., None] * np.eye(3)
        forces = np.linalg.solve(slopes @ slopes.swapaxes(1, 2) + damping, errors[..., None])
        angles = np.clip(angles + (slopes * forces).sum(axis=1) * free, low, high)
    work.set(channels, np.degrees(angles).reshape(channels.shape))


def _hinged(
    angles: Floats, low: Floats, high: Floats, unturned: Floats, spans: Floats, targets: Floats
) -> tuple[Floats, Floats]:
    """A closed form, after which only the base's limits call for rounds. It brings targets in reach."""
    angles, (upper, lower), (_, aside, along) = angles.copy(), spans.T, unturned[:, 1, 2].T
    cosine = ((targets**2).sum(axis=1) - upper**2 - lower**2) / np.maximum(
        2 * upper * lower * np.hypot(aside, along), 1e-9
    )
    fold = np.copysign(np.arccos(cosine.clip(-1, 1)), low[:, 3] + high[:, 3])
    angles[:, 3] = (fold - np.arctan2(aside, along)).clip(low[:, 3], high[:, 3])
    turns = unturned @ swung(angles.reshape(-1, 2, 3))
    end = turns[:, 0, :, 2] * upper[:, None] + applied(turns[:, 0], turns[:, 1, :, 2]) * lower[:, None]
    angles[:, :3] = angles_of(unturned[:, 0].swapaxes(1, 2) @ about(turn_between(end, targets)) @ turns[:, 0])
    return angles.clip(low, high), unit(targets) * lengths(end)[:, None]


def _bent(angles: Floats, low: Floats, high: Floats, shortening: Floats) -> Floats:
    """A straight limb cannot tell which way to fold, so it starts to, towards its wider limit."""
    own, low, high = (each.reshape(len(angles), -1, 3) for each in (angles.copy(), low, high))
    if own.shape[1] > 1:
        middles = (low + high)[:, 1:, :2] + (high > low)[:, 1:, :2] * (2e-3, 1e-3)
        ways = np.sign(middles) * (np.abs(middles) == np.abs(middles).max(axis=2, keepdims=True))
        own[:, 1:, :2] += (
            ways * (2 * np.arccos(np.minimum(shortening, 1)) / (own.shape[1] - 1))[:, None, None]
        )
    return np.clip(own, low, high).reshape(angles.shape)
