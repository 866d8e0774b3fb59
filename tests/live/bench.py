"""A conductor wired straight to a performance."""

from marotte.edits.editor import open_show
from marotte.ipc.datagrams import DeviceSignals, Touches
from marotte.playback.clips import duration_s
from marotte.runtime.engine.performance import Performance
from marotte.runtime.recorder.messages import (
    Transport,
)
from marotte.runtime.recorder.timeline_feeder import TimelineFeeder
from marotte.runtime.recorder.transport import TransportControl


class Bench:
    def __init__(self, folder):
        self.opened = open_show(folder)
        self.performance, self.feeder = Performance(self.opened.rig), TimelineFeeder(self.opened)
        self.transport_control = TransportControl(Transport(), lambda: "take")
        self.transport_control.set_timeline(60, duration_s(self.opened.show, self.opened.library))
        self.rows, self.played, self.is_connected = [], [], False

    def send(self, *commands):
        for command in commands:
            self.cue(self.transport_control.handle(command))

    def cue(self, cue):
        while feed := self.feeder.feed(self.transport_control.position, self.transport_control.cue.loop):
            self.performance.feed(feed)
        if cue:
            self.performance.cue(cue)

    def run(self, ticks):
        playhead = self.performance.playhead
        for _ in range(ticks):
            self.frame, row = self.performance.tick()
            self.rows += [row] if row else []
            self.played += [playhead.position] if playhead.is_playing else []
            self.cue(self.transport_control.note_progress(playhead.progress(0, 1)))

    def touch(self, channel, value):
        self.performance.receive(Touches({f"face.{channel}": value}, []))

    def press(self, key, value):
        for names, values in (([], []), ([key], [value]))[self.is_connected :]:
            self.performance.receive(DeviceSignals("keys", names, values, {}, False))
        self.is_connected = True

    def value(self, channel):
        return self.frame[self.opened.rig.index[f"face.{channel}"]]

    @property
    def mode(self):
        return self.transport_control.transport.mode
