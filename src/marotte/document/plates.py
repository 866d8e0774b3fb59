"""The size and length of a backdrop's image or video."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from marotte.document.assets import asset_image
from marotte.document.library import Library
from marotte.document.stage import Plate, Shot
from marotte.errors import MarotteError

_ROUNDING_S = 0.001  # So that a time on a loop's seam, but for rounding, shows the first frame.


class Footage(NamedTuple):
    """A plate whose file has been read."""

    plate: Plate
    aspect: float
    length_s: float  # 0 for an image.

    def own_time_s(self, time_s: float) -> float:
        """The time in the video that shows at this time on the timeline."""
        elapsed_s = max(time_s - self.plate.start_s, 0)
        if self.plate.loop and self.length_s:
            return max((elapsed_s + _ROUNDING_S) % self.length_s - _ROUNDING_S, 0)
        return min(elapsed_s, self.length_s)


def footage_of(library: Library, plate: Plate) -> Footage:
    """Reads the plate's image or video. Raises MarotteError."""
    if not (path := library.asset_path(plate.file)).is_file():
        raise MarotteError(f"{path}: this backdrop is missing. Put it back, or give its shot another.")
    if plate.video:
        facts = library.video(plate.video)
        return Footage(plate, facts.aspect, facts.length_s)
    *_, width, height = asset_image(library, plate.image).box
    return Footage(plate, width / height, 0.0)


def plate_problems(library: Library, shots: Iterable[Shot]) -> Iterator[str]:
    for shot in shots:
        try:
            if shot.plate and shot.plate.file:
                footage_of(library, shot.plate)
        except MarotteError as error:
            yield str(error)
