"""All that is needed to paint and write a film, with no knowledge of shows or bodies."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from marotte.picture.drawing import Color, Drawing

Row = NDArray[np.floating[Any]]  # The numbers that decide one frame's picture.


class Rows(Protocol):
    """A 2D array, or a lazy sequence of rows."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[Row]: ...


@dataclass(frozen=True)
class FilmJob:
    frames: Rows
    compose: Callable[[Row], Drawing]  # Picklable and pure.
    width_px: int
    height_px: int
    fps: Fraction
    backdrop: Color | None  # None is transparent, or black in a film that has no alpha.
    # (first_sample, count) gives (count, 2) at 48 kHz, with sample 0 at frame 0. Never called in a worker.
    sound: Callable[[int, int], NDArray[np.int16]] | None
    fingerprint: str = ""  # Changes whenever the film would. Without one, it cannot be resumed.
