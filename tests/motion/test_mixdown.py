from dataclasses import dataclass
from itertools import pairwise
from math import nan
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from motion.bench import rig_of, seeded
from numpy.testing import assert_array_equal
from pytest import approx

from marotte.motion.drives import FIRST_TIMELINE_SOURCE, NOBODY
from marotte.motion.mixdown import Mixdown, Placement

RIG = rig_of(rate_hz=1)  # So that a second is a tick.


@dataclass
class Table:
    """A row a second. NaN is undriven, and leaves the value before it behind."""

    names: list
    rows: np.ndarray
    printed: bool

    def sample(self, times_s):
        driven = ~np.isnan(self.rows)
        latest = np.maximum.accumulate(np.arange(len(driven))[:, None] * driven)
        at = times_s.astype(int)
        return np.take_along_axis(self.rows, latest, axis=0)[at], driven[at]


def clip(start_tick=0, laps=1, identity=1, printed=False, *, tracks=None, yaw=None, **fields):
    tracks = tracks or {"yaw": yaw}
    rows = np.array(list(tracks.values()), np.float32).T

    def timing(elapsed_s):
        return elapsed_s % len(rows), (elapsed_s // len(rows)).astype(np.intp)

    motion = Table([f"p.{name}" for name in tracks], rows, printed)
    return Placement(motion, identity, start_tick, start_tick + laps * len(rows), timing, **fields)


def mixed(*placements, ticks, first_tick=0):
    """The values and the sources of the first channel."""
    drives = Mixdown(placements, RIG).stretch(first_tick, ticks).drives
    return drives.values[:, 0].tolist(), drives.sources[:, 0].tolist()


def hand_overs(sources):
    return (np.flatnonzero(np.diff(sources)) + 1).tolist()


def test_an_empty_timeline_has_no_channels():
    assert Mixdown([], RIG).stretch(0, 3).drives.values.shape == (3, 0)


def test_tracks_are_found_by_name_or_former_name_or_passed_over():
    rig = rig_of(rate_hz=1, aliases={"chin": "jaw"})
    stretch = Mixdown([clip(tracks={"yaw": [5], "tail": [9], "chin": [1]})], rig).stretch(0, 1)
    assert dict(zip(stretch.names, stretch.drives.values[0], strict=True)) == {"p.jaw": 1, "p.yaw": 5}


def test_a_channel_rests_before_its_clip_and_holds_after_it():
    values, sources = mixed(clip(1, tracks={"arm": [1, 2]}), ticks=5)
    assert values == [20, 1, 2, 2, 2]
    assert sources == [NOBODY, sources[1], sources[1], NOBODY, NOBODY]
    assert sources[1] >= FIRST_TIMELINE_SOURCE


def test_an_upper_layer_replaces_only_where_it_is_driven():
    values, sources = mixed(clip(yaw=[1, 2, 3, 4]), clip(identity=2, yaw=[nan, 8, 9, nan]), ticks=4)
    assert values == [1, 8, 9, 4]
    assert hand_overs(sources) == [1, 3]


@pytest.mark.parametrize(
    ("fields", "arm"), [({"weight": 0.25}, 45), ({"adds": True}, 50), ({"adds": True, "weight": 0.5}, 55)]
)
def test_a_layer_is_weighted_in_or_adds_its_distance_from_rest(fields, arm):
    upper = clip(tracks={"arm": [10 if "adds" in fields else 0]}, **fields)
    assert mixed(clip(tracks={"arm": [60]}), upper, ticks=1)[0] == [arm]


def test_fades_ease_from_and_to_what_lies_underneath():
    upper = clip(yaw=[34] * 8, fade_in_ticks=4, fade_out_ticks=2)
    assert mixed(clip(yaw=[2] * 8), upper, ticks=8)[0] == approx([2, 7, 18, 29, 34, 34, 18, 2])


@pytest.mark.parametrize("adds", [False, True])
def test_a_choice_is_never_blended(adds):
    upper = clip(tracks={"mouth": [3] * 5}, fade_in_ticks=4, adds=adds)
    assert mixed(clip(tracks={"mouth": [1] * 5}), upper, ticks=5)[0] == [1, 1, 1, 3, 3]


@pytest.mark.parametrize("identity", [0, 1, -7, 2**64 - 1])
def test_each_lap_and_each_clip_is_handed_over(identity):
    values, sources = mixed(clip(0, 2, identity, yaw=[1, 2]), clip(4, 1, identity + 1, yaw=[7]), ticks=5)
    assert values == [1, 2, 1, 2, 7]
    assert hand_overs(sources) == [2, 4]


def test_a_seam_that_shows_through_a_layer_is_handed_over():
    assert hand_overs(mixed(clip(laps=3, yaw=[1, 2]), clip(yaw=[5] * 6, adds=True), ticks=6)[1]) == [2, 4]


def test_a_source_is_printed_wherever_a_print_shows():
    printed = clip(yaw=[1] * 4, printed=True)
    assert max(mixed(printed, clip(1, yaw=[5] * 3, adds=True), ticks=4)[1]) < 0
    _, sources = mixed(printed, clip(yaw=[5] * 4, fade_in_ticks=2), ticks=4)
    assert np.sign(sources).tolist() == [-1, -1, 1, 1]


def test_a_seek_finds_the_value_last_driven_whichever_layer_drove_it():
    lower, upper = clip(yaw=[nan, 8, nan]), clip(yaw=[3, nan, nan, nan])
    assert mixed(lower, upper, first_tick=10**7, ticks=1) == ([8], [NOBODY])


def test_a_stretch_that_is_not_the_one_before_is_not_relied_on():
    mixdown = Mixdown([clip(yaw=[1, 2, 3])], RIG, revision=1)
    stale = Mixdown([clip(yaw=[9])], RIG).stretch(0, 5)
    for after in (mixdown.stretch(0, 1), stale):
        assert mixdown.stretch(5, 1, after).drives.values.tolist() == [[3]]


def random_clip(chance):
    ticks = chance.randint(1, 8)
    return clip(
        chance.randint(-5, 30),
        chance.randint(1, 3),
        chance.getrandbits(40),
        chance.random() < 0.2,
        tracks={
            name: [chance.choice([nan, chance.uniform(0, 3)]) for _ in range(ticks)]
            for name in chance.sample(["yaw", "arm", "mouth"], chance.randint(1, 3))
        },
        fade_in_ticks=chance.choice([0, 0, 3]),
        fade_out_ticks=chance.choice([0, 0, 3]),
        weight=chance.choice([1, 1, 0.4]),
        adds=chance.random() < 0.3,
    )


@seeded(120)
@given(st.integers(0, 2**32).map(Random), st.booleans())
def test_a_stretch_cut_anywhere_gives_the_same_drives(chance, with_after):
    mixdown = Mixdown([random_clip(chance) for _ in range(chance.randint(1, 5))], RIG)
    whole, part = mixdown.stretch(-5, 65).drives, None
    for start, end in pairwise([0, *sorted(chance.sample(range(1, 65), 6)), 65]):
        part = mixdown.stretch(start - 5, end - start, part if with_after else None)
        assert_array_equal(part.drives.values, whole.values[start:end])
        assert_array_equal(part.drives.sources, whole.sources[start:end])
