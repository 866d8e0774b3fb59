import os
import shutil
import socket
import subprocess
import threading
from contextlib import closing

import httpx
import pytest
from devices import Maestro
from gpiozero import Device
from gpiozero.pins.mock import MockFactory
from msgspec.structs import replace
from pythonosc.udp_client import SimpleUDPClient
from running import free_udp_port, marotte, new_show, refusal, running, wait_until

from marotte.document.input_kinds import parse_input
from marotte.document.playlist import Playlist, Trigger
from marotte.document.timeline import Marker
from marotte.errors import MarotteError
from marotte.inputs.gpio import GpioInput
from marotte.runtime.recorder.messages import Pause, Play, Seek, SetLoop, Transport
from marotte.runtime.unattended.playlist_runner import PlaylistRunner
from marotte.runtime.unattended.triggers import Triggers
from marotte.runtime.unattended.unattended_play import trigger_inputs

MARKERS = Marker("idle", 0), Marker("joke", 4), Marker("boo", 2), Marker("song", 7)
BELL = Trigger("http:/bell")


def night(playlist, seconds, firings=(), loops=False):
    """When each part began, on a transport that does as it is told."""
    routines, spans = playlist.spans(MARKERS, 8)
    playlist_runner, transport, begun, until_s = (
        PlaylistRunner(playlist, routines, spans, loops),
        Transport(),
        [],
        None,
    )
    names = {start_s: name for name, (start_s, _) in spans.items()}
    for now_s in (step / 100 for step in range(seconds * 100)):
        fired = [trigger for at_s, trigger in firings if at_s == now_s]
        for order in [Pause()] * (until_s == now_s) or playlist_runner.commands(transport, fired, now_s):
            match order:
                case Pause():
                    transport, until_s = replace(transport, mode="paused", runs=transport.runs + 1), None
                case SetLoop(on):
                    transport = replace(transport, loop=on)
                case Seek(position_s):
                    begun.append((round(now_s), names[position_s]))
                case Play(for_s):
                    assert transport.loop == (for_s is None)
                    transport, until_s = replace(transport, mode="playing"), for_s and round(now_s + for_s, 2)
    return begun, playlist_runner.is_over


def test_with_no_triggers_routines_follow_each_other():
    assert night(Playlist(idle="idle"), 20) == ([(0, "boo"), (2, "joke"), (5, "song")], True)
    begun, is_over = night(Playlist(("song", "boo"), "idle", gap_s=10), 24, loops=True)
    assert (begun, is_over) == ([(0, "song"), (1, "idle"), (11, "boo"), (13, "idle"), (23, "song")], False)


def test_shuffling_plays_all_before_any_again_and_none_twice_running():
    names = [name for _, name in night(Playlist(idle="idle", shuffle=True), 600, loops=True)[0]]
    rounds = {tuple(names[first : first + 3]) for first in range(0, 270, 3)}
    assert len(rounds) > 1 and all(len(set(each)) == 3 for each in rounds)
    assert all(map(str.__ne__, names, names[1:]))


def test_a_trigger_waits_for_the_routine_and_its_cooldown_unless_it_interrupts():
    step, alarm = Trigger("gpio:17", cooldown_s=5), Trigger("osc:/alarm", "song", interrupt=True)
    firings = (3, step), (4, step), (9, step), (11, step), (12, alarm)
    begun, _ = night(Playlist(idle="idle", triggers=(step, alarm)), 30, firings)
    assert begun == [(0, "idle"), (3, "boo"), (5, "idle"), (11, "joke"), (12, "song"), (13, "idle")]


@pytest.mark.parametrize(
    ("trigger", "levels", "firings_s"),
    [
        (Trigger("gpio:4", debounce_s=2), "111100101011111100111", [12, 20]),
        (Trigger("gpio:4", debounce_s=0, invert=True), "0011001", [4]),
        (Trigger("osc:/go", debounce_s=3), "1111001", [0, 3, 6]),
    ],
)
def test_debounce(trigger, levels, firings_s):
    triggers, fired = Triggers([trigger]), []
    for now_s, level in enumerate(levels):
        triggers.note_level("gpio:5", level == "0", now_s)
        triggers.note_level(trigger.input, level == "1", now_s)
        fired += [now_s] * len(triggers.fired(now_s))
    assert fired == firings_s


def test_a_playlist_names_what_it_lacks():
    with pytest.raises(MarotteError, match=r"no marker 'jok'\. Did you mean 'joke'"):
        Playlist(triggers=(Trigger("gpio:4", "jok"),)).spans(MARKERS, 8)
    with pytest.raises(MarotteError, match="nothing plays from the marker 'song'"):
        Playlist(("song",)).spans(MARKERS, 6)
    assert Playlist().spans((), 5) == (["the timeline"], {"the timeline": (0, 5)})


