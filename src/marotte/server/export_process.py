"""One export. It prints JSON lines, of progress or of an error, and gives up when its input closes."""

import _thread
import json
import os
import signal
import sys
import threading
from fractions import Fraction
from pathlib import Path

import msgspec

from marotte.errors import MarotteError, explained
from marotte.server.protocol.http import ExportRequest
from marotte.show.editor import open_show
from marotte.show.exporting import export_motion

_NICENESS = 10  # A performance comes first.


def _say(what: object) -> None:
    print(json.dumps(what), flush=True)


def _interrupt_when_input_closes() -> None:
    os.read(sys.stdin.fileno(), 1)
    _thread.interrupt_main()


def export(folder: Path, path: Path, request: ExportRequest) -> None:
    def progress(done: int, frames: int) -> None:
        _say([done, frames])

    opened = open_show(folder)
    fps = None if request.fps is None else Fraction(request.fps).limit_denominator(1001)
    if request.kind == "csv":
        export_motion(opened, path, None, fps, request.start_s, request.end_s, progress)
        return
    from marotte.film.render import FilmOptions, render

    stage, size_px = opened.show.stage, None
    if request.width_px is not None or request.height_px is not None:
        size_px = request.width_px or stage.width_px, request.height_px or stage.height_px
    render(
        opened, path, FilmOptions(size_px, fps, request.start_s, request.end_s, request.transparent), progress
    )


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=_interrupt_when_input_closes, daemon=True).start()
    if sys.platform != "win32":
        os.nice(_NICENESS)
    try:
        export(Path(sys.argv[1]), Path(sys.argv[2]), msgspec.json.decode(sys.argv[3], type=ExportRequest))
    except (MarotteError, OSError) as error:
        _say(explained(error).replace(f"{sys.argv[2]}: ", ""))
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
