import pickle

import numpy as np
import pytest
from PIL import Image, ImageCms

from marotte.errors import MarotteError
from marotte.film.art import ShowArt
from marotte.film.skia_painter import paint
from marotte.film.text import fonts
from marotte.formats.images.image import read_image
from marotte.picture import drawing
from marotte.picture.art import Typeface
from marotte.picture.geometry import bounds
from marotte.server.views.pictures import PictureDiffer

BLACK = (0, 0, 0, 1)


@pytest.fixture
def assets(tmp_path):
    (tmp_path / "assets").mkdir()
    return tmp_path / "assets"


def test_a_photograph_is_upright_and_read_again_only_when_it_changes(assets):
    photo, exif = Image.new("RGB", (40, 20), "blue"), Image.Exif()
    photo.paste("red", (0, 0, 20, 20))
    exif[0x0112] = 6
    photo.save(
        assets / "a.jpg",
        exif=exif,
        icc_profile=ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(),
    )
    art = ShowArt(assets.parent)
    image = art.image("a.jpg")
    assert image.box == (0, 0, 20, 40)
    assert image.pixels[5, 10] == pytest.approx([255, 0, 0, 255], abs=4)
    assert pickle.loads(pickle.dumps(art)).image("a.jpg") is image
    photo.save(assets / "a.jpg")
    assert ShowArt(assets.parent).image("a.jpg").box == (0, 0, 40, 20)


@pytest.mark.parametrize(
    ("mode", "color", "name"),
    [
        ("L", 128, "a.png"),
        ("I;16", 0x8000, "a.png"),
        ("CMYK", (127, 127, 127, 0), "a.jpg"),
        ("P", (128,) * 3, "a.png"),
    ],
)
def test_every_mode_gives_the_same_grey(assets, mode, color, name):
    Image.new(mode, (8, 8), color).save(assets / name)
    assert read_image(assets / name)[4, 4] == pytest.approx([128, 128, 128, 255], abs=2)


def test_a_huge_or_broken_image_is_refused(assets):
    Image.new("1", (9000, 9000)).save(assets / "huge.png")
    with pytest.raises(MarotteError, match="64 million pixels"):
        read_image(assets / "huge.png")
    with pytest.raises(MarotteError, match="cannot be read"):
        read_image(b"\x89PNG\r\n\x1a\n", "a.png")


def test_a_shrunk_image_does_not_shimmer_and_is_encoded_once():
    stripes = np.full((500, 500, 4), 255, np.uint8)
    stripes[:, ::2, :3] = 0
    root = drawing.Group((drawing.Image(stripes, (0, 0, 1, 1)),) * 2)
    assert np.abs(paint(drawing.Drawing(root, (0, 0, 1, 1)), 37, 37)[..., 0] - 127.5).max() < 4
    sent, again = PictureDiffer().root(root).children
    assert again == sent.id
    assert PictureDiffer().root(root).children[0].encoded is sent.encoded


def test_the_pen_composes_accents_and_starts_new_lines(tmp_path):
    def box(text):
        return bounds(ShowArt(tmp_path).lettering(text, "pen", BLACK))

    assert box("E")[1::2] == (-1, 0)
    assert box("É")[1] < -1.2
    assert box("ç")[3] > 0.2
    assert box("E\nE")[3] == pytest.approx(1.7)


@pytest.mark.parametrize("font", ["pen", "sans", "serif"])
def test_greek_comes_from_the_systems_fonts(tmp_path, font):
    _, top, _, bottom = bounds(ShowArt(tmp_path).lettering("Π", font, BLACK))
    assert (top, bottom) == pytest.approx((-1, 0), abs=0.12)


def test_with_no_fonts_each_letter_is_a_box(monkeypatch):
    monkeypatch.setattr(fonts, "_manager", lambda: type("Empty", (), _NO_FONTS)())
    outline, width = fonts.outlined.__wrapped__("中文", Typeface(("serif",)))
    assert (outline.verbs.count("Z"), width) == (4, 1.3)


_NO_FONTS = dict.fromkeys(("matchFamilyStyle", "matchFamilyStyleCharacter"), lambda *_: None)
