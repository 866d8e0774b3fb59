"""Following a target within a top speed and a top acceleration, without overshooting it.

`SpeedLimits` is for channels, whose ticks are equal: the speed changes between ticks. `toward` and `braked`
are for motors, whose steps are uneven: the speed changes within a step, so they are exact for any length.
"""

from dataclasses import dataclass
from math import copysign, sqrt

import numpy as np

from marotte.motion.channel import Floats, Indices


@dataclass(slots=True)
class SpeedLimits:
    channels: Indices  # Within the level.
    speed: Floats  # Units a tick.
    acceleration: Floats  # Units a tick, each tick.

    def follow(self, targets: Floats, values: Floats, travel: Floats) -> Floats:
        """Where the limited channels get to, from their last `values` and last tick's `travel`."""
        value = values.take(self.channels)
        # Printed motion, or an earlier rig, may have left a channel going faster than it now may.
        last = np.minimum(np.maximum(travel.take(self.channels), -self.speed), self.speed)
        distance = targets.take(self.channels) - value
        # Never faster than can be braked in whole ticks; clamping the acceleration alone would overshoot.
        steps = np.abs(distance) / self.acceleration
        ticks = np.floor(np.sqrt(0.25 + 2 * steps) - 0.5)
        stoppable = self.acceleration * (steps / (ticks + 1) + ticks / 2)
        wanted = np.copysign(np.minimum(stoppable, self.speed), distance)
        reached: Floats = value + np.minimum(
            np.maximum(wanted, last - self.acceleration), last + self.acceleration
        )
        return reached


def toward(
    position: float, velocity: float, goal: float, speed: float, acceleration: float, step_s: float
) -> tuple[float, float]:
    """The next position and velocity on the quickest way to stand still at `goal`.

    It passes the goal only if it was already too fast to stop there, and then no further than it must.
    """
    if abs(goal - position) < 1e-9 and abs(velocity) < 1e-6:  # Rounding would rock it for ever.
        return goal, 0.0
    way = copysign(1, goal - position or -velocity)
    distance, onward, change = (goal - position) * way, velocity * way, acceleration * step_s
    room = distance - onward * step_s / 2
    if room > 0:
        # The most from which, after this step, it can still stop in time.
        wanted = min(sqrt(change * change / 4 + 2 * acceleration * room) - change / 2, speed)
    elif onward * onward <= 2 * acceleration * distance * (1 + 1e-9):
        return goal, 0.0
    else:
        return braked(position, velocity, acceleration, step_s)
    after = min(max(wanted, onward - change), onward + change)
    return position + way * (onward + after) * step_s / 2, way * after


def braked(position: float, velocity: float, acceleration: float, step_s: float) -> tuple[float, float]:
    """The next position and velocity, slowing to a stop as hard as is allowed."""
    braking_s = abs(velocity) / acceleration
    if braking_s <= step_s:
        return position + velocity * braking_s / 2, 0.0
    after = velocity - copysign(acceleration * step_s, velocity)
    return position + (velocity + after) * step_s / 2, after
