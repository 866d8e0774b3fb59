"""A cartoon's sheet, as the drawing editor shows it. Points are in the sheet's own pixels."""

from typing import Annotated

from msgspec import Meta, Struct

from marotte.bodies.cartoon.parts import Kind, Offer, PinKind
from marotte.bodies.cartoon.soft.edits import LimbKind
from marotte.edits.any_edit import AnyEdit
from marotte.picture.drawing import Box, Point
from marotte.runtime.engine.messages import Name, StepNumber
from marotte.server.protocol.picture import GroupNode


class SheetRequest(Struct, forbid_unknown_fields=True):
    """POST /api/studio/sheets gives a Sheet, as MessagePack. It changes nothing."""

    puppet: Name
    within: Name = ""  # The picture or symbol that is being drawn in. By default, the front picture.
    picked: list[int] = []
    pick: Annotated[list[Point], Meta(max_length=20_000)] = []  # A click or a lasso, which replaces the pick.
    drawn_on: Point | None = None  # Where a shape begins. It goes to the part of the figure that is there.
    adds: bool = False  # `pick` toggles elements in `picked`, in place of replacing it.
    is_filling: bool = False  # A click picks the shape that it is inside.
    near_px: Annotated[float, Meta(ge=0, le=1000)] = 8.0
    move: Name = ""  # Shown at the end of `step`, and otherwise at rest.
    step: StepNumber = 0
    onion: bool = False
    trial: AnyEdit | None = None  # An edit to preview, without saving it.


class Handle(Struct):
    id: int
    kind: Kind
    start: Point
    point: Point
    is_pinned: bool


class JointHandle(Struct):
    bone: str
    end: bool  # It is that bone's far end, and not its start.
    point: Point
    label: str  # Such as "elbow". It may be empty.


class BoneHandle(Struct):
    name: str
    label: str
    start: Point
    end: Point
    like: LimbKind | None  # What its limb acts like. None if it is in no limb.


class BoneSet(Struct):
    """A limb, or one bone that is in no limb."""

    label: str
    bones: list[str]


class PinHandle(Struct):
    name: str
    picture: str
    kind: PinKind
    dangle: float
    point: Point


class SoftHandles(Struct):
    """As they are at rest."""

    joints: list[JointHandle]
    bones: list[BoneHandle]
    sets: list[BoneSet]
    pins: list[PinHandle]
    links: list[tuple[Point, Point]]  # From a bone or a dangling pin to what it hangs from.
    shows_pivot: bool = False  # The chosen picture dangles from its pivot, or is held by it.


class Sheet(Struct):
    box: Box
    root: GroupNode | int  # With the image to trace and the onion skin under it.
    pictures: list[str]  # From the back.
    within: str
    origin: Point
    pivot: Point
    handles: list[Handle]  # Of `within`, in order.
    picked: list[int]
    outlines: list[list[Point]]  # Of what is picked.
    middle: Point  # The middle of the outlines.
    element_offers: list[Offer]  # What the first that is picked could offer.
    picture_offers: list[Offer]
    problem: str  # Why the trial would be refused.
    soft: SoftHandles
    source: str  # The file or folder whose saves update it, or "".
