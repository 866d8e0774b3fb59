"""A look: all that tells one face from another, and the values that each of its settings may take."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

from marotte.kinds.settings import Setting, described_fields

Surface = Literal["skin", "fur", "metal"]
Hair = Literal["none", "bob", "short", "curls", "spiky", "bun"]
Ears = Literal["none", "human", "pointed", "round", "dials"]
Nose = Literal["human", "snout", "vent"]
Glasses = Literal["none", "round", "square"]
Clothes = Literal["blouse", "jacket", "stripes", "scarf", "plates"]
Value = float | str | bool

_head = partial(Setting, section="Head")
_hair = partial(Setting, section="Hair")
_eyes = partial(Setting, section="Eyes")
_mouth = partial(Setting, section="Nose and mouth")
_clothes = partial(Setting, section="Clothes")
_extras = partial(Setting, section="Extras")


# Hashed by identity, because it is in the key of every feature's cache.
@dataclass(frozen=True, eq=False)
class Look:
    """Sizes are factors, of which 1 is the usual."""

    surface: Annotated[Surface, _head("What the head is covered in.")] = "skin"
    skin_color: Annotated[str, _head("The colour of its skin or fur.", is_color=True)] = "#fbcba6"
    head_width: Annotated[float, _head("How wide the head is.", 0.88, 1.15)] = 1.0
    head_height: Annotated[float, _head("How tall the head is.", 0.88, 1.12)] = 1.0
    jaw_width: Annotated[float, _head("How wide the jaw is.", 0.85, 1.25)] = 1.0
    ears: Annotated[Ears, _head("The kind of ears.")] = "human"

    hair: Annotated[Hair, _hair("The hairstyle.")] = "none"
    hair_color: Annotated[str, _hair("The colour of its hair and brows.", is_color=True)] = "#a84527"
    beard: Annotated[bool, _hair("It has a beard.")] = False
    moustache: Annotated[bool, _hair("It has a moustache.")] = False

    eye_color: Annotated[str, _eyes("The colour of the irises.", is_color=True)] = "#1f7f70"
    eye_size: Annotated[float, _eyes("How large the eyes are.", 0.7, 1.12)] = 1.0
    eye_spacing: Annotated[float, _eyes("How far apart the eyes are.", 0.86, 1.08)] = 1.0
    brow_weight: Annotated[float, _eyes("How thick the brows are.", 0.6, 1.8)] = 1.0
    lashes: Annotated[bool, _eyes("The eyes have lashes.")] = False

    nose: Annotated[Nose, _mouth("The kind of nose.")] = "human"
    nose_size: Annotated[float, _mouth("How large the nose is.", 0.7, 1.45)] = 1.0
    mouth_width: Annotated[float, _mouth("How wide the mouth is.", 0.8, 1.25)] = 1.0
    lip_fullness: Annotated[float, _mouth("How full the lips are.", 0.2, 1.4)] = 1.0
    lip_color: Annotated[str, _mouth("The colour of the lips.", is_color=True)] = "#ea7a72"

    clothes: Annotated[Clothes, _clothes("What it wears.")] = "blouse"
    clothes_color: Annotated[str, _clothes("The main colour of its clothes.", is_color=True)] = "#238b90"
    shoulder_width: Annotated[float, _clothes("How wide the shoulders are.", 0.85, 1.3)] = 1.0

    glasses: Annotated[Glasses, _extras("The kind of glasses.")] = "none"
    blush: Annotated[float, _extras("How red the cheeks are.", 0.0, 1.5)] = 1.0
    wrinkles: Annotated[float, _extras("How deep the wrinkles are.", 0.0, 1.0)] = 0.0
    freckles: Annotated[bool, _extras("It has freckles.")] = False
    earrings: Annotated[bool, _extras("It wears earrings.")] = False
    whiskers: Annotated[bool, _extras("It has whiskers.")] = False
    antenna: Annotated[bool, _extras("It has an antenna.")] = False


SETTINGS = described_fields(Look)
