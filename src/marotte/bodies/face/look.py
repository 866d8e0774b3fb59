"""A face's settings, with the preset's filled in."""

from dataclasses import dataclass
from typing import Literal

Surface = Literal["skin", "fur", "metal"]
Hair = Literal["none", "bob", "short", "curls", "spiky", "bun"]
Ears = Literal["none", "human", "pointed", "round", "dials"]
Nose = Literal["human", "snout", "vent"]
Glasses = Literal["none", "round", "square"]
Clothes = Literal["blouse", "jacket", "stripes", "scarf", "plates"]


# Hashed by identity, because it is in the key of every feature's cache.
@dataclass(frozen=True, eq=False)
class Look:
    surface: Surface = "skin"
    skin_color: str = "#fbcba6"
    head_width: float = 1.0
    head_height: float = 1.0
    jaw_width: float = 1.0
    ears: Ears = "human"

    hair: Hair = "none"
    hair_color: str = "#a84527"
    beard: bool = False
    moustache: bool = False

    eye_color: str = "#1f7f70"
    eye_size: float = 1.0
    eye_spacing: float = 1.0
    brow_weight: float = 1.0
    lashes: bool = False

    nose: Nose = "human"
    nose_size: float = 1.0
    mouth_width: float = 1.0
    lip_fullness: float = 1.0
    lip_color: str = "#ea7a72"

    clothes: Clothes = "blouse"
    clothes_color: str = "#238b90"
    shoulder_width: float = 1.0

    glasses: Glasses = "none"
    blush: float = 1.0
    wrinkles: float = 0.0
    freckles: bool = False
    earrings: bool = False
    whiskers: bool = False
    antenna: bool = False
