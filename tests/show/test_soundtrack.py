import shutil

import numpy as np
import pytest
from samples import sample
from show.building import layer, plain_show, write_take, write_wav

from marotte.edits.editor import open_show
from marotte.playback.soundtrack import Soundtrack

RAMP = 'sound = "ramp.wav"'  # Half a second, in which each sample is its own number.


@pytest.mark.parametrize(
    ("timeline", "by_sample"),
    [
        (layer("a", RAMP + ", start_s = 0.25"), {11_999: 0, 12_007: 7, 35_999: 23_999, 36_000: 0}),
        (layer("a", RAMP + ", offset_s = 0.25, length_s = 0.125"), {0: 12_000, 5999: 17_999, 6000: 0}),
        (layer("a", RAMP + ", speed = 2"), {100: 200, 12_000: 0}),
        (layer("a", RAMP + ", loop_s = [0.125, 0.25], length_s = 1"), {11_999: 11_999, 12_000: 6000}),
        (layer("a", RAMP + ", fade_in_s = 0.25, fade_out_s = 0.25"), {6000: 3000, 18_000: 9000}),
        (layer("a", RAMP) + layer("b", RAMP, "weight = 0.5"), {100: 150, 23_000: 32_767}),
        (layer("a", RAMP) + layer("b", RAMP, "mute = true"), {100: 100}),
        (layer("a", RAMP) + layer("b", RAMP, "solo = true"), {100: 100}),
        (layer("a", RAMP) + layer("b", 'take = "t"', "solo = true"), {100: 100}),
    ],
    ids=["placed", "trimmed", "fast", "looped", "faded", "summed", "muted", "soloed", "motion soloed"],
)
def test_the_mix_is_exact_to_the_sample_in_blocks_of_any_size(tmp_path, timeline, by_sample):
    write_wav(plain_show(tmp_path, timeline) / "assets/ramp.wav", range(24_000))
    write_take(tmp_path, "t", n=[0])
    opened = open_show(tmp_path)
    soundtrack = Soundtrack(opened.show, opened.library)
    whole = soundtrack.mix(0, 40_040)
    assert whole[list(by_sample)].tolist() == [[value, value] for value in by_sample.values()]
    assert np.array_equal(np.vstack([soundtrack.mix(at, 1001) for at in range(0, 40_040, 1001)]), whole)


def test_a_float_sound_over_full_scale_is_clean_once_it_is_turned_down(tmp_path):
    plain_show(tmp_path, layer("a", 'sound = "loud.wav"', "weight = 0.125"))
    (tmp_path / "assets").mkdir()
    shutil.copyfile(sample("faults/float-over-full-scale.wav"), tmp_path / "assets/loud.wav")
    opened = open_show(tmp_path)
    heard = Soundtrack(opened.show, opened.library).mix(4800, 9600)[:, 0] / 32768
    assert (heard.max(), heard.std() * 2**0.5) == pytest.approx((0.5, 0.5), abs=0.01)
