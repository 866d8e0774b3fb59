"""An output never replaces what a show uses, or what it is made from."""

import shutil

import pytest
from running import contents, new_show, refusal
from samples import sample
from show.building import write_wav
from videos import film_frames, write_video

from marotte import MarotteError, Show


@pytest.fixture
def show(tmp_path):
    show = Show.new(tmp_path / "show")
    show.add(sample("gltf/Fox.glb"))
    show.add(write_video(tmp_path / "plate.mp4", 3))
    for name in ("0001.png", "fox.texture-1.png"):
        shutil.copyfile(sample("drawings/garlic.png"), show.folder / "assets" / name)
    return show


@pytest.mark.parametrize(
    "output",
    [
        "show/assets/Fox.glb",
        "show/assets/FOX.GLB",
        "show/puppets/../assets/Fox.glb",
        "to-the-folder/Fox.glb",
        "to-the-file.glb",
        "show/assets/fox.obj",  # By its texture.
        "show/assets/plate.mp4",
        "show/assets/0001.png",
        "show/assets/%04d.png",
    ],
)
def test_a_shows_file_is_not_replaced(show, tmp_path, output):
    (tmp_path / "to-the-folder").symlink_to(show.folder / "assets")
    (tmp_path / "to-the-file.glb").symlink_to(show.folder / "assets/Fox.glb")
    before = contents(show.folder)
    with pytest.raises(MarotteError, match="would replace assets/"):
        (show.render if output.endswith((".png", ".mp4")) else show.export)(tmp_path / output, end_s=0.1)
    assert contents(show.folder) == before


def test_nor_is_another_shows_or_one_that_an_asset_links_to(show, tmp_path):
    other = Show(new_show(tmp_path / "other"))
    (show.folder / "assets/plate.mp4").rename(show.folder / "plate.mp4")
    (show.folder / "assets/plate.mp4").symlink_to("../plate.mp4")
    with pytest.raises(MarotteError, match=r"would replace assets/plate\.mp4"):
        other.render(show.folder / "plate.mp4", size=(16, 16), end_s=0.1)
    other.add_script("act", "nod 1")
    assert "would replace scripts/act.txt" in refusal("face", "-o", other.folder / "scripts/act.txt")


def test_a_new_asset_and_an_earlier_film_may_be_written(face_show):
    (face_show / "assets").mkdir(exist_ok=True)
    for name in ("assets/new.mp4", "film.mp4", "film.mp4"):
        Show(face_show).render(face_show / name, size=(16, 16), end_s=0.1)
        assert len(film_frames(face_show / name)) == 3


def test_mouth_cues_do_not_replace_their_transcript(tmp_path):
    (text := tmp_path / "line.tsv").write_text("Hello")
    sound = write_wav(tmp_path / "line.wav", [0] * 4800)
    assert "made from" in refusal("lipsync", sound, "--text", text, "-o", text)
    assert text.read_text() == "Hello"


def test_an_mp4_of_an_odd_size_is_a_pixel_larger(face_show, tmp_path):
    Show(face_show).render(tmp_path / "a.mp4", size=(65, 49), end_s=0.1)
    assert film_frames(tmp_path / "a.mp4")[0].shape == (50, 66, 3)
