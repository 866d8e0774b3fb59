"""Motion as it comes from a file: named columns of values against time."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from marotte.errors import MarotteError
from marotte.motion.channel import Floats

MAX_DURATION_S = 24 * 60 * 60
MAX_FPS = 1000


class KeptCapture(NamedTuple):
    """What tracks were worked out from, so that they can be worked out again for changed bones."""

    fitted_to: str  # The puppet.
    fit: str  # Its body's `capture_fit`.
    capture: bytes


@dataclass(frozen=True)
class Tracks:
    names: tuple[str, ...]
    times_s: Floats  # Strictly rising.
    values: Floats  # Rows × names. NaN only for a blank cell.
    notes: tuple[str, ...] = ()  # Sentences for the user, such as columns left out.
    kept: KeptCapture | None = None


def require_fps(path: Path, fps: float) -> None:
    """Raises MarotteError unless the rate is from 1 to `MAX_FPS`."""
    if not 1 <= fps <= MAX_FPS:
        raise MarotteError(
            f"{path}: {fps:g} frames a second is out of range. Give a rate from 1 to {MAX_FPS}."
        )
