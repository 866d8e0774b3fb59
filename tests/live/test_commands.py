"""`studio`, `play`, `status`, `stop` and `add` on a show that is running."""

import os
import signal
import socket
import subprocess

import httpx
import pytest
from running import MAROTTE, contents, marotte, new_show, refusal, running, wait_until
from samples import sample

from marotte.ipc.run_state import bind


def test_a_show_runs_once_and_keeps_its_ports(face_show):
    with running(face_show, "studio", "--no-browser") as show:
        assert show.url in marotte("studio", face_show, "--no-browser")
        assert "running already" in refusal("play", face_show)
        ports = show.url, show.osc()._port
    with running(face_show, "studio", "--no-browser") as show:
        assert (show.url, show.osc()._port) == ports
    assert {str(path) for path in contents(face_show)} == {"show.toml", "puppets/face.toml"}


def test_status_reports_processes_and_timing(face_show):
    assert "not running" in refusal("status", face_show)
    with running(face_show) as show:
        show.wait_frames(30)
        report = show.status()
        assert report["processes"] == show.pids
        assert {"supervisor", "engine", "recorder", "server"} < report["processes"].keys()
        assert report["ticks"] > report["missed"] >= 0
        assert 0 <= report["late_us"]["p50"] <= report["late_us"]["p99"] <= report["late_us"]["max"]
        assert f"engine {show.pids['engine']}" in marotte("status", face_show)


def test_add_goes_through_the_running_show(face_show, tmp_path):
    with running(face_show) as show:
        assert "Added the sound" in marotte("add", face_show, sample("speech/librivox_0870.wav"), "--at", 2)
        view = show.get("studio/show")
        assert (view["clips"][0]["start_s"], view["undo"]) == (2, "place sound")
        before = contents(face_show)
        (tmp_path / "bad.csv").write_text("time,face.jawOpen\n0,open\n")
        assert refusal("add", face_show, tmp_path / "bad.csv").startswith("bad.csv, line 2, column 2")
        assert contents(face_show) == before


def test_play_ends_by_itself_at_another_rate(face_show, tmp_path):
    (tmp_path / "short.csv").write_text("time,face.jawOpen\n0,0\n0.5,1\n")
    marotte("add", face_show, tmp_path / "short.csv")
    before = contents(face_show)
    assert "Playing" in marotte("play", face_show, "--rate", 240)
    assert contents(face_show) == before


def test_recording_nothing_leaves_no_take(face_show):
    assert "Kept" not in marotte("play", face_show, "--record", "--seconds", 0.4)
    assert not [*face_show.glob("takes/*")]


def test_a_port_in_use_is_named(face_show):
    with bind(socket.SOCK_STREAM, "127.0.0.1", 0) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is taken" in refusal("studio", face_show, "--no-browser", "--port", port)
    with bind(socket.SOCK_DGRAM, "127.0.0.1", 0) as taken:
        spec = f"osc:127.0.0.1:{taken.getsockname()[1]}"
        assert f"Cannot listen on {spec}" in refusal("play", face_show, "--input", spec)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--link", "osx:127.0.0.1:9000"], "Did you mean 'osc'?"),
        (["--input", "osc:127.0.0.1:99999"], "port from 1 to 65535"),
        (["--seconds", "nan"], "--seconds nan"),
        (["--rate", "1000"], "--rate"),
    ],
)
def test_bad_flags_are_refused(face_show, flags, cause):
    assert cause in refusal("play", face_show, *flags)


def test_stop_latches_and_needs_no_server(tmp_path):
    folder = new_show(tmp_path / "show", "hello")
    with running(folder) as show:
        show.post("power", on=True)
        show.command("set_loop", on=True)
        show.command("play")
        stop_url = wait_until(lambda: (status := show.get("status"))["power"] and status["stop_url"])
        wait_until(lambda: show.frames[-1].rolling)
        assert httpx.post(stop_url + "x", trust_env=False).status_code == 403
        show.kill("server")
        assert httpx.post(stop_url, trust_env=False).status_code == 204
        wait_until(lambda: not show.frames[-1].rolling)
        wait_until(lambda: (status := show.get("status"))["stopped"] and not status["power"])
        assert "STOP is on" in show.http.post("/api/power", json={"on": True}).text
        show.post("power", clear_stop=True)
        wait_until(lambda: not show.get("status")["stopped"])
        assert not show.get("status")["power"]
        assert str(folder) in marotte("stop")
        wait_until(lambda: show.get("status")["stopped"])


def test_a_show_that_hangs_does_not_keep_stop_from_another(tmp_path):
    with (
        running(new_show(tmp_path / "well", "empty")) as well,
        running(new_show(tmp_path / "hung", "empty")) as hung,
    ):
        os.kill(hung.process.pid, signal.SIGSTOP)
        try:
            with subprocess.Popen([*MAROTTE, "stop"], stderr=subprocess.PIPE, text=True) as stop:
                wait_until(lambda: well.get("status")["stopped"])
                assert stop.poll() is None
                assert f"{hung.folder}: the show is not answering" in stop.stderr.read()
        finally:
            os.kill(hung.process.pid, signal.SIGCONT)
