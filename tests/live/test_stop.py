"""STOP lasts until a person clears it, and reaches a show wherever that is."""

import os
import signal
import subprocess

import psutil
from devices import Maestro
from running import MAROTTE, marotte, new_show, refusal, running, wait_until

from marotte.ipc.run_state import RunState


def with_board(folder, board):
    with (folder / "show.toml").open("a") as file:
        port = '{ number = 0, channel = "face.jawOpen", minimum = 1000, maximum = 2000 }'
        file.write(f'\n[[links]]\nto = "maestro:{board.path}"\nports = [{port}]\n')


def play(folder):
    command = [*MAROTTE, "play", str(folder), "--power", "--seconds", "0.2"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_stop_outlasts_the_run_a_kill_and_a_move_until_it_is_cleared(tmp_path):
    folder, moved = new_show(tmp_path / "show", "hello"), tmp_path / "moved"
    with Maestro(tmp_path / "tty") as board:
        with_board(folder, board)
        with running(folder, "play", "--power", "--loop") as show:
            marotte("stop", folder)
            assert show.process.wait(60) == 3
        board.heard.clear()
        folder.rename(moved)
        refused = play(moved)
        assert (refused.returncode, bytes(board.heard)) == (3, b"")
        assert f"marotte stop --clear {moved}" in refused.stderr

        with running(moved) as show:
            assert show.status()["stopped"]
            show.post("power", clear_stop=True)
            wait_until(lambda: not show.get("status")["stopped"])
        assert play(moved).returncode == 0
        assert board.values(0)

        with running(moved) as show:
            marotte("stop")
            wait_until(lambda: show.get("status")["stopped"])
            assert "cleared" in marotte("stop", "--clear", moved)
            wait_until(lambda: not show.get("status")["stopped"])
            show.post("stop")
            wait_until(lambda: RunState(moved).stop_latch.is_set)
            show.process.kill()
        assert play(moved).returncode == 3
        assert f"cleared in {moved}" in marotte("stop", "--clear")
        assert "was not on" in marotte("stop", "--clear", moved)


def test_stop_finds_a_show_whose_folder_was_moved_as_it_ran(tmp_path):
    folder, moved = new_show(tmp_path / "show", "empty"), tmp_path / "moved"
    with running(folder) as show:
        folder.rename(moved)
        marotte("stop", moved)
        wait_until(lambda: show.get("status")["stopped"])
        assert "running already" in refusal("play", moved)


def test_stop_reaches_a_show_that_is_still_starting(face_show, tmp_path, monkeypatch):
    waiting = "import os, signal, sys\nif 'marotte.runtime.recorder.process' in sys.orig_argv:\n"
    waiting += f"    open({str(tmp_path / 'pid')!r}, 'w').write(str(os.getpid()))\n"
    waiting += "    signal.raise_signal(signal.SIGSTOP)"
    (tmp_path / "sitecustomize.py").write_text(waiting)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")]))
    with subprocess.Popen([*MAROTTE, "play", str(face_show), "--power", "--seconds", "1"]) as process:
        pid = int(wait_until(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text()))
        try:
            wait_until(lambda: psutil.Process(pid).status() == psutil.STATUS_STOPPED)
            marotte("stop")
        finally:
            os.kill(pid, signal.SIGCONT)
        assert process.wait(60) == 3
