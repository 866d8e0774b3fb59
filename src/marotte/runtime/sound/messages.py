"""Choosing sound devices and measuring their delay. The recorder carries these out."""

from typing import Annotated

import msgspec

from marotte.runtime.recorder.messages import Order

Delay = Annotated[float, msgspec.Meta(ge=0, le=1)]


class ListSoundDevices(Order, tag="list_sound_devices"):
    """Looks for sound devices, which then appear in the status, under `sound`."""


class ChooseSound(Order, tag="choose_sound"):
    """What is None stays as it is. A device is named, and "" is the system's own choice."""

    output: str | None = None  # The device that plays the show's sound.
    microphone: str | None = None  # The device that is recorded, and that the input `mic` hears.
    record_microphone: bool | None = None  # Whether takes record its sound.
    delay_s: Delay | None = None  # How long the output takes to be heard.


class MeasureDelay(Order, tag="measure_delay"):
    """While on, the output clicks once a second. Enough taps in time with it set the delay."""

    on: bool  # True starts the clicks, and false ends them.


class Tap(Order, tag="tap"):
    """One tap in time with the clicks of `measure_delay`."""

    at_ns: int = 0  # The server fills this in.


SoundCommand = ListSoundDevices | ChooseSound | MeasureDelay | Tap
