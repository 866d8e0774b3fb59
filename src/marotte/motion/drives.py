"""The value asked of every channel, and its source.

A source is a number that identifies a channel's driver. When it changes, the channel cross-fades. A negative
source is a printed take, whose values bypass mixes, physics and solvers.
"""

from dataclasses import dataclass

from marotte.motion.channel import Samples, Sources

NOBODY = 0  # The drive is the channel's last value, and a behaviour may take it.
BEHAVIOUR = 1
TOUCH = 2
MOVE = 3  # And the numbers above it: one more for each further move that wants the channel.
FIRST_TIMELINE_SOURCE = 16


@dataclass(slots=True)
class Drives:
    """One entry a channel. For a stretch of time, one such row a tick."""

    values: Samples
    sources: Sources
