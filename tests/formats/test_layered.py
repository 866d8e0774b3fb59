"""Layered files: how they look at rest, their limits, and their faults."""

import random
import zipfile
from io import BytesIO

import numpy as np
import pytest
from layered_art import SIZE, Seen, character, difference, group, oval, painted, save_ora, save_psd
from PIL import Image
from psd_tools import PSDImage
from psd_tools.constants import BlendMode, Tag
from running import contents
from samples import sample

from marotte import MarotteError, Show
from marotte.bodies.cartoon.layered.raster import rasterized
from marotte.document.assets import asset_image
from marotte.edits.editor import open_show
from marotte.formats.images.image import png_bytes
from marotte.formats.layered.layers import ArtLayer
from marotte.picture.drawing import Group
from marotte.picture.drawing import Image as DrawnImage


@pytest.fixture
def show(tmp_path):
    return Show.new(tmp_path / "show")


def flat(name, color, box=(0, 0, 8, 8), **settings):
    pixels = np.full((box[3] - box[1], box[2] - box[0], 4), (*color, 255), np.uint8)
    return ArtLayer(name, pixels, box[:2], **settings)


def test_every_sample_looks_like_its_own_flattened_picture(tmp_path):
    paths = sorted(sample("layered/bot.ora").parent.iterdir())
    assert len(paths) >= 15
    for path in paths:
        (show := Show.new(tmp_path / path.name)).add(path)
        if path.suffix == ".ora":
            merged = Image.open(BytesIO(zipfile.Path(path, "mergedimage.png").read_bytes()))
        else:  # psd-tools composites a file that has no flattened picture.
            merged = PSDImage.open(path).composite()
        assert difference(Seen(show).pixels(), np.asarray(merged.convert("RGBA"))) < 0.005, path.name
        assert show.check() == []


def test_what_was_flattened_or_kept_only_at_rest_is_named(show):
    *_, flattened, partly = show.add(sample("layered/layer_effects.psd"))
    assert "the stroke of 'Stroke'" in flattened and "the outer glow of 'Outer Glow'" in partly


@pytest.mark.parametrize(
    ("settings", "color"),
    [
        ({}, (100, 50, 0)),
        ({"is_isolated": True}, (128, 128, 0)),
        ({"opacity": 0.5}, (150, 75, 50)),
        ({"is_hidden": True}, (200, 100, 100)),
    ],
)
def test_a_group_passes_its_blends_through_unless_it_is_isolated(show, tmp_path, settings, color):
    layers = [flat("a", (200, 100, 100)), group("g", flat("b", (128, 128, 0), blend="multiply"), **settings)]
    show.add(save_ora(tmp_path / "art.ora", layers, (8, 8)))
    assert Seen(show).pixels()[4, 4, :3] == pytest.approx(color, abs=1)


def test_a_blend_mode_never_reaches_the_backdrop(show, tmp_path):
    show.add(save_ora(tmp_path / "art.ora", [flat("a", (200, 100, 0), blend="multiply")], (8, 8)))
    seen = Seen(show)
    backdrop = DrawnImage(flat("", (0, 0, 255)).pixels, (0, 0, 8, 8))
    over_blue = rasterized(Group((backdrop, seen.poser.draw(seen.poser.rest).root)), (0, 0, 8, 8))
    assert over_blue[4, 4].tolist() == [200, 100, 0, 255]


def test_a_clipped_layer_shows_only_on_its_base_and_goes_with_it(show, tmp_path):
    layers = [flat("+a", (255, 0, 0), (0, 0, 4, 8)), flat("b", (0, 255, 0), (0, 0, 8, 4), clip="all")]
    show.add(save_ora(tmp_path / "art.ora", layers, (8, 8)))
    rest, moved = Seen(show).pixels(), Seen(show).pixels({"a.x": 4})
    assert [rest[1, 1].tolist(), rest[6, 1].tolist(), rest[1, 6, 3]] == [
        [0, 255, 0, 255],
        [255, 0, 0, 255],
        0,
    ]
    assert np.array_equal(moved[:, 4:], rest[:, :4]) and not moved[:, :4, 3].any()


