import ctypes
import platform
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest
from pictures import fade, film_job, gradient, swatch
from PIL import Image, ImageSequence
from videos import numbered_frame

from marotte.errors import MarotteError
from marotte.film.encoders import movie
from marotte.film.kinds import film_kind, numbered_name
from marotte.film.write import write_film

MOVIES = ["film.mp4", "film.webm", "film.mov"]


def decode(path):
    """Each frame's time, and its RGBA pixels read as BT.709."""
    with av.open(str(path)) as container:
        stream = container.streams.video[0]
        # FFmpeg's own VP9 decoder ignores alpha.
        codec = av.CodecContext.create("libvpx-vp9", "r") if path.suffix == ".webm" else stream.codec_context
        frames = [frame for packet in container.demux(stream) for frame in codec.decode(packet)]
        times_s = [float(frame.pts * stream.time_base) for frame in frames]
    return times_s, np.array([f.to_ndarray(format="rgba", src_colorspace="ITU709") for f in frames], int)


def test_kinds_go_by_the_name():
    assert film_kind(Path("A.WEBM")).transparent_by_default
    assert film_kind(Path("take #1/100%.png")).still
    assert film_kind(Path("f###.PNG")).sequence
    assert not film_kind(Path("take #1.mp4")).sequence
    names = [numbered_name(name, 12) for name in ("%d.png", "a%04d.png", "#1 ###.png")]
    assert names == ["12.png", "a0012.png", "#1 012.png"]


@pytest.mark.parametrize("stem", ["Take #1", "Take #12", "#1 fan", "Song in F#", "C# minor", "50%discount"])
def test_a_mark_in_an_ordinary_name_makes_no_sequence(stem):
    assert film_kind(Path(f"{stem}.png")).still


@pytest.mark.parametrize("stem", ["#", "f_#", "f##", "####_left", "f%d", "%d_left", "%03dx"])
def test_a_frame_number_makes_a_sequence(stem):
    assert film_kind(Path(f"{stem}.png")).sequence


def test_a_shorter_sequence_replaces_all_of_the_old_one_and_nothing_else(tmp_path):
    write_film(film_job(fade(5)), tmp_path / "%02d.png", jobs=1)
    for name in ("40.png", "003.png", "photo 2.png"):
        (tmp_path / name).touch()
    write_film(film_job(fade(2)), tmp_path / "%02d.png", jobs=1)
    write_film(film_job(fade(2)), tmp_path / "photo %d.png", jobs=1)
    left = {"00", "01", "40", "003", "photo 0", "photo 1", "photo 2"}
    assert {path.stem for path in tmp_path.iterdir()} == left


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="Only glibc fills new memory on request.")
def test_an_mp4s_bytes_do_not_depend_on_what_was_in_memory():
    form, perturb = movie.movie_format(film_kind(Path("a.mp4")), film_job(fade(1))), -6  # glibc's M_PERTURB.
    for seed in range(6):
        grain = np.random.default_rng(seed).integers(0, 5 * seed + 1, (90, 160, 4), np.uint8)
        stripes = np.pad(numbered_frame(seed, 160, 90), ((0, 0), (0, 0), (0, 1)))
        pictures, films = [stripes + np.roll(grain, n, axis=1) for n in range(25)], set()
        for fill in (0x01, 0x55, 0x80, 0xC0, 0xFE, 0):
            ctypes.CDLL(None).mallopt(perturb, fill)
            frames = (movie.to_frame(form.pixel_format, picture) for picture in pictures)
            films.add(movie.encoded(form, Fraction(30), frames))
        assert len(films) == 1


@pytest.mark.parametrize("name", MOVIES)
def test_movies_keep_their_colours_and_say_bt709(tmp_path, name):
    write_film(film_job([(0.8, 0.2, 0.1, 1)] * 5, backdrop=(0.1, 0.8, 0.3, 1)), tmp_path / name)
    times_s, pixels = decode(tmp_path / name)
    assert times_s == pytest.approx(np.arange(5) / 30, abs=1e-3)
    np.testing.assert_allclose(pixels[-1, 24, [8, 56]], [(204, 51, 26, 255), (26, 204, 77, 255)], atol=4)
    with av.open(str(tmp_path / name)) as container:
        frame = next(container.decode(video=0))
    assert (frame.colorspace, frame.color_primaries, frame.color_trc, frame.color_range) == (1, 1, 1, 1)


@pytest.mark.parametrize("name", ["film.webm", "film.mov", "still.png"])
def test_alpha_is_straight_even_at_odd_sizes(tmp_path, name):
    write_film(film_job([(1, 0.6, 0.2, 0.5)], width_px=65, height_px=49), tmp_path / name)
    _, [pixels] = decode(tmp_path / name)
    np.testing.assert_allclose(pixels[24, 8], (255, 153, 51, 128), atol=4)
    assert pixels[24, 56, 3] <= 1
    # Browsers and editors go by WebM's AlphaMode, and by the tag of ProRes 4444.
    assert {"film.webm": b"\x53\xc0\x81\x01", "film.mov": b"ap4h"}.get(name, b"") in (
        tmp_path / name
    ).read_bytes()


