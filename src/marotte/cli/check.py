"""`marotte check`"""

import warnings
from contextlib import suppress

from marotte.cli.common.options import ShowPath
from marotte.errors import MarotteError, MarotteWarning


def check(show: ShowPath) -> None:
    """Report every problem in a show."""
    from marotte.document.folder import SHOW_FILE
    from marotte.edits.editor import open_show
    from marotte.playback.clips import duration_s
    from marotte.playback.problems import problems
    from marotte.playback.servo_shortfalls import shortfall_problems

    opened = open_show(show)
    found = problems(opened, read_every_tick=True)
    warnings.simplefilter("ignore", MarotteWarning)  # It is among the problems.
    with suppress(MarotteError):  # If the show cannot be baked, `found` already says why.
        found += (f"{opened.library.folder / SHOW_FILE}, {problem}" for problem in shortfall_problems(opened))
    if found:
        raise MarotteError("\n".join(found))
    timeline = opened.show.timeline
    counts = {
        "puppet": len(opened.show.puppets),
        "channel": len(opened.rig.index),
        "clip": len([*timeline.clips()]),
    }
    listed = ", ".join(f"{count} {word}{'' if count == 1 else 's'}" for word, count in counts.items())
    print(f"{show}: no problems. {listed}, {duration_s(opened.show, opened.library):.1f} s.")
