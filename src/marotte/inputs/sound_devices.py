"""This computer's sound devices, and which of them the user chose. They are remembered by name."""

import os
from contextlib import suppress
from typing import Any

import msgspec

from marotte.errors import MarotteError
from marotte.formats.audio.sound import SAMPLE_RATE_HZ
from marotte.ipc.messages import Kept
from marotte.memos import recall, remember

PERIOD_MS = 15
PERIODS = 3


class SoundState(Kept):
    outputs: tuple[str, ...] = ()  # Empty until they are asked for.
    microphones: tuple[str, ...] = ()
    output: str = ""
    microphone: str = ""
    record_microphone: bool = False
    delay_s: float = 0.0
    taps_wanted: int = 0  # While measuring.
    level: float = 0.0  # The microphone's, from 0 to 1.


class SoundChoices(msgspec.Struct):
    output: str = ""
    microphone: str = ""
    delays_s: dict[str, float] = {}  # For each output.
    microphone_delays_s: dict[str, float] = {}

    @classmethod
    def load(cls) -> "SoundChoices":
        return recall("sound", cls(), cls)

    def save(self) -> None:
        remember("sound", self)


def _backends() -> Any:
    import miniaudio

    return [miniaudio.Backend.NULL] if os.environ.get("MAROTTE_SOUND") == "off" else None


def devices(is_output: bool) -> dict[str, Any]:
    """Ids by name."""
    import miniaudio

    with suppress(miniaudio.MiniaudioError):
        found = miniaudio.Devices(_backends())
        return {
            device["name"]: device["id"]
            for device in (found.get_playbacks() if is_output else found.get_captures())
        }
    return {}


def is_missing(device: Any) -> bool:
    """With no real device, miniaudio gives a silent one and says nothing."""
    return not device.running or (device.backend == "Null" and not _backends())


def start_device(is_output: bool, name: str, blocks: Any, is_silent: bool = False) -> Any:
    """`blocks` is a generator, which the device's own thread drives. A silent device only keeps time."""
    import miniaudio

    device_id = devices(is_output).get(name) if name else None
    if name and device_id is None:
        raise MarotteError(f"'{name}' is not connected")
    try:
        device = (miniaudio.PlaybackDevice if is_output else miniaudio.CaptureDevice)(
            nchannels=2 if is_output else 1,
            sample_rate=SAMPLE_RATE_HZ,
            buffersize_msec=PERIOD_MS,
            callback_periods=PERIODS,
            device_id=device_id,
            backends=[miniaudio.Backend.NULL] if is_silent else _backends(),
            app_name="Marotte",
        )
        next(blocks)
        device.start(blocks)
    except miniaudio.MiniaudioError as error:
        raise MarotteError("this machine has no such device, or another program holds it") from error
    return device
