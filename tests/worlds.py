"""Plain things to stand in a world, and ways to see one."""

import numpy as np
from PIL import Image

from marotte.edits.editor import open_show
from marotte.film.art import ShowArt
from marotte.film.skia_painter import paint
from marotte.formats.gltf.writing import write_glb
from marotte.picture.scene import Material, Mesh, Model, SceneNode
from marotte.playback.bake import bake
from marotte.stage.composition import Composition

SIZE_PX = 320, 180


def box_model(color, size=(1, 1, 1), **material):
    """It stands on its origin."""
    positions, normals = [], []
    for axis in range(3):
        for side in (1, -1):
            normal, across, up = (
                side * np.eye(3)[axis],
                np.eye(3)[(axis + 1) % 3],
                side * np.eye(3)[(axis + 2) % 3],
            )
            positions += [(normal + a * across + b * up) / 2 for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
            normals += [normal] * 4
    mesh = Mesh(
        ((np.array(positions) + np.array([0, 0.5, 0])) * size).astype(np.float32),
        np.array(normals, np.float32),
        (np.arange(6)[:, None, None] * 4 + [[0, 1, 2], [0, 2, 3]]).reshape(-1, 3).astype(np.uint32),
        np.zeros((24, 4), np.uint16),
        np.tile(np.float32([1, 0, 0, 0]), (24, 1)),
        Material(color, **material),
        np.tile(np.float32([(0, 1), (1, 1), (1, 0), (0, 0)]), (6, 1)),
    )
    return Model((mesh,), (SceneNode("box"),), np.eye(4)[None], np.eye(4)[None])


def add_box(show, name, color, size=(1, 1, 1), **options):
    write_glb(path := show.folder.parent / f"{name}.glb", name, box_model(color, size), [np.eye(4)[None]], 30)
    return show.add(path, role="prop", **options)


def add_square(show, name, color, **options):
    Image.new("RGB", (64, 64), color).save(path := show.folder.parent / f"{name}.png")
    return show.add(path, role="prop", **options)


class Staged:
    """A show as it is on disk, baked."""

    def __init__(self, show, end_s=0.0, size_px=SIZE_PX):
        self.opened, self.size_px = open_show(show.folder), size_px
        self.show, self.rig = self.opened.show, self.opened.rig
        self.composition = Composition(self.show, self.rig, ShowArt(show.folder), *size_px)
        self.frames = np.vstack([*bake(self.opened, round(end_s * 60) + 1)])

    def moment(self, time_s=0.0):
        return self.composition.moment(self.frames[round(time_s * 60)], b"", time_s)

    def pixels(self, time_s=0.0):
        return paint(self.moment(time_s).drawing, *self.size_px)[..., [2, 1, 0, 3]].astype(int)

    def values(self, channel):
        return self.frames[:, self.rig.index[channel]]

    def at_px(self, point, time_s=0.0):
        """The row and the column that show a point of the world."""
        world = self.moment(time_s).world
        x, y, _ = world.camera.projected(np.array(point, float))
        a, _, _, d, e, f = world.transform
        return int(d * y + f), int(a * x + e)


def where(pixels, channel):
    """Where one of red, green and blue is much the strongest."""
    return pixels[..., channel] > 2 * np.delete(pixels[..., :3], channel, axis=2).max(axis=2) + 20
