"""Exports from the studio. Each is a process of its own, so the show plays on while it runs."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec.structs import replace

from marotte.errors import MarotteError
from marotte.live.children import module_command
from marotte.server.protocol.http import ExportRequest
from marotte.server.protocol.status import ExportView
from marotte.show.library import inside
from marotte.show.names import file_name, unused_name


@dataclass
class _Job:
    view: ExportView
    path: Path
    process: asyncio.subprocess.Process
    watcher: asyncio.Task[None] | None = None


class Exports:
    def __init__(self, folder: Path, changed: Callable[[], None]) -> None:
        self._folder, self._changed = folder, changed
        self._jobs: list[_Job] = []
        self._starting = asyncio.Lock()

    def views(self) -> list[ExportView]:
        return [job.view for job in self._jobs]

    async def start(self, request: ExportRequest) -> ExportView:
        """Never over an earlier export."""
        exports = inside(self._folder, "exports")
        exports.mkdir(exist_ok=True)
        is_sequence = request.kind == "png-sequence"
        async with self._starting:
            ending = "" if is_sequence else f".{request.kind}"
            paths = (*exports.iterdir(), *(job.path for job in self._jobs if job.view.state == "running"))
            wanted = file_name(self._folder.name.replace("#", "").replace("%", ""))
            taken = [path.name.removesuffix(ending) for path in paths if path.name.endswith(ending)]
            path = exports / (unused_name(wanted, taken) + ending)
            target = path / "%05d.png" if is_sequence else path
            arguments = str(self._folder), str(target), msgspec.json.encode(request).decode()
            pipe = asyncio.subprocess.PIPE
            command = module_command("marotte.server.export_process", *arguments)
            process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe)
            job = _Job(ExportView(len(self._jobs) + 1, path.name, "running", 0, 0, "", ""), path, process)
            self._jobs.append(job)
        job.watcher = asyncio.create_task(self._watch(job))
        self._changed()
        return job.view

    def cancel(self, number: int) -> None:
        job = self._job(number)
        if job.view.state == "running" and job.process.stdin:
            job.view = replace(job.view, state="cancelled")
            job.process.stdin.close()
            self._changed()

    def file(self, number: int) -> Path:
        job = self._job(number)
        if not job.view.download or not job.path.is_file():
            raise MarotteError(f"There is no finished file {job.view.file} in the show's exports folder.")
        return job.path

    def _job(self, number: int) -> _Job:
        if not 1 <= number <= len(self._jobs):
            raise MarotteError(f"There is no export {number}.")
        return self._jobs[number - 1]

    async def _watch(self, job: _Job) -> None:
        assert job.process.stdout
        error = "The export stopped unexpectedly, perhaps for lack of memory. Try a smaller size."
        async for line in job.process.stdout:
            with suppress(msgspec.DecodeError):
                match msgspec.json.decode(line):
                    case [done, frames]:
                        job.view = replace(job.view, frames_done=done, frames=frames)
                    case str(text):
                        error = text
            self._changed()
        if await job.process.wait() == 0:
            download = f"/api/exports/{job.view.id}/file" if job.path.is_file() else ""
            job.view = replace(job.view, state="done", download=download)
        elif job.view.state == "running":
            job.view = replace(job.view, state="failed", error=error)
        self._changed()
