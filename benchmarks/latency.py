"""From OSC in to OSC out, through a real `marotte play`, beside a bare echo between two processes.

Usage: .venv/bin/python benchmarks/latency.py [SAMPLES]
"""

import os
import random
import socket
import struct
import subprocess
import sys
import tempfile
import time

import numpy as np
from pythonosc.osc_message_builder import build_msg

import marotte

_ADDRESS = "/marotte/face/cheekPuff"  # It has no physics, so what goes in comes out.
_ECHO = """
import socket, sys
udp = socket.socket(type=socket.SOCK_DGRAM)
udp.bind(("127.0.0.1", int(sys.argv[1])))
while True:
    udp.sendto(udp.recv(2000), ("127.0.0.1", int(sys.argv[2])))
"""


def bound() -> socket.socket:
    udp = socket.socket(type=socket.SOCK_DGRAM)
    udp.bind(("127.0.0.1", 0))
    return udp


def round_trip_ms(udp: socket.socket, port: int, value: float, patience_s: float) -> float | None:
    message = build_msg(_ADDRESS, value).dgram
    assert message.endswith(struct.pack(">f", value))
    start_s = time.perf_counter()
    udp.sendto(message, ("127.0.0.1", port))
    try:
        while (left_s := start_s + patience_s - time.perf_counter()) > 0:
            udp.settimeout(left_s)
            if message in udp.recv(2000):
                return (time.perf_counter() - start_s) * 1000
    except TimeoutError:
        pass
    return None


def measure(command: list[str], rate_hz: int, samples: int) -> list[float]:
    """`{in}` and `{out}` in the command become ports. Messages leave at random moments within a tick."""
    chance = random.Random(1)
    with bound() as udp:
        with bound() as probe:
            port = probe.getsockname()[1]
        filled = [
            part.replace("{in}", str(port)).replace("{out}", str(udp.getsockname()[1])) for part in command
        ]
        with subprocess.Popen(filled, stdout=subprocess.DEVNULL) as process:
            while round_trip_ms(udp, port, 0.5, 0.5) is None:
                pass
            time.sleep(1)
            times_ms = []
            for _ in range(samples):
                time.sleep(chance.uniform(0, 1 / rate_hz))
                times_ms.append(round_trip_ms(udp, port, chance.uniform(0.1, 0.9), 1) or 1000)
            process.terminate()
    return times_ms


def main(samples: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MAROTTE_HOME"] = folder
        show = marotte.Show.new(f"{folder}/show", "face")
        echo_ms = measure([sys.executable, "-c", _ECHO, "{in}", "{out}"], 240, samples)
        print(f"A bare echo: p50 {np.median(echo_ms):.2f} ms, p99 {np.percentile(echo_ms, 99):.2f} ms")
        for rate_hz in (60, 240):
            flags = ["--rate", str(rate_hz), "--input", "osc:127.0.0.1:{in}", "--link", "osc:127.0.0.1:{out}"]
            times_ms = measure(
                [sys.executable, "-m", "marotte", "play", str(show.folder), *flags], rate_hz, samples
            )
            p50, p99 = np.percentile(times_ms, [50, 99])
            over_ms = p99 - 1000 / rate_hz
            print(f"{rate_hz} Hz: p50 {p50:.2f} ms, p99 {p99:.2f} ms, which is one tick {over_ms:+.2f} ms")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1500)
