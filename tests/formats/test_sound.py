import struct
import wave

import av
import numpy as np
import pytest
from samples import sample

from marotte.errors import MarotteError
from marotte.formats.audio.sound import SAMPLE_RATE_HZ, SOUND_ENDINGS, decode_sound

CODECS = {
    ".wav": "pcm_s24le", ".mp3": "libmp3lame", ".ogg": "libopus", ".oga": "flac", ".opus": "libopus",
    ".flac": "flac", ".m4a": "aac", ".aac": "aac", ".aif": "pcm_s16be", ".aiff": "pcm_s16be",
    ".aifc": "pcm_s16be", ".caf": "pcm_s16le", ".w64": "pcm_s16le", ".mka": "flac", ".wma": "wmav2",
}  # fmt: skip


def write_tone(path, levels, rate_hz=24_000):
    """One second of 440 Hz, with a peak level for each ear."""
    tone = np.outer(np.sin(np.arange(rate_hz) * 2 * np.pi * 440 / rate_hz), levels).astype(np.int16)
    layout = {1: "mono", 2: "stereo", 3: "2.1", 6: "5.1"}[len(levels)]
    frame = av.AudioFrame.from_ndarray(tone.reshape(1, -1), "s16", layout)
    frame.sample_rate, frame.pts = rate_hz, 0
    with av.open(str(path), "w") as container:
        stream = container.add_stream(CODECS[path.suffix], rate_hz, layout=layout)
        stream.bit_rate = 64_000
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def decode(path):
    return np.concatenate(list(decode_sound(path)))


def peak_levels(sound):
    return sound[12_000:36_000].std(axis=0) * 2**0.5


@pytest.mark.parametrize("ending", sorted(SOUND_ENDINGS))
def test_mono_keeps_its_level_in_both_ears(tmp_path, ending):
    sound = decode(write_tone(tmp_path / f"tone{ending}", [10_000]))
    assert sound.dtype == np.int16
    assert len(sound) == pytest.approx(SAMPLE_RATE_HZ, rel=0.1)
    assert peak_levels(sound) == pytest.approx([10_000, 10_000], rel=0.07)


def test_stereo_keeps_its_sides_and_surround_is_mixed_down(tmp_path):
    assert peak_levels(decode(write_tone(tmp_path / "a.wav", [8000, 0]))) == pytest.approx([8000, 0], abs=20)
    assert peak_levels(decode(write_tone(tmp_path / "b.wav", [0, 0, 8000, 0, 0, 0]))).min() > 2000


@pytest.mark.parametrize(("count", "track"), [(3, 2), (4, 3), (6, 3), (8, 3), (10, 9), (16, 12)])
def test_each_of_a_recorders_tracks_is_heard(tmp_path, count, track):
    tone = np.outer(np.sin(np.arange(48_000) / 20), 10_000 * np.eye(count)[track])
    with wave.open(str(tmp_path / "a.wav"), "wb") as file:
        file.setparams((count, 2, 48_000, 0, "NONE", ""))
        file.writeframes(tone.astype("<i2").tobytes())
    assert peak_levels(decode(tmp_path / "a.wav")).min() > 2500


@pytest.mark.parametrize("levels", [[0, 0, 8000], [0, 0, 0, 8000, 0, 0]])
def test_a_track_that_is_marked_as_a_subwoofers_is_heard(tmp_path, levels):
    assert peak_levels(decode(write_tone(tmp_path / "a.wav", levels))).min() > 2000


def test_a_float_file_keeps_its_peaks_and_loses_what_is_no_number(tmp_path):
    data = np.array([0.5, -4, np.nan, np.inf], "<f4").tobytes()
    form = struct.pack("<4sIHHIIHH", b"fmt ", 16, 3, 1, 48_000, 192_000, 4, 32)
    (tmp_path / "a.wav").write_bytes(b"RIFF\x34\0\0\0WAVE" + form + b"data\x10\0\0\0" + data)
    sound = decode(tmp_path / "a.wav")
    assert sound[:3, 0].tolist() == [16_384, -131_072, 0] and np.isfinite(sound).all()


def test_files_joined_end_to_end_play_through(tmp_path):
    parts = write_tone(tmp_path / "a.aac", [9000]), write_tone(tmp_path / "b.aac", [9000, 9000], 48_000)
    (tmp_path / "both.aac").write_bytes(b"".join(part.read_bytes() for part in parts))
    assert len(decode(tmp_path / "both.aac")) == pytest.approx(2 * SAMPLE_RATE_HZ, rel=0.1)


def test_real_recordings():
    path = sample("speech/librivox_0880.wav")
    with wave.open(str(path)) as original:
        assert len(decode(path)) == original.getnframes() * SAMPLE_RATE_HZ // original.getframerate()
    lengths = [len(block) for block in decode_sound(sample("rhubarb/threelittlekittens.ogg"))]
    assert max(lengths) < SAMPLE_RATE_HZ < sum(lengths)


@pytest.mark.parametrize("content", [b"", b"hello", np.random.default_rng(0).bytes(5000)], ids=len)
@pytest.mark.parametrize("ending", [".wav", ".mp3", ".flac", ".m4a"])
def test_what_is_not_sound_is_refused(tmp_path, capfd, content, ending):
    path = tmp_path / f"noise{ending}"
    path.write_bytes(content)
    with pytest.raises(MarotteError, match=r"noise.*Export it again"):
        decode(path)
    assert not capfd.readouterr().err


def test_a_sound_of_no_length_is_refused(tmp_path):
    with wave.open(str(tmp_path / "none.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
    with pytest.raises(MarotteError, match="no sound"):
        decode(tmp_path / "none.wav")


@pytest.mark.parametrize(
    "playlist",
    ["ffconcat version 1.0\nfile other.mp3\n", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.mp3\n"],
)
def test_a_playlist_cannot_bring_in_another_file(tmp_path, monkeypatch, playlist):
    monkeypatch.chdir(tmp_path)
    write_tone(tmp_path / "other.mp3", [9000])
    (tmp_path / "list.wav").write_text(playlist)
    with pytest.raises(MarotteError, match="not sound"):
        decode(tmp_path / "list.wav")
