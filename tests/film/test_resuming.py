import os
import tracemalloc
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import pytest
from PIL import Image

from marotte import Show
from marotte.edits.editor import open_show
from marotte.film import batch_cache
from marotte.film.render import FilmOptions, render

OPTIONS = FilmOptions((64, 36), Fraction(30), end_s=0.5, jobs=1)  # Two batches of a MOV, of 7 and 8 frames.


@pytest.fixture
def show(face_show, tmp_path):
    Image.new("RGB", (16, 9), "red").save(tmp_path / "plate.png", compress_level=0)
    Show(face_show).add(tmp_path / "plate.png", backdrop=True)
    return Show(face_show)


def interrupt(show, film, options=OPTIONS, frames=13):
    def progress(done, _):
        if done == frames:
            raise KeyboardInterrupt

    with suppress(KeyboardInterrupt):
        render(open_show(show.folder), film, options, progress)


def test_only_whole_batches_of_the_same_film_are_reused(show, tmp_path, home):
    film, plate = tmp_path / "a.mov", show.folder / "assets" / "plate.png"

    def resumed_after(change=lambda: None, **options):
        interrupt(show, film)
        change()
        count = render(open_show(show.folder), film, replace(OPTIONS, **options)).resumed_frames
        assert not [*home.glob("cache/renders/*")]
        return count

    def damage():
        [batch] = home.glob("cache/renders/*/*")
        batch.write_bytes(batch.read_bytes()[:-1])

    def repaint_in_secret():
        before = plate.stat()
        Image.new("RGB", (16, 9), "blue").save(plate, compress_level=0)
        os.utime(plate, ns=(before.st_atime_ns, before.st_mtime_ns))

    assert resumed_after() == 7
    whole = film.read_bytes()
    assert resumed_after(damage) == 0 and film.read_bytes() == whole
    assert resumed_after(repaint_in_secret) == 0
    assert resumed_after(lambda: show.edit("change_stage", backdrop="#123456")) == 0
    assert resumed_after(size_px=(66, 36)) == 0
    assert resumed_after(transparent=False) == 0


def test_what_is_kept_is_bounded(show, tmp_path, home, monkeypatch):
    def kept():
        return {file: file.stat().st_size for file in home.glob("cache/renders/*/*")}

    interrupt(show, tmp_path / "old.mov")
    [(old, size)] = kept().items()
    os.utime(old.parent, (0, 0))
    monkeypatch.setattr(batch_cache, "MAX_BYTES", int(3.5 * size))
    for name in "abc":
        interrupt(show, tmp_path / f"{name}.mov")
        assert old not in kept() and 1 <= len(kept()) <= 2
    interrupt(show, tmp_path / "long.mov", replace(OPTIONS, end_s=2), 59)
    assert size < sum(kept().values()) <= batch_cache.MAX_BYTES


def test_a_long_film_begins_at_once_in_the_memory_of_a_short_one(show, tmp_path):
    peaks = []
    for end_s in (20, 20, 1200):  # The first loads what is needed.
        tracemalloc.start()
        interrupt(show, tmp_path / "a.mov", replace(OPTIONS, end_s=end_s))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 500_000  # Its frames would take 10 MB.
