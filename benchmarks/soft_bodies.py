"""Posing a soft cartoon against a tick, and how near proposed joints are to those in labelled drawings.

Usage: .venv/bin/python benchmarks/soft_bodies.py [FOLDER]
FOLDER has drawings in AnimatedDrawings' form: NAME.png, with its joints in NAME.yaml.
tests/cartoons/doodles.py writes a folder of made-up ones.
"""

import os
import re
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

import marotte
from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.cartoon.edits.common import cartoon_of, changed_body
from marotte.edits.editor import open_show
from marotte.film.art import ShowArt
from marotte.motion.channel import rests_of
from marotte.picture.drawing import Group, Node, WarpedImage

TICK_S = 1 / 60
LIMB_JOINTS = {
    "shoulder": "UpperArm", "elbow": "LowerArm", "hand": "Hand",
    "hip": "UpperLeg", "knee": "LowerLeg", "foot": "Foot",
}  # fmt: skip


def added(path: Path, home: Path) -> tuple[CartoonBody, ShowArt]:
    show = marotte.Show.new(home / path.stem)
    show.add(path)
    [puppet] = open_show(show.folder).show.puppets.values()
    return cartoon_of(puppet), ShowArt(show.folder)


def triangles(node: Node) -> int:
    if isinstance(node, Group):
        return sum(map(triangles, node.children))
    return len(node.mesh.triangles) if isinstance(node, WarpedImage) else 0


def report_posing(home: Path) -> None:
    """Two copies of one figure, since a picture has about 6,000 triangles at most. Every bone moves."""
    pen = ImageDraw.Draw(image := Image.new("RGBA", (1200, 1400)))
    pen.ellipse((450, 50, 750, 350), "tan")
    pen.rectangle((430, 340, 770, 850), "blue")
    for side in (-1, 1):
        pen.line([(600 + 130 * side, 420), (600 + 550 * side, 600)], "tan", 100)
        pen.line([(600 + 90 * side, 800), (600 + 220 * side, 1350)], "brown", 130)
    image.save(home / "figure.png")
    body, art = added(home / "figure.png", home)
    [picture] = body.pictures.values()
    twin = replace(picture, elements=(replace(picture.elements[0], id=2),))
    body = changed_body(body, pictures={"one": picture, "two": twin})
    poser, channels, times_s = body.poser(art), body.actuators(), []
    spreads = np.array([60 if c.unit == "°" else 0.2 * (c.unit == "×") for c in channels])
    for values in rests_of(channels) + spreads * np.random.default_rng(0).uniform(
        -1, 1, (300, len(channels))
    ):
        start_s = time.perf_counter()
        drawing = poser.draw(values)
        times_s.append(time.perf_counter() - start_s)
    taken_s = statistics.median(times_s)
    print(f"{triangles(drawing.root):,} triangles: {taken_s * 1000:.2f} ms, {taken_s / TICK_S:.2f} of a tick")
    print(f"Meshing them, at the first bend: {times_s[0] * 1000:.0f} ms")


def joint_errors(labels: Path, home: Path) -> list[float]:
    """In heights of the figure. Empty unless all four limbs are found.

    An arm is compared with the nearest of the labelled arms on its side.
    """
    text = labels.read_text("utf-8")
    true = {n: complex(int(x), int(y)) for x, y, n in re.findall(r"- (\d+)\s+- (\d+)\s+name: (\w+)", text)}
    height, body = int(re.findall(r"height: (\d+)", text)[0]), added(labels.with_suffix(".png"), home)[0]
    if any(side + bone not in body.bones for side in ("left", "right") for bone in LIMB_JOINTS.values()):
        return []
    errors = []
    for side in ("left", "right"):
        for joints in ([*LIMB_JOINTS][:3], [*LIMB_JOINTS][3:]):
            ours = np.array([complex(*body.bones[side + LIMB_JOINTS[joint]].start) for joint in joints])
            numbers = [n for n in ("", "1", "2", "3") if f"{side}_{joints[0]}{n}" in true]
            gaps = (np.abs(ours - [true[f"{side}_{joint}{n}"] for joint in joints]) for n in numbers)
            errors += [*min(gaps, key=sum) / height]
    return errors


def report_joints(paths: list[Path], home: Path) -> None:
    found, times_s = [], []
    for path in paths:
        start_s = time.perf_counter()
        if errors := joint_errors(path, home):
            found.append(errors)
            print(
                f"{path.stem}: joints are {np.mean(errors):.1%} of its height out, at worst {max(errors):.1%}"
            )
        else:
            print(f"{path.stem}: its four limbs were not found")
        times_s.append(time.perf_counter() - start_s)
    near = sum(np.mean(errors) < 0.06 and max(errors) < 0.15 for errors in found)
    print(f"Of {len(paths)}, {len(found)} have four limbs, and {near} a mean under 6% and none 15% out")
    print(f"The median of their means is {np.median([*map(statistics.mean, found)] or [0]):.1%}")
    print(f"Adding one takes {statistics.median(times_s):.1f} s, and at most {max(times_s):.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MAROTTE_HOME"] = folder
        report_posing(Path(folder))
        if sys.argv[1:]:
            report_joints(sorted(Path(sys.argv[1]).glob("*.yaml")), Path(folder))
