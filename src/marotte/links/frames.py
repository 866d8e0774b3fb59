"""The frame stream: every channel by name, and where 3D puppets' nodes are."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import numpy as np

from marotte.document.links.sender import LinkFrame, Sender
from marotte.document.links.stream_link import StreamLink
from marotte.document.specs import Spec
from marotte.formats.protocols.frame_stream import (
    FRAMES_PORT,
    FrameHeader,
    StreamLayout,
    StreamTable,
    rest_datagrams,
)
from marotte.kinds.settings import Setting
from marotte.links.posing import PosingSender
from marotte.links.udp import Destination
from marotte.motion.rigs.rig import Rig

if TYPE_CHECKING:
    from marotte.links.figures import StreamedFigure

_REST_EVERY_S = 0.5


@dataclass(frozen=True)
class FramesLink(StreamLink):
    """`frames[:HOST][:PORT]`"""

    kind, title, about = "frames", "Frames", "Every channel and bone, for Blender's add-on or your own code."
    default_port, is_recommended = FRAMES_PORT, True

    nodes: Annotated[bool, Setting("It also carries 3D puppets' nodes and morphs.", label="3D bones")] = True

    def open(self) -> Sender:
        return FrameSender(self.spec)


class FrameSender(PosingSender):
    def __init__(self, spec: Spec) -> None:
        self._destination = Destination(spec)
        self.summary = f"Frames to {self._destination}"
        self._figures: dict[str, StreamedFigure] = {}
        self._tables: list[StreamTable] | None = None
        self._rests: list[object] = []
        self._places: dict[tuple[str, str], int] = {}  # In a frame, by puppet and channel.
        self._run = self._tick = self._next_rest = 0

    def configure(self, link: FramesLink, rig: Rig) -> None:
        puppets = {name: each for name, each in self.show.puppets.items() if link.carries(name, rig.guests)}
        self._rate_hz, before = rig.rate_hz, self._places
        self._channel_tables = [
            StreamTable(name, "channels", [channel.name for channel in puppet.channels()])
            for name, puppet in puppets.items()
        ]
        names = ((table.puppet, name) for table in self._channel_tables for name in table.names)
        self._places = {(puppet, name): rig.index[f"{puppet}.{name}"] for puppet, name in names}
        self._channels = np.array([*self._places.values()], np.intp)
        self._dropped = {names: place for names, place in before.items() if names not in self._places}
        self.has_dropped = bool(self._dropped)
        kept, self._figures = self._figures, {}
        for name, body in self.show.seen_bodies().items():
            if link.nodes and name in puppets and body.is_3d:
                from marotte.links.figures import StreamedFigure  # SciPy is slow to load.

                is_same = name in kept and kept[name].body == body
                self._figures[name] = kept[name] if is_same else StreamedFigure(body, self.art)
        self._actuators = {name: self.actuators_of(name, rig) for name in self._figures}

    def send(self, frame: LinkFrame) -> None:
        tables, numbers = [*self._channel_tables], [frame.values[self._channels].astype(float)]
        for name, figure in self._figures.items():
            figure.pose(frame.values[self._actuators[name]].astype(float), frame.altered.get(name, ()))
            tables += (
                StreamTable(name, "nodes", figure.node_names, 12),
                StreamTable(name, "morphs", figure.morph_names),
            )
            numbers += figure.matrices.ravel(), figure.weights
        rests: list[object] = [figure.model for figure in self._figures.values()]
        if (tables, rests) != (self._tables, self._rests) or frame.tick < self._tick:
            self._tables, self._rests, self._layout = tables, rests, StreamLayout(tables)
            self._run = max(self._run + 1, time.time_ns() // 10**6)  # It rises across restarts too.
        self._tick = frame.tick
        heading = FrameHeader(self._run, frame.tick, self._rate_hz, frame.time_s, frame.is_playing)
        datagrams = self._layout.datagrams(heading, np.concatenate(numbers))
        self.problem = self._destination.send([*datagrams, *self._some_rest(heading)])

    def send_dropped(self, frame: LinkFrame) -> None:
        puppets = groupby(self._dropped, key=lambda names: names[0])
        tables = [StreamTable(puppet, "channels", [name for _, name in names]) for puppet, names in puppets]
        heading = FrameHeader(self._run, frame.tick, self._rate_hz, frame.time_s, frame.is_playing)
        numbers = frame.values[[*self._dropped.values()]].astype(float)
        self._destination.send(StreamLayout(tables).datagrams(heading, numbers))

    def _some_rest(self, heading: FrameHeader) -> Iterator[bytes]:
        """A share with each frame, since a burst could overflow a receiver, and always at the same place."""
        shares = max(round(_REST_EVERY_S * self._rate_hz), 1)
        self._next_rest = (self._next_rest + 1) % shares
        for name, figure in self._figures.items():
            yield from rest_datagrams(heading, name, figure.rest[self._next_rest :: shares])
