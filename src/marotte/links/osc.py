"""Frames as OSC, at Marotte's addresses or the user's own."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from math import inf, isfinite
from typing import Annotated, Self

import numpy as np

from marotte.document.links.sender import LinkFrame, Sender
from marotte.document.links.stream_link import StreamLink
from marotte.document.show import Show
from marotte.document.specs import Spec
from marotte.errors import require, suggest
from marotte.formats.protocols.osc import USUAL_PATTERN
from marotte.formats.protocols.osc_bundles import Bundles, MessageTemplate
from marotte.kinds.settings import Setting
from marotte.links.udp import Destination
from marotte.motion.rigs.rig import Rig

_Message = tuple[
    MessageTemplate, list[tuple[int, float, float]]
]  # With each argument's channel, gain and offset.

_MAX_ARGUMENTS = 200  # With the longest address, such a message still fits one datagram.
_ADDRESS = re.compile(r"(/[^\s#*,/?\[\]{}\x00-\x1f]+)+")
_MAX_ADDRESS_BYTES = 200


@dataclass(frozen=True)
class OscMessage:
    """One message that an OSC link sends with every frame."""

    address: Annotated[str, Setting("Its OSC address, such as `/head/turn`.")]
    channels: Annotated[
        tuple[str, ...], Setting("Its arguments, as PUPPET.CHANNEL. Each is sent as a float.")
    ]
    range: Annotated[
        tuple[float, float] | None, Setting("What each channel's minimum and maximum become.")
    ] = None

    def __post_init__(self) -> None:
        _require_address("address", self.address)
        require(0 < len(self.channels) <= _MAX_ARGUMENTS, f"channels must name from 1 to {_MAX_ARGUMENTS}")
        require(
            all(isfinite(end) and abs(end) <= 1e9 for end in self.range or ()),
            "range must be two numbers within ±1,000,000,000",
        )


@dataclass(frozen=True)
class OscLink(StreamLink):
    """`osc:HOST:PORT`"""

    kind, title, about = "osc", "OSC", "Channels as numbers, at addresses of your choosing."
    example = "127.0.0.1:9000"

    pattern: Annotated[
        str,
        Setting(
            "An address for every channel, with {channel} in it. Without `messages`, there is a usual one.",
            label="Addresses",
        ),
    ] = ""
    messages: Annotated[
        tuple[OscMessage, ...], Setting("Messages with addresses and ranges of your own.")
    ] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.pattern:
            require(
                "{channel}" in self.pattern, f"pattern must have {{channel}} in it, as {USUAL_PATTERN} has"
            )
            _require_address("pattern, but for {puppet} and {channel},", _filled(self.pattern, "p", "c"))

    def open(self) -> Sender:
        return OscSender(self.spec)

    @property
    def note(self) -> str:
        if count := len(self.messages):
            return (
                f"show.toml gives it {count} message{'s' * (count > 1)}. Any addresses here are sent besides."
            )
        return f"The usual addresses are {USUAL_PATTERN}. For other ranges, add messages in show.toml."

    def channels(self) -> Iterator[str]:
        return (name for message in self.messages for name in message.channels)

    def with_channels(self, new_names: Mapping[str, str]) -> Self:
        messages = (
            replace(m, channels=tuple(new_names.get(n, n) for n in m.channels)) for m in self.messages
        )
        return replace(self, messages=tuple(messages))

    def patterned(self, rig: Rig) -> Iterator[tuple[str, str]]:
        """The address and the channel of each message that the pattern makes."""
        if pattern := self.pattern or ("" if self.messages else USUAL_PATTERN):
            for name in self.carried_channels(rig):
                puppet, _, own = name.partition(".")
                yield _filled(pattern, puppet, own), name

    def problems(self, show: Show, rig: Rig) -> Iterator[str]:
        for message in self.messages:
            for name in message.channels:
                if (channel := rig.find(name)) is None:
                    remedy = suggest(name, rig.index)
                    yield f"{message.address} is not sent, as there is no channel '{name:.170}'. {remedy}"
                elif message.range and not isfinite(rig.maximum[channel] - rig.minimum[channel]):
                    yield f"'{name}' has no ends, so it goes to {message.address} as it is. Give it no range."
        for address, count in Counter(address for address, _ in self.patterned(rig)).most_common(1):
            if count > 1:
                yield f"{count} channels go to {address}. Put {{puppet}} in the pattern, or choose a puppet."


def _require_address(key: str, address: str) -> None:
    require(
        bool(_ADDRESS.fullmatch(address)) and len(address.encode()) <= _MAX_ADDRESS_BYTES,
        f"{key} must be an OSC address such as /head/turn: up to {_MAX_ADDRESS_BYTES} bytes, "
        "with a / before each part, and no space or any of #*,?[]{}",
    )


def _filled(pattern: str, puppet: str, channel: str) -> str:
    return pattern.replace("{puppet}", puppet).replace("{channel}", channel)


class _Layout:
    def __init__(self, messages: list[_Message]) -> None:
        self.messages = messages
        lines = [line for _, own in messages for line in own]
        numbers, self._gains, self._offsets = np.reshape(lines, (-1, 3)).T
        self._channels, self._bundles = numbers.astype(np.intp), Bundles(blank for blank, _ in messages)

    def datagrams(self, frame: LinkFrame) -> list[memoryview]:
        return self._bundles.filled(frame.values[self._channels] * self._gains + self._offsets)


class OscSender(Sender):
    def __init__(self, spec: Spec) -> None:
        self._destination = Destination(spec)
        self.summary = f"OSC to {self._destination}"
        self._layout = self._dropped = _Layout([])

    def configure(self, link: OscLink, rig: Rig) -> None:
        """A message that names an unknown channel is left out, since its other arguments would shift."""
        messages = [
            (MessageTemplate(address), [(rig.index[name], 1.0, 0.0)]) for address, name in link.patterned(rig)
        ]
        for message in link.messages:
            channels = [channel for name in message.channels if (channel := rig.find(name)) is not None]
            if len(channels) == len(message.channels):
                lines = [(channel, *_line(rig, channel, message.range)) for channel in channels]
                messages.append((MessageTemplate(message.address, len(channels)), lines))
        kept = {blank.address for blank, _ in messages}
        self._dropped = _Layout([old for old in self._layout.messages if old[0].address not in kept])
        self._layout, self.has_dropped = _Layout(messages), bool(self._dropped.messages)

    def send(self, frame: LinkFrame) -> None:
        self.problem = self._destination.send(self._layout.datagrams(frame))

    def send_dropped(self, frame: LinkFrame) -> None:
        self._destination.send(self._dropped.datagrams(frame))


def _line(rig: Rig, channel: int, onto: tuple[float, float] | None) -> tuple[float, float]:
    """The gain and the offset that take a channel's range there."""
    span = rig.maximum.item(channel) - rig.minimum.item(channel)
    if onto is None or not 0 < span < inf:
        return 1.0, 0.0
    gain = (onto[1] - onto[0]) / span
    return gain, onto[0] - gain * rig.minimum.item(channel)
