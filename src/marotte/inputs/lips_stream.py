"""Streams articulation onto puppets' mouths, and lets each go when it stops speaking."""

from collections.abc import Mapping

from marotte.document.show import Show
from marotte.inputs.base import Sink
from marotte.motion.drivers.streams import Streamer
from marotte.voice.articulation import Articulation
from marotte.voice.mouths import MouthChannels


class LipsStream:
    def __init__(self, streamer: Streamer) -> None:
        self.mouths: dict[str, MouthChannels] = {}
        self._streamer = streamer
        self._sent: dict[str, float] = {}

    def load(self, show: Show) -> None:
        self.mouths = {name: puppet.mouth() for name, puppet in show.puppets.items()}

    def send(self, sink: Sink, speakers: Mapping[str, Articulation]) -> None:
        """Each has one frame."""
        values = {
            f"{puppet}.{name}": float(read(articulation)[0])
            for puppet, articulation in speakers.items()
            if puppet in self.mouths
            for name, read in self.mouths[puppet].readings.items()
        }
        sink.stream(self._streamer, values)
        sink.stream(self._streamer, {n: v for n, v in self._sent.items() if n not in values}, is_last=True)
        self._sent = values
