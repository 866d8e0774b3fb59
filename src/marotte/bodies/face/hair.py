"""The hair: built once for a look, and then only shifted by depth."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from marotte.bodies.face.bob import bob
from marotte.bodies.face.hair_shapes import DepthShapes, Hairdo
from marotte.bodies.face.hairstyles import bun, curls, short, spiky
from marotte.bodies.face.head_projection import HeadProjection
from marotte.bodies.face.look import Hair, Look
from marotte.bodies.face.palette import Palette, palette_of
from marotte.motion.channel import Floats
from marotte.picture.curves import Curve, axes, path, points_of
from marotte.picture.drawing import Group, Shape
from marotte.picture.paints import faded

SCALP_LIFT = 24.0
_SKULL_HEIGHT = 228.0


class HairStyle(NamedTuple):
    build: Callable[[Palette], Hairdo]
    depth: float  # Its thickness over the skull, which an animal's ears must clear.
    top: float
    pile: float = 0  # How much higher than `depth` it stands in the middle.


STYLES: dict[Hair, HairStyle] = {
    "none": HairStyle(lambda _: Hairdo([], path("", ()), []), 0, -240),
    "bob": HairStyle(bob, 56, -325),
    "short": HairStyle(short, 40, -325),
    "curls": HairStyle(curls, 52, -320, 16),
    "spiky": HairStyle(spiky, 40, -350, 32),
    "bun": HairStyle(bun, 36, -385, 104),
}


def _dome(points: Curve) -> Floats:
    """The depth of hair that lies on the skull."""
    above = np.minimum(points.imag + 70, 0)
    depths: Floats = np.maximum(150 * (1 - (points.real / 245) ** 2 - (above / 250) ** 2), -12)
    return depths


def _hanging(points: Curve) -> Floats:
    return np.interp(points.imag, (-100, 250), (-14, -44))


def crown_height(look: Look) -> float:
    return _SKULL_HEIGHT + STYLES[look.hair].depth + STYLES[look.hair].pile


def crown(brows_raised: float, view: HeadProjection, look: Look) -> complex:
    """The top of the hair, where an antenna comes out."""
    lift = SCALP_LIFT * brows_raised * (look.hair != "none")
    depth = 40 - STYLES[look.hair].pile / 2  # A pile of hair sits farther back.
    return -1j * (crown_height(look) * view.shortening + lift) + depth * view.parallax


@lru_cache(maxsize=16)
def _depth_shapes(look: Look) -> tuple[DepthShapes, ...]:
    colors = palette_of(look)
    front, hairline, back, back_hangs = STYLES[look.hair].build(colors)
    shadow = Shape(path(hairline.verbs, points_of(hairline) + 13j), faded(colors.skin_deep, 0.22))
    behind = DepthShapes(back, _hanging if back_hangs else _dome)
    return behind, DepthShapes([shadow] if front else [], _dome), DepthShapes(front, _dome)


@lru_cache(maxsize=16)
def _turned(view: HeadProjection, look: Look) -> tuple[Group, ...]:
    return tuple(layer.draw(view) for layer in _depth_shapes(look))


@lru_cache(maxsize=16)
def draw_hair(brows_raised: float, view: HeadProjection, look: Look) -> tuple[Group, ...]:
    """The hair behind the head, the shadow on the forehead, and the hair in front."""
    # The scalp rides up with the brows, which bares the wrinkles under a fringe.
    lifted = axes(-1j * SCALP_LIFT * brows_raised, 1, 1j)
    return tuple(Group((layer,), lifted) for layer in _turned(view, look))
