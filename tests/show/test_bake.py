from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose
from show.building import layer, plain_show, write_take

from marotte.edits.editor import open_show
from marotte.playback.bake import Sampling, bake, bake_at


def baked(folder, ticks, channel="n"):
    opened = open_show(folder)
    return np.vstack(list(bake(opened, ticks)))[:, opened.rig.index[f"p.{channel}"]]


@pytest.mark.parametrize(
    ("under", "over", "n", "m", "hat"),
    [
        ("", "", 10, 3, 2),
        ("", "weight = 0.25", 4, 3, 0),
        ("", "weight = 0.75", 8, 3, 2),
        ("", 'mode = "add"', 12, 3, 2),
        ("", "mute = true", 2, 3, 0),
        ("solo = true", "", 2, 3, 0),
        ("", "solo = true", 10, 0, 2),
    ],
)
def test_layers(tmp_path, under, over, n, m, hat):
    plain_show(tmp_path, layer("a", 'take = "a"', under) + layer("b", 'take = "b"', over))
    write_take(tmp_path, "a", n=[2] * 9, m=[3] * 9, hat=[0] * 9)
    write_take(tmp_path, "b", n=[10] * 9, hat=[2] * 9)
    for channel, expected in (("n", n), ("m", m), ("hat", hat)):
        assert baked(tmp_path, 9, channel).tolist() == [expected] * 9


@pytest.mark.parametrize(
    ("clip", "by_tick"),
    [
        ("start_s = 1", {0: 0, 59: 0, 120: 60, 299: 239, 340: 239}),
        ("offset_s = 1, length_s = 2", {0: 60, 119: 179, 200: 179}),
        ("speed = 2", {10: 20, 119: 238, 200: 238}),
        ("speed = 0.5", {1: 0.5, 301: 150.5}),
        ("loop_s = [1, 3], length_s = 6", {179: 179, 240: 120, 299: 179, 359: 119}),
    ],
)
def test_a_clip_plays_its_take_trimmed_looped_and_at_speed(tmp_path, clip, by_tick):
    write_take(plain_show(tmp_path, layer("a", f'take = "a", {clip}')), "a", n=range(240))
    assert_allclose(baked(tmp_path, 360)[list(by_tick)], list(by_tick.values()), atol=1e-3)


@pytest.mark.parametrize(("fps", "start_s"), [("24", 0), ("30000/1001", 0), ("30", 9.99), ("240", 0.004)])
def test_frames_at_any_rate_lie_between_their_ticks_across_blocks(tmp_path, fps, start_s):
    write_take(plain_show(tmp_path), "a", n=range(1300), hat=np.arange(1300) % 2 * 2)
    opened, fps = open_show(tmp_path), Fraction(fps)
    blocks = list(bake_at(opened, Sampling.of(opened, fps, start_s, 21.0)))
    times_s, frames = (np.concatenate(part) for part in zip(*blocks, strict=True))
    assert_allclose(times_s, start_s + np.arange(np.ceil((21 - start_s) * fps)) / float(fps))
    assert_allclose(frames[:, opened.rig.index["p.n"]], times_s * 60, atol=1e-3)
    assert_allclose(frames[:, opened.rig.index["p.hat"]], np.floor(times_s * 60 + 1e-6) % 2 * 2)
