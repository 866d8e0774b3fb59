"""Makes a machine, its links and its takes of what another animatronics program has exported."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from math import ceil

from marotte.bodies.machine.body import MachineBody
from marotte.document.library import Library
from marotte.document.links.link import Link, make_link
from marotte.document.links.port import make_port
from marotte.document.names import unused_name
from marotte.document.new_files import added, puppet_name_for
from marotte.document.resampling import tracks_take
from marotte.document.show import Puppet, Show
from marotte.edits.base import Edit
from marotte.edits.cast import with_puppet
from marotte.edits.editor import Editor
from marotte.edits.timeline.clips import PlaceTake
from marotte.errors import MarotteError, suggest
from marotte.formats.servos.base import Animation, ExportedServo, ServoMotion
from marotte.formats.tracks import Tracks
from marotte.importers.base import ImportJob

_ANY_ACCELERATION_US_S2 = 1_000_000  # Neither program limits it.


class ImportMachine(Edit, frozen=True):
    name: str
    puppet: Puppet | None  # None if it is there already.
    links: tuple[Link, ...]
    takes: tuple[str, ...]  # In one layer.
    shelved: tuple[str, ...]

    def apply(self, show: Show, library: Library) -> Show:
        show = with_puppet(show, self.name, self.puppet) if self.puppet else show
        layer = None
        for take in self.takes:
            show = PlaceTake(take, layer=layer).apply(show, library)
            layer = show.timeline.layers[-1].name
        return replace(show, links=(*show.links, *self.links)).having_met(*self.shelved)


def import_servos(job: ImportJob, motion: ServoMotion, clip: str | None) -> list[str]:
    """The job's puppet is a machine that has the file's servos already, or a name for a new one."""
    editor, show, path, wanted = job.editor, job.show, job.path, job.puppet
    animations = [each for each in motion.animations if clip in (None, each.name)]
    if clip is not None and not animations:
        names = filter(None, (each.name for each in motion.animations))
        raise MarotteError(f"{path}: it has no animation '{clip:.80}'. {suggest(clip, names)}")
    is_new = not (wanted and _has_channels(show.puppets.get(wanted), motion.servos))
    name = wanted if wanted and not is_new else puppet_name_for(path, wanted, show.puppets, "machine")
    puppet = Puppet(body=MachineBody({s.name: s.channel for s in motion.servos})) if is_new else None
    links = tuple(_links(show, name, motion.servos)) if is_new else ()
    with ExitStack() as written:
        placed, shelved = _write_takes(editor, written, job.stem, name, animations, job.at_s)
        editor.apply(ImportMachine(name, puppet, links, placed, shelved))

    notes = []
    if is_new:
        boards = ", ".join(link.to for link in links)
        notes.append(f"Added the machine '{name}', on {boards}. Choose its real board in the studio's Wire.")
    for take in map(editor.library.take, placed):
        notes.append(added("the take", take.path.stem, take.duration_s, take.start_s))
    notes += (
        f"The take '{take}' leads back to the start. To loop, place it from the shelf." for take in shelved
    )
    return [*notes, *motion.notes, *_overreach(editor.opened.show, name, motion.servos)]


def _has_channels(puppet: Puppet | None, servos: Sequence[ExportedServo]) -> bool:
    own = puppet.body.channels if puppet and isinstance(puppet.body, MachineBody) else {}
    return all(servo.name in own and own[servo.name].unit == servo.channel.unit for servo in servos)


def _overreach(show: Show, name: str, servos: Sequence[ExportedServo]) -> Iterator[str]:
    channels = show.channels()
    for servo in servos:
        own, wanted = channels[f"{name}.{servo.name}"], servo.channel
        if wanted.min < own.minimum or own.maximum < wanted.max:
            yield (
                f"It takes '{servo.name}' from {wanted.min:g} to {wanted.max:g}, and stops at the ends "
                f"that '{name}' has. If that is safe, widen the channel in Build and its port in Wire."
            )


def _links(show: Show, puppet: str, servos: Sequence[ExportedServo]) -> Iterator[Link]:
    """One for each of the file's boards."""
    boards, taken = dict.fromkeys(servo.board for servo in servos), [link.target for link in show.links]
    for board in boards:
        is_plain = len(boards) == 1 and "simulated" not in taken
        to = unused_name("simulated" if is_plain else f"simulated:{(board or puppet)[:34]}", taken)
        taken.append(to)
        ports = (
            make_port(
                s.number, f"{puppet}.{s.name}", minimum=s.low_us, maximum=s.high_us, reverse=s.is_reversed,
                speed=s.speed_us_s, acceleration=_ANY_ACCELERATION_US_S2,
            )
            for s in servos
            if s.board == board
        )  # fmt: skip
        yield make_link(to, ports=tuple(ports))


def _write_takes(
    editor: Editor, written: ExitStack, stem: str, puppet: str, animations: list[Animation], at_s: float
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """One after another, each with room for its way back. Returns their names, and those of the ways back."""

    def write(name: str, tracks: Tracks) -> str:
        own = replace(tracks, names=tuple(f"{puppet}.{track}" for track in tracks.names))
        return written.enter_context(tracks_take(editor.opened.show, editor.library, name, own, at_s))

    placed, shelved = [], []
    for each in animations:
        placed.append(write(each.name or stem, each.tracks))
        if each.way_back:
            shelved.append(write(f"{placed[-1][:100]} return", each.way_back))
        at_s += ceil(max(tracks.times_s[-1] for tracks in (each.tracks, each.way_back) if tracks) + 0.5)
    return tuple(placed), tuple(shelved)
