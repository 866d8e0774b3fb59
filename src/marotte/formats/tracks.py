"""Motion as it comes from a file: named columns of values against time."""

from dataclasses import dataclass

from marotte.motion.channel import Floats

MAX_DURATION_S = 24 * 60 * 60


@dataclass(frozen=True)
class Tracks:
    names: tuple[str, ...]
    times_s: Floats  # Strictly rising.
    values: Floats  # Rows × names. NaN only for a blank cell.
    notes: tuple[str, ...] = ()  # Sentences for the user, such as columns left out.
