"""A seeded rig of any size, and the same sums in plain Python."""

import random
from bisect import bisect_right
from math import cos, exp, sin, sqrt, tau

from marotte.document.input_kinds import traits_of
from marotte.motion.channel import Channel
from marotte.motion.rigs.rig import Rig, compile_rig
from marotte.motion.rigs.rigging import Binding, Control, Mix, Physics, Rigging

RATE_HZ = 60
_KNOTS = (-1.0, -0.4, 0.3, 1.0)


def synthetic_rigging(size: int) -> tuple[list[Channel], Rigging]:
    """`size` times 64 inputs, 64 controls, 256 actuators and 1,000 mixes. Every channel has a spring."""
    chance = random.Random(1)
    controls = [f"c{n}" for n in range(64 * size)]
    actuators = [Channel(f"a{n}", -1, 1) for n in range(256 * size)]
    mixes = tuple(
        Mix(
            chance.choice(controls),
            actuators[n % len(actuators)].name,
            curve=tuple((x, chance.uniform(-0.3, 0.3)) for x in _KNOTS),
        )
        for n in range(1000 * size)
    )
    names = [*controls, *(actuator.name for actuator in actuators)]
    return actuators, Rigging(
        controls=dict.fromkeys(controls, Control(min=-1)),
        physics={name: Physics(spring_hz=chance.uniform(2, 8), damping=0.7) for name in names},
        mixes=mixes,
        bindings=tuple(Binding(f"osc:/{name}", name) for name in controls),
    )


def synthetic_rig(size: int) -> Rig:
    return compile_rig({"p": synthetic_rigging(size)}, RATE_HZ, traits_of=traits_of)


def signals_at(tick: int, count: int) -> list[float]:
    return [0.9 * sin(tick / 20 + n) for n in range(count)]


class PlainRig:
    """Written for speed: names are resolved and slopes worked out beforehand."""

    def __init__(self, size: int) -> None:
        _, rigging = synthetic_rigging(size)
        self.names = list(rigging.physics)
        index = {name: number for number, name in enumerate(self.names)}
        self._controls = len(rigging.controls)
        self._springs = [_spring(physics) for physics in rigging.physics.values()]
        self._mixes = []
        for mix in rigging.mixes:
            ends = zip(mix.curve, mix.curve[1:], strict=False)
            lines = [(x0, y0, (y1 - y0) / (x1 - x0)) for (x0, y0), (x1, y1) in ends]
            self._mixes.append((index[mix.source], index[mix.target], _KNOTS[1:-1], lines))
        self._positions, self._velocities = [0.0] * len(index), [0.0] * len(index)

    def tick(self, signals: list[float]) -> list[float]:
        values = signals + [0.0] * (len(self.names) - self._controls)
        self._follow(values, range(self._controls))
        for source, target, knots, lines in self._mixes:
            x = values[source]
            x0, y0, slope = lines[bisect_right(knots, x)]
            values[target] += y0 + slope * (x - x0)
        self._follow(values, range(self._controls, len(values)))
        return values

    def _follow(self, values: list[float], channels: range) -> None:
        positions, velocities, springs = self._positions, self._velocities, self._springs
        for n in channels:
            target = min(max(values[n], -1.0), 1.0)
            a, b, c, d = springs[n]
            gap, velocity = positions[n] - target, velocities[n]
            positions[n] = position = target + a * gap + b * velocity
            velocities[n] = c * gap + d * velocity
            values[n] = min(max(position, -1.0), 1.0)


def _spring(physics: Physics) -> tuple[float, float, float, float]:
    """The closed form of an underdamped spring over one tick."""
    omega, zeta = tau * physics.spring_hz, physics.damping
    ringing = omega * sqrt(1 - zeta * zeta)
    decay, c, s = exp(-zeta * omega / RATE_HZ), cos(ringing / RATE_HZ), sin(ringing / RATE_HZ) / ringing
    return (
        decay * (c + zeta * omega * s),
        decay * s,
        -decay * omega * omega * s,
        decay * (c - zeta * omega * s),
    )
