"""A walking move as a cycle on the spot, so that it can be played by distance and not by time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from marotte.motion.channel import Channel, Floats, Indices, index_of, rests_of
from marotte.motion.easing import smoothstep
from marotte.motion.rigs.rigging import Move

_SAMPLES = 48


@dataclass
class Cycle:
    channels: Indices
    offsets: Floats  # From rest. A row for each even step of the cycle, with the first again at the end.
    stride: float  # How far the move travels, in the body's own units. Below 0 it goes to the left.

    def at(self, phase: float) -> Floats:
        row, part = divmod(phase % 1 * _SAMPLES, 1)
        return np.asarray(self.offsets[int(row)] * (1 - part) + self.offsets[int(row) + 1] * part)


def cycle_of(move: Move, actuators: Sequence[Channel]) -> Cycle | None:
    """None if it does not travel by nudges, or if it works a control."""
    names, index = [*dict.fromkeys(n for s in move.steps for n in (*s.set, *s.nudge))], index_of(actuators)
    nudges = np.array([[step.nudge.get(name, 0) for name in names] for step in move.steps])
    if not (nudges.size and nudges.sum(axis=0).any() and {*names} <= index.keys()):
        return None
    channels, whole = np.array([index[name] for name in names], np.intp), nudges.sum(axis=0)
    rests = rests_of(actuators)[channels]
    poses = [rests]
    for step in 2 * move.steps:  # The second pass starts from where the first ends, as every later one does.
        poses.append(np.array([step.set.get(n, was) for n, was in zip(names, poses[-1], strict=True)]))
    ends = np.array(poses[len(move.steps) :]) + np.vstack([0 * whole, nudges.cumsum(axis=0)])
    times = np.cumsum([0, *(step.duration_s for step in move.steps)])
    offsets = []
    for phase in np.linspace(0, 1, _SAMPLES + 1):
        number = min(int(np.searchsorted(times, phase * times[-1], "right")), len(move.steps)) - 1
        part = (phase * times[-1] - times[number]) / move.steps[number].duration_s
        eased = smoothstep(part) if move.steps[number].eased else 1
        now = ends[number] + eased * (ends[number + 1] - ends[number])
        offsets.append(now - rests - phase * whole)
    return Cycle(channels, np.array(offsets), float(whole[np.abs(whole).argmax()]))
