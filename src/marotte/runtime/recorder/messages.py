"""What anyone may ask of the transport, and what it reports. The recorder carries these out."""

from typing import Annotated, ClassVar, Literal

import msgspec

from marotte.formats.tracks import MAX_DURATION_S
from marotte.ipc.message import Message

Seconds = Annotated[float, msgspec.Meta(ge=0, le=MAX_DURATION_S)]


class Order(Message):
    """A command. If its process is restarting, the supervisor holds it for a while."""

    kept: ClassVar[str] = "until heard"


class Play(Order, tag="play"):
    """From the playhead, or from the start if that is at the end."""

    for_s: Seconds | None = None  # By default, to the end of the timeline.
    past_end: bool = False  # It goes on after the end of the timeline, until it is paused.


class RecordTake(Order, tag="record"):
    """From the playhead until Pause, or over the range if there is one. The count-in is a pre-roll."""

    count_in_s: Annotated[float, msgspec.Meta(ge=0, le=60)] = 3.0  # How long it plays before the take begins.
    for_s: Seconds | None = None  # How long to record. By default, until it is paused or the range ends.


class Pause(Order, tag="pause"):
    """After a recording, the playhead goes back to where the take began."""


class Seek(Order, tag="seek"):
    position_s: Seconds  # Where on the timeline the playhead goes.
    audible: bool = False  # For scrubbing: a moment of the sound is played.


class SetSpeed(Order, tag="set_speed"):
    """A take that is recorded slowly plays back at full speed."""

    speed: Annotated[float, msgspec.Meta(ge=0.1, le=1)]  # How fast the timeline plays. 1 is full speed.


class SetLoop(Order, tag="set_loop"):
    on: bool  # It repeats the range, or the whole timeline if there is none.


class SetRange(Order, tag="set_range"):
    """The part that loops, and that a recording is punched into."""

    range_s: tuple[Seconds, Seconds] | None  # Its start and end on the timeline. None clears it.


TransportCommand = Play | RecordTake | Pause | Seek | SetSpeed | SetLoop | SetRange


class Transport(Message):
    kept: ClassVar[str] = "always"

    mode: Literal["paused", "playing", "counting", "recording"] = "paused"
    position_s: float = 0.0  # When the mode last changed. Frames carry the moving position.
    loop: bool = False
    speed: float = 1.0
    range_s: tuple[float, float] | None = None
    record_from_s: float = 0.0
    take: str = ""  # The one being recorded.
    lap: int = 0  # How often this run has gone round the loop.
    runs: int = 0  # How many times it has rolled and paused again.
