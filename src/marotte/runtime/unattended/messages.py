"""The messages that carry signals to a playlist's triggers."""

from marotte.ipc.message import Message
from marotte.ipc.messages import Kept


class Watched(Kept):
    signals: list[str]


class TriggerLevel(Message):
    """A watched signal's first value, each crossing of the middle, and every signal that is an event."""

    signal: str
    is_high: bool
