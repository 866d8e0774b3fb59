from math import inf, nan

import numpy as np
import pytest
from motion.bench import CLIP, rig_of, touches

from marotte.motion.channel import Channel
from marotte.motion.drivers.arbiter import Arbiter
from marotte.motion.drives import NOBODY, TOUCH, Drives
from marotte.motion.mixdown import Stretch
from marotte.motion.rigs.rigging import Behaviour


def timeline(*values, name="p.yaw", source=CLIP, revision=0, first_tick=0):
    column = np.array(values, np.float32)[:, None]
    return Stretch(revision, first_tick, (name,), Drives(column, np.full(column.shape, source, np.int32)))


def drive(arbiter, stretch=None, position=0, name="p.yaw"):
    drives, channel = arbiter.advance(stretch, position), arbiter.names.index(name)
    return drives.values[channel], drives.sources[channel]


@pytest.fixture
def arbiter():
    return Arbiter(rig_of())


def test_the_timeline_drives_its_own_channels(arbiter):
    stretch = timeline(1, 2, 3, first_tick=10)
    assert drive(arbiter, stretch, 11) == (2, CLIP)
    assert drive(arbiter, stretch, 12, "p.arm") == (20, NOBODY)


@pytest.mark.parametrize("stretch", [None, timeline(7), timeline(7, 8, 9, first_tick=3)])
def test_with_no_stretch_for_the_position_the_timeline_holds(arbiter, stretch):
    arbiter.advance(timeline(1, 2), 1)
    assert drive(arbiter, stretch, 2) == (2, CLIP)


def test_a_touch_beats_the_timeline_until_the_transport_moves(arbiter):
    stretch = timeline(1, 2, 3)
    arbiter.touch({"p.yaw": 30})
    assert [drive(arbiter, stretch, position) for position in (0, 1)] == [(30, TOUCH)] * 2
    arbiter.relocate()
    assert drive(arbiter, stretch, 2) == (3, CLIP)


def test_letting_go_gives_a_channel_to_the_timeline_or_leaves_its_last_value(arbiter):
    arbiter.touch({"p.yaw": 30, "p.jaw": 1})
    arbiter.touch({"p.yaw": None, "p.jaw": None})
    assert drive(arbiter, timeline(5)) == (5, CLIP)
    assert drive(arbiter, name="p.jaw") == (1, NOBODY)


def test_a_touch_stays_in_range_and_passes_over_what_it_cannot_use(arbiter):
    arbiter.touch({"p.yaw": 1e300, "p.tail": 1, "p.jaw": nan, "p.arm": inf})
    assert touches(arbiter) == {"p.yaw": 40}


def test_an_unbounded_drive_stays_finite():
    arbiter = Arbiter(rig_of((Channel("yaw", -inf, inf),)))
    arbiter.touch({"p.yaw": 1e300})
    assert 1e29 < drive(arbiter)[0] < inf


def test_disarming_ends_touches_and_refuses_new_ones(arbiter):
    arbiter.touch({"p.yaw": 30})
    arbiter.arm([])
    arbiter.swap(rig_of())
    arbiter.touch({"p.jaw": 1})
    assert touches(arbiter) == {}
    arbiter.arm(["p"])
    arbiter.touch({"p.jaw": 1})
    assert touches(arbiter) == {"p.jaw": 1}


def test_a_seek_into_a_gap_takes_the_value_that_the_timeline_left_there(arbiter):
    gap = timeline(5, 5, source=NOBODY)
    arbiter.advance(gap, 0)
    arbiter.touch({"p.yaw": 30})
    arbiter.touch({"p.yaw": None})
    assert drive(arbiter, gap, 1) == (30, NOBODY)
    arbiter.relocate()
    assert drive(arbiter, gap, 0) == (5, NOBODY)


def test_a_channel_edited_out_of_the_timeline_returns_to_rest(arbiter):
    arbiter.advance(timeline(5), 0)
    assert drive(arbiter, timeline(1, name="p.jaw", revision=1)) == (0, NOBODY)


def test_a_swap_carries_touches_by_name_within_the_new_range(arbiter):
    arbiter.touch({"p.yaw": 30, "p.jaw": 1})
    arbiter.swap(rig_of((Channel("arm", 0, 100, 50), Channel("turn", -10, 10)), aliases={"yaw": "turn"}))
    assert touches(arbiter) == {"p.turn": 10}
    assert drive(arbiter, name="p.arm") == (50, NOBODY)


def test_the_timeline_keeps_its_channels_through_a_swap(arbiter):
    stretch = timeline(5, 6)
    arbiter.advance(stretch, 0)
    arbiter.swap(rig_of((Channel("tail"), Channel("yaw", -10, 10))))
    assert drive(arbiter) == (5, CLIP)
    assert drive(arbiter, stretch, 1) == (6, CLIP)


def test_recording_keeps_a_pose_set_by_hand_but_not_the_timeline_or_a_behaviour():
    arbiter = Arbiter(rig_of(behaviours=(Behaviour("blink", ("lid",)),)))
    arbiter.touch({"p.jaw": 0.5, "p.lid": 0})
    arbiter.relocate()
    arbiter.advance(timeline(5), 0)
    arbiter.touch_posed_channels()
    assert touches(arbiter) == {"p.jaw": 0.5}
