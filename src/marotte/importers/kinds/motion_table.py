"""Makes a take of a table of channels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from marotte.document.show import Puppet, Show
from marotte.errors import MarotteError, suggest
from marotte.formats.motion_table import read_motion_table
from marotte.formats.tracks import Tracks
from marotte.formats.words import folded
from marotte.importers.base import Importer, ImportJob
from marotte.importers.takes import add_tracks


class MotionTableImporter(Importer, frozen=True, tag="motion-table"):
    summary, endings = "motion from Live Link Face or from Marotte", (".csv", ".tsv")

    def run(self, job: ImportJob) -> list[str]:
        show, path, puppet = job.show, job.path, job.known_puppet()
        own = {
            folded(n) for p in show.puppets.values() for n in (*(c.name for c in p.channels()), *p.aliases)
        }
        tracks = read_motion_table(
            path, lambda name: bool(own & {folded(name), folded(name.partition(".")[2])})
        )
        tracks = replace(tracks, names=_channel_names(path, tracks.names, show, puppet))
        printed = any(_is_baked(name, cast, tracks.names) for name, cast in show.puppets.items())
        return [*add_tracks(job, tracks, printed=printed), *islice(_range_warnings(show, tracks), 3)]


def _range_warnings(show: Show, tracks: Tracks) -> Iterator[str]:
    """A note for each track that leaves its channel's range by more than that range's width."""
    channels = show.channels()
    for name, values in zip(tracks.names, tracks.values.T, strict=True):
        if channel := channels.get(name):
            low, high = channel.minimum, channel.maximum
            if ((values < 2 * low - high) | (values > 2 * high - low)).any():
                yield f"'{name}' goes far outside {low:g} to {high:g}, and stops there. Check its unit."


def _channel_names(path: Path, columns: Sequence[str], show: Show, chosen: str | None) -> tuple[str, ...]:
    """Columns as `PUPPET.CHANNEL`. Motion made for one puppet goes to the chosen one, or the only one."""
    if not show.puppets:
        raise MarotteError(f"{path}: the show has no puppet to move. Start from 'marotte new --from face'.")
    aliases = [f"{name}.{alias}" for name, puppet in show.puppets.items() for alias in puppet.aliases]
    valid = (*show.channels(), *aliases)
    by_folded = {folded(name): name for name in valid} | {name: name for name in valid}

    def known(name: str) -> str | None:
        return by_folded.get(name, by_folded.get(folded(name)))

    cast = [*(show.characters() or show.puppets)]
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
    """Whether the tracks hold every channel of a rigged puppet, as an export does. Those bypass the rig."""
    return bool(puppet.controls or puppet.mixes or puppet.physics) and {
        f"{name}.{c.name}" for c in puppet.channels()
    } <= set(tracks)
