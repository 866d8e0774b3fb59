"""All that passes between a browser and the server. scripts/protocol_types.py makes the TypeScript of it.

The WebSocket /api/live carries `ToServer` as JSON text, and `ToBrowser` as MessagePack. The HTTP routes take
and give JSON, and answer a refusal with `Refusal`.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from marotte.live.transport_messages import Seconds, Transport, TransportCommand
from marotte.picture.drawing import Box, Color, Point, Stops, Stroke, Transform
from marotte.show.document import Show
from marotte.show.edits.every import AnyEdit

Name = Annotated[str, Meta(max_length=200)]
Number = Annotated[float, Meta(ge=-1e9, le=1e9)]


# The show, as the studio lists it.


class ChannelView(Struct):
    name: str  # PUPPET.CHANNEL
    label: str
    index: int  # Into `Picture.values`.
    minimum: float  # May be infinite, as may the maximum.
    maximum: float
    rest: float
    unit: str
    choices: tuple[str, ...]
    inputs: list[str]  # Bound to it, such as `key:KeyJ` (a KeyboardEvent.code) and `gamepad:leftx`.


class Slider(Struct, tag="slider"):
    channel: ChannelView


class Pad(Struct, tag="pad"):
    label: str
    x: ChannelView  # Rises to the right.
    y: ChannelView  # Rises upwards.


class PoseButton(Struct, tag="pose"):
    label: str
    press: dict[str, float]  # To touch while it is held,
    release: dict[str, float]  # and to touch and let go of afterwards.
    weight: ChannelView | None  # The control that fades the pose in, if there is one.


class Section(Struct):
    title: str
    open: bool  # At first.
    widgets: list[Slider | Pad | PoseButton]


class PuppetView(Struct):
    name: str
    body: str
    sections: list[Section]


class ClipView(Struct):
    id: int
    kind: Literal["take", "sound"]
    label: str
    start_s: float
    length_s: float
    earliest_s: float  # How far its ends can be trimmed outwards. The latest may be infinite.
    latest_s: float
    problem: str


class ShelvedTake(Struct):
    """A take that no clip plays."""

    name: str
    start_s: float
    duration_s: float


class ShowView(Struct, tag="show"):
    name: str
    folder: str
    edition: int  # Changes with the show.
    show: Show
    puppets: list[PuppetView]
    clips: list[ClipView]
    shelf: list[ShelvedTake]
    duration_s: float
    stock_puppets: list[str]
    undo: str  # What Undo would undo, or "".
    redo: str
    problems: list[str]


# The picture. A node that was anywhere in the last picture comes as its id alone.


class PathView(Struct):
    verbs: str  # M, L, Q, C and Z as in SVG, filled non-zero.
    points: bytes  # Little-endian float32 x and y, perhaps not aligned.


class LinearView(Struct, tag="linear"):
    start: Point
    end: Point
    stops: Stops


class RadialView(Struct, tag="radial"):
    transform: Transform  # Of the unit circle.
    stops: Stops


class ShapeNode(Struct, tag="shape"):
    id: int
    path: PathView
    fill: Color | LinearView | RadialView | None
    stroke: Stroke | None  # With round caps and joins, over the fill.


class GroupNode(Struct, tag="group"):
    id: int
    children: "list[ShapeNode | GroupNode | int]"
    transform: Transform
    clip: PathView | None  # In the children's coordinates.
    opacity: float  # Of the children as one.


class Picture(Struct, tag="picture"):
    """Answer each with `Painted`. The server sends few ahead, so a slow browser gets the newest."""

    edition: int  # Of the ShowView whose indices `values` follows.
    position_s: float  # Negative in a count-in before time 0.
    values: bytes  # Little-endian float32, perhaps not aligned.
    box: Box
    root: GroupNode | int


# How things stand.


class DeviceView(Struct):
    name: str
    summary: str
    ok: bool
    dropped: int  # Malformed or unknown messages.


class ExportView(Struct):
    id: int
    file: str  # In the show's exports folder.
    state: Literal["running", "done", "failed", "cancelled"]
    frames_done: int
    frames: int
    error: str
    download: str  # An address, once a single file is done.


class Status(Struct, tag="status"):
    transport: Transport
    armed: list[str]
    power: bool
    stopped: bool  # The STOP latch.
    stop_url: str  # A POST here, with mode "no-cors", is STOP even while the server is down.
    running: bool  # Whether the engine is ticking.
    realtime: bool
    rate_hz: int
    missed: int
    late_p99_us: float
    devices: list[DeviceView]
    exports: list[ExportView]


class Tidings(Struct, tag="tidings"):
    text: str
    is_error: bool


ToBrowser = ShowView | Picture | Status | Tidings


class Signals(Struct, tag="signals", forbid_unknown_fields=True):
    """Inputs of this browser that have changed, such as `{"key:KeyJ": 1}`."""

    values: Annotated[dict[Name, Number], Meta(max_length=512)]


class Touch(Struct, tag="touch", forbid_unknown_fields=True):
    """Sets channels, which then hold. With `let_go`, the timeline and behaviours may have them back."""

    values: Annotated[dict[Name, Number], Meta(max_length=10_000)]
    let_go: bool = False


class ArmPuppets(Struct, tag="arm", forbid_unknown_fields=True):
    puppets: list[Name]


class Painted(Struct, tag="painted"):
    pass


Command = Touch | ArmPuppets | TransportCommand
ToServer = Signals | Painted | Command


# HTTP. POST /api/commands takes a Command, and GET /api/show and /api/status give a ShowView and a Status.
# POST /api/undo, /api/redo and /api/stop take nothing.


class Refusal(Struct):
    error: str


class EditRequest(Struct, forbid_unknown_fields=True):
    """POST /api/edits. Edits in a row with the same `gesture` are one step to undo."""

    edit: AnyEdit
    gesture: Name = ""


class PowerRequest(Struct, forbid_unknown_fields=True):
    """POST /api/power. `clear_stop` opens the STOP latch, which leaves Power off."""

    on: bool = False
    clear_stop: bool = False


class Imported(Struct):
    """From POST /api/files?name=FILE&at_s=0&puppet=NAME, whose body is the file."""

    notes: list[str]


class PreviewCurve(Struct):
    name: str
    points: list[float | None]  # From 0 to 1 over the channel's range, and None where it is not driven.


class Preview(Struct):
    """From GET /api/clips/ID/preview?start_s=0&end_s=9&points=400, in seconds from the clip's start."""

    curves: list[PreviewCurve]  # The few that move most.
    peaks: list[float]  # From 0 to 1, if there is sound.


class ExportRequest(Struct, forbid_unknown_fields=True):
    """POST /api/exports gives an ExportView. DELETE /api/exports/ID cancels one."""

    kind: Literal["mp4", "webm", "mov", "gif", "png", "png-sequence", "csv"]
    width_px: int | None = None  # By default the stage's.
    height_px: int | None = None
    fps: float | None = None
    start_s: Seconds = 0.0  # Also the time of a still.
    end_s: Seconds | None = None
    transparent: bool | None = None  # By default only WebM and MOV are.


class KnownShow(Struct):
    name: str
    folder: str
    is_this_one: bool


class Template(Struct):
    name: str
    summary: str


class Shows(Struct):
    """From GET /api/shows."""

    folder: str  # Where new shows go.
    recent: list[KnownShow]
    templates: list[Template]


class NewShow(Struct, forbid_unknown_fields=True):
    """POST /api/shows gives a KnownShow."""

    name: Name
    template: Name = "face"
    copy_of: str = ""  # A show's folder, in place of the template.


class OpenRequest(Struct, forbid_unknown_fields=True):
    """POST /api/shows/open starts that show's studio, and gives Opened."""

    folder: str


class Opened(Struct):
    url: str
