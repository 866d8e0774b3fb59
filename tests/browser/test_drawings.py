import numpy as np
import pytest
import tomlkit
from browser.pages import button, drop_file, picture, type_into, visit
from PIL import Image
from playwright.sync_api import expect
from running import running, wait_until
from samples import sample
from svgs import STYLES, assert_alike, errors, show_of

from marotte.edits.editor import open_show
from marotte.film.art import ShowArt
from marotte.film.skia_painter import paint
from marotte.importers.import_file import import_file
from marotte.stage.composition import Composition


@pytest.mark.parametrize(
    "names",
    [list(STYLES), ["gopher_gamer", "gopher_king", "gopher_standing", "poseanimator_boy"]],
    ids=["styles", "samples"],
)
def test_the_browser_paints_drawings_as_the_film_does(tmp_path, page, names):
    for name, text in STYLES.items():
        (tmp_path / f"{name}.svg").write_text(text, "utf-8")
    first, *others = (tmp_path / f"{n}.svg" if n in STYLES else sample(f"svg/{n}.svg") for n in names)
    editor, _ = show_of(tmp_path, first)
    for path in others:
        import_file(editor, path)
    for rig in (editor.library.folder / "puppets").glob("*.toml"):
        still = tomlkit.parse(rig.read_text("utf-8"))
        still.pop("behaviours", None)
        rig.write_text(tomlkit.dumps(still), "utf-8")
    opened = open_show(editor.library.folder)
    drawing = Composition(opened.show, opened.rig, ShowArt(opened.library.folder), 1920, 1080)(
        opened.rig.rest
    )

    def both():
        """The band of the stage that the four stand in."""
        seen = Image.fromarray(picture(page).astype(np.uint8))
        expected = Image.fromarray(paint(drawing, *seen.size, (1, 1, 1, 1))[..., [2, 1, 0, 3]])
        return [each.crop((0, seen.height // 2, *seen.size)) for each in (seen, expected)]

    page.set_viewport_size({"width": 1920, "height": 1080})
    with running(opened.library.folder) as show:
        visit(page, show.url)
        page.goto(f"{show.origin}/stage")
        wait_until(lambda: errors(*both())[1] < 0.1)
        assert_alike(*both())


def test_a_dropped_drawing_joins_the_cast_and_is_exported_as_pages(show, studio, face_show):
    drop_file(studio, "kid.svg", STYLES["illustrator"].encode())
    button(studio, "Character").click()
    expect(studio.get_by_text("Added the puppet 'kid'")).to_be_visible()
    assert open_show(face_show).show.puppets.keys() == {"face", "kid"}

    button(studio, "Export").click()
    studio.get_by_text("Pages", exact=True).click()
    type_into(studio, "Frames a second", "1")
    type_into(studio, "End", "3")
    button(studio, "Export Pages").click()
    wait_until((path := face_show / "exports" / "show.pdf").exists)
    assert b"/Count 3" in path.read_bytes()
