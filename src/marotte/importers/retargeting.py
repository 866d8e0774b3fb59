"""Turns captured motion into tracks for one of a show's humanoids."""

import numpy as np

from marotte.bodies.humanoid.bones import lacking
from marotte.bodies.humanoid.capture import MotionCapture
from marotte.document.show import Show
from marotte.errors import MarotteError
from marotte.formats.tracks import Tracks
from marotte.motion.channel import Floats

_USUAL_NAMES = "Name its bones as Mixamo, Rigify or VRM does."


def chosen_humanoid(show: Show, wanted: str | None, place: object) -> str:
    humanoids = [name for name, puppet in show.puppets.items() if puppet.body.capture_follower]
    if wanted is not None and wanted not in humanoids:
        remedy = "For a model, map its bones in the studio's Build workspace. A cartoon needs limbs."
        raise MarotteError(f"{place}: '{wanted}' is not a humanoid, so this motion cannot move it. {remedy}")
    if not humanoids:
        remedy = "Add a humanoid model or a drawing of a figure, or start from 'marotte new --from person'."
        raise MarotteError(f"{place}: the show has no humanoid to move. {remedy}")
    if wanted is None and len(humanoids) > 1:
        raise MarotteError(f"{place}: say with --puppet whom it moves: {', '.join(humanoids)}.")
    return wanted or humanoids[0]


def require_humanoid(bones: dict[str, int]) -> None:
    if lost := lacking(bones):
        raise ValueError(f"no joint in it is named like a humanoid's {', '.join(lost)}. {_USUAL_NAMES}")


def retargeted_tracks(
    show: Show, puppet: str, capture: MotionCapture, times_s: Floats, notes: list[str]
) -> Tracks:
    follower = show.puppets[puppet].body.capture_follower
    assert follower
    drives = follower(capture, float(times_s[1]) if len(times_s) > 1 else 1)
    if len(times_s) == 1:  # A pose is held for long enough to be seen.
        times_s, drives = np.array([0.0, 1.0]), {name: values.repeat(2) for name, values in drives.items()}
    return tracks_of(puppet, times_s, drives, notes)


def tracks_of(puppet: str, times_s: Floats, drives: dict[str, Floats], notes: list[str]) -> Tracks:
    if not np.isfinite(values := np.array([*drives.values()]).T).all():
        raise ValueError("its motion is beyond all measure. Export it again.")
    return Tracks(tuple(f"{puppet}.{name}" for name in drives), times_s, values, tuple(notes))
