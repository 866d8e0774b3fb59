"""The machine body."""

from collections.abc import Sequence
from math import isfinite
from pathlib import Path
from typing import Annotated, Any

from marotte.bodies.base import Body, ChannelLayout, StockPuppet
from marotte.bodies.machine.gauges import Gauges, panel_box
from marotte.bodies.posers import Poser
from marotte.errors import require
from marotte.kinds.records import Settings
from marotte.kinds.settings import Setting
from marotte.motion.channel import Channel
from marotte.motion.rigs.rigging import Control, require_control_name
from marotte.picture.art import Art
from marotte.picture.drawing import Box

MAX_CHANNELS = 512  # A DMX universe.


class MachineBody(Settings, Body, frozen=True, tag="machine"):
    """A thing that has no picture. Its channels are shown as gauges."""

    channels: Annotated[dict[str, Control], Setting("Its actuators, by name. Each needs finite ends.")] = {}

    def __post_init__(self) -> None:
        require(len(self.channels) <= MAX_CHANNELS, f"channels can have at most {MAX_CHANNELS}")
        for name, channel in self.channels.items():
            require_control_name(name, "channel")
            require(isfinite(channel.max - channel.min), f"channels: '{name}' needs a finite min and max")

    def actuators(self) -> tuple[Channel, ...]:
        return tuple(channel.channel(name) for name, channel in self.channels.items())

    def poser(self, art: Art) -> Poser:
        return Gauges(self.actuators(), art)

    def box(self) -> Box:
        return panel_box(len(self.channels))

    def typeset(self, art: Art) -> None:
        self.poser(art)  # Typesets the dials' labels.
        for choice in (choice for channel in self.channels.values() for choice in channel.choices):
            art.lettering(choice, "pen", (0, 0, 0, 1))

    @classmethod
    def stock(cls) -> Sequence[StockPuppet]:
        return [StockPuppet.read(Path(__file__).with_name("machine.toml"))]

    def channel_layout(self) -> ChannelLayout:
        return ChannelLayout(is_open=True)

    @classmethod
    def edits(cls) -> Sequence[type[Any]]:
        from marotte.bodies.machine.edits import RenameMachineChannel, SetMachineChannel

        return SetMachineChannel, RenameMachineChannel
