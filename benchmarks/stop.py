"""From a studio's STOP to braking on a Maestro's line, with the server frozen, beside a bare HTTP request.

Usage: .venv/bin/python benchmarks/stop.py [SAMPLES]
"""

import os
import random
import re
import select
import signal
import subprocess
import sys
import tempfile
import threading
import time
import tty
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np

import marotte
from marotte.ipc.http_client import Client

assert sys.platform != "win32", "It needs a pty."

_SPEED, _ACCELERATION, _TICK_MS = 1000, 5000, 1000 / 60
_FRAME = re.compile(rb"\x84\x00(..)\x84\x01(..)", re.S)
_LINK = f"""
[[links]]
to = "simulated"
[[links.ports]]
number = 0
channel = "face.cheekPuff"
minimum = 500
maximum = 2500
speed = {_SPEED}
acceleration = {_ACCELERATION}
[[links.ports]]
number = 1
channel = "face.tongueOut"
kind = "switch"
"""

Heard = list[tuple[float, float, bool]]  # When, the servo's pulse, and whether the switch is on.


def listen(line: int, heard: Heard) -> None:
    while select.select([line], [], [])[0]:
        now_s = time.perf_counter()
        for servo, switch in _FRAME.findall(os.read(line, 4096)):
            heard.append((now_s, (servo[0] | servo[1] << 7) / 4, switch[1] >= 6000 >> 7))


def post(url: str) -> None:
    with closing(HTTPConnection(urlsplit(url).netloc)) as connection:
        connection.request("POST", urlsplit(url).path)
        connection.getresponse()


def one_stop(client: Client, heard: Heard, server_pid: int) -> tuple[float, float]:
    """The delay in ms, and how far the servo went on from the frame before the request, in µs."""
    client.post("power", on=False, clear_stop=True)
    while (status := client.get("status"))["stopped"]:
        time.sleep(0.01)
    client.post("power", on=True)
    client.post("commands", type="play")
    for value, wait_s in ((0, 3.0), (1, 0.6 + random.uniform(0, 0.1))):
        client.post("commands", type="touch", values={"face.cheekPuff": value, "face.tongueOut": value})
        time.sleep(wait_s)
    os.kill(server_pid, signal.SIGSTOP)
    (_, from_us, is_on), first, asked_s = heard[-1], len(heard), time.perf_counter()
    assert is_on
    post(status["stop_url"])
    time.sleep(0.5)
    os.kill(server_pid, signal.SIGCONT)
    braked_s = next(time_s for time_s, _, is_on in heard[first:] if not is_on)
    return (braked_s - asked_s) * 1000, heard[-1][1] - from_us


def main(samples: int, folder: Path) -> None:
    os.environ["MAROTTE_HOME"] = str(folder)
    show = marotte.Show.new(folder / "show", "face").folder
    with (show / "show.toml").open("a") as file:
        file.write(_LINK)
    line, far_end = os.openpty()
    tty.setraw(far_end)
    heard: Heard = []
    threading.Thread(target=listen, args=(line, heard), daemon=True).start()
    command = [sys.executable, "-m", "marotte"]
    flags = ["--no-browser", "--link", f"maestro:{os.ttyname(far_end)}"]
    with subprocess.Popen([*command, "studio", show, *flags], stdout=subprocess.PIPE, text=True) as studio:
        try:
            assert studio.stdout
            client = Client(studio.stdout.readline().split()[-1])
            status = subprocess.check_output([*command, "status", show], text=True)
            server_pid = int(re.findall(r"server (\d+)", status)[0])
            delays_ms, runs_us = np.array([one_stop(client, heard, server_pid) for _ in range(samples)]).T
            refused, began_s = client.get("status")["stop_url"] + "x", time.perf_counter()
            for _ in range(50):
                post(refused)
            print(f"A bare request: {(time.perf_counter() - began_s) / 50 * 1000:.1f} ms")
        finally:
            studio.terminate()
    for name, delay_ms in (("median", np.median(delays_ms)), ("worst", delays_ms.max())):
        print(
            f"STOP to the first braking frame, {name}: {delay_ms:.1f} ms, or {delay_ms / _TICK_MS:.2f} ticks"
        )
    least_us = _SPEED**2 / 2 / _ACCELERATION
    print(
        f"It went on for {runs_us.min():.0f} to {runs_us.max():.0f} µs. Braking alone takes {least_us:.0f}."
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 40, Path(scratch))
