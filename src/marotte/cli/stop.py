"""`marotte stop`"""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from marotte.errors import MarotteError


def stop(
    show: Annotated[
        Path | None, typer.Argument(metavar="SHOW", help="By default, every running show.")
    ] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Clear STOP. Power stays off.")] = False,
) -> None:
    """STOP: brake every servo, turn switches and Power off, and pause, until cleared."""
    if clear:
        _clear(show)
    else:
        _stop(show)


def _clear(show: Path | None) -> None:
    from marotte.document.folder import show_folder
    from marotte.ipc.bus import Bus
    from marotte.ipc.messages import Power, SetPower
    from marotte.ipc.run_state import RunState, stopped_shows

    shows = [show_folder(show)] if show else stopped_shows()
    if len(shows) > 1:
        raise MarotteError(f"STOP is on in {' and '.join(map(str, shows))}. Name the show that is safe.")
    was_on = False
    for state in map(RunState, shows):
        with state.claim() as run:
            if run is None:
                was_on = state.stop_latch.is_set
                state.stop_latch.clear()
                continue
            with closing(Bus(run.ticket, Power)) as bus:
                if was_on := any(isinstance(message, Power) and message.stopped for message in bus.poll()):
                    bus.publish(SetPower(on=False, clear_stop=True))
    print(f"STOP is cleared in {shows[0]}" if was_on else "STOP was not on.")


def _stop(show: Path | None) -> None:
    from concurrent.futures import ThreadPoolExecutor

    from marotte.ipc.bus import Bus
    from marotte.ipc.messages import Stop
    from marotte.ipc.run_state import Run, RunState, announced_runs

    if show and show.is_file():  # Other commands take a show by its show.toml too.
        show = show.parent
    runs = [*filter(None, [RunState(show).announced()])] if show else announced_runs()
    if not runs:
        raise MarotteError(
            f"{show}: no show is running there. 'marotte stop' alone stops all."
            if show
            else "No show is running."
        )

    def failure_to_stop(run: Run) -> str:
        try:
            with closing(Bus(run.ticket)) as bus:
                bus.publish(Stop())
        except ConnectionRefusedError:
            return f"{run.ticket.folder}: the show is ending already."
        except OSError:
            return f"{run.ticket.folder}: the show is not answering. Cut its machines' power."
        print(f"STOP is on in {run.ticket.folder}\n", end="", flush=True)
        return ""

    with ThreadPoolExecutor(len(runs)) as pool:  # One that hangs must not hold up the others.
        if failures := [*filter(None, pool.map(failure_to_stop, runs))]:
            raise MarotteError("\n".join(failures))
