"""What the start page does: lists, makes, copies and opens shows."""

import asyncio
import subprocess
from pathlib import Path

from marotte.errors import MarotteError
from marotte.live.children import module_command
from marotte.live.run_state import RunState, recent_shows
from marotte.places import shows_folder
from marotte.server.protocol.http import KnownShow, NewShow, Opened, Shows, Template
from marotte.show.editor import open_show
from marotte.show.folder import SHOW_FILE, show_folder
from marotte.show.names import file_name
from marotte.show.templates import TEMPLATES, copy_show, new_show


def _known(folder: Path, this_one: Path) -> KnownShow:
    return KnownShow(folder.name, str(folder), folder == this_one)


def list_shows(this_one: Path) -> Shows:
    made_here = sorted(path.parent.resolve() for path in shows_folder().glob(f"*/{SHOW_FILE}"))
    folders = dict.fromkeys((this_one, *recent_shows(), *made_here))
    return Shows(
        str(shows_folder()),
        [_known(folder, this_one) for folder in folders if (folder / SHOW_FILE).is_file()],
        [Template(name, summary) for name, summary in TEMPLATES.items()],
    )


def make_show(request: NewShow, this_one: Path) -> KnownShow:
    name = request.name.strip()
    if name != file_name(name):
        raise MarotteError('A show needs a name that a folder can have, with none of / \\ < > : " | ? *')
    folder = shows_folder() / name
    if request.copy_of:
        copy_show(show_folder(Path(request.copy_of).expanduser()), folder)
    else:
        new_show(folder, request.template)
    return _known(folder.resolve(), this_one)


async def open_studio(folder_text: str, host: str | None, host_name: str, supervisor_port: int) -> Opened:
    """The other studio runs until this one's supervisor ends."""
    folder = show_folder(Path(folder_text.strip()).expanduser()).resolve()
    await asyncio.to_thread(open_show, folder)
    state = RunState(folder)
    if (run := await asyncio.to_thread(state.running)) is None:
        flags = ["--no-browser", "--while-port", str(supervisor_port), *(["--host", host] if host else [])]
        command = module_command("marotte", "studio", str(folder), *flags)
        studio = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        while (run := await asyncio.to_thread(state.running)) is None:
            if studio.poll():
                raise MarotteError(
                    f"{folder}: the show did not start. Run 'marotte studio' on it to see why."
                )
            await asyncio.sleep(0.1)
    return Opened(
        run.url.replace(run.origin.rpartition(":")[0], f"http://{host_name}", 1) if host else run.url
    )
