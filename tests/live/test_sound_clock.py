"""The sound stays with the motion, whatever the sound device's own clock does."""

import wave
from contextlib import closing

import numpy as np
import pytest
from live.bench import Bench
from show.building import write_wav

from marotte.edits.editor import Editor
from marotte.importers.import_file import import_file
from marotte.inputs.sound_devices import SoundState
from marotte.ipc.datagrams import Streamed
from marotte.motion.drivers.streams import Streamer
from marotte.playback.soundtrack import Soundtrack
from marotte.runtime.recorder.engine_messages import Cue, Progress
from marotte.runtime.recorder.messages import RecordTake
from marotte.runtime.recorder.take_saver import TakeSaver
from marotte.runtime.sound.clock import SoundClock
from marotte.runtime.sound.messages import MeasureDelay, Tap
from marotte.runtime.sound.microphone import Microphone
from marotte.runtime.sound.sound_system import SoundSystem, delay_from_taps
from marotte.runtime.sound.speaker import LATENCY_S, PlayheadClock, Speaker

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


def test_taps_give_the_delay_despite_strays():
    offsets_s = [0.6, 0.21, 0.19, 0.2, 0.22, -0.1, 0.18, 0.2]
    assert delay_from_taps([round((100 + n + offset) * 1e9) for n, offset in enumerate(offsets_s)]) == 0.2
    assert delay_from_taps([round((n - 0.03) * 1e9) for n in range(5, 13)]) == 0


def test_the_clicks_to_tap_to_are_on_whole_seconds_and_a_count_in_ends_on_the_take():
    speaker = Speaker()
    speaker.is_ticking = True
    sound = speaker.block(RATE_HZ, round((7.75 - LATENCY_S) * 1e9))[:, 0]
    assert np.flatnonzero(sound)[0] == RATE_HZ // 4 + 1
    speaker.course = PlayheadClock(-1.5 * RATE_HZ, round(LATENCY_S * 1e9), 1, None, record_from=RATE_HZ)
    sound = speaker.block(4 * RATE_HZ, 0)[:, 0]
    assert sorted({int(n) // RATE_HZ for n in np.flatnonzero(sound) - RATE_HZ // 2}) == [0, 1]


def test_the_microphone_is_placed_by_the_engines_clock_and_cut_into_passes():
    microphone, ramp = Microphone(), np.arange(24_000, dtype=np.int16)
    for first in range(0, len(ramp), 600):
        microphone.heard.append((round((first + 600) / RATE_HZ * 1e9), ramp[first : first + 600]))
    takes = np.zeros((3, 10_000), np.int16)
    for lap, first, samples in microphone.placed(
        PlayheadClock(9000, 0, 1, (10_000, 20_000), record_from=10_000)
    ):
        takes[lap, first : first + len(samples)] = samples
    np.testing.assert_array_equal(takes.ravel()[:23_000], ramp[1000:])


def hear_claps(microphone, times_s, delay_s):
    """Nine seconds of a quiet room, with each clap arriving this late."""
    room = np.random.default_rng(0).normal(0, 30, 9 * RATE_HZ).astype(np.int16)
    room[[round((time_s + delay_s) * RATE_HZ) for time_s in times_s]] = 9000
    for number, block in enumerate(np.split(room, 600), 1):
        microphone.hear(block, number * 15_000_000)


@pytest.mark.parametrize(("taps_heard", "delay_s"), [(8, 0.18), (0, 0.03)], ids=["measured", "by default"])
def test_a_recorded_clap_is_placed_when_it_was_made(taps_heard, delay_s):
    taps_s = [0.02, 1.0, 2.03, 2.98, 4.01, 5.0, 6.02, 7.01]
    with closing(SoundSystem(SoundState())) as sound:
        sound.obey(MeasureDelay(True))
        hear_claps(sound.microphone, taps_s[:taps_heard], delay_s)
        for tap_s in taps_s:
            sound.obey(Tap(round(tap_s * 1e9)))
    with closing(SoundSystem(SoundState())) as later:
        hear_claps(later.microphone, [2], delay_s)
        placed = later.microphone.placed(PlayheadClock(0, 0, 1, None, record_from=0))
        claps = [first + block.argmax() for _, first, block in placed if block.max() > 1000]
    assert claps == [pytest.approx(2 * RATE_HZ, abs=50)]


def test_the_speaker_plays_the_engines_position_round_a_loop(face_show, tmp_path):
    ramp = (np.arange(RATE_HZ) // 2).astype(np.int16)
    with wave.open(str(tmp_path / "ramp.wav"), "wb") as file:
        file.setparams((1, 2, RATE_HZ, 0, "NONE", ""))
        file.writeframes(ramp.tobytes())
    editor = Editor(face_show)
    import_file(editor, tmp_path / "ramp.wav")
    speaker = Speaker()
    speaker.soundtrack = Soundtrack(editor.opened.show, editor.library)
    assert not speaker.block(100, 0).any()

    speaker.scrub(0.5)
    assert speaker.block(RATE_HZ, 0)[2000, 0] == ramp[26_000]
    assert not speaker.block(100, 0).any()

    speaker.delay_s = 0.2  # It is sent this much early.
    progress = Progress(1, 29, 2, True, at_ns=round((LATENCY_S + 0.2) * 1e9))
    speaker.course = PlayheadClock.of(progress, Cue(loop=(15, 30)), 60)
    expected = np.concatenate([ramp[29 * 800 : 30 * 800], ramp[15 * 800 : 16 * 800]])
    np.testing.assert_array_equal(speaker.block(1600, 0)[:, 0], expected)


def test_a_sound_that_waits_for_an_early_link_is_played_to_its_end(face_show, tmp_path):
    import_file(editor := Editor(face_show), write_wav(tmp_path / "hum.wav", np.full(RATE_HZ, 1000)))
    speaker = Speaker()
    speaker.soundtrack, speaker.lead_s = Soundtrack(editor.opened.show, editor.library), 0.25
    speaker.course = PlayheadClock(0, 0, 1, None, None)
    heard = [speaker.block(480, block * 10**7) for block in range(100)]
    speaker.play_out(RATE_HZ)
    heard += [speaker.block(480, block * 10**7) for block in range(100, 150)]
    assert np.count_nonzero(np.concatenate(heard)[:, 0]) == pytest.approx(RATE_HZ, abs=100)


def test_a_mouth_that_the_microphone_moved_plays_with_the_voice_that_was_recorded(face_show):
    bench = Bench(face_show)
    keeper = TakeSaver(bench.opened.library, pytest.fail)
    keeper.microphone_lag_s = 0.15
    bench.send(RecordTake(count_in_s=0))
    for tick in range(60):
        bench.performance.receive(Streamed(Streamer.MICROPHONE, {"face.jawOpen": tick / 100}, False))
        bench.touch("cheekPuff", tick / 100)
        bench.run(1)
    for row in bench.rows:
        keeper.add_row(row)
    keeper.finish()
    take = bench.opened.library.take("take")
    tracks = dict(zip(take.names, take.rows(0, 60)[0].T * 100, strict=True))
    assert tracks["face.cheekPuff"] == pytest.approx(range(60), abs=1e-4)
    assert tracks["face.jawOpen"] == pytest.approx([*range(9, 60), *[59] * 9], abs=1e-4)
