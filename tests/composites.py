"""A drawing with every blend mode, masks and a warped image, for comparing painters."""

from typing import get_args

import numpy as np
from scipy.spatial import Delaunay

from marotte.picture.curves import ellipse, slab
from marotte.picture.drawing import BlendMode, Drawing, Group, Image, MeshedImage, Shape, WarpedImage
from marotte.picture.geometry import placed
from marotte.picture.paints import linear

BLENDS = get_args(BlendMode)


def rings(side_px=96):
    """Smooth colours, in a disc that fades out before the image's edge."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, side_px)] * 2)
    parts = 0.5 + 0.5 * np.sin(6 * x), 0.5 + 0.5 * y, 0.5 + 0.5 * np.cos(9 * np.hypot(x, y))
    alpha = np.clip((0.9 - np.hypot(x, y)) * 8, 0, 1)
    return Image((np.dstack([*parts, alpha]) * 255).astype(np.uint8), (-30, -30, 30, 30))


def meshed(image):
    points = np.stack(np.meshgrid(*[np.linspace(-30, 30, 9)] * 2), -1).reshape(-1, 2)
    return MeshedImage(image, points, Delaunay(points).simplices.astype(np.intp))


MESH = meshed(rings())


def warped(bend):
    return WarpedImage(MESH, MESH.points + bend * np.sin(MESH.points[:, ::-1] / 12))


def composite(bend=6.0, blends=BLENDS):
    ground = Shape(
        slab(160 + 160j, 160, 160, 0), linear(0, 320, (0, (0.9, 0.3, 0.1, 1)), (1, (0.1, 0.5, 0.8, 1)))
    )
    disc, half = Shape(ellipse(0, 28, 28), (0.3, 0.8, 0.5, 1)), Shape(slab(10, 15, 30, 4), (0, 0, 0, 0.7))
    cells = [Group((disc,), blend=blend, opacity=0.9) for blend in blends]
    cells += (
        warped(bend),
        Group((warped(bend),), placed(0, 30, -0.5, 0.5)),
        Group((warped(bend),), blend="multiply"),
        Group((MESH.image,), mask=half),
        Group((disc,), mask=warped(bend)),
        Group((Group((disc,), blend="difference"),), is_isolated=True),
        Group((disc,), mask=Group(())),
    )
    laid = (Group((cell,), placed(complex(n % 5, n // 5) * 64 + 32 + 32j)) for n, cell in enumerate(cells))
    return Drawing(Group((ground, *laid)), (0, 0, 320, 320))
