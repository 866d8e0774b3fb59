"""`marotte face`"""

import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from marotte.cli.common.options import parse_size
from marotte.errors import MarotteError

if TYPE_CHECKING:
    from marotte.film.terminal.painter import Colors
    from marotte.picture.drawing import Drawing
    from marotte.runtime.face_player import FacePlayer

_TEXT_ENDINGS = (".ans", ".txt")
_PICTURE_PX = (720, 720)
_TEXT_CELLS = (80, 40)
_FILM_FPS = 30
_END_HOLD = "_"


def face(
    keys: Annotated[str, typer.Argument(metavar="KEYS", help="Such as ')__a_q'. - reads a pipe.")] = "",
    poses: Annotated[
        list[str] | None, typer.Option("--pose", metavar="NAME[=WEIGHT]", help="Such as happy=0.5")
    ] = None,
    look: Annotated[str, typer.Option(metavar="NAME", help="A preset, such as robot.")] = "",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="A picture, a film, .ans or .txt")
    ] = None,
    size: Annotated[str | None, typer.Option(metavar="WxH", help="Of the file, in pixels or cells.")] = None,
) -> None:
    """Show a face in the terminal, or write it to a file."""
    from dataclasses import replace

    from marotte.cli.common.face_screen import OPENING_SHOW, FaceScreen
    from marotte.film.terminal.screen import terminal_colors, write
    from marotte.formats.faces.keyboard import MAX_KEYS, Sequencer
    from marotte.runtime.face_player import FacePlayer
    from marotte.templates.lone_face import LONE_FACE, close_up, lone_face

    weights, file_size = dict(map(_weighted, poses or ())), parse_size(size)
    is_opening = not (keys or weights or output)
    if keys == "-" and not sys.stdin.isatty():
        keys = sys.stdin.buffer.read(MAX_KEYS + 1).decode(errors="ignore")
    sequencer = Sequencer()
    try:
        keys = OPENING_SHOW if is_opening else sequencer.press_all(keys)
    except ValueError as error:
        raise MarotteError(f"KEYS: {error}") from None
    is_live = bool(keys) and sys.stdout.isatty() and not output
    puppet = lone_face(look, sways=False)
    # A still has no behaviours, so that it is never taken in a blink.
    player = FacePlayer(puppet if is_live else replace(puppet, behaviours=()), weights)
    player.perform(keys + _END_HOLD)
    listens = is_live and is_opening and sys.stdin.isatty()
    if output and output.suffix.casefold() not in _TEXT_ENDINGS:
        _film(player, output, file_size or _PICTURE_PX)
    else:
        if is_live:
            last = FaceScreen(player, sequencer).play(listens)
        else:
            last = close_up(player.show.puppets[LONE_FACE].body, player.rig, player.play_out()[-1])
        if output:
            colors: Colors = "true" if output.suffix.casefold() == ".ans" else "none"
            _save(output, _as_text(player, last, file_size or _TEXT_CELLS, colors))
        elif not listens:
            columns, lines = shutil.get_terminal_size()
            write(_as_text(player, last, file_size or (columns, lines - 2), terminal_colors()))
    if output:
        print(f"Wrote {output}.")
    if sequencer.is_over and sequencer.sequence:
        print(sequencer.sequence)


def _weighted(text: str) -> tuple[str, float]:
    from marotte.bodies.facial.expressions import expression_name

    name, has_weight, number = text.partition("=")
    try:
        weight = float(number.replace(",", ".")) if has_weight else 1.0
    except ValueError:
        weight = -1
    if not 0 <= weight <= 1:
        raise MarotteError(f"--pose {text}: a weight is a number from 0 to 1, as in {name}=0.5.")
    return expression_name(name), weight


def _as_text(player: "FacePlayer", drawing: "Drawing", room: tuple[int, int], colors: "Colors") -> str:
    from marotte.film.terminal.painter import cell_lines, paint_cells
    from marotte.film.terminal.screen import fitting
    from marotte.picture.drawing import hex_color

    cells = paint_cells(drawing, *fitting(drawing, *room), hex_color(player.show.stage.backdrop))
    return "".join(f"{line}\n" for line in cell_lines(cells, colors))


def _save(path: Path, text: str) -> None:
    from marotte.files import replacing
    from marotte.formats.outputs import require_replaceable

    require_replaceable([path])
    with replacing(path) as partial:
        partial.write_bytes(text.encode())


def _film(player: "FacePlayer", path: Path, size_px: tuple[int, int]) -> None:
    from fractions import Fraction

    import numpy as np

    from marotte.cli.common.progress import frame_progress
    from marotte.film.art import ShowArt
    from marotte.film.film_job import FilmJob
    from marotte.film.kinds import film_kind, film_size
    from marotte.film.write import write_film
    from marotte.picture.drawing import hex_color
    from marotte.stage.composition import Composition

    kind, frames = film_kind(path), np.array(player.play_out())
    size_px = film_size(kind, *size_px)
    film_job = FilmJob(
        frames[-1:] if kind.still else frames[:: player.rig.rate_hz // _FILM_FPS],
        Composition(player.show, player.rig, ShowArt(Path()), *size_px),
        *size_px,
        Fraction(_FILM_FPS),
        None if kind.transparent_by_default else hex_color(player.show.stage.backdrop),
        None,
    )
    with frame_progress("Painting") as progress:
        write_film(film_job, path, None, progress)
