"""The guard's rules for each kind of port."""

from marotte.document.links.patching import Outlet
from marotte.motion.limiter import braked, toward

_RAMP_S = 1.0  # From end to end.
_SHORTEST_RAMP_S = 0.25  # Longer than the engine's own cross-fade, which is far too quick for a machine.
_STILL = 0.005  # Of the travel. A channel that stays within this is idle.


class Servo:
    def __init__(self, outlet: Outlet, is_held: bool = False) -> None:
        self.outlet = outlet
        self.position, self.velocity = outlet.park, 0.0
        self.is_limp = True
        self.is_held = is_held  # DMX: its position is sent even while it counts as limp.
        self.is_woken = False  # Since the board was met. One that has only relaxed still is.
        self.jog: float | None = None
        self._ramp_s: float | None = None  # How long it has been ramping.
        self._idle_goal, self._idle_s = outlet.park, 0.0

    @property
    def is_parked(self) -> bool:
        return not self.is_woken or (self.position == self.outlet.park and not self.velocity)

    @property
    def output(self) -> float | None:
        return None if self.is_limp and not self.is_held else self.position

    @property
    def resting_jog(self) -> float:
        return self.position

    def leave(self) -> None:
        """It is no longer asked for. One that cannot go limp still has to be braked."""
        self.jog, self.is_limp, self.is_woken = None, True, False
        self.velocity *= self.is_held

    def wake(self) -> None:
        self.is_limp, self.is_woken, self._idle_s = False, True, 0.0
        self.ramp()

    def ramp(self) -> None:
        self._ramp_s = 0.0

    def keep_up(self) -> None:
        """Its targets have been ramped already, by another guard."""
        self._ramp_s = None

    def found_at(self, position: float) -> None:
        """While limp."""
        if abs(position - self.position) > _STILL * (self.outlet.high - self.outlet.low):
            self.ramp()
        self.position = position

    def follow(self, target: float, step_s: float, jog_speed: float) -> None:
        outlet = self.outlet
        if not self.is_woken or (target != target and self.jog is None):  # Not a number.
            return self.hold(step_s)
        goal = min(max(target, outlet.low), outlet.high) if self.jog is None else self.jog
        if self.jog is not None or abs(goal - self._idle_goal) > _STILL * (outlet.high - outlet.low):
            self.is_limp, self._idle_goal, self._idle_s = False, goal, 0.0
        if not self.is_limp:
            self._move(goal, outlet.speed if self.jog is None else min(outlet.speed, jog_speed), step_s)
            self._idle(abs(goal - self.position) <= _STILL * (outlet.high - outlet.low), step_s)
        return None

    def park(self, step_s: float) -> None:
        if not self.is_woken:
            self.brake(step_s)
        elif not self.is_parked:
            self.is_limp = False
            self.ramp()
            self._move(self.outlet.park, self.outlet.speed, step_s)

    def brake(self, step_s: float) -> None:
        self.ramp()
        self._settle(*braked(self.position, self.velocity, self.outlet.acceleration, step_s), self.position)

    def hold(self, step_s: float) -> None:
        """Brakes, and relaxes in its time."""
        self.brake(step_s)
        self._idle(not self.velocity, step_s)

    def _move(self, goal: float, speed: float, step_s: float) -> None:
        outlet, gap = self.outlet, goal - self.position
        if self._ramp_s is not None:
            self._ramp_s += step_s
            speed = min(speed, outlet.speed / 2, max(outlet.high - outlet.low, abs(gap)) / _RAMP_S)
            if self._ramp_s > _SHORTEST_RAMP_S and abs(gap) <= speed * step_s:  # It has caught up.
                self._ramp_s = None
        self._settle(*toward(self.position, self.velocity, goal, speed, outlet.acceleration, step_s), goal)

    def _settle(self, position: float, velocity: float, goal: float) -> None:
        """Only limits that were narrowed in mid-move can bring it past an end, and then the end wins."""
        low, high = min(self.outlet.low, self.position, goal), max(self.outlet.high, self.position, goal)
        if low <= position <= high:
            self.position, self.velocity = position, velocity
        else:
            self.position, self.velocity = min(max(position, low), high), 0.0

    def _idle(self, is_there: bool, step_s: float) -> None:
        self._idle_s = self._idle_s + step_s if is_there else 0.0
        relax_s, is_slow = self.outlet.relax_s, abs(self.velocity) <= self.outlet.acceleration * step_s / 4
        if relax_s is not None and self._idle_s >= relax_s and is_slow:
            self.is_limp, self.velocity = True, 0.0


class Switch:
    """Once it has been cut off, it stays off until it has been asked to be off."""

    resting_jog = 0.0

    def __init__(self, outlet: Outlet) -> None:
        self.outlet = outlet
        self.jog: float | None = None
        self.is_on = self.is_barred = False
        self._on_s = 0.0

    @property
    def output(self) -> float:
        return float(self.is_on)

    def leave(self) -> None:
        self.jog, self.is_on = None, False

    def follow(self, target: float, elapsed_s: float, is_rolling: bool) -> None:
        is_asked = (target if self.jog is None else self.jog) > 0.5
        self._on_s = self._on_s + elapsed_s if self.is_on else 0.0
        if not is_asked:
            self.is_on, self.is_barred = False, self.is_barred and target != target
        elif self._on_s >= self.outlet.longest_on_s:
            self.cut()
        else:
            self.is_on = not self.is_barred and (is_rolling or self.jog is not None)

    def cut(self) -> None:
        self.is_on, self.is_barred = False, self.is_barred or self.is_on


class Dimmer:
    resting_jog = 0.0

    def __init__(self, outlet: Outlet) -> None:
        self.outlet = outlet
        self.jog: float | None = None
        self.level = 0.0

    @property
    def output(self) -> float:
        return self.level

    def leave(self) -> None:
        self.jog, self.level = None, 0.0

    def follow(self, target: float) -> None:
        if self.jog is not None:
            self.level = min(max(self.jog, 0.0), 1.0)
        elif target == target:
            self.level = min(max(target, self.outlet.low), self.outlet.high)
