from browser.pages import button, drop_file, visit
from layered_art import FACE, LINE_MOUTH, SIZE, TORSO, character, painted, save_ora, white
from playwright.sync_api import expect
from running import new_show, running, wait_until

from marotte.formats.images.image import png_bytes

DROP = """(files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    window.dispatchEvent(new DragEvent("drop", { dataTransfer }));
}"""


def pictures(show, puppet):
    return show.get("show")["show"]["puppets"][puppet]["body"]["pictures"]


def test_a_dropped_file_shows_its_choices_and_roles_and_one_is_changed(tmp_path, page):
    with running(new_show(tmp_path / "show", "empty")) as show:
        visit(page, show.url)
        drop_file(page, "pip.ora", save_ora(tmp_path / "pip.ora", character()).read_bytes())
        expect(page.get_by_text("Choices: Left-Hand (Open, Fist).")).to_be_visible()
        button(page, "Build").click()
        expect(button(page, "Ponytail dangles")).to_be_visible()
        button(page, "Smile mouth · smile").click()
        expect(page.get_by_role("textbox", name="Picture's name")).to_have_value("Smile")
        page.get_by_role("combobox", name="Shown for").select_option("frown")
        expect(button(page, "Smile mouth · frown")).to_be_visible()
        assert pictures(show, "pip")["Smile"]["cue"] == "frown"


def test_layers_that_are_dropped_at_once_are_stacked_and_rigged_as_one(tmp_path, page):
    shapes = {"mouth": [LINE_MOUTH], "eyes": [white(155), white(245)], "head": [FACE], "body": [TORSO]}
    files = [
        (f"{name}.png", [*png_bytes(painted(name, *own).within((0, 0, *SIZE)))])
        for name, own in shapes.items()
    ]
    with running(new_show(tmp_path / "show", "empty")) as show:
        visit(page, show.url)
        page.evaluate(DROP, files)
        wait_until(lambda: show.get("show")["show"]["puppets"])
        painted_names = [name for name, each in pictures(show, "layers").items() if each["elements"]]
        assert painted_names == ["body", "head", "mouth", "eyes-right", "eyes-left"]
