"""A cartoon's bones as they are stored, and their channels."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import ClassVar

from marotte.bodies.cartoon.parts import Picture, Role, require_point
from marotte.bodies.rules import require_name
from marotte.errors import require, suggest
from marotte.motion.channel import Channel
from marotte.picture.drawing import Box, Point

MAX_BONES = 128
MAX_SWING_DEGREES = 60.0
STRETCHES = 0.2, 2.0
ORDERS = ("behind", "as drawn", "in front")


@dataclass(frozen=True)
class CartoonBone:
    """It turns about its start, and bends the pictures that name it."""

    is_inline: ClassVar[bool] = True

    start: Point  # Its joint, on the sheet.
    end: Point  # On the sheet.
    parent: str = ""  # The bone that it moves with.
    limb: bool = False  # It begins a limb, which can be dragged, and painted behind or in front.
    follows: str = ""  # The humanoid's bone whose captured motion it takes. By default, its own name.
    splay: float = 0.0  # Degrees that it is held out, to clear the body, where captured motion hangs down.
    fold: float = 145.0  # The most degrees that captured motion folds it, as a forearm or a shin.
    dangle: float = 0.0  # How loosely it swings from its joint, from 0, for not at all, to 1.

    def __post_init__(self) -> None:
        require_point("start and end", (*self.start, *self.end))
        require(abs(complex(*self.end) - complex(*self.start)) >= 0.01, "a bone's start and end must differ")
        require(0 <= self.splay <= 90, "splay must be from 0 to 90")
        require(0 <= self.fold <= 180, "fold must be from 0 to 180")
        require(0 <= self.dangle <= 1, "dangle must be from 0 to 1")


def require_bones(bones: Mapping[str, CartoonBone], pictures: Mapping[str, Picture]) -> None:
    """Raises ValueError for too many bones, or a name that is no bone's. It does not look for cycles."""
    require(len(bones) <= MAX_BONES, f"a cartoon can have {MAX_BONES} bones at most")
    for name in bones:
        require_name("a bone's name", name)
    uses = [(name, bone.parent) for name, bone in bones.items() if bone.parent]
    for user, name in (*uses, *((n, bone) for n, picture in pictures.items() for bone in picture.bones)):
        if name not in bones:
            raise ValueError(f"'{user}' names '{name[:60]}', which is no bone. {suggest(name, bones)}")


def lineage(bones: Mapping[str, CartoonBone], name: str) -> list[str]:
    """A bone, and then those that it hangs from."""
    return [name, *lineage(bones, bones[name].parent)] if name else []


def limb_of(bones: Mapping[str, CartoonBone], name: str) -> list[str]:
    """A bone, and those that it hangs from up to the start of its limb. Empty if it is in no limb."""
    line = lineage(bones, name)
    return next((line[:count] for count, each in enumerate(line, 1) if bones[each].limb), [])


def nearest_on_bone(point: complex, bone: CartoonBone) -> complex:
    start, end = complex(*bone.start), complex(*bone.end)
    return start + (end - start) * min(max(((point - start) / (end - start)).real, 0), 1)


def nearest_bone(point: complex, names: Sequence[str], bones: Mapping[str, CartoonBone]) -> str:
    return min(names, key=lambda name: abs(nearest_on_bone(point, bones[name]) - point))


def bones_of_part(whole: tuple[str, ...], role: Role) -> tuple[str, ...]:
    """The bones of a part that is cut from a picture with these. A face's features ride, and are not bent."""
    if role == "head" and "head" in whole:
        return ("head",)
    return whole if role in ("", "arm") else ()


def soft_channels(
    bones: Mapping[str, CartoonBone], pictures: Mapping[str, Picture], sheet: Box
) -> Iterator[Channel]:
    """No bone's ending is one that a picture offers, so a bone and a picture may share a name."""
    reach_px = max(sheet[2] - sheet[0], sheet[3] - sheet[1])
    for name, bone in bones.items():
        section = (limb_of(bones, name) or lineage(bones, name))[-1]
        yield Channel(f"{name}.bend", -360, 360, 0, "°", section=section)
        yield Channel(f"{name}.stretch", *STRETCHES, 1, "×", section=section)
        if bone.limb:
            yield Channel(f"{name}.order", 0, 2, 1, choices=ORDERS, section=section)
        if not bone.parent:
            yield from (Channel(f"{name}.shift.{axis}", -inf, inf, 0, "px", section=section) for axis in "xy")
    for name, picture in pictures.items():
        if picture.dangle:
            yield Channel(f"{name}.swing", -MAX_SWING_DEGREES, MAX_SWING_DEGREES, 0, "°", section=name)
        for pin in picture.pins:
            if pin.kind == "draggable":
                yield from (
                    Channel(f"{pin.name}.{axis}", -reach_px, reach_px, 0, "px", section=name) for axis in "xy"
                )
            elif pin.kind == "dangling":
                yield Channel(
                    f"{pin.name}.swing", -MAX_SWING_DEGREES, MAX_SWING_DEGREES, 0, "°", section=name
                )


def swinging_channels(bones: Mapping[str, CartoonBone], pictures: Mapping[str, Picture]) -> dict[str, float]:
    """By the channel of each thing that dangles, how loosely it does."""
    pins = (pin for picture in pictures.values() for pin in picture.pins if pin.kind == "dangling")
    return {
        **{f"{name}.swing": picture.dangle for name, picture in pictures.items() if picture.dangle},
        **{f"{name}.bend": bone.dangle for name, bone in bones.items() if bone.dangle},
        **{f"{pin.name}.swing": pin.dangle for pin in pins},
    }
