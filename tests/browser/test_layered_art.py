from pathlib import Path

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


def test_a_save_of_the_file_that_build_names_is_told_and_a_damaged_one_changes_nothing(tmp_path, page):
    layers = [painted("body", TORSO), painted("head", FACE), painted("mouth", LINE_MOUTH)]
    with running(new_show(tmp_path / "show", "empty")) as show:
        visit(page, show.url)
        drop_file(page, "pip.ora", save_ora(tmp_path / "pip.ora", layers).read_bytes())
        expect(page.get_by_text("To change it, paint on art/pip.ora")).to_be_visible()
        button(page, "Build").click()
        copy, before = Path(page.locator(".art-path").inner_text()), pictures(show, "pip")
        whole = save_ora(tmp_path / "new.ora", [painted("body", TORSO), painted("head", FACE)]).read_bytes()
        copy.write_bytes(whole[: len(whole) // 2])
        expect(page.get_by_role("alert")).to_contain_text("'pip' keeps its art until the next save.")
        assert pictures(show, "pip") == before
        copy.write_bytes(whole)
        expect(page.get_by_text("pip.ora was saved.")).to_contain_text("Gone: mouth.")
        expect(page.get_by_role("alert")).to_have_count(0)
        assert "mouth" not in pictures(show, "pip")


def test_a_folder_is_dragged_in_from_the_desktop_and_its_copy_is_watched(tmp_path, page):
    def save(path, shape):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(png_bytes(painted(path.stem, shape).within((0, 0, *SIZE))))

    for name, shape in {"body": TORSO, "head/face": FACE, "head/mouth": LINE_MOUTH}.items():
        save(tmp_path / "my pip" / f"{name}.png", shape)
    for stray in ("notes.txt", "._body.png"):
        (tmp_path / "my pip" / stray).write_text("not a layer")
    with running(new_show(tmp_path / "show", "empty")) as show:
        visit(page, show.url)
        desktop = page.context.new_cdp_session(page)
        data = {"items": [], "files": [str(tmp_path / "my pip")], "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            desktop.send("Input.dispatchDragEvent", {"type": kind, "x": 600, "y": 300, "data": data})
        expect(page.get_by_text("Added the puppet 'my-pip', of 3 layers.")).to_be_visible()
        assert pictures(show, "my-pip")["mouth"]["group"] == "head"
        save(tmp_path / "show" / "art" / "my pip" / "head" / "spot.png", white(200))
        expect(page.get_by_text("my pip was saved.")).to_contain_text("New: spot.")
