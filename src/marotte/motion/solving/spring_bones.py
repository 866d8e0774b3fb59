"""Spring bones, as VRM defines them: each end has momentum, springs back to rest, and avoids colliders."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import floor
from typing import NamedTuple, Self

import numpy as np

from marotte.motion.armature import ANGLES, placed_points
from marotte.motion.channel import Floats, Indices, Mask
from marotte.motion.rotations import about, angles_of, applied, lengths, rigid, swung, turn_between, unit
from marotte.motion.solving.cast_kinematics import pose_together
from marotte.motion.solving.solver import Solver, SolverTick
from marotte.motion.solving.solver_pose import SolverPose

_TUNED_HZ = 60  # VRM's formulas are for one frame, and its models are tuned at this rate.
_STAGE = -1
_IDENTITY = np.eye(4)


@dataclass(slots=True)
class Colliders:
    """Capsules, each in its bone's coordinates. A sphere has its start as its end."""

    bones: Indices
    starts_m: Floats
    ends_m: Floats
    radii_m: Floats


class _Rows(NamedTuple):
    """A row for each spring bone, of one puppet or of several. Points are on the stage."""

    depths: Indices
    leaders: Indices  # Rows, or -1.
    transforms: Floats
    spans_m: Floats
    coasting: Floats  # Where momentum and gravity alone would take its end.
    stiffness: Floats
    pull_s: Floats
    capsules: Floats  # For each collider: its start, the way to its end, and its radius plus the bone's.
    meets: Mask
    collides: Mask  # Some bone of its puppet and depth has a collider.


@dataclass
class SpringBones(Solver):
    bones: Indices  # In order of depth: those with no leader, then those that they lead, and so on.
    ranks: Indices  # Where in `bones` each depth begins, and where the last ends.
    leaders: Indices  # Each one's nearest ancestor as a place in `bones`, or -1.
    centres: Indices  # The bone in whose coordinates its momentum counts, or -1 for the stage.
    stiffness: Floats  # In metres a second, as is gravity.
    gravity: Floats
    drag: Floats
    radii_m: Floats
    colliders: Colliders
    meets: Mask  # Bones × colliders: which of them each one avoids.
    kind: str = "spring_bones"

    def initial_state(self) -> Floats:
        """For each bone, its end now and a frame ago, in the coordinates of its centre."""
        return np.zeros((len(self.bones), 6))

    def solve(self, pose: SolverPose, state: Floats, tick: SolverTick) -> None:
        self.solve_batch([(self, pose, state)], tick)

    @classmethod
    def solve_batch(cls, batch: Sequence[tuple[Self, SolverPose, Floats]], tick: SolverTick) -> None:
        """The state advances by whole tuned frames. A tick between two shows part of one."""
        pose_together(pose for _, pose, _ in batch)
        frames = _TUNED_HZ * tick.duration_s
        before, now = (round(number * frames, 6) for number in (tick.number - 1, tick.number))
        centres = [solver._centres(pose) for solver, pose, _ in batch]
        firsts = np.cumsum([0, *(len(solver.bones) for solver, _, _ in batch)])
        width = max(solver.meets.shape[1] for solver, _, _ in batch)
        for share in [1.0] if tick.is_jump else [1.0] * (floor(now) - floor(before)) or [now % 1]:
            rows = (
                solver._rows(pose, state, own, share, first, width)
                for (solver, pose, state), own, first in zip(batch, centres, firsts, strict=False)
            )
            turns, ends = _swung(_Rows(*map(np.concatenate, zip(*rows, strict=True))), tick.is_jump)
            for (_, _, state), own, first in zip(batch, centres, firsts, strict=False) if share == 1 else ():
                end = applied(own[:, :3, :3].swapaxes(1, 2), ends[first : first + len(state)] - own[:, :3, 3])
                state[:, 3:] = end if tick.is_jump else state[:, :3]
                state[:, :3] = end
        for (solver, pose, state), first in zip(batch, firsts, strict=False):
            mine, channels = turns[first : first + len(state)], pose.armature.freedoms[solver.bones, ANGLES]
            pose.set(channels, np.degrees(angles_of(swung(np.radians(pose.values[channels])) @ mine)))

    def _centres(self, pose: SolverPose) -> Floats:
        return np.where((self.centres == _STAGE)[:, None, None], _IDENTITY, pose.transforms[self.centres])

    def _rows(
        self, pose: SolverPose, state: Floats, centres: Floats, share: float, first: int, width: int
    ) -> _Rows:
        """For a `share` of a frame. These begin at the row `first`, and `width` is the most colliders."""
        ends, earlier = placed_points(centres, state[:, :3]), placed_points(centres, state[:, 3:])
        kept_speed, pull_s = share * (1 - self.drag[:, None]), np.full((len(ends), 1), share / _TUNED_HZ)
        colliders, (count, own) = self.colliders, self.meets.shape
        capsules, meets = np.zeros((count, width, 7)), np.zeros((count, width), bool)
        owners = pose.transforms[colliders.bones]
        starts = placed_points(owners, colliders.starts_m)
        capsules[:, :own, :3], capsules[:, :own, 3:6] = (
            starts,
            placed_points(owners, colliders.ends_m) - starts,
        )
        capsules[:, :own, 6], meets[:, :own] = self.radii_m[:, None] + colliders.radii_m, self.meets
        depths = np.searchsorted(self.ranks, np.arange(count), "right") - 1
        return _Rows(
            depths,
            np.where(self.leaders < 0, -1, self.leaders + first),
            pose.transforms[self.bones],
            pose.armature.lengths_m[self.bones, None],
            ends + (ends - earlier) * kept_speed + self.gravity * pull_s,
            self.stiffness[:, None],
            pull_s,
            capsules,
            meets,
            np.logical_or.reduceat(meets.any(axis=1), self.ranks[:-1])[depths],
        )


