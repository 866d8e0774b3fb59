"""Writes a show's motion for other programs."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path

from marotte.errors import MarotteError
from marotte.formats.motion_csv import write_motion_csv
from marotte.motion.channel import Floats, Samples
from marotte.show.bake import Sampling, bake_at
from marotte.show.edits.cast import find_puppet
from marotte.show.folder import OpenShow

MAX_EXPORT_FPS = 1000


def export_motion(
    opened: OpenShow,
    path: Path,
    puppet: str | None = None,
    fps: Fraction | None = None,
    start_s: float = 0.0,
    end_s: float | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Sampling:
    """Every channel of every frame, by default at the show's own rate."""
    if path.suffix.casefold() != ".csv":
        raise MarotteError(f"{path}: Marotte exports motion as .csv. For film, use 'marotte render'.")
    if not path.parent.is_dir():
        raise MarotteError(f"{path}: there is no folder {path.parent}. Make it, or choose another.")
    fps = Fraction(opened.show.rate_hz) if fps is None else fps
    if not Fraction(1, 100) <= fps <= MAX_EXPORT_FPS:
        raise MarotteError(f"{float(fps):g} frames a second is out of range. Use 0.01 to {MAX_EXPORT_FPS}.")
    if puppet is not None:
        find_puppet(opened.show, puppet)
    names = [name for name in opened.show.channels() if puppet in (None, name.partition(".")[0])]
    if not names:
        raise MarotteError(f"{opened.library.folder}: the show has no puppet, so no motion. Add one first.")
    columns = [opened.rig.index[name] for name in names]
    sampling = Sampling.of(opened, fps, start_s, end_s)

    def rows() -> Iterator[tuple[Floats, Samples]]:
        done = 0
        for times_s, frames in bake_at(opened, sampling):
            yield times_s, frames[:, columns]
            done += len(times_s)
            if progress:
                progress(done, sampling.count)

    write_motion_csv(path, names, rows())
    return sampling
