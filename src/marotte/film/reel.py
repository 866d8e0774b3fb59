"""A Reel: all that is needed to paint and write a film, with no knowledge of shows or bodies."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from marotte.motion.channel import Samples
from marotte.picture.drawing import Color, Drawing


@dataclass(frozen=True)
class Reel:
    frames: Samples  # One row of channel values for each film frame.
    compose: Callable[[Samples], Drawing]  # Picklable and pure.
    width_px: int
    height_px: int
    fps: Fraction
    backdrop: Color | None  # None is transparent, or black in a film that has no alpha.
    # (first_sample, count) gives (count, 2) at 48 kHz, with sample 0 at frame 0. Never called in a worker.
    sound: Callable[[int, int], NDArray[np.int16]] | None
