"""Frames as OSC, at Marotte's addresses or the user's own."""

from math import inf

import numpy as np

from marotte.document.links.link import Link
from marotte.document.specs import Spec
from marotte.formats.protocols.osc_bundles import Bundles, MessageTemplate
from marotte.links.base import Moment, Sender
from marotte.links.udp import Destination
from marotte.motion.rigs.rig import Rig

_Message = tuple[
    MessageTemplate, list[tuple[int, float, float]]
]  # With each argument's channel, gain and offset.


class _Layout:
    def __init__(self, messages: list[_Message]) -> None:
        self.messages = messages
        lines = [line for _, own in messages for line in own]
        numbers, self._gains, self._offsets = np.reshape(lines, (-1, 3)).T
        self._channels, self._bundles = numbers.astype(np.intp), Bundles(blank for blank, _ in messages)

    def datagrams(self, moment: Moment) -> list[memoryview]:
        return self._bundles.filled(moment.values[self._channels] * self._gains + self._offsets)


class OscSender(Sender):
    def __init__(self, spec: Spec) -> None:
        self._destination = Destination(spec)
        self.summary = f"OSC to {self._destination}"
        self._layout = self._dropped = _Layout([])

    def lay_out(self, link: Link, rig: Rig) -> None:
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

    def send(self, moment: Moment) -> None:
        self.problem = self._destination.send(self._layout.datagrams(moment))

    def send_dropped(self, moment: Moment) -> None:
        self._destination.send(self._dropped.datagrams(moment))


def _line(rig: Rig, channel: int, onto: tuple[float, float] | None) -> tuple[float, float]:
    """The gain and the offset that take a channel's range there."""
    span = rig.maximum.item(channel) - rig.minimum.item(channel)
    if onto is None or not 0 < span < inf:
        return 1.0, 0.0
    gain = (onto[1] - onto[0]) / span
    return gain, onto[0] - gain * rig.minimum.item(channel)
