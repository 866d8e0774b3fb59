"""What is wrong with a show that nevertheless opens."""

from collections.abc import Iterator

from marotte.errors import MarotteError, suggest
from marotte.show.folder import SHOW_FILE, OpenShow
from marotte.show.timeline import Clip

_CHECKED_TICKS = 10_000  # At a time.


def clip_problem(opened: OpenShow, clip: Clip) -> str:
    try:
        opened.library.whole_s(clip)
    except MarotteError as error:
        return str(error)
    return ""


def require_playable(opened: OpenShow) -> None:
    """A film or an export must not silently lack a clip."""
    for _, clip in opened.show.timeline.heard_clips():
        opened.library.whole_s(clip)


def problems(opened: OpenShow, read_every_tick: bool = False) -> list[str]:
    return list(dict.fromkeys(filter(None, _problems(opened, read_every_tick))))


def _problems(opened: OpenShow, read_every_tick: bool) -> Iterator[str]:
    show, library = opened.show, opened.library
    for name in show.stage.places.keys() - show.puppets.keys():
        remedy = suggest(name, show.puppets)
        yield f"{library.folder / SHOW_FILE}: the stage has a place for '{name}', who is not here. {remedy}"
    yield from (clip_problem(opened, clip) for _, clip in show.timeline.clips())
    played = {clip.take for _, clip in show.timeline.clips()}
    for name in library.take_names():
        try:
            take = library.take(name)
            for first_tick in range(0, take.ticks if read_every_tick else 0, _CHECKED_TICKS):
                take.rows(first_tick, first_tick + _CHECKED_TICKS)
        except MarotteError as error:
            yield str(error)
        except ValueError:
            yield f"{library.folder / 'takes' / name}.take: not every system allows this name. Rename it."
        else:
            if name in played and (lost := [track for track in take.names if opened.rig.find(track) is None]):
                yield f"{take.path}: {no_channel_for(lost)}"


def no_channel_for(tracks: list[str]) -> str:
    listed = ", ".join(tracks[:6]) + (f" and {len(tracks) - 6} more" if len(tracks) > 6 else "")
    return (
        f"no puppet has a channel for {listed}. The motion is kept, "
        "and plays once there is such a channel or an alias for it."
    )
