"""Captured motion as a flat figure needs it: with its heading taken away, and its steps found."""

import numpy as np
from scipy import ndimage

from marotte.bodies.humanoid.bones import AHEAD, SIDES, STRAIGHT, UP
from marotte.bodies.humanoid.capture import MotionCapture, foot_height
from marotte.bodies.humanoid.stance import pelvis_of
from marotte.motion.channel import Floats, Mask
from marotte.motion.rotations import about, applied, lengths, unit

STEADYING_S = 0.025
_VIEWS = np.radians([20, 80])  # From the front. Even the first shows a little of a forward reach.
_TURNING_S = 0.25
_PLANTED_HEIGHT, _PLANTED_SPEED = 0.07, 0.7


class FlatCapture:
    """Its x is to its own left, y up and z ahead. Distances are in lengths of its leg."""

    def __init__(self, capture: MotionCapture, frame_s: float) -> None:
        self._capture, self._frame_s, places = capture, frame_s, capture.places
        across = np.add(*(unit(places[f"left{b}"] - places[f"right{b}"]) for b in ("UpperLeg", "UpperArm")))
        heading = self.smoothed(np.unwrap(np.arctan2(-across[:, 2], across[:, 0])), _TURNING_S)
        self._unturning, self.frames = about(-heading[:, None] * UP), len(heading)
        self.rise = foot_height(capture, frame_s)  # Of the lower foot.
        self._feet = {side: places.get(f"{side}Foot", places[f"{side}LowerLeg"]) for side in SIDES}
        self._floor = np.minimum(self._feet["left"], self._feet["right"])[:, 1]

    def smoothed(self, values: Floats, over_s: float) -> Floats:
        spread = min(over_s / self._frame_s, len(values))
        return np.asarray(ndimage.gaussian_filter1d(values, spread, axis=0, mode="nearest"))

    def way(self, bone: str) -> Floats:
        """Where a limb's bone points."""
        return self.smoothed(self._unturning @ self._capture.turns[bone] @ STRAIGHT[bone][1], STEADYING_S)

    def lean(self, bone: str) -> Floats:
        """Of a part of the trunk, in degrees clockwise."""
        turns = self._capture.turns
        up = self.smoothed(self._unturning @ turns.get(bone, turns["hips"]) @ UP, STEADYING_S)
        return np.asarray(np.degrees(np.arcsin(up[:, 0].clip(-1, 1))))

    def view(self, *uppers: str) -> float:
        """In radians from the front: nearer the side, the more these limbs move back and forth."""
        ways = [self.way(bone) for upper in uppers for bone in (upper, upper.replace("Upper", "Lower"))]
        if len(uppers) > 1:  # Legs that bend together, as in a squat, read well from the front.
            ways = [ways[0] - ways[2], ways[1] - ways[3]]
        across, _, ahead = np.mean([way.var(axis=0) + 0.15 * way.mean(axis=0) ** 2 for way in ways], axis=0)
        return float(np.interp(ahead / (ahead + across + 0.02), (0.4, 0.75), _VIEWS))

    def forwards(self) -> int:
        """1 if it is to set out to the viewer's right, and -1 if to the left."""
        return -1 if (self._unturning.swapaxes(1, 2) @ AHEAD)[:, 0].mean() < -0.3 else 1

    def steps(self) -> Floats:
        """How far it has gone since the frame before."""
        pelvis = pelvis_of(self._capture.places)
        return applied(self._unturning, np.diff(pelvis, axis=0, prepend=pelvis[:1]))

    def crouch(self) -> Floats:
        """How far its hips are below their usual height over its feet."""
        height = self.smoothed(pelvis_of(self._capture.places)[:, 1] - self._floor, STEADYING_S)
        return np.asarray(np.percentile(height, 80) - height)

    def planted(self, side: str) -> Mask:
        """When a foot is on the ground and still."""
        height, steady = (
            self._feet[side][:, 1] - self._floor + self.rise,
            self.smoothed(self._feet[side], 0.04),
        )
        speed = lengths(np.diff(steady, axis=0, prepend=steady[:1])[:, ::2]) / self._frame_s
        return np.asarray((height < _PLANTED_HEIGHT) & (speed < _PLANTED_SPEED))
