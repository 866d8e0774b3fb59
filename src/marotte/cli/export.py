"""`marotte export`"""

from pathlib import Path
from typing import Annotated

import typer

from marotte.cli.options import ShowPath, parse_fps
from marotte.cli.progress import frame_progress


def export(
    show: ShowPath,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A .csv file.")],
    puppet: Annotated[str | None, typer.Option(metavar="NAME", help="By default, all of them.")] = None,
    fps: Annotated[str | None, typer.Option(metavar="N", help="By default, the show's rate.")] = None,
) -> None:
    """Write every channel of every frame, for other programs."""
    from marotte.show.editor import open_show
    from marotte.show.exporting import export_motion

    with frame_progress("Baking") as progress:
        sampling = export_motion(open_show(show), output, puppet, parse_fps(fps), progress=progress)
    print(f"Wrote {output}: {sampling.count} frames at {float(sampling.fps):g} a second.")
