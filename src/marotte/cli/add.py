"""`marotte add`"""

from pathlib import Path
from typing import Annotated

import typer

from marotte.cli.options import ShowPath


def add(
    show: ShowPath,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Sound, motion as CSV, or a script.")],
    puppet: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whom the motion or script is for.")
    ] = None,
    at: Annotated[float, typer.Option(metavar="SECONDS", help="Where on the timeline it starts.")] = 0.0,
) -> None:
    """Put a file on a show's timeline."""
    from marotte.api.show import Show

    print(*Show(show).add(file, puppet=puppet, at_s=at), sep="\n")
