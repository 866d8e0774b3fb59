"""The camera body."""

from collections.abc import Sequence
from pathlib import Path

from marotte.bodies.base import Body, ChannelLayout, StockPuppet
from marotte.kinds.records import Settings
from marotte.motion.channel import Channel

_ACTUATORS = (
    Channel("x", -1.0, 1.0, section="Camera"),  # In heights of the shot's frame.
    Channel("y", -1.0, 1.0, section="Camera"),
    Channel("zoom", 0.25, 4.0, 1.0, "×", section="Camera"),
)


class CameraBody(Settings, Body, frozen=True, tag="camera"):
    """It draws nothing. Its channels pan and zoom whichever shot is showing."""

    is_camera = True

    def actuators(self) -> tuple[Channel, ...]:
        return _ACTUATORS

    @classmethod
    def stock(cls) -> Sequence[StockPuppet]:
        return [StockPuppet.read(Path(__file__).with_name("camera.toml"))]

    def channel_layout(self) -> ChannelLayout:
        return ChannelLayout(pads={"Pan": ("x", "y")}, is_open=True)