def test_gpio_pins_are_pulled_as_their_triggers_need(monkeypatch):
    monkeypatch.setattr(Device, "pin_factory", factory := MockFactory())
    playlist = Playlist(triggers=(Trigger("gpio:17"), Trigger("gpio:27", invert=True), BELL))
    specs = trigger_inputs(playlist, ())
    assert [*map(str, specs)] == ["gpio:17,27up", "http:127.0.0.1:9740"]
    assert trigger_inputs(playlist, (parse_input("http:0.0.0.0:80"),)) == specs[:1]
    heard = []
    sink = type("Sink", (), {"connect": lambda *_: None, "signal": lambda *words: heard.append(words[2:])})()
    pins = GpioInput(specs[0])
    pins.read(sink, 0)
    factory.pin(27).drive_low()
    pins.read(sink, 0)
    assert heard == [("gpio:17", 0), ("gpio:27", 1), ("gpio:27", 0)]


def test_a_show_waits_for_its_board_answers_three_kinds_of_trigger_and_stays_stopped(tmp_path):
    folder, maestro, osc = new_show(tmp_path / "show", "face"), Maestro(tmp_path / "tty"), free_udp_port()
    with closing(socket.create_server(("127.0.0.1", 0))) as probe:
        web = probe.getsockname()[1]
    keys = "{ time_s = 0, value = 0 }, { time_s = 30, value = 1 }"
    with (folder / "show.toml").open("a") as file:
        file.write(f"""
[[links]]
to = "maestro:{maestro.path}"
inputs = [5]
ports = [{{ number = 0, channel = "face.jawOpen", minimum = 1000, maximum = 2000 }}]

[playlist]
idle = "idle"
triggers = [
    {{ input = "http:/door bell", routine = "bell" }},
    {{ input = "osc:/go", routine = "go", interrupt = true, debounce_s = 60 }},
    {{ input = "board:5", routine = "mat", interrupt = true }},
]

[timeline]
markers = [
    {{ name = "idle", time_s = 0 }}, {{ name = "bell", time_s = 1 }},
    {{ name = "go", time_s = 2 }}, {{ name = "mat", time_s = 29 }},
]
layers = [{{ name = "jaw", clips = [{{ keys = {{ "face.jawOpen" = [{keys}] }} }}] }}]
""")
    flags = "--wait", "--power", "--input", f"osc:{osc}", "--input", f"http:{web}"
    with running(folder, "play", *flags) as show:
        said = []
        reader = threading.Thread(target=lambda: said.extend(map(str.strip, show.process.stdout)))
        reader.start()

        def plays(first_s, last_s):
            since = len(show.frames)
            wait_until(
                lambda: any(f.rolling and first_s <= f.position / 60 < last_s for f in show.frames[since:])
            )

        wait_until(lambda: any("is not plugged in" in line for line in said))
        assert not any(frame.rolling for frame in show.frames)
        with maestro:
            wait_until(lambda: show.get("status")["transport"]["lap"])
            assert max(frame.position for frame in show.frames) < 60
            url = f"http://127.0.0.1:{web}/door%20bell"
            assert (
                httpx.post(url, headers={"origin": "http://example.invalid"}, trust_env=False).status_code
                == 403
            )
            assert httpx.post(url[:-1], trust_env=False).status_code == 404
            assert httpx.post(url, trust_env=False).status_code == 204
            wait_until(lambda: any(frame.position >= 100 for frame in show.frames))
            plays(0, 1)
            SimpleUDPClient("127.0.0.1", osc).send_message("/go", 1)
            plays(2, 29)
            maestro.targets[5] = 1023
            wait_until(lambda: any(frame.position >= 29.5 * 60 for frame in show.frames))
            plays(0, 1)
            marotte("stop", folder)
            assert show.process.wait(60) == 3
        reader.join()
    assert [line for line in said if line.startswith("Playing")][1:] == [
        "Playing bell",
        "Playing go",
        "Playing mat",
    ]


def test_the_unit_keeps_a_name_as_text_and_gives_power_only_when_told(tmp_path, monkeypatch):
    folder = new_show(tmp_path / 'a "100%" $HOME\nExecStop=x', "empty")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    assert "enable --now" in marotte("service", folder, "--input", "osc:9000")
    (unit,) = tmp_path.glob("systemd/user/marotte-a-100-HOME-ExecStop-x.service")
    (command,) = (line for line in unit.read_text().splitlines() if line.startswith("Exec"))
    assert command.endswith(
        r'\x22100%%\x22 $$HOME\x0aExecStop=x" "--loop" "--wait" "--input" "osc:127.0.0.1:9000"'
    )
    assert "RestartPreventExitStatus=3" in unit.read_text()
    if analyzer := shutil.which("systemd-analyze"):
        environment = os.environ | {"XDG_RUNTIME_DIR": str(tmp_path)}
        done = subprocess.run(
            [analyzer, "--user", "verify", unit], capture_output=True, text=True, env=environment
        )
        assert (done.returncode, done.stderr) == (0, "")
    assert "End the name with .service" in refusal("service", folder, "-o", tmp_path / "unit", "--power")


def test_a_show_plays_without_a_triggers_missing_device_and_says_so(tmp_path):
    folder = new_show(tmp_path / "show", "hello")
    with (folder / "show.toml").open("a") as file:
        file.write('\n[playlist]\ngap_s = 0\ntriggers = [{ input = "gpio:17" }]\n')
    said = marotte("play", folder, "--seconds", 2.5)
    assert "Playing the timeline" in said and "Cannot listen on gpio:17" in said
