"""A rig of one puppet, `p`, on a bench: drive its channels by name and read them back."""

import numpy as np
from hypothesis import settings

from marotte.document.input_kinds import traits_of
from marotte.motion.channel import Channel
from marotte.motion.drives import FIRST_TIMELINE_SOURCE, Drives
from marotte.motion.rigs.rig import compile_rig
from marotte.motion.rigs.rigging import Rigging
from marotte.motion.state import State
from marotte.motion.step import step

CLIP = FIRST_TIMELINE_SOURCE
FADE_TICKS = 12  # A hand-over, at 60 Hz.
ACTUATORS = (
    Channel("jaw"),
    Channel("lid", rest=1),
    Channel("yaw", -40, 40),
    Channel("arm", 0, 100, 20),
    Channel("mouth", 0, 3, choices=("shut", "ah", "ee", "oo")),
)


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, database=None, deadline=None)


def rig_of(actuators=ACTUATORS, rate_hz=60, **rigging):
    return compile_rig({"p": (actuators, Rigging(**rigging))}, rate_hz, traits_of=traits_of)


def by_name(rig, values):
    return {name.removeprefix("p."): float(values[number]) for name, number in rig.index.items()}


class Bench:
    def __init__(self, rig, state=None, tick=0):
        self.rig, self.state, self.tick = rig, state or State.at_rest(rig), tick
        self.drives = Drives(rig.rest.astype(np.float32), np.zeros(len(rig.rest), np.int32))

    def drive(self, source=CLIP, **values):
        for name, value in values.items():
            channel = self.rig.index[f"p.{name}"]
            self.drives.values[channel], self.drives.sources[channel] = value, source
        return self

    def step(self):
        self.tick += 1
        return by_name(self.rig, step(self.rig, self.state, self.drives, self.tick - 1))

    def trace(self, name, ticks):
        return np.array([self.step()[name] for _ in range(ticks)])

    def settle(self, source=CLIP, **values):
        """As the first tick, this leaves the channels still, with no hand-over to come."""
        self.drive(source, **values).step()
        return self

    def swapped(self, rig):
        return Bench(rig, self.state.carried(list(self.rig.index), rig), self.tick)


def frame_of(rig, **values):
    return Bench(rig).drive(**values).step()


def touches(arbiter):
    return {arbiter.names[n]: float(arbiter.drives.values[n]) for n in np.flatnonzero(arbiter.touched)}
