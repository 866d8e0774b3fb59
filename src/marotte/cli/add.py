"""`marotte add`"""

from pathlib import Path
from typing import Annotated

import typer

from marotte.cli.options import ShowPath


def add(
    show: ShowPath,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Sound, motion as CSV, or a script.")],
    puppet: Annotated[str | None, typer.Option(metavar="NAME", help="Whom the motion is for.")] = None,
    at: Annotated[float, typer.Option(metavar="SECONDS", help="Where on the timeline it starts.")] = 0.0,
) -> None:
    """Put a file on a show's timeline."""
    from marotte.live.client import request
    from marotte.live.run_state import RunState
    from marotte.show.editor import Editor
    from marotte.show.folder import show_folder
    from marotte.show.importing import import_file

    with RunState(show_folder(show)).claim() as run:
        if run is None or not file.is_file():
            notes = import_file(Editor(show), file, puppet, at)
        else:
            with file.open("rb") as body:
                answer = request(
                    run, "POST", "/api/files", body, name=file.name, at_s=at, puppet=puppet or ""
                )
            notes = answer["notes"]
    print(*notes, sep="\n")
