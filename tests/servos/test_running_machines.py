"""Real processes, and a Maestro on a pty."""

import os
import signal
import time
from contextlib import closing

import httpx
import numpy as np
import pytest
from devices import Dynamixels, Maestro
from running import marotte, new_show, refusal, running, wait_until, waving

from marotte.ipc.bus import Bus
from marotte.runtime.links.machine_messages import Jog

SPEED = 600
SERVO, SWITCH, PARK = 0, 1, 1200
PUPPET = """
body = { kind = "face" }
controls = { arm = {}, fog = {} }
bindings = [{ input = "osc:/panic", move = "stop" }]
"""


@pytest.fixture
def maestro(tmp_path):
    with Maestro(tmp_path / "tty") as device:
        yield device


@pytest.fixture
def folder(tmp_path, maestro):
    folder = new_show(tmp_path / "show", "empty")
    (folder / "puppets").mkdir(exist_ok=True)
    (folder / "puppets/p.toml").write_text(PUPPET)
    with (folder / "show.toml").open("a") as file:
        file.write(f"""
[[links]]
to = "maestro:{maestro.path}"
ports = [
    {{ number = 0, channel = "p.arm", minimum = 1000, maximum = 2000, park = {PARK}, speed = {SPEED} }},
    {{ number = 1, channel = "p.fog", kind = "switch", longest_on_s = 600 }},
]
""")
    return folder


def longest_step(path):
    return np.abs(np.diff([value for value in path if value])).max()


def is_on(maestro):
    return maestro.last(SWITCH) == 2000


def fog(show, maestro):
    """It is asked off first, since a switch that was cut stays off until then."""

    def puff():
        for value in (0, 1):
            show.command("touch", values={"p.fog": value})
            time.sleep(0.1)
        return is_on(maestro)

    wait_until(puff)


def wait_written(maestro, count=10):
    goal = len(maestro.values(SERVO)) + count
    wait_until(lambda: len(maestro.values(SERVO)) >= goal)


def wait_moving(maestro):
    was = maestro.last(SERVO)
    wait_until(lambda: abs(maestro.last(SERVO) - was) > 20)


def wait_still(maestro):
    wait_until(lambda: len(set(maestro.values(SERVO)[-20:])) == 1)
    return maestro.last(SERVO)


def test_nothing_that_dies_makes_a_servo_jump_or_leaves_a_switch_on(folder, maestro):
    link = f"link maestro:{maestro.path}"
    with running(folder) as show, waving(show.osc(), "p.arm"):
        show.command("play")
        show.wait_frames(30)
        assert not maestro.heard
        show.post("power", on=True)
        wait_until(lambda: maestro.last(SERVO))
        assert maestro.values(SERVO)[0] == PARK

        fog(show, maestro)
        for pid in show.pids.values():  # Ctrl+Z
            os.kill(pid, signal.SIGTSTP)
        wait_moving(maestro)
        os.kill(show.pids["engine"], signal.SIGSTOP)
        wait_until(lambda: not is_on(maestro))
        wait_still(maestro)
        show.kill("engine")
        wait_moving(maestro)

        fog(show, maestro)
        show.kill(link)
        wait_until(lambda: not is_on(maestro))
        wait_moving(maestro)

        fog(show, maestro)
        maestro.unplug()
        wait_until(lambda: any("not plugged in" in d["summary"] for d in show.get("status")["devices"]))
        maestro.targets.clear()  # It has lost its power, and cannot say where the servo is.
        maestro.plug_in()
        wait_until(lambda: not is_on(maestro))
        wait_moving(maestro)

        show.kill("server")
        wait_moving(maestro)
        wait_until(lambda: show.get("status"))
        fog(show, maestro)
        show.command("pause")
        wait_until(lambda: not is_on(maestro))

        show.command("play")
        fog(show, maestro)
        os.kill(show.pids["supervisor"], signal.SIGKILL)
        wait_until(lambda: maestro.last(SERVO) == 0)
    path = maestro.values(SERVO)
    assert (path[-2], path.count(0), is_on(maestro)) == (PARK, 1, False)
    # A frame or two may have been on the line when the cable came out.
    assert longest_step(path) <= 3 * SPEED / 30
    assert np.sort(np.abs(np.diff(path[:-1])))[-2] <= SPEED / 30 + 0.25


