"""A tick of eight Godettes, and a film of a lit shot beside Blender's Workbench.

uv venv --python 3.11 ../blender && uv pip install --python ../blender "bpy>=5"
python benchmarks/world.py FOLDER [--blender ../blender/bin/python]

FOLDER gets the shows, the films, and a picture of each film's middle frame.
"""

import argparse
import time
from pathlib import Path

import film_peers
from film import ours, timed
from film_cases import FPS

from marotte import Show
from marotte.edits.editor import open_show
from marotte.film.art import ShowArt
from marotte.picture.scene import Scene
from marotte.picture.world import WorldView
from marotte.playback.bake import bake
from marotte.stage.composition import Composition

SAMPLES = Path(__file__).parents[2] / "shared" / "samples"
TICKS = 300
FILM_S = 10
TRIANGLES = 150_000


def walkers(folder: Path, count: int) -> Show:
    """Each walks, so that her footsteps, her legs' inverse kinematics and her springs are all at work."""
    (show := Show.new(folder)).add(SAMPLES / "vrm" / "Godette_vrm_v4.vrm", puppet="g0")
    show.edit("enter_world")
    for number in range(1, count):
        show.edit("duplicate_puppet", puppet="g0", name=f"g{number}")
    for number in range(count):
        x = number - (count - 1) / 2
        show.edit("block_puppet", puppet=f"g{number}", x=x, z=-3)
        show.edit("walk_to", puppet=f"g{number}", to=(x, 0, 2), at_s=0, length_s=FILM_S)
    return show


def report_ticks(folder: Path) -> None:
    for count in (1, 8):
        opened = open_show(walkers(folder / f"cast-{count}", count).folder)
        began_s = time.process_time()
        for _ in bake(opened, TICKS):
            pass
        taken_s = (time.process_time() - began_s) / TICKS
        print(f"{count} walking: {1000 * taken_s:.2f} ms, {60 * taken_s:.2f} of a tick")


def triangles(show: Show) -> int:
    opened = open_show(show.folder)
    drawing = Composition(opened.show, opened.rig, ShowArt(show.folder), 16, 9)(next(bake(opened, 1))[0])
    [view] = getattr(drawing.root.children[0], "children", ())
    assert isinstance(view, WorldView)
    scenes = (each.content for each in view.members if isinstance(each.content, Scene))
    return sum(len(mesh.triangles) for scene in scenes for mesh in scene.model.meshes)


def report_film(folder: Path, blender: str | None) -> None:
    """Two walkers and a crypt, and then as many pumpkins as make up the triangles."""
    show, halloween = walkers(folder / "shot", 2), SAMPLES / "sets" / "halloween"
    show.add(halloween / "crypt.gltf", place=(0, 0, -12))
    before = triangles(show)
    show.add(halloween / "pumpkin_orange_jackolantern.gltf", puppet="pumpkin", place=(0, 0, -5))
    show.edit("stand_puppet", puppet="pumpkin", scale=0.3)
    for number in range((TRIANGLES - before) // (triangles(show) - before)):
        show.edit("duplicate_puppet", puppet="pumpkin", name=f"pumpkin-{number}")
        show.edit(
            "stand_puppet",
            puppet=f"pumpkin-{number}",
            at=(0.6 * (number % 16) - 4.5, 0, -4 - number // 16 * 0.5),
        )
    show.edit("light_world", preset="dusk")
    show.edit("aim_shot", target=(0, 1, 0), distance_m=7)
    print(f"{triangles(show):,} triangles")
    our_s, _ = ours(show.folder, "1280x720", FILM_S)
    if blender:
        show.export(file := folder / "shot.glb", fps=FPS, end_s=FILM_S)
        film = folder / "shot-blender.mp4"
        taken_s, _ = timed(
            film, film_peers.blender(blender, film, FILM_S, {"file": str(file)}, "5"), FILM_S * FPS
        )
        print(f"  Marotte is {taken_s / our_s:.1f} times as fast")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--blender", help="A Python that has bpy.")
    arguments = parser.parse_args()
    report_ticks(arguments.folder)
    report_film(arguments.folder, arguments.blender)
