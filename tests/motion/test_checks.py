from math import nan

import pytest
from motion.bench import rig_of

from marotte.motion.rigs.checks import RigError
from marotte.motion.rigs.rigging import Behaviour, Binding, Control, Mix, Physics, PlacedPose

GRIN = {"grin": {"jaw": 1}}


def refusal(**rigging):
    with pytest.raises(RigError) as caught:
        rig_of(**rigging)
    return caught.value


@pytest.mark.parametrize(
    ("rigging", "place"),
    [
        ({"physics": {"jaww": Physics()}}, ("physics", "jaww")),
        ({"poses": {"grin": {"jaww": 1}}}, ("poses", "grin", "jaww")),
        ({"mixes": (Mix("lid", "yaw"), Mix("jaww", "yaw"))}, ("mixes", 1, "source")),
        ({"mixes": (Mix("lid", "jaww"),)}, ("mixes", 0, "target")),
        ({"mixes": (Mix("lid", "yaw", scale_by="jaww"),)}, ("mixes", 0, "scale_by")),
        ({"mixes": (Mix("lid", source_y="jaww", poses=(PlacedPose("grin", 0),)),)}, ("mixes", 0, "source_y")),
        ({"bindings": (Binding("key:a", "jaww"),)}, ("bindings", 0, "channel")),
        ({"behaviours": (Behaviour("blink", ("jaww",)),)}, ("behaviours", 0, "channels")),
        ({"aliases": {"chin": "jaww"}}, ("aliases", "chin")),
    ],
)
def test_an_unknown_channel_is_refused_with_its_place_and_the_nearest_name(rigging, place):
    error = refusal(**rigging)
    assert (error.puppet, error.place) == ("p", place)
    assert str(error) == "The rig of 'p': there is no channel 'jaww'. Did you mean 'jaw'?"


@pytest.mark.parametrize(
    ("mix", "key"), [(Mix("lid", pose="grn"), "pose"), (Mix("lid", poses=(PlacedPose("grn", 0),)), "poses")]
)
def test_an_unknown_pose_is_refused_likewise(mix, key):
    error = refusal(poses=GRIN, mixes=(mix,))
    assert error.place == ("mixes", 0, key)
    assert "Did you mean 'grin'?" in error.problem


def test_a_cycle_is_named_in_the_order_that_it_feeds():
    error = refusal(mixes=(Mix("jaw", "yaw"), Mix("yaw", "arm"), Mix("arm", "jaw"), Mix("lid", "jaw")))
    assert all(link in error.problem for link in ("p.jaw → p.yaw", "p.yaw → p.arm", "p.arm → p.jaw"))
    assert "lid" not in error.problem


@pytest.mark.parametrize(
    "mix", [Mix("jaw", "jaw"), Mix("jaw", pose="grin"), Mix("lid", "jaw", scale_by="jaw")]
)
def test_a_channel_may_not_feed_itself_by_any_way(mix):
    assert "p.jaw → p.jaw" in refusal(poses=GRIN, mixes=(mix,)).problem


@pytest.mark.parametrize(
    ("rigging", "words"),
    [
        ({"physics": {"mouth": Physics(smooth_s=1)}}, "never blended"),
        ({"mixes": (Mix("jaw", "mouth"),)}, "never blended"),
        ({"poses": {"wide": {"yaw": 41}}}, "from -40 to 40"),
        ({"poses": {"wide": {"yaw": nan}}}, "from -40 to 40"),
        ({"controls": {"jaw": Control()}}, "already has a channel 'jaw'"),
        ({"behaviours": (Behaviour("blink", ("lid",)), Behaviour("sway", ("lid",)))}, "two behaviours"),
    ],
)
def test_a_rigging_that_cannot_work_is_refused(rigging, words):
    assert words in refusal(**rigging).problem


@pytest.mark.parametrize(
    ("kind", "fields", "words"),
    [
        (Control, {"min": 1}, "below max"),
        (Control, {"rest": nan}, "rest must lie"),
        (Control, {"choices": ("a", "b"), "rest": 0.5}, "whole number"),
        (Physics, {"smooth_s": nan}, "smooth_s"),
        (Physics, {"max_speed": -1}, "max_speed"),
        (Mix, {"source": "a"}, "exactly one"),
        (Mix, {"source": "a", "target": "b", "curve": ((1, 0), (0, 1))}, "must rise"),
        (Mix, {"source": "a", "target": "b", "curve": ((0, 0), (1, nan))}, "needs numbers"),
        (Mix, {"source": "a", "poses": (PlacedPose("a", 1, 0), PlacedPose("b", 1, 1))}, "same place"),
        (Binding, {"input": "a", "channel": "b", "calibration": (0, 2, 1)}, "calibration"),
        (Behaviour, {"kind": "blink", "channels": ()}, "at least one"),
    ],
)
def test_a_bad_value_is_refused_as_it_is_made(kind, fields, words):
    with pytest.raises(ValueError, match=words):
        kind(**fields)


def test_a_former_name_finds_its_channel():
    rig = rig_of(aliases={"chin": "jaw"})
    assert rig.find("p.chin") == rig.index["p.jaw"]
    assert rig.find("p.tail") is None


def test_the_version_changes_with_whatever_changes_frames():
    rigs = [
        rig_of(),
        rig_of(rate_hz=30),
        rig_of(physics={"jaw": Physics(smooth_s=1)}),
        rig_of(mixes=(Mix("jaw", "yaw"),)),
        rig_of(behaviours=(Behaviour("blink", ("lid",)),)),
        rig_of(controls={"hat": Control()}),
        rig_of(controls={"hat": Control(choices=("off", "on"))}),
    ]
    assert len({rig.version for rig in rigs}) == len(rigs)
    assert rig_of(bindings=(Binding("key:a", "jaw"),)).version == rigs[0].version
