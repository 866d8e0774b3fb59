"""A character in layers with Character Animator's names, and ways to save layers and to see a cartoon."""

import numpy as np
from PIL import Image, ImageDraw

from marotte.bodies.cartoon.layered.raster import rasterized
from marotte.edits.editor import open_show
from marotte.film.art import ShowArt
from marotte.formats.layered.layers import ArtLayer, LayeredArt
from marotte.formats.layered.openraster import plainly_merged, write_openraster

SIZE = 400, 560
INK, SKIN, HAIR, THROAT, PUPIL = "#2b1d2e", "#f6c9a0", "#c8502d", "#6b1a2c", "#1040a0"
# The half width and the half height of each.
MOUTHS = {
    "Aa": (26, 24), "D": (28, 9), "Ee": (34, 13), "F": (24, 5), "L": (24, 17), "M": (23, 2), "Oh": (17, 21),
    "R": (18, 10), "S": (30, 7), "Uh": (21, 15), "W-Oo": (10, 11), "Smile": (38, 11), "Surprised": (20, 28),
}  # fmt: skip


def painted(name, *shapes, **settings):
    """Each shape is one of ImageDraw's, as its name, its box and its other arguments."""
    image = Image.new("RGBA", (2 * SIZE[0], 2 * SIZE[1]))
    for shape, box, *rest in shapes:
        getattr(ImageDraw.Draw(image), shape)([2 * each for each in box], *rest)
    layer = ArtLayer(name, **settings)
    layer.paint(np.asarray(image.reduce(2)), (0, 0))
    return layer


def oval(x, y, half_width, half_height, fill, outline=None):
    return "ellipse", (x - half_width, y - half_height, x + half_width, y + half_height), fill, outline, 5


def group(name, *children, **settings):
    return ArtLayer(name, children=[*children], **settings)


def white(x):
    return oval(x, 170, 27, 30, "white", INK)


def pupil(x):
    return oval(x, 172, 12, 14, PUPIL)


def brow(x):
    return "arc", (x - 26, 118, x + 26, 146), 205, 335, INK, 12


def shut(x):
    return "arc", (x - 27, 155, x + 27, 185), 10, 170, INK, 9


FACE, TORSO = oval(200, 185, 110, 115, SKIN, INK), oval(200, 440, 85, 150, "#3a8f85", INK)
LINE_MOUTH = "arc", (165, 218, 235, 250), 25, 155, INK, 9


def eye(side, x):
    return group(
        f"{side} Eye",
        painted(f"{side} Eyeball", white(x)),
        painted(f"+{side} Pupil", pupil(x)),
        painted(f"{side} Blink", shut(x), is_hidden=True),
    )


def character():
    mouths = [painted(n, oval(200, 248, *half, THROAT, INK), is_hidden=True) for n, half in MOUTHS.items()]
    head = group(
        "+Head",
        painted("Ponytail", oval(318, 190, 30, 90, HAIR, INK)),
        painted("Face Background", FACE),
        painted("Nose", oval(200, 210, 10, 7, "#e08f70")),
        group("Mouth", *mouths, painted("Neutral", LINE_MOUTH)),
        eye("Right", 155),
        eye("Left", 245),
        painted("+Right Eyebrow", brow(155)),
        painted("+Left Eyebrow", brow(245)),
        painted("Front Hair", ("chord", (95, 58, 305, 190), 195, 345, HAIR, INK, 5)),
    )
    hands = group(
        "Left Hand",
        painted("Fist", oval(300, 470, 18, 16, SKIN, INK), is_hidden=True),
        painted("Open", oval(300, 478, 22, 28, SKIN, INK)),
    )
    body = group(
        "Body",
        painted("Right Arm", oval(108, 400, 20, 80, "#2f7069", INK)),
        group("Left Arm", painted("Sleeve", oval(295, 390, 20, 75, "#2f7069", INK)), hands),
        painted("Torso", TORSO),
        painted("Scarf Dangle", oval(225, 360, 14, 55, "#f2c230", INK)),
    )
    return [group("+Pip", body, head)]


def save_ora(path, layers, size=SIZE):
    art = LayeredArt(*size, group("", *layers))
    write_openraster(path, art, plainly_merged(art))
    return path


def save_psd(path, layers):
    from psd_tools import PSDImage

    document = PSDImage.new("RGBA", SIZE)

    def add(layer, parent):
        if layer.children:
            made = document.create_group(name=layer.name)
        else:
            left, top = layer.at
            made = document.create_pixel_layer(Image.fromarray(layer.pixels), layer.name, top, left)
        parent.append(made)
        made.visible = not layer.is_hidden
        for child in layer.children:
            add(child, made)

    for layer in layers:
        add(layer, document)
    document.save(path)
    return path


class Seen:
    """The last cartoon of a show, as it is on disk."""

    def __init__(self, show):
        self.name, self.puppet = [*open_show(show.folder).show.puppets.items()][-1]
        self.body, self.pictures = self.puppet.body, self.puppet.body.pictures
        self.poser = self.body.poser(ShowArt(show.folder))

    def values(self, channels):
        values = self.poser.rest.copy()
        for name, value in channels.items():
            values[self.poser.index[name]] = value
        return values

    def pixels(self, channels=()):
        return rasterized(self.poser.draw(self.values(dict(channels))).root, tuple(map(int, self.body.sheet)))

    def shown(self, channels=()):
        pose = self.poser.pose(self.values(dict(channels)))
        return {name for name, p in self.pictures.items() if p.elements and self.poser.opacity(name, pose)}

    def with_role(self, role):
        return {name for name, picture in self.pictures.items() if picture.role == role}


def difference(one, other):
    """The mean, from 0 to 1, over black or over white, whichever is more."""

    def over(pixels, ground):
        return ground + (pixels[..., :3] / 255 - ground) * pixels[..., 3:] / 255

    return max(np.abs(over(one, ground) - over(other, ground)).mean() for ground in (0, 1))
