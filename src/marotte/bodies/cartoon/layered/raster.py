"""Paints nodes into pixels, for merging layers and for exporting them."""

import numpy as np

from marotte.film.skia_painter import paint
from marotte.formats.images.image import Rgba
from marotte.formats.layered.layers import PixelBox
from marotte.picture.drawing import Drawing, Group, Node


def rasterized(node: Node, box: PixelBox) -> Rgba:
    """One pixel for each unit of the box."""
    from PIL import Image

    size = box[2] - box[0], box[3] - box[1]
    pixels = paint(Drawing(Group((node,)), box), *size)[..., [2, 1, 0, 3]]
    return np.array(Image.frombytes("RGBa", size, pixels.tobytes()).convert("RGBA"))
