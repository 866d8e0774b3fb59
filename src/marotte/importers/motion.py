"""Makes a take of a table of channels, or of motion capture."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import islice
from pathlib import Path

from marotte.document.new_files import added
from marotte.document.resampling import tracks_take
from marotte.document.show import Puppet, Show
from marotte.edits.editor import Editor
from marotte.edits.timeline.speech import PlaceMotion
from marotte.errors import MarotteError, as_sentence, suggest
from marotte.formats.motion_table import read_motion_table
from marotte.formats.tracks import Tracks
from marotte.formats.words import folded
from marotte.playback.problems import no_channel_for


def import_table(editor: Editor, path: Path, stem: str, puppet: str | None, at_s: float) -> list[str]:
    show = editor.opened.show
    own = {
        folded(n)
        for cast in show.puppets.values()
        for n in (*(c.name for c in cast.channels()), *cast.aliases)
    }
    tracks = read_motion_table(path, lambda name: bool(own & {folded(name), folded(name.partition(".")[2])}))
    tracks = replace(tracks, names=_channel_names(path, tracks.names, show, puppet))
    printed = any(_is_baked(name, cast, tracks.names) for name, cast in show.puppets.items())
    return [*import_tracks(editor, path, stem, tracks, at_s, printed), *islice(_overreach(show, tracks), 3)]


def _overreach(show: Show, tracks: Tracks) -> Iterator[str]:
    """Far enough past an end to suggest another unit."""
    channels = show.channels()
    for name, values in zip(tracks.names, tracks.values.T, strict=True):
        if channel := channels.get(name):
            low, high = channel.minimum, channel.maximum
            if ((values < 2 * low - high) | (values > 2 * high - low)).any():
                yield f"'{name}' goes far outside {low:g} to {high:g}, and stops there. Check its unit."


def import_capture(editor: Editor, path: Path, stem: str, puppet: str | None, at_s: float) -> list[str]:
    from marotte.playback.model_motion import captured_tracks, chosen_humanoid

    puppet = chosen_humanoid(editor.opened.show, puppet, path)
    try:
        tracks = captured_tracks(editor.opened.show, puppet, path)
    except ValueError as error:
        raise MarotteError(f"{path}: {as_sentence(error)}") from None
    return [*import_tracks(editor, path, stem, tracks, at_s), f"'{puppet}' performs it."]


def import_tracks(
    editor: Editor, path: Path, stem: str, tracks: Tracks, at_s: float, printed: bool = False
) -> list[str]:
    try:
        with tracks_take(editor.opened.show, editor.library, stem, tracks, at_s, printed) as name:
            editor.apply(PlaceMotion(name))
    except ValueError as error:
        raise MarotteError(f"{path}: {error}") from None

    take = editor.library.take(name)
    notes = [
        added("the take", name, take.duration_s, take.start_s),
        *tracks.notes,
    ]
    if not any(clip.take == name for clip in editor.opened.show.timeline.layers[-1].clips):
        notes.append("It lies under the lip sync, which keeps the mouth. Raise its layer to use its own.")
    if printed:
        notes.append("The file holds finished values, so they play as they are, past mixes and physics.")
    if lost := [track for track in tracks.names if editor.opened.rig.find(track) is None]:
        notes.append(f"In this show, {no_channel_for(lost)}")
        if meant := get_close_matches(lost[0], editor.opened.rig.index.keys() - {*tracks.names}, 1, 0.9):
            notes.append(f"Did you mean '{meant[0]}' by '{lost[0]}'?")
    return notes


def _channel_names(path: Path, columns: Sequence[str], show: Show, chosen: str | None) -> tuple[str, ...]:
    """Columns as `PUPPET.CHANNEL`. Motion made for one puppet goes to the chosen one, or the only one."""
    if not show.puppets:
        raise MarotteError(f"{path}: the show has no puppet to move. Start from 'marotte new --from face'.")
    aliases = [f"{name}.{alias}" for name, puppet in show.puppets.items() for alias in puppet.aliases]
    valid = (*show.channels(), *aliases)
    by_folded = {folded(name): name for name in valid} | {name: name for name in valid}

    def known(name: str) -> str | None:
        return by_folded.get(name, by_folded.get(folded(name)))

    cast = [*(show.seen_bodies() or show.puppets)]
    if chosen or not any(map(known, columns)):
        if chosen is None and len(cast) > 1:
            raise MarotteError(f"{path}: say with --puppet whom it moves: {', '.join(show.puppets)}.")
        target = chosen or cast[0]
        owners = {column.partition(".")[0] for column in columns if not known(f"{target}.{column}")}
        if len(owners) == 1 and all("." in column for column in columns):
            columns = [column.partition(".")[2] for column in columns]
        elif target in owners:
            raise MarotteError(f"{path}: the file moves several puppets, so leave out --puppet.")
        columns = [f"{target}.{column}" for column in columns]
    elif len(cast) == 1:
        columns = [known(f"{cast[0]}.{column}") or column for column in columns]
    names = tuple(known(column) or column for column in columns)
    if not any(map(known, names)):
        raise MarotteError(f"{path}, header: no column is a channel of this show. {suggest(names[0], valid)}")
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise MarotteError(f"{path}, header: two columns both mean '{twice}'. Delete one.")
    return names


def _is_baked(name: str, puppet: Puppet, tracks: Sequence[str]) -> bool:
    """An export holds every channel as the rig left it, and must not pass through the rig again."""
    return bool(puppet.controls or puppet.mixes or puppet.physics) and {
        f"{name}.{c.name}" for c in puppet.channels()
    } <= set(tracks)
