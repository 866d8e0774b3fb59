"""The drawing editor, with a pointer and keys alone."""

import re

import numpy as np
import pytest
from browser.artist import Artist
from browser.pages import button, type_into
from cartoons.photograph import HEAD, photograph
from PIL import Image, ImageSequence
from playwright.sync_api import expect
from running import new_show, running, wait_until

from marotte import Show
from marotte.edits.editor import open_show

HIP, KNEE, FOOT, NECK = (240, 500), (270, 620), (250, 740), (240, 320)
STRIDE_PX = 120


def circle(x, y, radius):
    return [(x + radius * np.cos(turn), y + radius * np.sin(turn)) for turn in np.linspace(0, 2 * np.pi, 13)]


def test_a_figure_is_drawn_walked_redrawn_and_filmed(tmp_path, page):
    with running(new_show(tmp_path / "show", "cartoon")) as show:
        artist = Artist(page, show, "cartoon")
        artist.draw("v", HIP, KNEE)
        artist.draw("v", FOOT)
        artist.draw("v", HIP, (190, 740))
        artist.draw("v", HIP, NECK)
        artist.draw("c", NECK, (300, 420), (380, 430))
        artist.draw("r", (200, 240), (280, 320))

        page.get_by_text("Animate", exact=True).click()
        button(page, "New move").click()
        artist.does(lambda: artist.name_new("move", "walk"))
        artist.draw("m", KNEE, (350, 540))
        artist.press(",")
        artist.draw("b", (330, 660), (400, 670))
        artist.press(",")
        artist.draw("o", (600, 500), (600 + STRIDE_PX, 500))
        artist.does(button(page, "Back to rest").click)
        steps = artist.puppet()["moves"]["walk"]["steps"]
        assert [len(step["set"]) for step in steps] == [2, 2, 3]
        stride_px = steps[2]["nudge"]["picture.origin.x"]
        assert stride_px == pytest.approx(STRIDE_PX, abs=3)

        artist.go_to("Moves")
        button(page, "New script").click()
        artist.name_new("script", "stroll")
        page.get_by_role("textbox", name="Script text").press_sequentially("walk 8\nwait 0.2")
        wait_until(lambda: show.get("show")["show"]["scripts"]["stroll"] == "walk 8\nwait 0.2")
        button(page, "Place on timeline").click()
        show.wait_clips(1)

        artist.go_to("Build")
        page.get_by_text("Draw", exact=True).click()
        artist.sweep("m", (240, 240))
        expect(page.get_by_role("button", name="Picked path")).to_be_visible()
        artist.does(lambda: artist.press("Delete"))
        artist.press("j")
        page.get_by_role("checkbox", name="Fill", exact=True).check()
        artist.draw("j", *circle(240, 260, 60))

        page.keyboard.press("Control+e")
        page.get_by_text("GIF", exact=True).click()
        type_into(page.get_by_role("dialog"), "Width", "320")
        button(page, "Export GIF").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download").click()
        frames = [
            np.array(frame.convert("RGB"), int)
            for frame in ImageSequence.Iterator(Image.open(download.value.path()))
        ]

    def red_head_x(frame):
        _, columns = np.nonzero((frame[..., 0] > 180) & (frame[..., 1] < 110))
        return columns.mean() * 1600 / frame.shape[1]

    assert red_head_x(frames[0]) == pytest.approx(240, abs=5)
    assert red_head_x(frames[-1]) - red_head_x(frames[0]) == pytest.approx(8 * stride_px, abs=5)


