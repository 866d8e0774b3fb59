"""A video's flash and its beep begin together, however its streams are timed."""

from fractions import Fraction

import av
import numpy as np
import pytest
from running import marotte
from samples import sample

from marotte import Show
from marotte.formats.audio.sound import decode_sound
from marotte.formats.video import VideoReader

FRAME_S = 1 / 25


def write_flash_and_beep(path, codecs, picture_from_s=0.0, sound_from_s=0.0):
    """Both are at 2 s of the file's clock."""
    with av.open(str(path), "w") as container:
        picture = container.add_stream(codecs[0], 25)
        picture.width, picture.height, picture.gop_size = 64, 48, 10
        sound = container.add_stream(codecs[1], 48_000, layout="mono")
        for number in range(75):
            if number >= picture_from_s * 25:
                frame = av.VideoFrame.from_ndarray(np.full((48, 64, 3), 255 * (number >= 50), np.uint8))
                frame.pts = number
                container.mux(picture.encode(frame))
            if number >= sound_from_s * 25:
                beep = (20_000 * (number >= 50) * np.sin(np.arange(1920) * np.pi / 24)).astype(np.int16)
                frame = av.AudioFrame.from_ndarray(beep[None], "s16", "mono")
                frame.sample_rate, frame.time_base, frame.pts = 48_000, Fraction(1, 48_000), 1920 * number
                container.mux(sound.encode(frame))
        container.mux([*picture.encode(), *sound.encode()])
    return path


def flash_and_beep_s(path):
    with VideoReader(path) as reader:
        spans = (reader.go_to(time_s) for time_s in np.arange(0, 5, 0.01))
        flash_s = next(from_s for from_s, _ in spans if reader.pixels()[0, 0, 0] > 128)
    levels = np.abs(np.concatenate([*decode_sound(path)])[:, 0].astype(float))
    return flash_s, (levels > levels.max() / 3).argmax() / 48_000


@pytest.mark.parametrize(
    "name", ["sound-starts-late.mp4", "picture-starts-late.mkv", "sound-drops-out.mkv", "camcorder.mts"]
)
def test_a_backdrop_is_in_step_with_its_sound_on_film(tmp_path, name):
    show = Show.new(tmp_path / "show")
    show.add(sample(f"faults/{name}"), at_s=0.5)
    show.render(tmp_path / "film.mp4", size=(32, 18))
    flash_s, beep_s = flash_and_beep_s(tmp_path / "film.mp4")
    assert flash_s > 1 and beep_s == pytest.approx(flash_s, abs=1 / 30)


@pytest.mark.parametrize("late", [{}, {"picture_from_s": 0.8}, {"sound_from_s": 0.8}], ids=str)
@pytest.mark.parametrize(
    ("ending", "codecs"),
    [
        (".mov", ("libx264", "pcm_s16le")),
        (".webm", ("libvpx", "libopus")),
        (".ts", ("libx264", "aac")),
        (".mpg", ("mpeg2video", "mp2")),
        (".flv", ("libx264", "aac")),
    ],
)
def test_either_stream_may_start_late_and_neither_is_cut(tmp_path, ending, codecs, late):
    path = write_flash_and_beep(tmp_path / f"a{ending}", codecs, **late)
    assert flash_and_beep_s(path) == pytest.approx((2, 2), abs=FRAME_S)


def test_an_avis_sound_is_read(tmp_path):
    path = write_flash_and_beep(tmp_path / "a.avi", ("mpeg4", "pcm_s16le"))
    assert flash_and_beep_s(path) == pytest.approx((2, 2), abs=FRAME_S)


@pytest.mark.parametrize("ending", [".mp4", ".mkv", ".ts"])
def test_a_lossless_trim_stays_in_step(tmp_path, ending):
    whole = write_flash_and_beep(tmp_path / "whole.mkv", ("libx264", "aac"))
    with av.open(str(whole)) as source, av.open(str(tmp_path / f"cut{ending}"), "w") as cut:
        copies = [cut.add_stream_from_template(stream) for stream in source.streams]
        for packet in source.demux():
            # As in `ffmpeg -ss 1.1 -c copy`, the picture goes back to a key frame.
            if packet.dts is not None and packet.pts >= (800, 1100)[packet.stream.index]:
                packet.pts, packet.dts = packet.pts - 1100, packet.dts - 1100
                packet.stream = copies[packet.stream.index]
                cut.mux(packet)
    flash_s, beep_s = flash_and_beep_s(tmp_path / f"cut{ending}")
    assert flash_s > 0.8 and beep_s == pytest.approx(flash_s, abs=FRAME_S)


def test_a_camcorders_file_can_be_lip_synced(face_show):
    notes = marotte("add", face_show, sample("faults/camcorder.mts"), "--lipsync", "--method", "loudness")
    assert "Its sound is a clip" in notes and "Added lip sync for 'face'" in notes
