"""`marotte check`"""

from marotte.cli.options import ShowPath
from marotte.errors import MarotteError


def check(show: ShowPath) -> None:
    """Report every problem in a show."""
    from marotte.show.editor import open_show
    from marotte.show.playback import duration_s
    from marotte.show.problems import problems

    opened = open_show(show)
    if found := problems(opened, read_every_tick=True):
        raise MarotteError("\n".join(found))
    timeline = opened.show.timeline
    counts = {
        "puppet": len(opened.show.puppets),
        "channel": len(opened.rig.index),
        "clip": len([*timeline.clips()]),
    }
    listed = ", ".join(f"{count} {word}{'' if count == 1 else 's'}" for word, count in counts.items())
    print(f"{show}: no problems. {listed}, {duration_s(opened.show, opened.library):.1f} s.")
