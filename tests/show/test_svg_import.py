import gzip

import numpy as np
import pytest
from PIL import Image
from samples import sample
from scipy.ndimage import binary_closing, binary_dilation, binary_fill_holes
from svgs import ILLUSTRATOR, INKSCAPE, STYLES, assert_alike, by_resvg, errors, show_of, still, svg

from marotte.bodies.cartoon.poser import CartoonPoser
from marotte.errors import MarotteError
from marotte.film.art import ShowArt
from marotte.film.skia_painter import paint
from marotte.formats.svg.page import read_page
from marotte.importers.import_file import import_file
from marotte.picture.drawing import IDENTITY
from marotte.picture.geometry import bounds, moved_point
from marotte.playback.problems import problems

GOPHERS = ["gopher_gamer", "gopher_king", "gopher_standing"]
DOT = '<circle r="9"/>'
COPIES = "".join(f'<g id="g{n + 1}">' + f'<use href="#g{n}"/>' * 10 + "</g>" for n in range(9))
CLIPS = "".join(
    f'<clipPath id="c{n + 1}">' + f'<circle r="9" clip-path="url(#c{n})"/>' * 10 + "</clipPath>"
    for n in range(9)
)


def pictures(editor):
    return editor.opened.show.puppets["it"].body.pictures


@pytest.mark.parametrize("name", [*STYLES, *GOPHERS, "poseanimator_boy"])
def test_the_first_frame_is_what_resvg_paints(tmp_path, name):
    editor, _ = show_of(tmp_path, STYLES.get(name) or sample(f"svg/{name}.svg"))
    expected = by_resvg(next((tmp_path / "show" / "assets").iterdir()), height=640)
    assert_alike(Image.open(still(editor, tmp_path / "it.png", expected.size, transparent=True)), expected)


def test_layers_become_pictures_in_painting_order(tmp_path):
    editor, notes = show_of(tmp_path, INKSCAPE)
    found = [
        (name, p.parent, p.hidden, [e.piece for e in p.elements]) for name, p in pictures(editor).items()
    ]
    assert found == [  # The numbers are stored in shows, and must never change.
        ("Back", "", False, [0]),
        ("Left-arm", "Back", False, [1]),
        ("Back-2", "Back", False, [3]),
        ("Sketch", "", True, [5]),
        ("Front", "", False, [9]),
        ("drawing", "", False, [10]),
        ("off-the-page", "", True, [11]),
    ]
    assert "off the page: 1 of 7" in notes[-1]


def test_named_parts_are_rigged_once_each_and_turn_at_their_joints(tmp_path):
    parts = pictures(show_of(tmp_path, ILLUSTRATOR)[0])
    assert {name: (p.role, p.parent) for name, p in parts.items() if p.role} == {
        "Right-arm": ("arm", ""),
        "Head": ("head", ""),
        "Left-eye": ("eye", "Head"),
        "Right-eye": ("eye", "Head"),
        "Left-pupil": ("pupil", "Left-eye"),
        "Right-pupil": ("pupil", "Right-eye"),
        "Mouth": ("mouth", "Head"),
    }
    assert parts["Head"].pivot == (160, 175)
    assert parts["Right-arm"].pivot == pytest.approx((115, 190), abs=5)


@pytest.mark.parametrize("name", GOPHERS)
def test_a_gopher_blinks_looks_and_talks(tmp_path, name):
    editor, _ = show_of(tmp_path, sample(f"svg/{name}.svg"))
    poser = CartoonPoser(editor.opened.show.puppets["it"].body, ShowArt(editor.library.folder))

    def pixels(*channels):
        values = poser.rest.copy()
        values[[poser.index[channel] for channel in channels]] = 1
        return paint(poser.draw(values), 300, 300, (0, 0, 0, 1))[..., 2::-1].astype(int)

    def count(color, *channels):
        return (np.abs(pixels(*channels) - color).max(axis=2) < 12).sum()

    assert count(255, "eyeBlinkLeft", "eyeBlinkRight") < count(255) / 10
    assert count((74, 18, 32), "jawOpen") > count((74, 18, 32)) + 100
    assert (np.abs(pixels("eyeLookUpLeft", "eyeLookUpRight") - pixels()).max(axis=2) > 100).sum() > 200


