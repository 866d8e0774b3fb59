import multiprocessing
import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import pictures
import psutil
import pytest
from pictures import dying, fade, failing, film_job

from marotte.errors import MarotteError
from marotte.film.write import write_film

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="It needs POSIX signals or limits.")


@pytest.fixture
def film(tmp_path):
    path = tmp_path / "film.mp4"
    path.write_text("good")
    return path


@contextmanager
def rendering(path, frames_done):
    """A long render that has got this far. Its pipes close only when every worker has gone too."""
    command = [sys.executable, pictures.__file__, str(path)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, start_new_session=True) as render:
        try:
            assert f"{frames_done}\n" in render.stdout
            yield render
        finally:
            with suppress(ProcessLookupError):
                os.killpg(render.pid, signal.SIGKILL)


def contents(folder):
    return [file.read_text() for file in folder.iterdir()]


@pytest.mark.parametrize(
    ("name", "compose", "jobs", "message"),
    [
        ("a.webm", failing, 2, "fell over"),
        ("a.mov", dying, 2, "killed or crashed"),
        ("a.gif", failing, 1, "fell over"),
        ("a#.png", failing, 1, "fell over"),
    ],
)
def test_a_failure_leaves_the_old_film(tmp_path, name, compose, jobs, message):
    (tmp_path / name.replace("#", "0")).write_text("good")
    before = set(multiprocessing.active_children())
    with pytest.raises(MarotteError, match=message):
        write_film(film_job(fade(20), compose=compose), tmp_path / name, jobs)
    assert contents(tmp_path) == ["good"]
    assert set(multiprocessing.active_children()) <= before


@posix_only
@pytest.mark.parametrize(("name", "frames_done"), [("SIGINT", 0), ("SIGINT", 5), ("SIGTERM", 5)])
def test_an_interruption_is_quiet_and_tidy(film, name, frames_done):
    with rendering(film, frames_done) as render:
        (os.killpg if name == "SIGINT" else os.kill)(render.pid, getattr(signal, name))
        assert render.communicate()[1] == ""
    assert render.returncode == 130
    assert contents(film.parent) == ["good"]


@posix_only
def test_workers_go_with_a_killed_parent(film):
    with rendering(film, 5) as render:
        render.kill()
        assert render.communicate()[1] == ""
    assert film.read_text() == "good"


@posix_only
def test_a_killed_worker_is_reported(film):
    with rendering(film, 5) as render:
        children = psutil.Process(render.pid).children()
        next(child for child in children if "spawn_main" in " ".join(child.cmdline())).kill()
        assert render.communicate()[1].startswith("A painting process was killed")
    assert contents(film.parent) == ["good"]


@posix_only
@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.mov", "a.gif", "a#.png"])
def test_running_out_of_room_is_reported(tmp_path, name):
    import resource

    (tmp_path / name).write_text("good")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(MarotteError, match=r"could not be written \(File too large"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, before[1]))
        try:
            write_film(film_job(fade(10)), tmp_path / name, 1)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert contents(tmp_path) == ["good"]
