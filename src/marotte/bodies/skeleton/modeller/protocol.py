"""The modeller's WebSocket, /api/studio/modeller.

One ModellerView, as MessagePack, answers each ModellerRequest. Points are pixels from a pane's top left.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from marotte.bodies.skeleton.parts import Cover, Freedom, Kind, Limits
from marotte.runtime.engine.messages import Name
from marotte.server.protocol.picture import GroupNode

Pixels = Annotated[float, Meta(ge=-1e5, le=1e5)]
Side = Annotated[float, Meta(ge=1, le=1e5)]
PanePoint = tuple[Pixels, Pixels]
PaneName = Literal["front", "side", "top", "perspective", "ring", "profile"]
Tool = Literal["grow", "move", "turn", "size", "object", "travel", "eye", "mouth", "cover"]
Way = Literal["up", "down", "left", "right"]


class Pane(Struct, frozen=True, forbid_unknown_fields=True):
    name: PaneName
    width_px: Side
    height_px: Side
    look: Literal["shaded", "wireframe", "joints"] = "shaded"
    hidden: tuple[Name, ...] = ()  # Roots.
    others: tuple[Name, ...] = ()  # Puppets, shown for reference.


class PressPane(Struct, tag="press", forbid_unknown_fields=True):
    pane: PaneName
    at: PanePoint
    knob: str = ""
    camera: Literal["pan", "orbit"] | None = None  # An orthographic pane pans for either.


class DragOn(Struct, tag="drag", forbid_unknown_fields=True):
    """The pointer's steps. They may go on in another pane than the one that was pressed."""

    pane: PaneName
    by: Annotated[list[PanePoint], Meta(max_length=10_000)]


class EndDrag(Struct, tag="lift", forbid_unknown_fields=True):
    keep: bool = True


class NudgeKnob(Struct, tag="nudge", forbid_unknown_fields=True):
    pane: PaneName
    knob: str
    way: Way


class TravelTree(Struct, tag="travel", forbid_unknown_fields=True):
    way: Way


class PickJoint(Struct, tag="pick", forbid_unknown_fields=True):
    joint: Name
    feature: int | None = None


class ZoomPane(Struct, tag="zoom", forbid_unknown_fields=True):
    pane: PaneName
    at: PanePoint
    factor: Annotated[float, Meta(ge=0.01, le=100)]


class FitPanes(Struct, tag="fit", forbid_unknown_fields=True):
    pass


class CoverAction(Struct, tag="cover", forbid_unknown_fields=True):
    action: Literal["add ring", "remove ring", "add point", "remove point", "click out"]


class SetDome(Struct, tag="dome", forbid_unknown_fields=True):
    amount: float
    gesture: Name = ""


ModellerEvent = (
    PressPane | DragOn | EndDrag | NudgeKnob | TravelTree | PickJoint | ZoomPane | FitPanes
    | CoverAction | SetDome
)  # fmt: skip


class ModellerRequest(Struct, forbid_unknown_fields=True):
    puppet: Name
    panes: Annotated[list[Pane], Meta(max_length=6)] = []
    tool: Tool = "grow"
    mirror: bool = True
    with_children: bool = True
    events: Annotated[list[ModellerEvent], Meta(max_length=1000)] = []


class Knob(Struct):
    label: str
    at: tuple[float, float]
    color: str
    mark: str = ""
    is_picked: bool = False


class ModellerPane(Struct):
    name: PaneName
    width_px: float
    height_px: float
    knobs: list[Knob]


class JointRow(Struct):
    name: str
    indent: int
    kind: Kind
    is_absent: bool


class Swatch(Struct):
    name: str
    outline: list[tuple[float, float]]  # Its silhouette, within a square of 1.
    is_round: bool
    is_spare: bool  # The puppet's own, and not in use.
    lent: Cover | None  # The cover itself, if it is another puppet's.


class Catalogue(Struct):
    joints: list[JointRow]
    covers: list[Swatch]


class Picked(Struct):
    joint: str
    kind: Kind
    branch: str  # The child to which travel goes next.
    feature: int | None
    limits: dict[Freedom, Limits]
    cover: Cover
    ring: int
    is_clicking_out: bool


class ModellerView(Struct):
    puppet: str
    root: GroupNode | int  # Two children for each pane: the surface, and the lines over it.
    panes: list[ModellerPane]
    picked: Picked | None
    catalogue: Catalogue | None  # Only when the show has changed.
    reading: str  # The drag's amount so far, in words.
    problem: str  # Why the drag would be refused, or the last edit was.