@pytest.mark.parametrize(
    "mode", [mode for mode in BlendMode if mode.name not in ("PASS_THROUGH", "DISSOLVE")]
)
def test_each_of_photoshops_blend_modes_looks_right(show, tmp_path, mode):
    document, noise = PSDImage.new("RGB", (16, 16)), np.random.default_rng(1)
    for _ in range(2):
        layer = document.create_pixel_layer(Image.fromarray(noise.integers(0, 256, (16, 16, 3), np.uint8)))
    layer.blend_mode, layer.opacity = mode, 255 if mode == BlendMode.LINEAR_DODGE else 200
    document.save(tmp_path / "art.psd")
    show.add(tmp_path / "art.psd")
    assert difference(Seen(show).pixels(), np.asarray(document.composite().convert("RGBA"))) < 0.015


def test_any_name_makes_a_picture_and_a_file(show, tmp_path):
    names = ["👽", "👽", "../../up", 'a"b\\c', "CON", "x" * 300, "a.b = [c]", "Фон", "ФОН"]
    show.add(save_ora(tmp_path / "art.ora", [flat(name, (n, 0, 0)) for n, name in enumerate(names)], (8, 8)))
    assert [picture.layer for picture in Seen(show).pictures.values()] == [name[:200] for name in names]
    assert len([*(show.folder / "assets").iterdir()]) == len(names) and show.check() == []


