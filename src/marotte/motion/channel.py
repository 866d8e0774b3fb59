"""A channel, which is a named number with a range, and the array types that hold channels' values."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Samples = NDArray[np.float32]  # Drives and frames, at the precision that takes store and links send.
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Sources = NDArray[np.int32]  # Who drives each channel: see motion/drives.py.


@dataclass(frozen=True, slots=True)
class Channel:
    """A named number. With `choices` it is an index into them, which steps and is never blended."""

    name: str
    minimum: float = 0.0
    maximum: float = 1.0
    rest: float = 0.0
    unit: str = ""
    choices: tuple[str, ...] = ()
    section: str = ""  # The heading that the studio lists it under.

    def reach(self, part: float) -> float:
        """`part` of the way from rest to the maximum, or if negative the minimum. Unbounded, `part`."""
        room = self.maximum - self.rest if part > 0 else self.rest - self.minimum
        return part * room if isfinite(room) else part


def index_of(channels: Sequence[Channel]) -> dict[str, int]:
    return {channel.name: number for number, channel in enumerate(channels)}


def rests_of(channels: Sequence[Channel]) -> Floats:
    return np.array([channel.rest for channel in channels], float)


def ranges_of(channels: Sequence[Channel]) -> Floats:
    """A row of minima, and a row of maxima."""
    return np.array([[c.minimum for c in channels], [c.maximum for c in channels]], float)