def test_two_dots_in_a_head_are_eyes(tmp_path):
    face = '<circle cx="160" cy="160" r="100" fill="gold"/><circle cx="125" cy="130" r="9"/>'
    face += '<circle cx="195" cy="130" r="9"/><path d="M135 170q25 20 50 0" fill="none" stroke="red"/>'
    roles = [picture.role for picture in pictures(show_of(tmp_path, svg(face))[0]).values()]
    assert roles == ["figure", "", "pupil", "pupil", "mouth"]


def test_a_face_with_no_head_sways_whole_and_its_scenery_stands_still(tmp_path):
    drawing = (
        '<g id="floor"><path d="M0 300h320v20H0z"/></g><g id="pear"><circle cx="160" cy="200" r="99"/></g>'
    )
    editor, _ = show_of(tmp_path, svg(drawing + '<circle id="mouth" cx="160" cy="150" r="20"/>'))
    poser = CartoonPoser(editor.opened.show.puppets["it"].body, ShowArt(editor.library.folder))
    (values := poser.rest.copy())[poser.index["headYaw"]] = 40
    floor, pear = (poser.transform(name, poser.pose(values)) for name in ("floor", "pear"))
    assert floor == IDENTITY
    assert [moved_point(pear, 160 + 1j * y).real for y in (299, 99)] == pytest.approx([160, 184], abs=0.5)


def test_pairs_in_one_layer_are_parted_and_a_lower_lip_drops(tmp_path):
    def pair(name, y):
        return f'<g id="{name}"><circle cx="120" cy="{y}" r="9"/><circle cx="200" cy="{y}" r="9"/></g>'

    lips = '<path id="Upper_Lip" d="M130 200h60v5h-60z"/><path id="Lower_Lip" d="M130 205h60v5h-60z"/>'
    editor, _ = show_of(tmp_path, svg(pair("Brows", 90) + pair("Pupils", 120) + lips))
    roles = {name: picture.role for name, picture in pictures(editor).items()}
    assert (roles["left-brow"], roles["right-pupil"], roles["Brows"]) == ("brow", "pupil", "")
    poser = CartoonPoser(editor.opened.show.puppets["it"].body, ShowArt(editor.library.folder))
    (values := poser.rest.copy())[poser.index["jawOpen"]] = 1
    assert (
        poser.transform("Upper-Lip", poser.pose(values))[5]
        < 0
        < 25
        < poser.transform("Lower-Lip", poser.pose(values))[5]
    )


def test_an_asset_may_gain_a_title_but_a_new_shape_is_noticed(tmp_path):
    editor, _ = show_of(tmp_path, svg(DOT + '<path d="M50 50h90v90z" fill="red"/>'))
    [asset], before = (
        (editor.library.folder / "assets").iterdir(),
        still(editor, tmp_path / "a.png").read_bytes(),
    )
    asset.write_text(asset.read_text().replace(DOT, "<title>Dot</title><defs/>" + DOT))
    assert still(editor, tmp_path / "a.png").read_bytes() == before
    asset.write_text(asset.read_text().replace(DOT, DOT + DOT))
    assert "not those that the puppet was made of" in problems(editor.opened)[0]


def test_a_taken_name_gives_way_to_the_files_and_one_undo_removes_the_puppet(tmp_path):
    editor, _ = show_of(tmp_path, INKSCAPE)
    (packed := tmp_path / "My cat.svgz").write_bytes(gzip.compress(ILLUSTRATOR.encode()))
    before = editor.opened.show
    import_file(editor, packed, "it")
    assert editor.opened.show.puppets.keys() == {"it", "My-cat"}
    assert editor.opened.show.puppets["it"] == before.puppets["it"]
    editor.undo()
    assert editor.opened.show == before


def test_what_cannot_be_kept_is_reported_and_no_other_file_is_read(tmp_path):
    Image.new("RGB", (9, 9), "red").save(linked := tmp_path / "linked.png")
    inside = f'<image href="{linked}" width="320" height="320"/><circle r="1" filter="url(#blur)"/>'
    editor, notes = show_of(tmp_path, svg(inside))
    assert [note.split()[2] for note in notes if note.startswith("Not kept")] == ["linked", "filters,"]
    painted = Image.open(still(editor, tmp_path / "it.png", transparent=True))
    assert errors(painted, Image.new("RGBA", painted.size))[0] < 0.001


