"""The sound stays with the motion, whatever the sound device's own clock does."""

import wave

import numpy as np
import pytest

from marotte.live.cues import Cue, Progress
from marotte.live.sound_clock import SoundClock
from marotte.live.speaker import LATENCY_S, Course, Speaker
from marotte.show.editor import Editor
from marotte.show.importing import import_file
from marotte.show.soundtrack import Soundtrack

RATE_HZ = 48_000
FRAME_SAMPLES = RATE_HZ / 60


@pytest.mark.parametrize("error_ppm", [200, -200])
def test_a_drifting_device_stays_within_a_frame_for_an_hour_and_never_skips(error_ppm):
    clock, count, silence = SoundClock(), 720, np.zeros((800, 2), np.int16)
    blocks = 3600 * RATE_HZ // count
    true_samples = np.arange(blocks) * count / (1 + error_ppm / 1e6)
    jitter = np.random.default_rng(1).uniform(0, 0.008 * RATE_HZ, blocks)
    firsts = []

    def mix(first, wanted):
        firsts.append(first)
        return silence[:wanted]

    for due in (true_samples + jitter).tolist():
        assert len(clock.block(mix, due, count)) == count
    assert abs(true_samples[-1] - (blocks - 1) * count) > 40 * FRAME_SAMPLES  # Left alone, it would drift.
    assert np.abs(firsts - true_samples).max() < FRAME_SAMPLES
    assert np.abs(np.diff(firsts) - count).max() <= 2


def test_the_speaker_plays_the_engines_position_round_a_loop(face_show, tmp_path):
    ramp = (np.arange(RATE_HZ) // 2).astype(np.int16)
    with wave.open(str(tmp_path / "ramp.wav"), "wb") as file:
        file.setparams((1, 2, RATE_HZ, 0, "NONE", ""))
        file.writeframes(ramp.tobytes())
    editor = Editor(face_show)
    import_file(editor, tmp_path / "ramp.wav")
    speaker = Speaker()
    speaker.soundtrack = Soundtrack(editor.opened.show.timeline, editor.library)
    assert not speaker.block(100, 0).any()

    speaker.delay_s = 0.2  # It is sent this much early.
    progress = Progress(1, 29, 2, True, at_ns=round((LATENCY_S + 0.2) * 1e9))
    speaker.course = Course.of(progress, Cue(loop=(15, 30)), 60)
    expected = np.concatenate([ramp[29 * 800 : 30 * 800], ramp[15 * 800 : 16 * 800]])
    np.testing.assert_array_equal(speaker.block(1600, 0)[:, 0], expected)
