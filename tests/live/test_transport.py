"""The transport's rules, on a conductor wired straight to a performance."""

import numpy as np
import pytest

from marotte.live.conductor import Conductor
from marotte.live.datagrams import Touches
from marotte.live.feeder import Feeder
from marotte.live.performance import Performance
from marotte.live.transport_messages import Pause, Play, RecordTake, Seek, SetLoop, SetRange, Transport
from marotte.show.editor import Editor, open_show
from marotte.show.importing import import_file
from marotte.show.playback import duration_s


class Bench:
    def __init__(self, folder):
        self.opened = open_show(folder)
        self.performance, self.feeder = Performance(self.opened.rig), Feeder(self.opened)
        self.conductor = Conductor(Transport(), lambda: "take")
        self.conductor.measure(60, duration_s(self.opened.show, self.opened.library))
        self.rows, self.played = [], []

    def send(self, *commands):
        for command in commands:
            self.cue(self.conductor.obey(command))

    def cue(self, cue):
        while feed := self.feeder.feed(self.conductor.position, self.conductor.cue.loop):
            self.performance.feed(feed)
        if cue:
            self.performance.cue(cue)

    def run(self, ticks):
        playhead = self.performance.playhead
        for _ in range(ticks):
            self.frame, row = self.performance.tick()
            self.rows += [row] if row else []
            self.played += [playhead.position] if playhead.is_playing else []
            self.cue(self.conductor.hear(playhead.progress(0, 1)))

    def touch(self, channel, value):
        self.performance.hear(Touches({f"face.{channel}": value}, []))

    def value(self, channel):
        return self.frame[self.opened.rig.index[f"face.{channel}"]]

    @property
    def mode(self):
        return self.conductor.transport.mode


@pytest.fixture
def bench(face_show, tmp_path):
    """Two seconds, in which the jaw opens steadily."""
    (tmp_path / "ramp.csv").write_text(f"time,face.jawOpen\n0,0\n{119 / 60},{119 / 120}\n")
    import_file(Editor(face_show), tmp_path / "ramp.csv")
    return Bench(face_show)


def test_play_runs_to_the_end_and_then_starts_again(bench):
    bench.send(Play())
    bench.run(200)
    assert bench.played == [*range(120)]
    assert (bench.mode, bench.conductor.transport.position_s) == ("paused", 2)
    bench.send(Play())
    bench.run(1)
    assert bench.played[-1] == 0


def test_play_for_a_time_runs_past_the_end(bench):
    bench.send(Play(for_s=3))
    bench.run(200)
    assert bench.played == [*range(180)]


def test_a_range_loops(bench):
    bench.send(SetRange((1.0, 0.5)), SetLoop(True), Play())
    bench.run(100)
    assert bench.played == [*range(60), *range(30, 60), *range(30, 40)]
    bench.send(SetLoop(False))
    bench.run(200)
    assert (bench.played[-1], bench.mode) == (119, "paused")


def test_a_seek_shows_that_moment_without_a_jump(bench):
    bench.run(20)
    bench.send(Seek(1.5))
    bench.run(1)
    assert 0 < bench.value("jawOpen") < 0.2
    bench.run(20)
    assert bench.value("jawOpen") == pytest.approx(0.75)


def test_a_touch_beats_the_timeline_until_the_transport_seeks(bench):
    bench.send(Play())
    bench.touch("jawOpen", 0.9)
    bench.run(30)
    assert bench.value("jawOpen") == pytest.approx(0.9)
    bench.send(Seek(0))
    bench.run(31)
    assert bench.value("jawOpen") == pytest.approx(0.25)


def test_a_take_starts_after_the_count_in_and_holds_only_what_was_touched(bench):
    bench.send(Seek(0.5), RecordTake(count_in_s=1))
    bench.run(60)
    assert (bench.mode, bench.played[0], bench.rows) == ("counting", -30, [])
    bench.run(10)
    bench.touch("brows", 1)
    bench.run(200)
    assert bench.mode == "recording"
    assert [row.position for row in bench.rows] == [*range(30, 240)]
    assert [row.names for row in bench.rows] == [[]] * 10 + [["face.brows"]] * 200
    bench.send(Seek(0), Pause())
    bench.run(2)
    assert (bench.mode, bench.conductor.transport.position_s) == ("paused", 0.5)


def test_values_that_are_not_finite_are_refused(bench):
    with pytest.raises(ValueError, match="finite"):
        bench.touch("brows", np.nan)