def test_hundreds_of_layers_are_each_read_once(show, tmp_path):
    layers = [flat(f"bit {n}", (n % 256, n // 256, 0)) for n in range(320)]
    show.add(save_ora(tmp_path / "art.ora", layers, (4096, 4096)))
    library, assets = open_show(show.folder).library, sorted(Seen(show).body.assets())
    first, again = ([asset_image(library, name) for name in assets] for _ in range(2))
    assert len(first) == 320 and first == again


@pytest.mark.parametrize(
    ("names", "order"),
    [
        (["10 body", "9 mouth", "1_head"], ["head", "mouth", "body"]),
        (["mouth", "head", "body", "back hair", "hair"], ["back hair", "body", "head", "mouth", "hair"]),
    ],
)
def test_a_folder_of_images_is_one_cartoon(show, tmp_path, names, order):
    (folder := tmp_path / "Mr. Pip").mkdir()
    for name in names:
        layer = painted(name, oval(200, 200, *(30, 8) if "mouth" in name else (90, 90), "red"))
        (folder / f"{name}.png").write_bytes(png_bytes(layer.within((0, 0, *SIZE))))
    show.add(folder)
    seen = Seen(show)
    assert [picture.layer for picture in seen.pictures.values() if picture.elements] == order
    assert (seen.name, seen.with_role("mouth"), seen.pictures["mouth"].parent) == (
        "Mr-Pip",
        {"mouth"},
        "head",
    )


def test_a_zip_of_images_is_a_folder_that_no_name_leads_out_of(show, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "pip.layers.zip", "w") as archive:
        for name in ("../../escaped.png", "/Hat/brim.png"):
            archive.writestr(name, _DOT)
    show.add(path)
    groups = {name: picture.group for name, picture in Seen(show).pictures.items() if picture.elements}
    assert (Seen(show).name, groups) == ("pip", {"escaped": "", "brim": "Hat"})
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("torn.png", _DOT[:20])
    assert ": torn.png: the image cannot be read" in refused(show, path)


def refused(show, path):
    before = contents(show.folder)
    with pytest.raises(MarotteError) as error:
        show.add(path)
    assert contents(show.folder) == before and str(path) in str(error.value)
    return str(error.value)


@pytest.mark.parametrize(("ending", "remedy"), [(".kra", "Krita"), (".clip", "Clip"), (".procreate", "PSD")])
def test_a_programs_own_file_is_told_how_to_export(show, tmp_path, ending, remedy):
    (path := tmp_path / f"art{ending}").write_bytes(b"PK")
    assert remedy in refused(show, path)


_DOT = png_bytes(np.full((1, 1, 4), 255, np.uint8))
_LAYER = '<layer name="nose" src="a.png"/>'


def _stack(inside, size='w="8" h="8"'):
    return f"<image {size}><stack>{inside}</stack></image>"


def _claiming(side_px):
    return _DOT[:16] + side_px.to_bytes(4) * 2 + _DOT[24:]


_FAULTS = {
    "canvas is 90,000": (_stack(_LAYER, 'w="90000" h="8"'), _DOT),
    "no size": (_stack(_LAYER, ""), _DOT),
    "more than 2,000 layers": (_stack(_LAYER * 2001), _DOT),
    "nested more than 20": (_stack("<stack>" * 5000 + "</stack>" * 5000), _DOT),
    "'nose' is 20,000": (_stack(_LAYER), _claiming(20_000)),
    "over 5,000 million pixels": (_stack(_LAYER * 100), _claiming(8000)),
    "'stack.xml' makes it too large": (_stack(" " * 5_000_000), _DOT),
    "declares entities": ('<!DOCTYPE image [<!ENTITY a "aaaa">]>' + _stack("&a;"), _DOT),
    "stack.xml is damaged": (_stack(_LAYER)[:-5], _DOT),
    "'b.png' is missing": (_stack('<layer src="b.png"/>'), _DOT),
    "layer 'nose' is damaged": (_stack(_LAYER), _DOT[:40]),
    "x='nan'": (_stack('<layer src="a.png" x="nan"/>'), _DOT),
    "nothing is painted": (_stack(""), _DOT),
}


@pytest.mark.parametrize("fault", _FAULTS)
def test_a_bad_openraster_file_names_its_fault(show, tmp_path, fault):
    with zipfile.ZipFile(path := tmp_path / "art.ora", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in zip(("stack.xml", "a.png"), _FAULTS[fault], strict=True):
            archive.writestr(name, data)
    assert fault in refused(show, path)


def test_a_photoshop_file_that_is_too_large_or_cut_short_is_refused(show, tmp_path):
    whole = save_psd(path := tmp_path / "art.psd", character()).read_bytes()
    path.write_bytes(whole[:14] + (29_000).to_bytes(4) * 2 + whole[22:])
    assert "29,000 × 29,000" in refused(show, path)
    path.write_bytes(whole[: len(whole) // 3])
    assert "cut short" in refused(show, path)


@pytest.mark.parametrize("name", ["hidden-groups.psd", "passthrough_opacity.psd", "2layers.psb"])
def test_random_damage_is_refused_or_imported_whole(tmp_path, name):
    whole, chance = sample(f"layered/{name}").read_bytes(), random.Random(5)
    for trial in range(12):
        data, show = bytearray(whole), Show.new(tmp_path / str(trial))
        for _ in range(12):
            data[chance.randrange(len(data) // 2, len(data))] = chance.randrange(256)
        (path := tmp_path / name).write_bytes(data)
        before = contents(show.folder)
        try:
            show.add(path)
        except MarotteError:
            assert contents(show.folder) == before
        else:
            assert show.check() == []


@pytest.mark.parametrize("what", ["Blend If", "knockout", "blending in CMYK"])
def test_blending_that_cannot_stay_live_is_named_and_looks_right_at_rest(show, tmp_path, what):
    mode = "CMYK" if "CMYK" in what else "RGB"
    document = PSDImage.new(mode, (8, 8))
    for name, color in (("under", (200, 160, 40)), ("over", (90, 180, 220))):
        layer = document.create_pixel_layer(Image.new("RGB", (8, 8), color).convert(mode), name)
    if what == "Blend If":
        layer.low_level.blending_ranges.composite_ranges[0] = 0x4040, 0xFFFF
    elif what == "knockout":
        layer.tagged_blocks.set_data(Tag.KNOCKOUT_SETTING, 1)
        layer.fill_opacity = 100
    else:
        layer.blend_mode = BlendMode.OVERLAY
    document.save(path := tmp_path / "art.psd")
    assert f"the {what} of 'over'" in show.add(path)[-1]
    assert difference(Seen(show).pixels(), np.asarray(PSDImage.open(path).topil().convert("RGBA"))) < 0.01