def _swung(rows: _Rows, is_jump: bool) -> tuple[Floats, Floats]:
    """Each bone's turn in its own axes, and its end on the stage. Bones of one depth are solved at once."""
    count = len(rows.depths)
    carried = np.tile(_IDENTITY, (count + 1, 1, 1))  # How each one's swing moves all beyond it.
    own_turns, ends = np.empty((count, 3, 3)), np.empty((count, 3))
    for depth in range(rows.depths.max() + 1):
        rank: Indices | slice = (found := (rows.depths == depth).nonzero()[0])
        if len(found) == found[-1] + 1 - found[0]:  # As for one puppet. A slice is quicker.
            rank = slice(found[0], found[-1] + 1)
        leading, spans = carried[rows.leaders[rank]], rows.spans_m[rank]
        base = leading @ rows.transforms[rank]
        root, way = base[:, :3, 3], base[:, :3, 2]
        pulled = (
            way if is_jump else rows.coasting[rank] + way * rows.stiffness[rank] * rows.pull_s[rank] - root
        )
        end = root + unit(pulled) * spans
        if (collides := rows.collides[rank, None]).any():
            pushed = root + unit(end + _pushes(end, rows.capsules[rank], rows.meets[rank]) - root) * spans
            end = np.where(collides, pushed, end)
        turn = about(turn_between(way, end - root))
        carried[rank], ends[rank] = rigid(turn, root - applied(turn, root)) @ leading, end
        own_turns[rank] = base[:, :3, :3].swapaxes(1, 2) @ turn @ base[:, :3, :3]
    return own_turns, ends


def _pushes(ends: Floats, capsules: Floats, meets: Mask) -> Floats:
    """The shift that takes each end out of the collider that it is deepest in."""
    aside, along = ends[:, None] - capsules[..., :3], capsules[..., 3:6]
    parts = (aside * along).sum(axis=-1) / np.maximum((along * along).sum(axis=-1), 1e-30)
    aside -= parts.clip(0, 1)[..., None] * along
    depths = (capsules[..., 6] - lengths(aside)) * meets
    deepest = np.arange(len(ends)), depths.argmax(axis=1)
    return np.asarray(unit(aside[deepest]) * depths[deepest].clip(0)[:, None])
