"""The channel: everything that moves is one."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Samples = NDArray[np.float32]  # Drives and frames, at the precision that takes store and links send.
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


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