def test_stop_holds_from_a_button_or_with_the_server_dead_and_nothing_but_power_ends_that(folder, maestro):
    with running(folder) as show, waving(osc := show.osc(), "p.arm"):
        stop_url = show.get("status")["stop_url"]

        def start():
            show.post("power", on=False, clear_stop=True)
            wait_until(lambda: not show.get("status")["stopped"])
            show.post("power", on=True)
            show.command("play")
            fog(show, maestro)
            wait_moving(maestro)

        def stopped():
            wait_until(lambda: not is_on(maestro))
            return wait_still(maestro)

        start()
        wait_until(lambda: osc.send_message("/panic", []) or show.get("status")["stopped"])
        held = stopped()
        show.post("power", on=False, clear_stop=True)
        wait_written(maestro, 30)
        assert set(maestro.values(SERVO)[-45:]) == {held}

        start()
        os.kill(server := show.pids["server"], signal.SIGSTOP)
        httpx.post(stop_url, trust_env=False)
        held, since = stopped(), len(maestro.values(SERVO))
        os.kill(server, signal.SIGCONT)
        show.kill(f"link maestro:{maestro.path}")
        wait_written(maestro, 30)
    assert set(maestro.values(SERVO)[since:]) == {held}
    maestro.targets.clear()  # Its supply was off overnight.
    marotte("stop", "--clear", folder)
    marotte("play", folder, "--power", "--seconds", 0.1)
    assert longest_step(maestro.values(SERVO)) <= SPEED / 30 + 0.25


def test_a_servo_is_jogged_past_its_end_and_is_parked_when_its_link_is_removed(folder, maestro):
    to = f"maestro:{maestro.path}"
    with running(folder) as show, closing(Bus(show.run.ticket)) as bus:
        show.post("power", on=True)
        wait_until(lambda: maestro.last(SERVO) == 1000)
        bus.publish(Jog(to, SERVO, 900))
        bus.publish(Jog(to, SWITCH, 1))
        wait_until(lambda: maestro.last(SERVO) == 900 and is_on(maestro))
        show.edit("remove_link", to=to)
        wait_until(lambda: maestro.last(SERVO) == 0)
        assert (maestro.values(SERVO)[-2], is_on(maestro)) == (PARK, False)
    assert longest_step(maestro.values(SERVO)) <= SPEED / 30 + 0.25


def test_play_drives_the_skull_on_any_board_with_no_graphics_library(tmp_path, monkeypatch):
    skull = new_show(tmp_path / "skull", "skull")
    for library in ("skia", "moderngl"):
        (tmp_path / f"{library}.py").write_text("raise ImportError('Not on this machine.')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with Dynamixels(tmp_path / "tty", dict.fromkeys(range(1, 8), 2100)) as bus:
        marotte("play", skull, "--link", f"dynamixel:{bus.path}", "--power", "--seconds", 4)
        wait_until(lambda: not any(map(bus.is_stiff, bus.tables)))
    jaw = bus.values(1)
    assert (jaw[0], jaw[-1]) == (pytest.approx(2100, abs=30), 2048 - 102)
    assert np.ptp(jaw[len(jaw) // 3 :]) > 60
    assert all(np.ptp(bus.values(id)) > 20 and longest_step(bus.values(id)) < 115 for id in bus.tables)
    assert "never found" in refusal(
        "play", skull, "--power", "--link", f"maestro:{bus.path}", "--seconds", 0.1
    )
    assert "no servo link left" in refusal("play", skull, "--link", "maestro", "--link", "firmata")
