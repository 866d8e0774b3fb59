"""Importing, posing, sending and filming a layered character of 60 layers and over 10,000 triangles.

Usage: .venv/bin/python benchmarks/layered_art.py DANCE.bvh

It is the `artist` template's fox with ribbons added, saved as a PSD, and dancing while she talks.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import av
import msgspec
import numpy as np
from PIL import Image, ImageDraw
from psd_tools import PSDImage
from soft_bodies import TICK_S, triangles

import marotte
from marotte.edits.editor import open_show
from marotte.film.art import ShowArt
from marotte.formats.layered.layers import ArtLayer, LayeredArt
from marotte.formats.layered.reading import read_layers
from marotte.server.views.pictures import PictureDiffer
from marotte.templates.artist import ART, CUES

LAYERS = 60
FILM_S = 20


def character() -> LayeredArt:
    art = read_layers(ART)
    count = sum(each.pixels is not None and "pivot" not in each.name for each in art.root.family())
    for number in range(LAYERS - count):
        ImageDraw.Draw(image := Image.new("RGBA", (40, 300))).ellipse(
            (0, 0, 39, 299), f"hsl({20 * number},70%,60%)"
        )
        art.root.children.append(ArtLayer(f"Ribbon {number}", np.asarray(image), (650 + 26 * number, 1450)))
    return art


def save_psd(art: LayeredArt, path: Path) -> None:
    document = PSDImage.new("RGBA", (art.width, art.height))

    def add(layer: ArtLayer, parent: Any) -> None:
        if layer.pixels is None:
            made: Any = document.create_group(name=layer.name)
        else:
            made = document.create_pixel_layer(Image.fromarray(layer.pixels), layer.name, *layer.at[::-1])
        parent.append(made)
        made.visible = not layer.is_hidden
        for child in layer.children:
            add(child, made)

    for layer in art.root.children:
        add(layer, document)
    document.save(path)


def command_s(*words: object) -> float:
    began_s = time.perf_counter()
    subprocess.run([sys.executable, "-m", "marotte", *map(str, words)], check=True, capture_output=True)
    return time.perf_counter() - began_s


def report_posing(show: marotte.Show) -> None:
    body = open_show(show.folder).show.puppets["fox"].body
    poser, differ, baked = body.poser(ShowArt(show.folder)), PictureDiffer(), show.bake(end_s=8)
    times_s, counts, sizes = [], [], []
    for values in np.column_stack([baked[f"fox.{channel.name}"] for channel in body.actuators()]):
        began_s = time.perf_counter()
        drawing = poser.draw(values)
        times_s.append(time.perf_counter() - began_s)
        counts.append(triangles(drawing.root))
        sizes.append(len(msgspec.msgpack.encode(differ.root(drawing.root))) / 1000)
    taken_s, count, size = statistics.median(times_s), statistics.median(counts), statistics.mean(sizes[1:])
    print(f"Posing {count:,.0f} triangles: {taken_s * 1000:.1f} ms, {taken_s / TICK_S:.2f} of a tick")
    held = len(msgspec.msgpack.encode(differ.root(poser.draw(values).root)))
    print(f"To a browser: {sizes[0]:.0f} kB at first, {size:.0f} kB a frame, {held} B if still")


def main(home: Path, dance: Path) -> None:
    save_psd(character(), psd := home / "fox.psd")
    show = marotte.Show.new(home / "show")
    print(f"`marotte add`: {command_s('add', show.folder, psd):.1f} s")
    while show.duration_s < FILM_S:
        show.add(dance, at_s=show.duration_s)
    show.add(CUES)
    report_posing(show)
    taken_s = command_s("render", show.folder, "-o", film := home / "film.mp4", "--end", FILM_S)
    with av.open(str(film)) as container:
        video = container.streams.video[0]
        print(f"`marotte render` at {video.height}p: {video.frames / taken_s:.1f} frames a second")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MAROTTE_HOME"] = folder
        main(Path(folder), Path(sys.argv[1]))
