"""Small 3D puppets, for the tests of painters and exports."""

import msgspec
import numpy as np
import tomlkit
from PIL import Image

from marotte import Show
from marotte.bodies.skeleton.body import SkeletonBody
from marotte.bodies.skeleton.parts import Feature, Joint
from marotte.bodies.skeleton.poser import SkeletonPoser
from marotte.edits.editor import open_show
from marotte.film.art import ShowArt

FACE = (
    Feature("eye", (0.08, 0.95, 0.2), size=0.12),
    Feature("eye", (-0.08, 0.95, 0.2), size=0.12),
    Feature("mouth", (0, 0.82, 0.2), size=0.14),
)
# Names that a format could take for a number, a keyword or each other.
JOINTS = {
    "End": Joint((0, 0.12, 0)),
    "1": Joint((0, 0.65, 0), "End", girths=(0.16, 0.1), color="#ffffff", texture="checks.png"),
    "tête": Joint((0, 1.15, 0), "1", cover="ball", girths=(0.22, 0.22), features=FACE),
    "upper arm": Joint((0.4, 0.65, 0), "1", girths=(0.05, 0.05), color="#3070d0"),
    "upper_arm": Joint((0.8, 0.65, 0), "upper arm", girths=(0.05, 0.05), color="#3070d0"),
    "ball": Joint((-0.4, 0, 0.2)),
    "top": Joint((-0.4, 0.25, 0.2), "ball", cover="ball", girths=(0.12, 0.12), color="#d03030"),
}
POSE = {"heading": 20, "jawOpen": 0.7, "upper_arm.extend.y": 70, "tête.twist": -15}


def add_figurine(show, name="it"):
    """It has two roots, a texture and a face, and does nothing by itself."""
    checks = np.indices((64, 64)).sum(axis=0) // 16 % 2
    pixels = np.array([(250, 200, 40, 255), (20, 120, 90, 255)], np.uint8)[checks]
    pixels[:12] = 0
    (show.folder / "assets").mkdir(exist_ok=True)
    Image.fromarray(pixels).save(show.folder / "assets" / "checks.png")
    write_puppet(show.folder, name, SkeletonBody(joints=JOINTS))
    return show


def write_puppet(folder, name, body):
    def without_nulls(value):
        if not isinstance(value, dict):
            return value
        return {key: without_nulls(inner) for key, inner in value.items() if inner is not None}

    (folder / "puppets").mkdir(exist_ok=True)
    text = tomlkit.dumps({"body": without_nulls(msgspec.to_builtins(body))})
    (folder / "puppets" / f"{name}.toml").write_text(text, "utf-8")


def figurine_show(folder):
    return add_figurine(Show.new(folder, "empty"))


def poser_in(show, name="it"):
    return SkeletonPoser(open_show(show.folder).show.puppets[name].body, ShowArt(show.folder))


def posed(poser, values=POSE):
    frame = poser.rest.copy()
    frame[[poser.index[name] for name in values]] = [*values.values()]
    return poser.draw(frame)
