from math import inf, nan

import numpy as np
import pytest
from motion.bench import CLIP, rig_of, touches

from marotte.motion.channel import Channel
from marotte.motion.desk import Desk
from marotte.motion.drives import NOBODY, TOUCH, Drives
from marotte.motion.mixdown import Stretch
from marotte.motion.rigging import Behaviour


def timeline(*values, name="p.yaw", source=CLIP, edition=0, first_tick=0):
    column = np.array(values, np.float32)[:, None]
    return Stretch(edition, first_tick, (name,), Drives(column, np.full(column.shape, source, np.int32)))


def drive(desk, stretch=None, position=0, name="p.yaw"):
    drives, channel = desk.advance(stretch, position), desk.names.index(name)
    return drives.values[channel], drives.sources[channel]


@pytest.fixture
def desk():
    return Desk(rig_of())


def test_the_timeline_drives_its_own_channels(desk):
    stretch = timeline(1, 2, 3, first_tick=10)
    assert drive(desk, stretch, 11) == (2, CLIP)
    assert drive(desk, stretch, 12, "p.arm") == (20, NOBODY)


@pytest.mark.parametrize("stretch", [None, timeline(7), timeline(7, 8, 9, first_tick=3)])
def test_with_no_stretch_for_the_position_the_timeline_holds(desk, stretch):
    desk.advance(timeline(1, 2), 1)
    assert drive(desk, stretch, 2) == (2, CLIP)


def test_a_touch_beats_the_timeline_until_the_transport_moves(desk):
    stretch = timeline(1, 2, 3)
    desk.touch({"p.yaw": 30})
    assert [drive(desk, stretch, position) for position in (0, 1)] == [(30, TOUCH)] * 2
    desk.relocate()
    assert drive(desk, stretch, 2) == (3, CLIP)


def test_letting_go_gives_a_channel_to_the_timeline_or_leaves_its_last_value(desk):
    desk.touch({"p.yaw": 30, "p.jaw": 1})
    desk.touch({"p.yaw": None, "p.jaw": None})
    assert drive(desk, timeline(5)) == (5, CLIP)
    assert drive(desk, name="p.jaw") == (1, NOBODY)


def test_a_touch_stays_in_range_and_passes_over_what_it_cannot_use(desk):
    desk.touch({"p.yaw": 1e300, "p.tail": 1, "p.jaw": nan, "p.arm": inf})
    assert touches(desk) == {"p.yaw": 40}


def test_an_unbounded_drive_stays_finite():
    desk = Desk(rig_of((Channel("yaw", -inf, inf),)))
    desk.touch({"p.yaw": 1e300})
    assert 1e29 < drive(desk)[0] < inf


def test_disarming_ends_touches_and_refuses_new_ones(desk):
    desk.touch({"p.yaw": 30})
    desk.arm([])
    desk.swap(rig_of())
    desk.touch({"p.jaw": 1})
    assert touches(desk) == {}
    desk.arm(["p"])
    desk.touch({"p.jaw": 1})
    assert touches(desk) == {"p.jaw": 1}


def test_a_seek_into_a_gap_takes_the_value_that_the_timeline_left_there(desk):
    gap = timeline(5, 5, source=NOBODY)
    desk.advance(gap, 0)
    desk.touch({"p.yaw": 30})
    desk.touch({"p.yaw": None})
    assert drive(desk, gap, 1) == (30, NOBODY)
    desk.relocate()
    assert drive(desk, gap, 0) == (5, NOBODY)


def test_a_channel_edited_out_of_the_timeline_returns_to_rest(desk):
    desk.advance(timeline(5), 0)
    assert drive(desk, timeline(1, name="p.jaw", edition=1)) == (0, NOBODY)


def test_a_swap_carries_touches_by_name_within_the_new_range(desk):
    desk.touch({"p.yaw": 30, "p.jaw": 1})
    desk.swap(rig_of((Channel("arm", 0, 100, 50), Channel("turn", -10, 10)), aliases={"yaw": "turn"}))
    assert touches(desk) == {"p.turn": 10}
    assert drive(desk, name="p.arm") == (50, NOBODY)


def test_the_timeline_keeps_its_channels_through_a_swap(desk):
    stretch = timeline(5, 6)
    desk.advance(stretch, 0)
    desk.swap(rig_of((Channel("tail"), Channel("yaw", -10, 10))))
    assert drive(desk) == (5, CLIP)
    assert drive(desk, stretch, 1) == (6, CLIP)


def test_recording_keeps_a_pose_set_by_hand_but_not_the_timeline_or_a_behaviour():
    desk = Desk(rig_of(behaviours=(Behaviour("blink", ("lid",)),)))
    desk.touch({"p.jaw": 0.5, "p.lid": 0})
    desk.relocate()
    desk.advance(timeline(5), 0)
    desk.touch_what_is_held()
    assert touches(desk) == {"p.jaw": 0.5}
