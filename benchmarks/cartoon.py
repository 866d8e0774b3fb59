"""Posing a large cartoon against a tick, and the cost of a frame at both ends of a very long script.

Usage: .venv/bin/python benchmarks/cartoon.py
"""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import marotte
from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.cartoon.parts import Element, Picture
from marotte.bodies.cartoon.poser import CartoonPoser
from marotte.edits.editor import open_show
from marotte.film.art import ShowArt
from marotte.motion.drivers.arbiter import Arbiter
from marotte.motion.state import State
from marotte.motion.step import step
from marotte.picture.art import BlankArt
from marotte.playback.clips import duration_s, mixdown
from marotte.stage.composition import Composition

ELEMENTS = 2000
STEPS = 100_000
TICK_S = 1 / 60
COLORS = ("#f4f1ea", "#d9483f")


def vector(number: int, color: str = COLORS[0]) -> Element:
    return Element(number, by=(1.0, number % 3 - 1.0), color=color, offers=("angle", "length"))


def stroke(number: int) -> Element:
    return Element(number, "path", path="M 0 0 C 5 9 9 5 14 14")


CARTOONS: dict[str, Callable[[int], Element]] = {
    "Vectors, all with channels": vector,
    "The same, each in another colour": lambda n: vector(n, COLORS[n % 2]),
    "Vectors and strokes by turns": lambda n: vector(n) if n % 2 else stroke(n),
}


def posing_s(element: Callable[[int], Element]) -> float:
    """With every channel changing in every frame, so that everything moves."""
    body = CartoonBody(pictures={"p": Picture(elements=tuple(map(element, range(1, ELEMENTS + 1))))})
    poser, times_s = CartoonPoser(body, BlankArt()), []
    for values in np.random.default_rng(0).random((200, len(poser.rest))):
        start_s = time.perf_counter()
        poser.draw(values)
        times_s.append(time.perf_counter() - start_s)
    return statistics.median(times_s)


def frames_s(folder: Path) -> tuple[float, float]:
    """Mixing down, stepping and posing, in the first and the last minute. Each is timed twice, by turns."""
    show = marotte.Show.new(folder, "little-man")
    show.edit("set_script", name="stroll", text="walk\n" * (STEPS // 5))
    opened, ticks = open_show(folder), 3600
    mixer, staging = mixdown(opened), Composition(opened.show, opened.rig, ShowArt(folder), 1920, 1080)

    def frame_s(first_tick: int) -> float:
        arbiter, state, stretch = (
            Arbiter(opened.rig),
            State.at_rest(opened.rig),
            mixer.stretch(first_tick - 1, 1),
        )
        start_s = time.perf_counter()
        for tick in range(first_tick, first_tick + ticks):
            stretch = mixer.stretch(tick, 15, stretch) if (tick - first_tick) % 15 == 0 else stretch
            staging(step(opened.rig, state, arbiter.advance(stretch, tick), tick))
        return (time.perf_counter() - start_s) / ticks

    last_tick = int(duration_s(opened.show, opened.library) * 60) - ticks
    first_s, last_s = np.min([[frame_s(1), frame_s(last_tick)] for _ in range(2)], axis=0)
    return first_s, last_s


if __name__ == "__main__":
    for name, element in CARTOONS.items():
        taken_s = posing_s(element)
        print(f"{name}: {taken_s * 1000:.2f} ms, {taken_s / TICK_S:.2f} of a tick")
    with tempfile.TemporaryDirectory() as home:
        os.environ["MAROTTE_HOME"] = home
        first_s, last_s = frames_s(Path(home, "show"))
    print(f"A frame of {STEPS:,} steps: {first_s * 1e6:.0f} µs at the start,", end=" ")
    print(f"and {last_s / first_s:.2f} times that at the end")
