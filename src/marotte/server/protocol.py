"""All that passes between a browser and the server. scripts/protocol_types.py makes the TypeScript of it.

The WebSocket /api/live carries `ToServer` as JSON text, and `ToBrowser` as MessagePack. The HTTP routes take
and give JSON, and answer a refusal with `Refusal`.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from marotte.live.move_messages import EndScript, Fire, Prompting, Release, SetScriptSpeed
from marotte.live.sound_messages import SoundCommand, SoundState
from marotte.live.transport_messages import Seconds, Transport, TransportCommand
from marotte.motion.rigging import Binding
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
    pose: str  # PUPPET.POSE
    press: dict[str, float]  # To touch while it is held,
    release: dict[str, float]  # and to touch and let go of afterwards.
    weight: ChannelView | None  # The control that fades the pose in, if there is one.


class MoveButton(Struct, tag="move"):
    label: str
    move: str  # PUPPET.MOVE
    repeats: bool  # While it is held: fire it with count 0, and release it.
    inputs: list[str]


class Section(Struct):
    title: str
    open: bool  # At first.
    widgets: list[Slider | Pad | PoseButton | MoveButton]


class GraphNode(Struct):
    id: str
    kind: Literal["control", "pose", "actuator"]
    name: str  # The puppet's own.
    column: int
    row: int


class GraphEdge(Struct):
    source: str
    target: str
    mix: int | None  # Its index among the puppet's mixes. None leads from a pose to a channel in it.
    scales: bool


class Graph(Struct):
    nodes: list[GraphNode]
    edges: list[GraphEdge]


class PuppetView(Struct):
    name: str
    body: str
    sections: list[Section]
    channels: dict[str, ChannelView]  # By the puppet's own names, which its document uses.
    graph: Graph


class ClipView(Struct):
    id: int
    kind: Literal["take", "sound", "script", "keys"]
    label: str
    start_s: float
    length_s: float
    earliest_s: float  # How far its ends can be trimmed outwards. The latest may be infinite.
    latest_s: float
    is_heard: bool  # Whether mute and solo leave it.
    problem: str


class ShelvedTake(Struct):
    """A take that no clip plays."""

    name: str
    start_s: float
    duration_s: float


class LineFault(Struct):
    line: int
    problem: str


class ScriptView(Struct):
    name: str
    faults: list[LineFault]


class ShowView(Struct, tag="show"):
    name: str
    folder: str
    edition: int  # Changes with the show.
    show: Show
    puppets: list[PuppetView]
    clips: list[ClipView]
    shelf: list[ShelvedTake]
    scripts: list[ScriptView]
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


class Learn(Struct, tag="learn", forbid_unknown_fields=True):
    """Binds the next input that moves to a channel or a move, by the puppet's own name for it.

    Or calibrates a binding: the input is moved to both ends and let go, and then comes EndLearning.
    While `Status.learning` is set, a browser sends every key and pointer signal, bound or not.
    """

    puppet: Name
    channel: Name = ""
    move: Name = ""
    calibrate: Binding | None = None
    downwards: bool = False  # Towards the channel's minimum.


class EndLearning(Struct, tag="end_learning", forbid_unknown_fields=True):
    keep: bool = False


class LearnView(Struct):
    request: Learn
    input: str  # That has moved most so far, or "".
    low: float
    high: float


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
    touched: list[str]  # Channels that a hand has, and that moves and the timeline therefore cannot.
    prompting: Prompting | None
    is_performing: bool  # A cued script or a move has not finished.
    learning: LearnView | None
    sound: SoundState


class Tidings(Struct, tag="tidings"):
    text: str
    is_error: bool


ToBrowser = ShowView | Picture | Status | Tidings


class Signals(Struct, tag="signals", forbid_unknown_fields=True):
    """Inputs of this browser that have changed, such as `{"key:KeyJ": 1}`.

    While the stage is dragged on: `pointer:x` and `pointer:y` (up) from -1 to 1, `pointer:pressure` and
    `pointer:button` from 0 to 1, and a pen's `pointer:tiltx` and `pointer:tilty` from -1 to 1.
    """

    values: Annotated[dict[Name, Number], Meta(max_length=512)]


class Touch(Struct, tag="touch", forbid_unknown_fields=True):
    """Sets channels, which then hold. With `let_go`, the timeline and behaviours may have them back."""

    values: Annotated[dict[Name, Number], Meta(max_length=10_000)]
    let_go: bool = False
    if_lost: dict[Name, Number] = {}  # For a button that is held: what to touch should the connection end.


class LetGo(Struct, tag="let_go", forbid_unknown_fields=True):
    channels: list[Name] | None = None  # By default, all.
    rest: bool = False  # Return them to rest first.


class Midi(Struct, tag="midi", forbid_unknown_fields=True):
    """A message from Web MIDI."""

    data: Annotated[list[Annotated[int, Meta(ge=0, le=255)]], Meta(max_length=1024)]


class CueScript(Struct, tag="cue_script", forbid_unknown_fields=True):
    """Performs a script of the show now, or else this text, in place of any other."""

    name: Name = ""
    text: str | None = None


class ArmPuppets(Struct, tag="arm", forbid_unknown_fields=True):
    puppets: list[Name]


class Painted(Struct, tag="painted"):
    pass


Command = (
    Touch | LetGo | ArmPuppets | Learn | EndLearning
    | Fire | Release | CueScript | SetScriptSpeed | EndScript
    | TransportCommand | SoundCommand
)  # fmt: skip
ToServer = Signals | Midi | Painted | Command


# HTTP. POST /api/commands takes a Command, and GET /api/show and /api/status give a ShowView and a Status.
# POST /api/undo, /api/redo and /api/stop take nothing.


class Refusal(Struct):
    error: str


class EditRequest(Struct, forbid_unknown_fields=True):
    """POST /api/edits. Edits in a row with the same `gesture` are one step to undo.

    JSON has no infinity, so an unbounded end of a control is sent as "inf" or "-inf".
    """

    edit: AnyEdit
    gesture: Name = ""


class KeepPose(Struct, tag="pose", forbid_unknown_fields=True):
    """The puppet then returns to rest."""

    puppet: Name
    name: Name


class KeepStep(Struct, tag="step", forbid_unknown_fields=True):
    """Ends a step, which sets what has been touched. With nothing touched, it is a pause."""

    puppet: Name
    move: Name
    index: int | None = None  # By default, at the end.
    amend: bool = False  # Add to the step at `index`, in place of inserting one there.
    duration_s: Annotated[float, Meta(ge=0.004, le=3600)] = 0.25
    eased: bool = True


class KeepKeys(Struct, tag="keys", forbid_unknown_fields=True):
    """At the playhead."""

    puppet: Name
    channels: list[Name] | None = None  # PUPPET.CHANNEL. By default, those that are touched.
    clip: int | None = None


Capture = KeepPose | KeepStep | KeepKeys  # POST /api/captures keeps what has been shaped by hand.


class RemoteAddress(Struct):
    url: str
    qr_code: list[list[bool]]  # Rows of dots, true for dark, with the margin.


class Remote(Struct):
    """From GET /api/remote."""

    addresses: list[RemoteAddress]
    hindrance: str  # Why a phone cannot use them, or "".


class KeyView(Struct):
    time_s: float  # The clip's own. On the timeline it is start_s + (time_s - offset_s) / speed.
    value: float
    handles: tuple[float, ...]  # As they play, also where the document leaves them out.
    hold: bool
    is_smooth: bool


class ClipKeys(Struct):
    """From GET /api/clips/ID/keys."""

    tracks: dict[str, list[KeyView]]


class FrameView(Struct):
    """From GET /api/frame."""

    position_s: float
    values: dict[str, float]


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


class PreviewMove(Struct):
    move: str
    start_s: float
    length_s: float


class Preview(Struct):
    """From GET /api/clips/ID/preview?start_s=0&end_s=9&points=400, in seconds from the clip's start."""

    curves: list[PreviewCurve]  # The few that move most.
    peaks: list[float]  # From 0 to 1, if there is sound.
    moves: list[PreviewMove]  # Each pass, up to `points` of them.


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
