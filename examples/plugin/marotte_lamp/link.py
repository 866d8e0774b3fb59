"""Sends one channel, from 0 to 1, to a real bulb that takes a percentage as text over UDP."""

from dataclasses import dataclass
from typing import Annotated

from marotte.plugins.links import Destination, LinkFrame, Rig, Sender, Setting, Spec, StreamLink


@dataclass(frozen=True)
class BulbLink(StreamLink):
    kind, title, about, default_port = "bulb", "Bulb", "A lamp's light, as a percentage.", 9810

    channel: Annotated[str, Setting("What it follows, as PUPPET.CHANNEL.")] = "lamp.light"

    def open(self) -> Sender:
        return BulbSender(self.spec)


class BulbSender(Sender):
    def __init__(self, spec: Spec) -> None:
        self.destination = Destination(spec)

    def configure(self, link: BulbLink, rig: Rig) -> None:
        self.column = link.carried_channels(rig).get(link.channel)

    def send(self, frame: LinkFrame) -> None:
        level = 0 if self.column is None else frame.values[self.column]
        self.problem = self.destination.send([f"{level:.0%}".encode()])
