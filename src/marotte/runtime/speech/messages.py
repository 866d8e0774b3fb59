"""Live speech. The speech process carries these out, one saying after another."""

from typing import Literal

from msgspec import Struct

from marotte.formats.audio.sound import Mono
from marotte.ipc.message import Message
from marotte.ipc.messages import KeptWhileAlive
from marotte.motion.moves.script import SpokenLine
from marotte.runtime.engine.messages import Name
from marotte.runtime.recorder.messages import Order

SayingState = Literal["queued", "speaking", "done", "interrupted", "failed"]


class BeginSaying(Order):
    """Queues a saying. If it has no text, its sound follows in `MoreSound`."""

    id: str
    puppet: str
    text: str = ""


class MoreSound(Order):
    id: str
    sound: Mono
    is_last: bool = False


class SayLine(Order):
    """Queues a script's spoken line, whose take exists already."""

    saying: SpokenLine


class Hush(Order, tag="hush"):
    """Interrupts one saying, or else the one that is being said and all that wait."""

    id: Name | None = None  # The saying's `id`. Left out, all of them.


SpeechOrder = BeginSaying | MoreSound | SayLine | Hush


class SayingView(Struct):
    id: str
    puppet: str
    state: SayingState
    error: str = ""

    @property
    def is_over(self) -> bool:
        return self.state not in ("queued", "speaking")


class Sayings(KeptWhileAlive):
    views: list[SayingView]  # The latest that are over, and then the rest in order.


class SaidSound(Message):
    """Sound that has just been spoken, for the take that is being recorded."""

    end_ns: int
    sound: Mono
