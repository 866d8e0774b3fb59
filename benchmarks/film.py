"""Times `marotte render` beside manim, Synfig, Blender's Workbench and encoding alone.

apt install synfig ffmpeg libcairo2-dev libpango1.0-dev pkg-config python3-dev
uv venv ../manim && uv pip install --python ../manim "manim>=0.22"
uv venv --python 3.11 ../blender && uv pip install --python ../blender "bpy>=5"
python benchmarks/film.py FOLDER --manim ../manim/bin/python --blender ../blender/bin/python --synfig

FOLDER gets the shows, the films, and a picture of each film's middle frame. A peer may be left out.
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from pathlib import Path

import av
import film_peers
import numpy as np
from film_cases import BACKDROP, FPS, curves_show, face_show, model_show
from film_peers import Pipeline
from numpy.typing import NDArray
from PIL import Image

from marotte.edits.editor import open_show
from marotte.film.art import ShowArt
from marotte.film.encoders.movie import to_frame
from marotte.film.skia_painter import paint
from marotte.picture.drawing import hex_color
from marotte.playback.bake import Sampling, bake_at
from marotte.stage.composition import Composition

HELD_FRAMES = 300  # In memory at once, for encoding alone.


def cpu_s() -> float:
    return sum(os.times()[:4])


def timed(film: Path, pipeline: Pipeline, frames: int) -> tuple[float, NDArray[np.int_]]:
    """Seconds for the whole command, from its start, and its film's middle frame."""
    began_s, began_cpu_s = time.perf_counter(), cpu_s()
    processes: list[subprocess.Popen[bytes]] = []
    for command in pipeline:
        source = processes[-1].stdout if processes else subprocess.DEVNULL
        sink = subprocess.DEVNULL if command is pipeline[-1] else subprocess.PIPE
        processes.append(subprocess.Popen([*map(str, command)], stdin=source, stdout=sink))
    if any(process.wait() for process in reversed(processes)):
        sys.exit(f"{film.name} failed.")
    taken_s = time.perf_counter() - began_s
    report(film.stem, frames, taken_s, cpu_s() - began_cpu_s, film.stat().st_size)
    with av.open(str(film)) as container:
        assert container.streams.video[0].frames == frames, container.streams.video[0].frames
        middle = next(islice(container.decode(video=0), frames // 2, None)).to_ndarray(format="rgb24")
    Image.fromarray(middle).save(film.with_suffix(".png"))
    return taken_s, middle.astype(int)


def report(name: str, frames: int, taken_s: float, used_s: float, size: int) -> None:
    print(f"{name}: {taken_s:.1f} s, {frames / taken_s:.1f} fps, {used_s:.1f} s of CPU, {size / 1e6:.1f} MB")


def ours(show: Path, size: str, seconds: float) -> tuple[float, NDArray[np.int_]]:
    film = show.with_name(f"{show.name}-marotte.mp4")
    command = [sys.executable, "-m", "marotte", "render", show, "-o", film, "--size", size, "--end", seconds]
    return timed(film, [command], round(seconds * FPS))


def encode_alone(show: Path, size_px: tuple[int, int], seconds: float, our_s: float) -> None:
    """Of the same frames, already in memory as YUV, with x264 on every core, and no sound or start-up."""
    opened, count = open_show(show), round(seconds * FPS)
    staging, backdrop = (
        Composition(opened.show, opened.rig, ShowArt(show), *size_px),
        opened.show.stage.backdrop,
    )
    rows = (row for _, block in bake_at(opened, Sampling(0, Fraction(FPS), count)) for row in block)
    frames = (to_frame("yuv420p", paint(staging(row), *size_px, hex_color(backdrop))) for row in rows)
    taken_s, used_s, size = 0.0, 0.0, 0
    while held := [*islice(frames, HELD_FRAMES)]:
        began_s, began_cpu_s = time.perf_counter(), cpu_s()
        size += sum(packet.size for packet in _encoded(held))
        taken_s, used_s = taken_s + time.perf_counter() - began_s, used_s + cpu_s() - began_cpu_s
        held.clear()
    report(f"{show.name}, encoding alone", count, taken_s, used_s, size)
    print(f"  Marotte takes {our_s / taken_s:.2f} times that")


def _encoded(frames: list[av.VideoFrame]) -> Iterator["av.Packet[av.VideoStream]"]:
    codec = av.CodecContext.create("libx264", "w")
    codec.width, codec.height, codec.pix_fmt = frames[0].width, frames[0].height, "yuv420p"
    codec.framerate, codec.time_base, codec.thread_type = Fraction(FPS), Fraction(1, FPS), "AUTO"
    codec.options = {"preset": "veryfast", "crf": "18"}
    for number, frame in enumerate(frames):
        frame.pts = number
        yield from codec.encode(frame)
    yield from codec.encode(None)


def curves(folder: Path, seconds: float, manim: str | None, has_synfig: bool) -> None:
    blobs, films = curves_show(folder / "curves", seconds), {}
    if manim:
        films[folder / "curves-manim.mp4"] = film_peers.manim(
            manim, folder / "curves-manim.mp4", seconds, blobs
        )
    if has_synfig:
        films[folder / "curves-synfig.mp4"] = film_peers.synfig(folder / "curves-synfig.mp4", seconds, blobs)
    our_s, our_frame = ours(folder / "curves", "1920x1080", seconds)
    for film, pipeline in films.items():
        taken_s, frame = timed(film, pipeline, round(seconds * FPS))
        error = abs(frame - our_frame).mean() / 255
        print(f"  Marotte is {taken_s / our_s:.1f} times as fast. The frames differ by {error:.1%}")
    encode_alone(folder / "curves", (1920, 1080), seconds, our_s)


def model(folder: Path, seconds: float, blender: str | None) -> None:
    anemone = model_show(folder / "model", seconds)
    our_s, our_frame = ours(folder / "model", "1280x720", seconds)
    for smoothing in ("5", "FXAA") if blender else ():  # Marotte takes 4 samples a pixel.
        film = folder / f"model-blender-{smoothing}.mp4"
        pipeline = film_peers.blender(str(blender), film, seconds, anemone, smoothing)
        taken_s, frame = timed(film, pipeline, round(seconds * FPS))
        a, b = (abs(each - [*bytes.fromhex(BACKDROP[1:])]).max(axis=2) > 16 for each in (our_frame, frame))
        overlap = (a & b).sum() / (a | b).sum()
        print(f"  Marotte is {taken_s / our_s:.1f} times as fast. The silhouettes overlap by {overlap:.1%}")
    encode_alone(folder / "model", (1280, 720), seconds, our_s)


def face(folder: Path, seconds: float) -> None:
    face_show(folder / "face", seconds)
    our_s, _ = ours(folder / "face", "1920x1080", seconds)
    encode_alone(folder / "face", (1920, 1080), seconds, our_s)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="A new one.")
    parser.add_argument("--manim", metavar="PYTHON")
    parser.add_argument("--blender", metavar="PYTHON")
    parser.add_argument("--synfig", action="store_true")
    parser.add_argument(
        "--seconds", type=float, nargs=3, default=(6, 4, 14), help="Of each film. 0 skips it."
    )
    given = parser.parse_args()
    (folder := given.folder.absolute()).mkdir()
    os.environ["MAROTTE_HOME"] = str(folder / "home")
    curves_s, model_s, face_s = given.seconds
    if curves_s:
        curves(folder, curves_s, given.manim, given.synfig)
    if model_s:
        model(folder, model_s, given.blender)
    if face_s:
        face(folder, face_s)
    shutil.rmtree(folder / "home", ignore_errors=True)


if __name__ == "__main__":
    main()