def test_mp4_can_play_while_it_downloads(tmp_path):
    write_film(film_job(fade(3)), tmp_path / "film.mp4")
    content = (tmp_path / "film.mp4").read_bytes()
    assert content.index(b"moov") < content.index(b"mdat")


@pytest.mark.parametrize("fps", [Fraction(25), Fraction(30_000 / 1001)], ids=float)
@pytest.mark.parametrize("name", MOVIES)
def test_a_click_lands_on_its_flash(tmp_path, name, fps):
    click_at = round(60 * 48_000 / fps)
    track = np.zeros((48_000 * 5, 2), np.int16)
    track[click_at : click_at + 24, 0] = 25_000
    colors = [(float(index == 60),) * 3 + (1,) for index in range(100)]
    write_film(film_job(colors, fps=fps, sound=lambda first, n: track[first : first + n]), tmp_path / name)

    times_s, pixels = decode(tmp_path / name)
    with av.open(str(tmp_path / name)) as container:
        sounds = list(container.decode(audio=0))
    left = [abs(s.to_ndarray()[0, :: 1 if s.format.is_planar else 2].astype(float)) for s in sounds]
    loudest = np.argmax([block.max() for block in left])
    click_s = sounds[loudest].time + left[loudest].argmax() / 48_000
    assert click_s == pytest.approx(times_s[pixels[:, 24, 8, 0].argmax()], abs=0.002)
    assert np.concatenate(left).argmax() == pytest.approx(click_at, abs=96)
    assert sum(map(len, left)) / 48_000 == pytest.approx(100 / fps, abs=0.025)

    with av.open(str(tmp_path / name)) as container:
        stored = sorted((p.pos, float(p.pts * p.time_base)) for p in container.demux() if p.size)
    assert np.diff([time_s for _, time_s in stored]).min() > -1


@pytest.mark.parametrize("fps", [24, 30, 50])
def test_a_gif_loops_for_the_right_time(tmp_path, fps):
    write_film(film_job(fade(fps), fps=Fraction(fps), backdrop=(0, 0, 0, 1)), tmp_path / "a.gif", 1)
    with Image.open(tmp_path / "a.gif") as image:
        assert image.info["loop"] == 0
        delays_ms = [frame.info["duration"] for frame in ImageSequence.Iterator(image)]
    assert sum(delays_ms) == 1000
    assert min(delays_ms) >= 20


def test_a_gif_follows_soft_gradients_and_leaves_no_trails(tmp_path):
    film = film_job([(0.5, 0.2, 0.1, 1), (0.1, 0.2, 0.6, 1), (0, 0, 0, 0)], compose=gradient)
    write_film(film, tmp_path / "a.gif")
    write_film(film, tmp_path / "#.png")
    with Image.open(tmp_path / "a.gif") as image:
        for index, frame in enumerate(ImageSequence.Iterator(image)):
            pixels, [exact] = np.array(frame.convert("RGBA"), int), decode(tmp_path / f"{index}.png")[1]
            shown = exact[..., 3] >= 128
            np.testing.assert_array_equal(pixels[..., 3] == 255, shown)
            assert abs(pixels - exact)[shown][:, :3].mean() < 2


@pytest.mark.parametrize("name", ["film.webm", "film.gif", "new/deep/%03d.png"])
def test_frames_are_the_same_whatever_the_jobs(tmp_path, name):
    films = []
    for jobs in (1, 2):
        folder = tmp_path / str(jobs)
        folder.mkdir()
        write_film(film_job(np.repeat(fade(25), 2, axis=0)), folder / name, jobs)
        films.append({file.name: file.read_bytes() for file in (folder / name).parent.iterdir()})
    assert films[0] == films[1]
    assert set(films[0]) in ({name}, {f"{index:03}.png" for index in range(50)})


def test_a_held_frame_is_painted_once_and_counted_each_time(tmp_path):
    composed, reports = [], []
    film = film_job(
        np.repeat(fade(2), 3, axis=0), compose=lambda frame: composed.append(frame) or swatch(frame)
    )
    write_film(film, tmp_path / "a.mp4", progress=lambda *report: reports.append(report))
    assert len(composed) == 2
    assert reports == [(done, 6) for done in range(7)]


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("a.avi", {}, r"\.mp4, \.webm, \.mov, \.gif, \.png"),
        ("a.mov", {"height_px": 8193}, "8192"),
        ("a.gif", {"fps": Fraction(60)}, "50 or fewer"),
        ("a.mp4", {"fps": Fraction(0)}, "out of range"),
        ("a.mp4", {"frames": np.zeros((0, 4), np.float32)}, "no frames"),
        ("a.png", {}, "one frame"),
        ("missing/a.mp4", {}, "no folder"),
    ],
)
def test_impossible_films_are_refused_before_painting(tmp_path, name, changes, message):
    with pytest.raises(MarotteError, match=message):
        write_film(film_job(fade(2), compose=None, **changes), tmp_path / name)
    assert not list(tmp_path.iterdir())
