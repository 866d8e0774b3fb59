"""Spring bones, as VRM defines them: each end keeps its momentum, is drawn back to rest, and avoids balls."""

from dataclasses import dataclass

import numpy as np

from marotte.motion.armature import ANGLES, placed_points
from marotte.motion.channel import Floats, Indices, Mask
from marotte.motion.rotations import about, angles_of, applied, lengths, swung, turn_between, unit
from marotte.motion.solving.solver_pose import SolverPose

_TUNED_HZ = 60  # The format's sums are for a frame, and its models are tuned at this rate.
_STAGE = -1


@dataclass(slots=True)
class Colliders:
    """Capsules, each in its bone's coordinates. A ball's two ends are one."""

    bones: Indices
    starts_m: Floats
    ends_m: Floats
    radii_m: Floats


@dataclass(slots=True)
class SpringBones:
    bones: Indices  # Those with no leader, then those that they lead, and so on.
    ranks: Indices  # Where each of those runs begins, and where the last ends.
    leaders: Indices  # Within `bones`: each one's nearest ancestor there, or -1.
    centres: Indices  # The bone in whose coordinates its momentum counts, or -1 for the stage.
    stiffness: Floats  # In metres a second, as is gravity.
    gravity: Floats
    drag: Floats
    radii_m: Floats
    colliders: Colliders
    meets: Mask  # Bones × colliders.
    hosts: Indices  # For each, a channel whose column of the state holds its end, now and a tick ago.

    def solve(self, work: SolverPose, memory: Floats, tick_s: float, is_afresh: bool) -> Floats:
        """Returns the new memory, a row for each bone."""
        pose, spans = work.pose, work.armature.lengths_m[self.bones, None]
        centres = np.where((self.centres == _STAGE)[:, None, None], np.eye(4), pose[self.centres])
        ends, earlier = placed_points(centres, memory[:, :3]), placed_points(centres, memory[:, 3:])
        frames = tick_s * _TUNED_HZ
        kept_speed = (1 - self.drag[:, None]) ** frames
        # So that a steady pull gives the same speed at any rate.
        pull_s = tick_s * np.where(
            self.drag[:, None], (1 - kept_speed) / self.drag[:, None].clip(1e-9), frames
        )
        coasting = ends + (ends - earlier) * kept_speed + self.gravity * pull_s
        first = placed_points(pose[self.colliders.bones], self.colliders.starts_m)
        along = placed_points(pose[self.colliders.bones], self.colliders.ends_m) - first
        carried = np.tile(np.eye(4), (len(self.bones) + 1, 1, 1))  # How each one's swing moves all beyond it.
        own_turns, swung_ends = np.empty((len(self.bones), 3, 3)), np.empty_like(ends)
        for start, stop in zip(self.ranks[:-1], self.ranks[1:], strict=True):
            rank = slice(start, stop)
            base = carried[self.leaders[rank]] @ pose[self.bones[rank]]
            root, way = base[:, :3, 3], base[:, :3, 2]
            pulled = (
                way if is_afresh else coasting[rank] + way * self.stiffness[rank, None] * pull_s[rank] - root
            )
            end = root + unit(pulled) * spans[rank]
            if self.meets[rank].any():
                end = root + unit(end + self._pushes(rank, end, first, along) - root) * spans[rank]
            turn = about(turn_between(way, end - root))
            step = np.tile(np.eye(4), (stop - start, 1, 1))
            step[:, :3, :3], step[:, :3, 3] = turn, root - applied(turn, root)
            carried[rank], swung_ends[rank] = step @ carried[self.leaders[rank]], end
            own_turns[rank] = base[:, :3, :3].swapaxes(1, 2) @ turn @ base[:, :3, :3]
        channels = work.armature.freedoms[self.bones, ANGLES]
        work.set(channels, np.degrees(angles_of(swung(np.radians(work.values[channels])) @ own_turns)))
        kept = applied(centres[:, :3, :3].swapaxes(1, 2), swung_ends - centres[:, :3, 3])
        return np.hstack([kept, kept if is_afresh else memory[:, :3]])

    def _pushes(self, rank: slice, ends: Floats, first: Floats, along: Floats) -> Floats:
        """Out of whichever collider each is deepest in."""
        aside = ends[:, None] - first
        parts = (aside * along).sum(axis=-1) / np.maximum((along * along).sum(axis=-1), 1e-30)
        aside -= parts.clip(0, 1)[..., None] * along
        depths = (self.radii_m[rank, None] + self.colliders.radii_m - lengths(aside)) * self.meets[rank]
        deepest = np.arange(len(ends)), depths.argmax(axis=1)
        return np.asarray(unit(aside[deepest]) * depths[deepest].clip(0)[:, None])
