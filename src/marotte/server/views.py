"""The show as the studio lists it."""

from contextlib import suppress
from math import inf

from marotte.errors import MarotteError
from marotte.server.protocol import ClipView, ShelvedTake, ShowView
from marotte.server.widgets import puppet_view
from marotte.show.editor import Editor
from marotte.show.folder import OpenShow
from marotte.show.playback import duration_s
from marotte.show.problems import clip_problem, problems
from marotte.show.stock import stock_names
from marotte.show.timeline import Clip

_UNKNOWN_LENGTH_S = 2.0  # So that a clip whose file is missing can still be seen, and removed.


def show_view(editor: Editor, opened: OpenShow, edition: int) -> ShowView:
    show, library = opened.show, opened.library
    played = {clip.take for _, clip in show.timeline.clips()}
    shelf = []
    for name in library.take_names():
        if name in show.timeline.takes and name not in played:
            with suppress(MarotteError):
                shelf.append(ShelvedTake(name, library.take(name).start_s, library.take(name).duration_s))
    return ShowView(
        name=library.folder.name,
        folder=str(library.folder),
        edition=edition,
        show=show,
        puppets=[puppet_view(name, puppet, opened.rig.index) for name, puppet in show.puppets.items()],
        clips=[_clip_view(opened, clip) for _, clip in show.timeline.clips()],
        shelf=shelf,
        duration_s=duration_s(show.timeline, library),
        stock_puppets=stock_names(),
        undo=editor.undo_label,
        redo=editor.redo_label,
        problems=[*editor.disk_problem.splitlines(), *problems(opened)],
    )


def _clip_view(opened: OpenShow, clip: Clip) -> ClipView:
    problem = clip_problem(opened, clip)
    whole_s = clip.offset_s + _UNKNOWN_LENGTH_S if problem else opened.library.whole_s(clip)
    origin_s = clip.start_s - clip.offset_s / clip.speed
    return ClipView(
        id=clip.id,
        kind="take" if clip.take else "sound",
        label=clip.take or clip.sound,
        start_s=clip.start_s,
        length_s=clip.span_s(whole_s),
        earliest_s=max(origin_s, 0),
        latest_s=inf if clip.loop_s else origin_s + whole_s / clip.speed,
        problem=problem,
    )