REFUSED = {
    "not well-formed": "<svg><g></svg>",
    "not SVG": "<html/>",
    "nothing in it": svg("<g/>"),
    "nested more than": svg("<g>" * 200 + DOT + "</g>" * 200),
    "holds itself": svg(f'<g id="a">{DOT}<use href="#a"/></g>'),
    "more than 100,000 elements": svg(f'<circle id="g0" r="1"/>{COPIES}'),
    "counted out": svg(CLIPS),
    "another entity": '<!DOCTYPE svg [<!ENTITY a "x"><!ENTITY b "&a;&a;">]><svg>&b;</svg>',
    "names a file": '<!DOCTYPE svg [<!ENTITY a SYSTEM "other.txt">]><svg>&a;</svg>',
    "larger than 50 MB": f'<!DOCTYPE svg [<!ENTITY a "{"x" * 10**4}">]><svg>{"&a;" * 10**4}</svg>',
    "its page is": svg(DOT, 'width="1e9" height="5"'),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_refused_file_leaves_the_show_as_it_was(tmp_path, reason):
    with pytest.raises(MarotteError, match=f"drawing.svg: .*{reason}"):
        show_of(tmp_path, REFUSED[reason])
    assert not [*(tmp_path / "show").glob("assets/*"), *(tmp_path / "show").glob("puppets/*")]


def test_a_shape_may_be_clipped_by_a_copy_of_itself(tmp_path):
    inside = '<clipPath id="c"><use href="#a"/></clipPath><circle id="a" r="9" clip-path="url(#c)"/>'
    assert len(pictures(show_of(tmp_path, svg(inside))[0])) == 1


@pytest.mark.parametrize(
    ("origin", "point"),
    [
        ("center", (50, 20)),
        ("right bottom", (100, 40)),
        ("top right", (100, 0)),
        ("bottom", (50, 40)),
        ("10px", (10, 20)),
        ("25% 8", (25, 8)),
    ],
)
def test_a_shape_shrinks_to_its_transform_origin(tmp_path, origin, point):
    rect = f'<rect width="9" height="9" transform="scale(0)" transform-origin="{origin}"/>'
    (path := tmp_path / "it.svg").write_text(f'<svg width="100" height="40">{rect}</svg>')
    assert bounds(read_page(path).root.node) == pytest.approx(point * 2)


def test_a_path_is_kept_as_far_as_its_first_mistake(tmp_path):
    (path := tmp_path / "it.svg").write_text(svg('<path d="M0 0L9 0 9 9C1 2"/><path d="L"/>'))
    assert read_page(path).pieces[0].path.verbs == "MLL"


@pytest.mark.parametrize(
    ("text", "reason"), [(None, "missing"), ("<svg", "not well-formed"), (svg(DOT), "not those")]
)
def test_a_spoiled_asset_is_a_problem_and_stops_a_film_but_not_the_studio(tmp_path, text, reason):
    editor, _ = show_of(tmp_path, INKSCAPE)
    assert not problems(editor.opened)
    asset = editor.library.asset_path("drawing.svg")
    asset.write_text(text) if text else asset.unlink()
    [problem] = problems(editor.opened)
    assert reason in problem
    with pytest.raises(MarotteError, match=reason):
        still(editor, tmp_path / "it.png")
    assert not ShowArt(editor.library.folder, is_lenient=True).piece("drawing.svg", 12).children


@pytest.mark.parametrize("name", GOPHERS)
def test_a_shut_eye_keeps_its_outline(tmp_path, name):
    editor, _ = show_of(tmp_path, sample(f"svg/{name}.svg"))
    poser = CartoonPoser(editor.opened.show.puppets["it"].body, ShowArt(editor.library))
    values = poser.rest.copy()
    before = paint(poser.draw(values), 600, 600, None).astype(int)
    values[[poser.index["eyeBlinkLeft"], poser.index["eyeBlinkRight"]]] = 1
    after = paint(poser.draw(values), 600, 600, None).astype(int)
    is_white = (before[..., :3].min(axis=2) > 220) & (np.abs(after - before).max(axis=2) > 50)
    eyes = binary_fill_holes(binary_closing(is_white, iterations=12))
    outline = binary_dilation(eyes, iterations=3) & ~eyes & (before[..., :3].max(axis=2) < 100)
    assert outline.sum() > 300
    assert (after[outline][:, :3].max(axis=1) < 130).mean() > 0.95
