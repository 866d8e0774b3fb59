"""How triggers hear their signals."""

from marotte.ipc.message import Message
from marotte.ipc.messages import Kept


class Watched(Kept):
    signals: list[str]


class TriggerLevel(Message):
    """A watched signal's first value, each crossing of the middle, and every message of OSC and HTTP."""

    signal: str
    is_high: bool
