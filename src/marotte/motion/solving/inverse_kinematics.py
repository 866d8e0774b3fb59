"""Inverse kinematics for chains of bones. It has no state: each tick starts from the performed pose."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from marotte.motion.armature import ANGLES, ROTATE, placed_points
from marotte.motion.channel import Floats, Indices, Mask
from marotte.motion.rotations import about, angles_of, applied, lengths, spun, swung, turn_between, unit
from marotte.motion.solving.cast_kinematics import pose_together
from marotte.motion.solving.least_squares import Effort, angles_reaching
from marotte.motion.solving.solver import Solver, SolverTick
from marotte.motion.solving.solver_pose import SolverPose

_EFFORT = Effort(rounds=16, far_damping=0.3)
_TWIST_MOBILITY = 0.5  # So that a limb bends more readily than it twists.


class ChainGoals(NamedTuple):
    """Chains of one puppet, with equally many bones, and where each is to end."""

    pose: SolverPose
    bones: Indices  # A row for each chain, from its base.
    targets_m: Floats  # On the stage.


@dataclass
class InverseKinematics(Solver):
    """Chains with equally many bones, none of which moves another."""

    bones: Indices  # A row for each chain, from its base.
    offsets: Indices  # For each, the x, y and z channels that move its target.
    pins: Indices  # A channel each. At 0 its target is offset from its performed end, at 1 from its home.
    homes_m: Floats  # In the puppet's coordinates.
    feet: Indices  # Bones at the end of a chain, which stay level while it is pinned.
    feet_chains: Indices  # Each foot's row in `bones`.
    feet_rest: Floats  # Each foot's rotation at rest, in the puppet's axes.
    kind: str = "inverse_kinematics"

    def pin_channels(self) -> Collection[int]:
        return [*self.pins.tolist()]

    def solve(self, pose: SolverPose, state: Floats, tick: SolverTick) -> None:
        self.solve_batch([(self, pose, state)], tick)

    @classmethod
    def solve_batch(cls, batch: Sequence[tuple[Self, SolverPose, Floats]], tick: SolverTick) -> None:
        asked = [(solver, pose, chains) for solver, pose, _ in batch if (chains := solver._asked(pose)).any()]
        pose_together(pose for _, pose, _ in asked)
        active = [(solver, solver._goals(pose, chains)) for solver, pose, chains in asked]
        bend_chains([goals for _, goals in active])
        pose_together(pose for solver, pose, _ in asked if len(solver.feet))
        for solver, goals in active:
            solver._level_feet(goals.pose)

    def _asked(self, pose: SolverPose) -> Mask:
        """The chains that have a target."""
        return np.asarray(pose.values[self.offsets].any(axis=1) | (pose.values[self.pins] > 0))

    def _goals(self, pose: SolverPose, active: Mask) -> ChainGoals:
        offsets, pins = pose.values[self.offsets], pose.values[self.pins]
        whole, ends = pose.transforms[-1], pose.ends_m[self.bones[:, -1]]
        targets = (
            ends + pins[:, None] * (placed_points(whole, self.homes_m) - ends) + offsets @ whole[:3, :3].T
        )
        return ChainGoals(pose, self.bones[active], targets[active])

    def _level_feet(self, pose: SolverPose) -> None:
        pins = pose.values[self.pins[self.feet_chains]]
        if (is_pinned := pins > 0).any():
            feet, channels = self.feet[is_pinned], pose.armature.freedoms[self.feet[is_pinned], ANGLES]
            unturned = pose.armature.unturned(pose.transforms, pose.values, feet)
            level = unturned.swapaxes(-1, -2) @ pose.transforms[-1, :3, :3] @ self.feet_rest[is_pinned]
            pose.set(channels, pose.values[channels] + pins[is_pinned, None] * np.degrees(angles_of(level)))


def bend_chains(all_goals: Sequence[ChainGoals]) -> None:
    """Bends each chain until it ends at its target, or as near as its limits allow."""
    alike = defaultdict(list)  # By the number of bones, and whether the second is a hinge.
    for pose, bones, targets_m in all_goals:
        armature, channels = pose.armature, pose.armature.freedoms[bones, ANGLES]
        unturned = spun(armature.rest[bones], np.radians(pose.values[armature.freedoms[bones, ROTATE]]))
        unturned[:, 0] = armature.unturned(pose.transforms, pose.values, bones[:, 0])
        angles, low, high = (
            np.radians(each[channels]).reshape(len(bones), -1)
            for each in (pose.values, pose.lowest, pose.highest)
        )
        spans, targets = (
            armature.reaches_m(pose.values)[bones],
            targets_m - pose.transforms[bones[:, 0], :3, 3],
        )
        is_hinged = bones.shape[1] == 2 and not (low[:, 4].any() or high[:, 4].any())
        alike[bones.shape[1], is_hinged].append(
            (pose, channels, (angles, low, high, unturned, spans, targets))
        )
    for (_, is_hinged), members in alike.items():
        poses, channel_rows, arrays = zip(*members, strict=True)
        owners = np.repeat(np.arange(len(poses)), [len(rows) for rows in channel_rows])
        solved = np.degrees(_solved(is_hinged, owners, *map(np.concatenate, zip(*arrays, strict=True))))
        for owner, (pose, channels) in enumerate(zip(poses, channel_rows, strict=True)):
            pose.set(channels, solved[owners == owner].reshape(channels.shape))


def _solved(
    is_hinged: bool,
    owners: Indices,
    angles: Floats,
    low: Floats,
    high: Floats,
    unturned: Floats,
    spans: Floats,
    targets: Floats,
) -> Floats:
    """A row of radians for each chain. `targets` are from each chain's base."""
    links, sizes = spans.shape[1], np.maximum(np.abs(spans).sum(axis=1, keepdims=True), 1e-9)
    spans, targets = spans / sizes, targets / sizes
    targets /= np.maximum(lengths(targets), 1)[:, None]

    def ends(tried: Floats) -> Floats:
        turns = unturned @ swung(tried.reshape(*tried.shape[:-1], links, 3))
        end = np.zeros((*tried.shape[:-1], 3))
        for link in reversed(range(links)):
            end[..., 2] += spans[:, link]
            end = applied(turns[..., link, :, :], end)
        return end

    if is_hinged:
        angles, targets = _hinged(angles, low, high, unturned, spans, targets)
    else:
        angles = _bent(angles, low, high, lengths(targets) / np.maximum(lengths(ends(angles)), 1e-9))
    mobility = np.array((1, 1, _TWIST_MOBILITY) * links) * (low < high)
    return angles_reaching(targets, ends, angles, low, high, mobility, owners, _EFFORT)


def _hinged(
    angles: Floats, low: Floats, high: Floats, unturned: Floats, spans: Floats, targets: Floats
) -> tuple[Floats, Floats]:
    """The closed form for two bones and a hinge: the angles, and the targets moved to within reach."""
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
    """A first guess, bent towards each joint's wider limit, since a straight limb has no slope to follow."""
    own, low, high = (each.reshape(len(angles), -1, 3) for each in (angles.copy(), low, high))
    if own.shape[1] > 1:
        middles = (low + high)[:, 1:, :2] + (high > low)[:, 1:, :2] * (2e-3, 1e-3)
        ways = np.sign(middles) * (np.abs(middles) == np.abs(middles).max(axis=2, keepdims=True))
        own[:, 1:, :2] += (
            ways * (2 * np.arccos(np.minimum(shortening, 1)) / (own.shape[1] - 1))[:, None, None]
        )
    return np.clip(own, low, high).reshape(angles.shape)
