"""Splitting, looping, retiming, smoothing, keys and Print. None alters a take."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from running import new_show
from show.building import layer, plain_show, write_take

from marotte import Show
from marotte.edits.editor import open_show
from marotte.motion.keyframes import Key, Keyframes, fit_keys

RAMP = np.arange(120.0)


def show_of(folder, **tracks):
    write_take(plain_show(folder, layer("first", 'take = "one"')), "one", **tracks or {"n": RAMP})
    return Show(folder)


def only_clip(show):
    [(_, clip)] = open_show(show.folder).show.timeline.clips()
    return clip


def test_the_halves_of_a_split_play_as_the_whole_did(tmp_path):
    show = show_of(tmp_path)
    show.edit("split_clip", clip=1, at_s=0.71)
    np.testing.assert_array_equal(show.bake()["p.n"], RAMP)
    show.edit("remove_clip", clip=2)
    assert show.duration_s == pytest.approx(43 / 60, abs=1e-6)


def test_a_trimmed_part_loops_and_is_retimed(tmp_path):
    show = show_of(tmp_path)
    show.edit("trim_clip", clip=1, end_s=1)
    show.edit("loop_clip", clip=1, times=3)
    assert show.bake()["p.n"][[30, 90, 150]].tolist() == [30, 30, 30]
    show.edit("retime_clip", clip=1, end_s=6)
    assert (only_clip(show).speed, show.bake()["p.n"][181]) == (0.5, 30.5)
    show.edit("loop_clip", clip=1, times=1)
    assert show.duration_s == 2


def test_smoothing_takes_out_jitter_and_delays_nothing(tmp_path):
    wave = np.sin(np.arange(900) / 20)
    show = show_of(tmp_path, n=wave + np.random.default_rng(1).normal(0, 0.2, 900), hat=np.arange(900) % 3)
    show.edit("change_clip", clip=1, smooth_s=0.1)
    frames = show.bake()
    assert np.std(frames["p.n"] - wave) < 0.07
    assert np.abs(np.diff(frames["p.n"], 2)).max() < 0.03  # Also across the blocks of the bake.
    np.testing.assert_array_equal(frames["p.hat"], np.arange(900) % 3)


def test_a_take_becomes_few_keys_that_follow_it(tmp_path):
    jaw = 0.5 + 0.4 * np.sin(np.arange(600) / 25)
    show = show_of(tmp_path, jawOpen=jaw, hat=np.arange(600) // 250)
    show.edit("make_keys", clip=1, tolerance=0.01)
    keys, frames = only_clip(show).keys, show.bake()
    assert (len(keys["p.jawOpen"]) <= 10, len(keys["p.hat"])) == (True, 3)
    assert np.abs(frames["p.jawOpen"] - jaw).max() <= 0.0101
    np.testing.assert_array_equal(frames["p.hat"], np.arange(600) // 250)


@settings(max_examples=40)
@given(st.lists(st.floats(-1, 1), min_size=1, max_size=80), st.sampled_from([0.001, 0.05, 0.3]))
def test_fitted_keys_stay_within_their_tolerance(steps, tolerance):
    times_s, values = np.arange(len(steps)) / 60, np.cumsum(steps)
    finely_s = np.arange(3 * len(steps) - 2) / 180
    sampled, _ = Keyframes({"a": fit_keys(times_s, values, tolerance)}).sample(finely_s)
    assert np.abs(sampled[:, 0] - np.interp(finely_s, times_s, values)).max() <= tolerance + 1e-3


@given(st.lists(st.floats(-9, 9), min_size=2, max_size=8))
def test_smooth_keys_are_met_and_never_overshot(values):
    keys = [Key(number**1.5, value) for number, value in enumerate(values)]
    for a, b in zip(keys, keys[1:], strict=False):  # noqa: RUF007
        between = Keyframes({"a": keys}).sample(np.linspace(a.time_s, b.time_s, 20))[0][:, 0]
        assert between[[0, -1]] == pytest.approx([a.value, b.value], abs=1e-4)
        assert min(a.value, b.value) - 1e-4 <= between.min() <= between.max() <= max(a.value, b.value) + 1e-4


def test_handles_shape_the_curve_as_a_bezier():
    keys = Key(0, 0, (0, 0, 0.42, 0)), Key(1, 1, (0, 0, 0, 0))  # CSS's ease-in.
    assert Keyframes({"a": keys}).sample(np.array([0.5]))[0].item() == pytest.approx(0.31536, abs=1e-4)


def test_keys_by_hand_are_added_moved_and_removed(tmp_path):
    show = Show(plain_show(tmp_path))
    show.key(1, {"p.n": 2})
    show.key(2, {"p.n": 4})
    assert show.bake()["p.n"][[30, 90, 120]] == pytest.approx([2, 3, 4])
    show.edit("set_key", clip=1, channel="p.n", was_s=1, key={"time_s": 0, "value": 9, "hold": True})
    assert show.bake()["p.n"][[0, 119, 120]].tolist() == [9, 9, 4]
    for was_s in (0, 2):
        show.edit("set_key", clip=1, channel="p.n", was_s=was_s, key=None)
    assert show.duration_s == 0


def test_a_first_key_is_reached_on_time(tmp_path):
    show = Show(plain_show(tmp_path))
    show.key(1, {"p.n": 2, "p.hat": 2})
    show.key(1.1, {"p.n": 0})
    frames = show.bake()
    assert frames["p.n"][[47, 60, 63, 66]] == pytest.approx([2, 2, 1, 0])
    assert frames["p.hat"][[59, 60]].tolist() == [0, 2]


def test_a_print_plays_the_same_whatever_becomes_of_the_rig(tmp_path):
    show = Show(new_show(tmp_path / "show", "hello"))
    before = show.bake()
    show.edit("print")
    show.edit("set_pose", puppet="face", name="happy", values=None)
    show.edit("set_physics", puppet="face", channel="jawOpen", physics={"spring_hz": 0.5})
    after = show.bake()
    for name in ("jawOpen", "mouthSmileLeft", "eyeBlinkLeft", "headYaw"):
        np.testing.assert_array_equal(after[f"face.{name}"], before[f"face.{name}"])


def test_a_renamed_control_keeps_its_takes_and_a_removed_one_is_reported(tmp_path):
    show = Show(new_show(tmp_path / "show", "hello"))
    before = show.bake()
    for old, new in (("happy", "glad"), ("glad", "merry")):
        show.edit("rename", puppet="face", kind="control", name=old, to=new)
    np.testing.assert_array_equal(show.bake()["face.mouthSmileLeft"], before["face.mouthSmileLeft"])
    show.edit("set_control", puppet="face", name="merry", control=None)
    assert "no puppet has a channel for face.happy" in show.check()[0]


def test_the_playlist_follows_a_renamed_marker(tmp_path):
    show = Show(new_show(tmp_path / "show", "hello"))
    for name, time_s in (("a", 0), ("b", 5)):
        show.edit("add_marker", name=name, time_s=time_s)
    trigger = {"input": "gpio:17", "routine": "a"}
    show.edit("set_playlist", playlist={"routines": ["b", "a"], "idle": "a", "triggers": [trigger]})
    show.edit("change_marker", marker="a", name="boo")
    playlist = open_show(show.folder).show.playlist
    assert (playlist.routines, playlist.idle, playlist.triggers[0].routine) == (("b", "boo"), "boo", "boo")
