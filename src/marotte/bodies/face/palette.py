"""Every colour of the face: the fixed ones, and the shades that follow from a look's five."""

import colorsys
from functools import lru_cache

from marotte.bodies.face.look import Look
from marotte.picture.drawing import Color, hex_color

WHITE = hex_color("#ffffff")
LASH = hex_color("#2e1315")
SCLERA = hex_color("#fffdfa")
SCLERA_SHADE = hex_color("#dccbd0")
EYE_SHADOW = hex_color("#3c2040")
PUPIL = hex_color("#0d1318")
THROAT = hex_color("#3a0f1b")
MOUTH = hex_color("#74202f")
TONGUE = hex_color("#f4879a")
TONGUE_SHADE = hex_color("#c44a62")
COLLAR = hex_color("#fff8ea")
COLLAR_SHADE = hex_color("#e3cdb8")
GOLD_LIGHT = hex_color("#fff3bd")
GOLD = hex_color("#f5b73b")
GOLD_SHADE = hex_color("#b9741c")
STEEL_LIGHT = hex_color("#8e9bb0")
STEEL = hex_color("#4a566b")
GLASS = hex_color("#121a28")

_ROUGE = hex_color("#f7796f")
_BROW_CONTRAST = 0.45
_DARKEST_SKIN_FOR_DARK_BROWS = 0.17


def blended(start: Color, end: Color, share: float) -> Color:
    red, green, blue, alpha = (a + share * (b - a) for a, b in zip(start, end, strict=True))
    return red, green, blue, alpha


def _adjusted(
    color: Color, gain: float, turn_degrees: float = 0, richness: float = 1, lift: float = 0
) -> Color:
    """The colour times `gain`, with its hue turned and its saturation changed. Greys stay grey."""
    hue, saturation, value = colorsys.rgb_to_hsv(*color[:3])
    turned = colorsys.hsv_to_rgb((hue + turn_degrees / 360) % 1, 1 - (1 - saturation) ** richness, value)
    red, green, blue = (min(gain * part + lift, 1.0) for part in turned)
    return red, green, blue, 1.0


def _luma(color: Color) -> float:
    return 0.3 * color[0] + 0.59 * color[1] + 0.11 * color[2]


def _brow(hair: Color, skin: Color) -> Color:
    """A brow's colour: darker than the hair, and always in enough contrast with the skin."""
    brow = _adjusted(hair, 0.56, -4)
    if _luma(skin) < _DARKEST_SKIN_FOR_DARK_BROWS:
        return blended(brow, WHITE, 0.5)
    lightest = max(_luma(skin) - _BROW_CONTRAST, 0.06)
    return _adjusted(brow, lightest / max(_luma(brow), lightest))


class Palette:
    def __init__(self, look: Look) -> None:
        is_metal = look.surface == "metal"
        self.skin = skin = hex_color(look.skin_color)
        # Lines on dark skin need a longer step down to show.
        depth = min(0.55 + 0.55 * _luma(skin), 1) * (0.75 if is_metal else 1)
        self.skin_light = _adjusted(skin, 1.25 - 0.28 * _luma(skin), 1, 1.15 - 0.6 * _luma(skin), 0.02)
        self.skin_shade = _adjusted(skin, 0.94 * depth**0.5, -5, 1.46)
        self.skin_deep = _adjusted(skin, 0.82 * depth, -11, 1.9)
        self.skin_line = _adjusted(skin, 0.67 * depth**1.5, -15, 2.4)
        self.eyelid = _adjusted(skin, 0.86 * depth, -10, 1.65)
        self.blush = _adjusted(_ROUGE, min(0.45 + 0.7 * _luma(skin), 1))
        self.pale_fur = blended(skin, COLLAR, 0.9)
        self.pale_fur_shade = blended(self.skin_shade, COLLAR_SHADE, 0.72)

        self.hair = hair = hex_color(look.hair_color)
        self.hair_shine = _adjusted(hair, 1.36, 13, 0.72, 0.12)
        self.hair_light = _adjusted(hair, 1.18, 6, 0.95, 0.03)
        self.hair_shade = _adjusted(hair, 0.73, -5)
        self.hair_deep = _adjusted(hair, 0.44, -14, 0.8)
        self.brow = _brow(hair, skin)
        self.brow_light = _adjusted(self.brow, 1.4, 4)

        self.iris = iris = hex_color(look.eye_color)
        self.iris_rim = _adjusted(iris, 0.42, 8)
        self.iris_light = _adjusted(iris, 1.4, -8, 0.7, 0.05)
        self.iris_glow = blended(_adjusted(iris, 1.9, 0, 0.7, 0.1), GOLD_LIGHT, 0.6)
        self.lamp = _adjusted(iris, 1 / max(*iris[:3], 0.01), lift=0.08)
        self.lamp_core = blended(self.lamp, WHITE, 0.8)

        self.lower_lip = lips = hex_color(look.lip_color)
        self.upper_lip = _adjusted(lips, 0.89, -4, 1.16)
        self.lip_line = _adjusted(lips, 0.66 * _luma(skin), -7, 1.5)
        self.teeth = self.lamp_core if is_metal else hex_color("#fffcf6")
        self.teeth_shade = self.lamp if is_metal else hex_color("#d8c3c0")

        self.cloth = cloth = hex_color(look.clothes_color)
        self.cloth_light = _adjusted(cloth, 1.15, -4, 0.85, 0.04)
        self.cloth_shade = _adjusted(cloth, 0.68, 0, 1.2)


@lru_cache(maxsize=16)
def palette_of(look: Look) -> Palette:
    return Palette(look)