def test_her_other_keys_a_joystick_a_pen_and_dragging_on_the_stage(tmp_path, page):
    page.add_init_script("window.pad = { axes: [0, 0], buttons: [{}] }; navigator.getGamepads = () => [pad];")
    folder = new_show(tmp_path / "show", "little-man")
    with running(folder) as show:
        artist = Artist(page, show, "little-man")

        def chain(name):
            return open_show(folder).show.puppets["little-man"].body.chains()[name]

        for key, title in ((">", "line"), ("<", "symbol")):
            artist.press(key)
            expect(page.get_by_role("button", name=f"Picked {title}")).to_be_visible()
        artist.does(lambda: artist.press("p"))
        assert chain("man")[-1].pin == 0

        artist.press("/")
        artist.does(lambda: artist.name_new("picture", "sky"))
        artist.press("(")
        artist.does(lambda: artist.name_new("symbol", "bird"))
        artist.press("j")
        page.evaluate("pad.buttons[0].pressed = true; pad.axes = [1, -0.5]")
        expect(page.locator(".ink")).to_have_attribute("d", re.compile("(L.*){9}"))
        artist.does(lambda: page.evaluate("pad.buttons[0].pressed = false; pad.axes = [0, 0]"))
        across, down = map(float, chain("bird")[0].path.split()[-2:])
        assert across == pytest.approx(-2 * down, rel=0.02)

        artist.press(")")
        artist.draw("*", (900, 200))
        artist.draw("@", (1000, 200))
        artist.draw("i", (700, 300))
        artist.press("j")
        pen = page.context.new_cdp_session(page)

        def with_pen():
            for number, kind in enumerate(["mousePressed", *["mouseMoved"] * 4, "mouseReleased"]):
                x, y = artist.on_screen(500 + 60 * number, 300 + 80 * (number % 2))
                event = {"type": kind, "x": x, "y": y, "pointerType": "pen", "force": (number + 1) / 6}
                pen.send("Input.dispatchMouseEvent", event | {"button": "left", "buttons": 1})

        artist.does(with_pen)
        assert [element.kind for element in chain("sky")] == ["symbol", "text", "gap", "path"]
        assert chain("sky")[-1].pressures == (0.17, 0.33, 0.5, 0.67, 0.83)

        artist.go_to("Perform")
        stage = page.get_by_role("img", name="Picture").bounding_box()

        def on_stage(x, y):
            return stage["x"] + x * stage["width"] / 1600, stage["y"] + y * stage["height"] / 900

        page.mouse.move(*on_stage(238, 534))  # His near hand.
        page.mouse.down()
        page.mouse.move(*on_stage(300, 400), steps=3)
        wait_until(lambda: show.value("little-man.forearm.angle") < -60)
        page.mouse.up()
        assert show.value("little-man.back.angle") == 0


def test_a_photograph_is_cut_up_and_drawn_on(tmp_path, page):
    built = Show.new(tmp_path / "show", "empty")
    built.add(photograph(tmp_path / "monster.jpg"))
    arm = [(565, 480), (800, 370), (800, 560), (565, 580), (565, 485)]

    def kinds():
        pictures = open_show(built.folder).show.puppets["monster"].body.pictures
        return {name: [element.kind for element in each.elements] for name, each in pictures.items()}

    with running(built.folder) as show:
        artist = Artist(page, show, "monster")
        picked = page.get_by_role("button", name="Picked image")
        for key in ("Escape", "m"):
            artist.sweep("l", *arm)
            expect(picked).to_be_visible()
            artist.press(key)
            expect(picked).to_have_count(0)
        artist.sweep("l", *arm)
        button(page, "New part").click()
        artist.does(lambda: artist.name_new("part", "arm"))
        artist.draw("y", HEAD)
        assert [*kinds().values()] == [["image", "eye"], ["image"]]

        page.get_by_role("list", name="Pictures and symbols").get_by_role("button", name="arm").first.click()
        artist.draw("u", HEAD)
        assert kinds()["arm"] == ["image", "mouth"]

        artist.draw("v", (300, 200))
        expect(picked).to_have_count(0)
        artist.draw("v", (400, 200))
        assert kinds()["arm"] == ["image", "mouth", "gap", "line"]
        _, mouth, _, line = open_show(built.folder).show.puppets["monster"].body.pictures["arm"].elements
        assert line.by == pytest.approx((100, 0), abs=3)
        assert (mouth.color, line.color) == ("#1c1a22", "#2a7fde")
