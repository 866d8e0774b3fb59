"""The guard's rules for a port that moves."""

from collections.abc import Sequence

from marotte.document.links.guarded_port import GuardedPort, GuardStep
from marotte.document.links.port_config import PortConfig
from marotte.motion.limiter import braked, toward

_RAMP_S = 1.0  # From end to end.
_SHORTEST_RAMP_S = 0.25  # Longer than the engine's own cross-fade, which is far too quick for a machine.
_STILL = 0.005  # Of the travel. A channel that stays within this is idle.


class GuardedMotor(GuardedPort):
    """One position, kept within its ends, its speed and its acceleration. It is safe when it stands still."""

    moves = True

    def __init__(self, config: PortConfig) -> None:
        super().__init__(config)
        self.position, self.velocity = config.park, 0.0
        self.is_limp = True
        self.is_held = False  # Its position is sent even while it is limp, as some boards need.
        self.is_woken = False  # Since the board was opened. One that has only relaxed still is.
        self._ramp_s: float | None = None  # How long it has been ramping.
        self._idle_goal, self._idle_s = config.park, 0.0

    @property
    def is_parked(self) -> bool:
        return not self.is_woken or (self.position == self.config.park and not self.velocity)

    @property
    def resting_jog(self) -> float:
        return self.position

    def outputs(self) -> Sequence[float | None]:
        return (None if self.is_limp and not self.is_held else self.position,)

    def wait(self, targets: Sequence[float], step: GuardStep) -> None:
        self.brake(step.step_s)

    def make_safe(self, is_dark: bool) -> None:
        """The guard brakes or parks it besides."""
        if is_dark:
            self.jog = None

    def release(self) -> None:
        """One that cannot go limp still has to be braked."""
        self.jog, self.is_limp, self.is_woken = None, True, False
        self.velocity *= self.is_held

    def set_jog(self, value: float | None) -> None:
        self.jog = value
        if self.is_woken or value is None:
            self.ramp()
        else:
            self.wake()

    def resume(self, position: float | None, was_engaged: bool) -> None:
        self.position = self.position if position is None else position

    def wake(self) -> None:
        self.is_limp, self.is_woken, self._idle_s = False, True, 0.0
        self.ramp()

    def ramp(self) -> None:
        """It goes at most at half its speed until it has caught up with its target."""
        self._ramp_s = 0.0

    def end_ramp(self) -> None:
        """Its targets have been ramped already, by another guard."""
        self._ramp_s = None

    def found_at(self, position: float) -> None:
        """Takes a position that was measured while it was limp."""
        if abs(position - self.position) > _STILL * (self.config.high - self.config.low):
            self.ramp()
        self.position = position

    def follow(self, targets: Sequence[float], step: GuardStep) -> None:
        config, target, step_s = self.config, targets[0], step.step_s
        if not self.is_woken or (target != target and self.jog is None):  # Not a number.
            return self.hold(step_s)
        goal = min(max(target, config.low), config.high) if self.jog is None else self.jog
        if self.jog is not None or abs(goal - self._idle_goal) > _STILL * (config.high - config.low):
            self.is_limp, self._idle_goal, self._idle_s = False, goal, 0.0
        if not self.is_limp:
            self._move(goal, config.speed if self.jog is None else min(config.speed, step.jog_speed), step_s)
            self._idle(abs(goal - self.position) <= _STILL * (config.high - config.low), step_s)
        return None

    def park(self, step_s: float) -> None:
        if not self.is_woken:
            self.brake(step_s)
        elif not self.is_parked:
            self.is_limp = False
            self.ramp()
            self._move(self.config.park, self.config.speed, step_s)

    def brake(self, step_s: float) -> None:
        self.ramp()
        self._settle(*braked(self.position, self.velocity, self.config.acceleration, step_s), self.position)

    def hold(self, step_s: float) -> None:
        """Brakes, and relaxes in its time."""
        self.brake(step_s)
        self._idle(not self.velocity, step_s)

    def _move(self, goal: float, speed: float, step_s: float) -> None:
        config, gap = self.config, goal - self.position
        if self._ramp_s is not None:
            self._ramp_s += step_s
            speed = min(speed, config.speed / 2, max(config.high - config.low, abs(gap)) / _RAMP_S)
            if self._ramp_s > _SHORTEST_RAMP_S and abs(gap) <= speed * step_s:  # It has caught up.
                self._ramp_s = None
        self._settle(*toward(self.position, self.velocity, goal, speed, config.acceleration, step_s), goal)

    def _settle(self, position: float, velocity: float, goal: float) -> None:
        """Only limits that were narrowed in mid-move can bring it past an end, and then the end wins."""
        low, high = min(self.config.low, self.position, goal), max(self.config.high, self.position, goal)
        if low <= position <= high:
            self.position, self.velocity = position, velocity
        else:
            self.position, self.velocity = min(max(position, low), high), 0.0

    def _idle(self, is_there: bool, step_s: float) -> None:
        self._idle_s = self._idle_s + step_s if is_there else 0.0
        relax_s, is_slow = self.config.relax_s, abs(self.velocity) <= self.config.acceleration * step_s / 4
        if relax_s is not None and self._idle_s >= relax_s and is_slow:
            self.is_limp, self.velocity = True, 0.0
