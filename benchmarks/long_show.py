"""An hour of 256 channels in 20 layers: opening, seeking, baking and memory.

Usage: .venv/bin/python benchmarks/long_show.py [CHANNELS_A_LAYER]

Each layer lasts the hour. With the default of 64, five lie over each channel, and the takes fill 1.1 GB.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import psutil

import marotte
from marotte.document.takes import TakeWriter
from marotte.edits.editor import Editor, open_show
from marotte.ipc.bus import Bus
from marotte.ipc.connection import wait_for
from marotte.ipc.datagrams import FrameAssembler, udp_socket
from marotte.ipc.http_client import Client
from marotte.ipc.messages import FrameListener
from marotte.ipc.run_state import Run, RunState
from marotte.playback.bake import bake

RATE_HZ, HOUR_S, LAYERS, CHANNELS = 60, 3600, 20, 256
_CHUNK_TICKS = 9  # As the recorder writes them.


def build(folder: Path, width: int) -> None:
    """Four of the stock faces, with all their mixes and springs. Every other layer adds."""
    show = marotte.Show.new(folder, "face")
    for _ in range(3):
        show.edit("add_puppet")
    channels = show.channels[:CHANNELS]
    (folder / "takes").mkdir()
    for layer in range(LAYERS):
        with closing(TakeWriter(folder / "takes" / f"layer-{layer}.take", RATE_HZ)) as writer:
            for track in range(width):
                writer.add_track(channels[(layer * CHANNELS // LAYERS + track) % CHANNELS])
            ticks = np.arange(HOUR_S * RATE_HZ, dtype=np.float32)[:, None]
            values = 0.2 + 0.2 * np.sin(ticks / 40 + np.arange(width, dtype=np.float32) + layer)
            driven = np.ones((_CHUNK_TICKS, width), bool)
            for first in range(0, len(values), _CHUNK_TICKS):
                writer.append(values[first : first + _CHUNK_TICKS].astype(np.float32), driven)
            writer.commit()
    Editor(folder).adopt_takes()
    for layer in range(1, LAYERS, 2):
        show.edit("change_layer", layer=f"layer-{layer}", mode="add", weight=0.5)


def seeks_ms(run: Run) -> list[float]:
    """From the request to the first frame at the new place."""
    client, bus, udp, frames = (
        Client(run.url),
        Bus(run.ticket),
        udp_socket(),
        FrameAssembler(run.ticket.secret),
    )
    bus.publish(FrameListener(udp.getsockname()[1]))
    chance, times_ms = random.Random(1), []
    for _ in range(100):
        time.sleep(chance.uniform(0, 0.2))
        tick, start_s = chance.randrange(HOUR_S * RATE_HZ), time.perf_counter()
        client.post("commands", type="seek", position_s=tick / RATE_HZ)
        while (frame := frames.newest(udp)) is None or frame.position != tick:
            wait_for([], 1, udp)
        times_ms.append((time.perf_counter() - start_s) * 1000)
    client.post("commands", type="play")
    time.sleep(10)
    return times_ms


def peak_mb(pid: int) -> float:
    """Linux keeps the peak. Elsewhere it is what the process has now."""
    status = Path(f"/proc/{pid}/status")
    if status.exists():
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) / 1000
    return float(psutil.Process(pid).memory_info().rss / 1e6)


@contextmanager
def started(folder: Path) -> Iterator[subprocess.Popen[bytes]]:
    command = [sys.executable, "-m", "marotte", "studio", str(folder), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as studio:
        try:
            assert studio.stdout and studio.stdout.readline()
            yield studio
        finally:
            studio.terminate()


def opening_s(folder: Path) -> float:
    """From the command until every part that plays the show is at work."""
    start_s = time.perf_counter()
    with started(folder):
        return time.perf_counter() - start_s


def main(folder: Path, width: int) -> None:
    subprocess.run([sys.executable, __file__, "build", str(folder), str(width)], check=True)
    empty = marotte.Show.new(folder.with_name("empty")).folder
    starts_s = np.array([[opening_s(folder), opening_s(empty)] for _ in range(7)])
    (median_s, empty_s), worst_s = np.median(starts_s, axis=0), starts_s[:, 0].max()
    print(f"It opens in {median_s:.2f} s (at worst {worst_s:.2f}), and an empty show in {empty_s:.2f} s.")
    with started(folder) as studio:
        run = RunState(folder).running()
        assert run
        times_ms = seeks_ms(run)
        print(f"A seek takes {np.median(times_ms):.0f} ms, and at worst {max(times_ms):.0f} ms.")
        pids = [studio.pid, *(child.pid for child in psutil.Process(studio.pid).children())]
        print(f"The largest of its {len(pids)} processes has had {max(map(peak_mb, pids)):.0f} MB.")
    start_s = time.perf_counter()
    ticks = sum(map(len, bake(open_show(folder), HOUR_S * RATE_HZ)))
    bake_s = time.perf_counter() - start_s
    speed, memory_mb = ticks / RATE_HZ / bake_s, peak_mb(os.getpid())
    print(f"It bakes in {bake_s:.1f} s, {speed:.0f} times as fast as it plays, in {memory_mb:.0f} MB.")


if __name__ == "__main__":
    if sys.argv[1:2] == ["build"]:  # In a process of its own, so that it does not count as the bake's memory.
        build(Path(sys.argv[2]), int(sys.argv[3]))
    else:
        with tempfile.TemporaryDirectory() as home:
            os.environ["MAROTTE_HOME"] = home
            main(Path(home, "show"), int(sys.argv[1]) if sys.argv[1:] else 64)
