"""The machine body, for a thing that has no picture: the channels that its maker declares."""

from math import isfinite

import msgspec

from marotte.errors import require
from marotte.motion.channel import Channel
from marotte.motion.rigs.rigging import Control, require_control_name

MAX_CHANNELS = 512  # A DMX universe.


class MachineBody(msgspec.Struct, frozen=True, tag="machine", tag_field="kind", forbid_unknown_fields=True):
    channels: dict[str, Control] = {}

    def __post_init__(self) -> None:
        require(len(self.channels) <= MAX_CHANNELS, f"channels can have at most {MAX_CHANNELS}")
        for name, channel in self.channels.items():
            require_control_name(name, "channel")
            require(isfinite(channel.max - channel.min), f"channels: '{name}' needs a finite min and max")

    def actuators(self) -> tuple[Channel, ...]:
        return tuple(channel.channel(name) for name, channel in self.channels.items())
