"""A punch replaces what it touches over its whole range, and changes nothing outside that."""

import numpy as np
import pytest
from live.bench import Bench
from show.building import plain_show

from marotte import Show
from marotte.edits.editor import Editor
from marotte.runtime.engine.messages import Fire
from marotte.runtime.recorder.messages import Play, RecordTake, Seek, SetRange
from marotte.runtime.recorder.take_saver import TakeSaver


def record(folder, range_s, *events):
    """Each event is a time, and what is done to the bench then. It records 6 s, or the range."""
    bench = Bench(folder)
    keeper = TakeSaver(bench.opened.library, pytest.fail)
    keeper.note_show(bench.opened.show)
    bench.transport_control._new_take_name = keeper.new_name
    bench.send(SetRange(range_s), RecordTake(count_in_s=0, for_s=None if range_s else 6))
    now_s = range_s[0] if range_s else 0
    for time_s, act in (*events, (6.5, id)):
        bench.run(round((time_s - now_s) * 60))
        act(bench)
        now_s = time_s
    for row in bench.rows:
        keeper.add_row(row)
    keeper.finish()
    Editor(folder).adopt_takes()
    return Show(folder)


def touch(channel, value):
    return lambda bench: bench.touch(channel, value)


def fire(move):
    return lambda bench: bench.performance.moves.order(Fire(f"face.{move}"))


def played_live(folder, channel, from_s):
    bench, values = Bench(folder), []
    bench.send(Seek(from_s), Play())
    for _ in range(round((6 - from_s) * 60)):
        bench.run(1)
        values.append(bench.value(channel))
    return np.array(values)


def test_the_mistake_goes_and_what_is_held_to_the_end_stays_within_the_range(face_show):
    show = record(
        face_show,
        None,
        (0, touch("tongueOut", 0.2)),
        (2.2, touch("cheekPuff", 1)),
        (3.8, touch("cheekPuff", 0.1)),
    )
    before = show.bake()
    show = record(face_show, (2, 4), (3, touch("cheekPuff", 0.5)), (3, touch("jawForward", 1)))
    after = show.bake()
    assert after["face.cheekPuff"][[150, 175, 200, 230]] == pytest.approx([0, 0, 0.5, 0.5])
    assert after["face.jawForward"][230] == 1
    for channel in ("face.cheekPuff", "face.jawForward", "face.tongueOut"):
        outside = np.r_[:120, 240:360]
        assert after[channel][outside] == pytest.approx(before[channel][outside], abs=1e-6)
    for from_s in (0, 3.5, 4.25):
        live = played_live(face_show, "jawForward", from_s)
        assert live[-100:] == pytest.approx(0)

    show.edit("make_keys", clip=max(clip.id for _, clip in Editor(face_show).opened.show.timeline.clips()))
    assert show.bake()["face.jawForward"][[230, 300]] == pytest.approx([1, 0], abs=0.02)


def test_a_pose_that_a_move_leaves_in_a_punch_gives_way_to_the_one_before(face_show):
    show = Show(face_show)
    for name, value in (("slight", 0.3), ("full", 1)):
        show.edit("set_move", puppet="face", name=name, move={"steps": [{"set": {"cheekPuff": value}}]})
    record(face_show, None, (1, fire("slight")))
    puff = record(face_show, (2, 4), (2.5, fire("full"))).bake()["face.cheekPuff"]
    assert puff[[110, 230, 270, 355]] == pytest.approx([0.3, 1, 0.3, 0.3])
    for from_s in (0, 4.25, 5):
        assert played_live(face_show, "cheekPuff", from_s)[-30:] == pytest.approx(0.3)


@pytest.mark.parametrize("mistake", ["full", "slight"])
def test_a_mistimed_move_is_replaced_within_the_range_and_others_stay(face_show, mistake):
    show = Show(face_show)
    for name, pose in {
        "slight": {"cheekPuff": 0.3},
        "full": {"cheekPuff": 1},
        "rude": {"tongueOut": 1},
    }.items():
        show.edit("set_move", puppet="face", name=name, move={"steps": [{"set": pose}]})
    before = record(face_show, None, (1, fire(mistake)), (1.2, fire("rude"))).bake()
    after = record(face_show, (0.5, 4), (3, fire("full"))).bake()
    assert before["face.cheekPuff"][170] >= 0.3
    assert after["face.cheekPuff"][[170, 230]] == pytest.approx([0, 1])
    assert after["face.cheekPuff"][270:350] == pytest.approx(before["face.cheekPuff"][270:350])
    assert after["face.tongueOut"][:350] == pytest.approx(before["face.tongueOut"][:350])
    assert played_live(face_show, "cheekPuff", 0)[[170, 230, 340]] == pytest.approx(
        after["face.cheekPuff"][[170, 230, 340]]
    )


def test_a_channel_is_wiped_over_a_range(face_show):
    show = record(face_show, None, (1, touch("cheekPuff", 1)), (1, touch("tongueOut", 1)))
    show.edit("wipe", channels=["face.cheekPuff"], start_s=2, end_s=4)
    frames = show.bake()
    assert frames["face.cheekPuff"][[119, 140, 230, 240, 350]] == pytest.approx([1, 0, 0, 1, 1])
    assert frames["face.tongueOut"][180] == 1


def test_a_curve_has_its_first_value_from_the_start_unless_a_lower_layer_drives_the_channel(face_show):
    show = record(face_show, None, (0, touch("cheekPuff", 0.25)))
    show.key(1, {"face.cheekPuff": 1, "face.tongueOut": 1, "face.look.x": 0.5})
    frames = show.bake()
    assert frames["face.tongueOut"][:61] == pytest.approx(1)
    assert frames["face.look.x"][:61] == pytest.approx(0.5)
    assert frames["face.cheekPuff"][[30, 60]] == pytest.approx([0.25, 1])


def test_a_curve_that_begins_at_rest_leaves_its_channel_to_behaviours_until_then(face_show):
    show = Show(face_show)
    show.edit(
        "set_behaviour", puppet="face", behaviour={"kind": "sway", "channels": ["tongueOut"], "every_s": 1}
    )
    show.key(6, {"face.cheekPuff": 0})
    before = show.bake()["face.tongueOut"][:240]
    show.key(5, {"face.tongueOut": 0})
    assert before.any()
    assert show.bake()["face.tongueOut"][:240] == pytest.approx(before)


def test_nothing_is_switched_on_before_its_first_key_or_within_a_wipe(tmp_path):
    link = '[[links]]\nto = "simulated"\nports = [{ number = 0, channel = "p.n", kind = "switch" }]'
    show = Show(plain_show(tmp_path, link))
    show.key(1, {"p.n": 1, "p.hat": 1})
    show.key(4, {"p.n": 1, "p.hat": 1})
    show.edit("wipe", channels=["p.hat"], start_s=2, end_s=3)
    frames = show.bake()
    assert not frames["p.n"][:60].any()
    assert np.flatnonzero(np.diff(frames["p.hat"])).tolist() == [59, 119, 179]
