"""Writes a show's motion, or a 3D puppet, for other programs."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np

from marotte.document.folder import OpenShow
from marotte.edits.cast import find_puppet
from marotte.errors import MarotteError
from marotte.formats.faces.arkit import FACE_VALUES
from marotte.formats.faces.livelink_csv import TIMECODE_RATES_HZ
from marotte.formats.faces.livelink_writing import LIVELINK_ENDING, write_livelink_csv
from marotte.formats.motion_csv import write_motion_csv
from marotte.formats.outputs import require_replaceable
from marotte.formats.tracks import MAX_FPS
from marotte.motion.channel import Floats, Samples
from marotte.playback.bake import Sampling, bake_at

POSE_ENDINGS = ".obj", ".stl"
ENDINGS = ".csv", ".glb", ".bvh", *POSE_ENDINGS


class Exported(NamedTuple):
    sampling: Sampling
    notes: list[str]  # For the user.


def export_motion(
    opened: OpenShow,
    path: Path,
    puppet: str | None = None,
    fps: Fraction | None = None,
    start_s: float = 0.0,
    end_s: float | None = None,
    progress: Callable[[int, int], None] | None = None,
    tell: Callable[[str], None] | None = None,
) -> Exported:
    """By the file's ending, and by default at the show's own rate. A pose is the one at `start_s`.

    `tell` hears a model's terms before anything is written. Without it they are among the notes.
    """
    if (ending := path.suffix.casefold()) not in ENDINGS:
        raise MarotteError(
            f"{path}: Marotte exports motion as .csv or .livelink.csv, and a 3D puppet as .glb, .bvh, .obj "
            "or .stl. A show for its firmware is a .h. For film, use 'marotte render'."
        )
    if not path.parent.is_dir():
        raise MarotteError(f"{path}: there is no folder {path.parent}. Make it, or choose another.")
    require_replaceable([path])
    is_livelink = path.name.casefold().endswith(LIVELINK_ENDING)
    if fps is None:
        fps = Fraction(TIMECODE_RATES_HZ[0] if is_livelink else opened.show.rate_hz)
    if not Fraction(1, 100) <= fps <= MAX_FPS:
        raise MarotteError(f"{float(fps):g} frames a second is out of range. Use 0.01 to {MAX_FPS}.")
    if puppet is not None:
        find_puppet(opened.show, puppet)
    sampling = Sampling.of(opened, fps, start_s, start_s + 1e-4 if ending in POSE_ENDINGS else end_s)

    def blocks() -> Iterator[tuple[Floats, Samples]]:
        done = 0
        for times_s, frames in bake_at(opened, sampling):
            yield times_s, frames
            done += len(times_s)
            if progress:
                progress(done, sampling.count)

    if is_livelink:
        return Exported(sampling, _export_face(opened, path, puppet, blocks()))
    if ending == ".csv":
        _export_channels(opened, path, puppet, blocks())
        return Exported(sampling, [])
    from marotte.exporters.models import export_model, terms_of  # SciPy is slow to load.

    notes: list[str] = []
    for line in terms_of(opened, path, puppet):
        (tell or notes.append)(line)
    return Exported(sampling, notes + export_model(opened, path, puppet, sampling, blocks()))


def _export_face(
    opened: OpenShow, path: Path, puppet: str | None, blocks: Iterable[tuple[Floats, Samples]]
) -> list[str]:
    index = opened.rig.index
    faces = [n for n in opened.show.puppets if puppet in (None, n) and f"{n}.{FACE_VALUES[0]}" in index]
    if len(faces) != 1:
        remedy = f"Choose with --puppet: {', '.join(faces)}." if faces else "Export plain .csv instead."
        raise MarotteError(
            f"{path}: it holds one puppet's face, and there are {len(faces) or 'none'}. {remedy}"
        )
    columns = [index.get(f"{faces[0]}.{name}", -1) for name in FACE_VALUES]
    write_livelink_csv(
        path, ((t, np.where(np.array(columns) >= 0, frames[:, columns], 0)) for t, frames in blocks)
    )
    if "jawOpen" in opened.show.puppets[faces[0]].mouth().readings:
        return []
    return [f"Any lip sync is left out, since '{faces[0]}' speaks with mouths that ARKit does not have."]


def _export_channels(
    opened: OpenShow, path: Path, puppet: str | None, blocks: Iterable[tuple[Floats, Samples]]
) -> None:
    names = [name for name in opened.show.channels() if puppet in (None, name.partition(".")[0])]
    if not names:
        raise MarotteError(f"{opened.library.folder}: the show has no puppet, so no motion. Add one first.")
    columns = [opened.rig.index[name] for name in names]
    write_motion_csv(path, names, ((times_s, frames[:, columns]) for times_s, frames in blocks))
