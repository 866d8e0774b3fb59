"""The transport's rules, on a conductor wired straight to a performance."""

import numpy as np
import pytest
from live.bench import Bench

from marotte import Show
from marotte.edits.editor import Editor
from marotte.edits.rig import SetPose
from marotte.importers.import_file import import_file
from marotte.ipc.datagrams import DeviceSignals
from marotte.runtime.engine.messages import Fire
from marotte.runtime.recorder.messages import (
    Pause,
    Play,
    RecordTake,
    Seek,
    SetLoop,
    SetRange,
    SetSpeed,
)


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
    assert (bench.mode, bench.transport_control.transport.position_s) == ("paused", 2)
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
    assert (bench.mode, bench.transport_control.transport.position_s) == ("paused", 0.5)


def test_a_punch_records_only_its_range_after_a_pre_roll(bench):
    bench.send(SetRange((1.0, 1.5)), RecordTake(count_in_s=0.5))
    bench.touch("brows", 1)
    bench.run(100)
    assert bench.played == [*range(30, 90)]
    assert [row.position for row in bench.rows] == [*range(60, 90)]
    assert (bench.mode, bench.transport_control.transport.position_s) == ("paused", 1)


def test_at_half_speed_each_tick_is_recorded_once_and_moves_keep_pace(bench):
    bench.send(SetSpeed(0.5), RecordTake(count_in_s=0))
    bench.run(21)
    bench.press("key:Digit9", 1)  # The wink: 0.55 s.
    bench.run(60)
    assert bench.value("eyeBlinkLeft") > 0
    bench.run(19)
    assert [row.position for row in bench.rows] == [*range(50)]
    [firing] = [firing for row in bench.rows for firing in row.firings]
    assert (firing.move, firing.time_s * 60) == ("face.wink", pytest.approx(11, abs=0.51))


def test_a_held_key_repeats_its_move_until_released_or_disconnected(bench):
    bench.send(RecordTake(count_in_s=0))
    for _ in range(40):
        bench.press("key:Digit7", 1)
        bench.run(1)
    bench.press("key:Digit7", 0)
    bench.run(30)
    assert bench.performance.moves.prompting().moves == []
    fired, released = [firing for row in bench.rows for firing in row.firings]
    assert (fired.id, fired.count, released.released_s) == (released.id, 0, pytest.approx(40 / 60))
    bench.press("key:Digit7", 1)
    bench.run(40)
    assert bench.performance.moves.prompting().moves == ["face.nod"]
    bench.run(60)
    assert bench.performance.moves.prompting().moves == []


def test_one_step_of_a_move_stays_to_be_looked_at_over_the_timeline(face_show, bench):
    Show(face_show).add_move("face.gape", [(0.1, {"jawOpen": 0.9}), (0.1, {"jawOpen": 0.1})])
    bench = Bench(face_show)
    bench.cue(None)
    bench.performance.moves.order(Fire("face.gape", step=0))
    bench.run(60)
    assert bench.value("jawOpen") == pytest.approx(0.9)


def test_a_fader_holds_when_its_process_restarts_and_hears_only_another(face_show):
    for number, channel in enumerate(["cheekPuff", "tongueOut"]):
        Show(face_show).edit(
            "set_binding", puppet="face", binding={"input": f"osc:/{number}", "channel": channel}
        )
    bench = Bench(face_show)
    for names, values in ((["osc:/0", "osc:/1"], [0.5, 0.5]), ([], []), (["osc:/1"], [0.25])):
        bench.performance.receive(DeviceSignals("osc", names, values, {}, True))
        bench.run(20)
    assert (bench.value("cheekPuff"), bench.value("tongueOut")) == (0.5, 0.25)


def test_a_change_of_rig_lands_with_no_jump(bench, face_show):
    bench.touch("talk", 1)
    bench.run(60)
    editor, before = Editor(face_show), bench.value("mouthLowerDownLeft")
    editor.apply(SetPose("face", "ah", {"mouthLowerDownLeft": 1.0}))
    bench.performance.swap(editor.opened.rig)
    values = [before] + [bench.run(1) or bench.value("mouthLowerDownLeft") for _ in range(20)]
    assert before < 0.5
    assert values[-1] == pytest.approx(1)
    assert 0 <= min(np.diff(values)) <= max(np.diff(values)) < 0.17 * (1 - before)


def test_values_that_are_not_finite_are_refused(bench):
    with pytest.raises(ValueError, match="finite"):
        bench.touch("brows", np.nan)
