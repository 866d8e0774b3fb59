"""Choosing sound devices and measuring their delay. The recorder carries these out."""

from typing import Annotated

import msgspec

from marotte.ipc.messages import Kept
from marotte.runtime.recorder.messages import Order

Delay = Annotated[float, msgspec.Meta(ge=0, le=1)]


class ListSoundDevices(Order, tag="list_sound_devices"):
    pass


class ChooseSound(Order, tag="choose_sound"):
    """What is None stays as it is. A device is named, and "" is the system's own choice."""

    output: str | None = None
    microphone: str | None = None
    record_microphone: bool | None = None
    delay_s: Delay | None = None  # Of the output.


class MeasureDelay(Order, tag="measure_delay"):
    """While on, the output clicks once a second. Enough taps in time with it set the delay."""

    on: bool


class Tap(Order, tag="tap"):
    at_ns: int = 0  # The server fills this in.


SoundCommand = ListSoundDevices | ChooseSound | MeasureDelay | Tap


class SoundState(Kept):
    outputs: tuple[str, ...] = ()  # Empty until they are asked for.
    microphones: tuple[str, ...] = ()
    output: str = ""
    microphone: str = ""
    record_microphone: bool = False
    delay_s: float = 0.0
    taps_wanted: int = 0  # While measuring.
    level: float = 0.0  # The microphone's, from 0 to 1.
