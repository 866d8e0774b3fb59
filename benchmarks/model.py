"""What an imported model costs a tick, and how soon the worst files are refused, in how much memory.

Usage: .venv/bin/python benchmarks/model.py MODEL
"""

import json
import os
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from marotte import Show
from marotte.document.assets import LibraryArt
from marotte.edits.editor import open_show
from marotte.playback.bake import bake

TICK_S = 1 / 60
TICKS = 300
MARKER = "@"


def glb(document: dict[str, Any], binary_bytes: int = 36) -> Iterator[bytes]:
    """One triangle, unless `document` says otherwise."""
    plain = {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}],
        "bufferViews": [{"buffer": 0, "byteLength": binary_bytes}],
        "buffers": [{"byteLength": binary_bytes}],
    }
    text = json.dumps(plain | document, separators=(",", ":")).encode()
    text = text.replace(f'"{MARKER}"'.encode(), b"[" * 200_000 + b"]" * 200_000)
    yield struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + binary_bytes, len(text), b"JSON") + text
    yield struct.pack("<I4s", binary_bytes, b"BIN")
    yield from (bytes(min(binary_bytes - start, 10**6)) for start in range(0, binary_bytes, 10**6))


def bad_files() -> Iterator[tuple[str, Iterator[bytes]]]:
    points = {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 2**32}
    yield "A count of four billion", glb({"accessors": [points]})
    yield "The same, in 250 MB", glb({"accessors": [points]}, 250_000_000)
    yield "250 MB, cut short", islice(glb({}, 250_000_000), 250)
    yield "300 MB", glb({}, 300_000_000)
    yield "A loop of 20,000 nodes", glb({"nodes": [{"children": [(n + 1) % 20_000]} for n in range(20_000)]})
    yield "290,000 nodes", glb({"nodes": [{}] * 290_000})
    yield "Brackets 200,000 deep", glb({"extras": MARKER})
    many = {"nodes": [{"mesh": 0}] * 4000, "accessors": [points | {"count": 900_000}]}
    yield "4,000 copies of 300,000 triangles", glb(many, 12 * 900_000)
    skin = {"nodes": [{"mesh": 0}] + [{}] * 19_000, "skins": [{"joints": [*range(19_000)]}]}
    yield "19,000 joints", glb(skin)


def refusal(show: Path, file: Path) -> tuple[float, float]:
    """Seconds and MB for the whole command."""
    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "marotte", "add", show, file], stderr=subprocess.PIPE)
    assert process.stderr
    said = process.stderr.read()
    if sys.platform != "linux":
        raise SystemExit("Memory is measured only on Linux.")
    _, status, usage = os.wait4(process.pid, 0)
    assert status and said.startswith(bytes(file)), said
    return time.perf_counter() - began, usage.ru_maxrss / 1000


def ticking(folder: Path, model: Path) -> None:
    Show.new(folder).add(model, puppet="it")
    opened = open_show(folder)
    poser = opened.show.puppets["it"].body.poser(LibraryArt(opened.library))
    columns = [opened.rig.index[f"it.{each.name}"] for each in opened.show.puppets["it"].body.actuators()]
    steps_s, poses_s = [], []
    for _ in range(5):
        began = time.perf_counter()
        frames = [frame for block in bake(opened, TICKS) for frame in block]
        steps_s.append(time.perf_counter() - began)
        for frame in frames:
            poser.draw(frame[columns].astype(float))
        poses_s.append(time.perf_counter() - began - steps_s[-1])
    for what, each_s in (("A step", min(steps_s) / TICKS), ("A pose", min(poses_s) / TICKS)):
        print(f"{what} of {len(columns)} actuators: {each_s * 1000:.2f} ms, {each_s / TICK_S:.2f} of a tick")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MAROTTE_HOME"] = folder
        show, file = Show.new(Path(folder, "empty")).folder, Path(folder, "bad.glb")
        file.write_bytes(b"")
        least_s = refusal(show, file)[0]
        print(f"An empty file: {least_s:.2f} s")
        for name, chunks in bad_files():
            with file.open("wb") as opened:
                opened.writelines(chunks)
            taken_s, peak_mb = refusal(show, file)
            print(f"{name}: {taken_s:.2f} s ({taken_s / least_s:.1f} times that), {peak_mb:.0f} MB")
        ticking(Path(folder, "show"), Path(sys.argv[1]))


if __name__ == "__main__":
    main()
