import base64
import io

import numpy as np
import pytest
from browser.pages import button, drag, rgba, type_into, visit
from PIL import Image
from playwright.sync_api import expect
from running import running, wait_until
from svgs import assert_alike, errors
from videos import number_in, numbered_frame, write_video

from marotte import Show
from marotte.edits.editor import open_show

KEEP_STREAMS = """{
    const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    navigator.mediaDevices.getUserMedia = async (wanted) => (window.stream = await open(wanted));
}"""
# The server sends two pictures ahead of those that the page has painted, and then waits.
NO_MORE_PICTURES = """{
    const send = WebSocket.prototype.send;
    window.unpainted = 0;
    WebSocket.prototype.send = function (text) {
        if (window.isLagging && text.includes("painted")) window.unpainted++;
        else send.call(this, text);
    };
}"""


@pytest.fixture(scope="module")
def chromium_flags():
    return ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]


def plate(page):
    address = page.get_by_role("img", name="Backdrop").evaluate("canvas => canvas.toDataURL()")
    return rgba(base64.b64decode(address.partition(",")[2]))


def shown_number(page):
    return number_in(pixels) if len(pixels := plate(page)) > 1 else None


def test_puppets_shots_and_titles_are_arranged_by_hand(tmp_path, page):
    built = Show.new(tmp_path / "show", "cartoon")
    built.edit("draw", puppet="cartoon", tool="line", points=[(300, 200), (600, 500)])

    def now():
        return open_show(built.folder).show

    with running(built.folder) as show:
        visit(page, show.url)
        button(page, "Arrange").click()
        height_px = page.get_by_role("img", name="Picture").bounding_box()["height"]
        drag(page, puppet := button(page, "Move cartoon"), 60, -30)
        wait_until(
            lambda: (place := now().stage.places.get("cartoon")) and abs(place.x * height_px - 60) < 0.1
        )
        assert now().stage.places["cartoon"].y * height_px == pytest.approx(30, abs=0.1)
        page.keyboard.press("Control+z")
        wait_until(lambda: not now().stage.places)

        show.command("seek", position_s=2)
        expect(page.get_by_role("timer", name="Timecode")).to_contain_text("00:02:00")
        button(page, "New shot from the playhead").click()
        expect(name := page.get_by_role("textbox", name="Shot name")).to_have_value("shot 2")
        before = puppet.bounding_box()
        drag(page, page.locator('[data-corner="top right"]'), before["width"] / 2, -before["height"] / 2)
        grown = [
            before["x"],
            before["y"] - before["height"] / 2,
            1.5 * before["width"],
            1.5 * before["height"],
        ]
        wait_until(lambda: [*puppet.bounding_box().values()] == pytest.approx(grown, abs=1.5))
        assert now().stage.shots["shot 2"].places["cartoon"].scale == pytest.approx(1.5, abs=0.02)
        assert not now().stage.places

        drag(page, cut := page.get_by_role("button", name="Cut to shot 2, "), 150)
        expect(name).to_have_value("main")
        wait_until(lambda: puppet.bounding_box() == pytest.approx(before, abs=1))
        page.keyboard.press("Delete")
        expect(cut).to_have_count(0)
        page.keyboard.press("Control+z")
        expect(cut).to_be_visible()

        button(page, "Add a shot, a cut or a title").click()
        button(page, "New title").click()
        expect(page.get_by_role("textbox", name="Title text")).to_be_focused()
        page.keyboard.insert_text("<b>One</b>\nTwo")
        expect(page.get_by_role("region", name="Timeline")).to_contain_text("<b>One</b>")
        drag(page, page.get_by_role("button", name="Move title <b>"), -80, 5, holding="Shift")
        wait_until(lambda: abs(now().timeline.titles[0].x * height_px + 80) < 0.1)
        assert (now().timeline.titles[0].y, now().timeline.titles[0].start_s) == (-0.33, 2)

        frame = page.get_by_role("img", name="Picture").bounding_box()
        page.mouse.move(x := frame["x"] + frame["width"] - 60, y := frame["y"] + 20)
        page.mouse.down()
        page.mouse.move(x + 40, y, steps=2)
        page.mouse.up()
        page.mouse.wheel(0, -800)
        wait_until(lambda: now().stage.camera.zoom == 2)
        assert now().stage.camera.x * height_px == pytest.approx(-40, abs=0.1)


def test_edits_go_where_the_playhead_is_while_the_stage_lags(face_show, page):
    def now():
        return open_show(face_show).show

    page.add_init_script(NO_MORE_PICTURES)
    with running(face_show) as show:
        visit(page, show.url)
        button(page, "Arrange").click()
        expect(button(page, "Move face")).to_be_visible()
        page.evaluate("window.isLagging = true")
        wait_until(lambda: page.evaluate("window.unpainted") == 2)
        page.get_by_role("slider", name="Playhead").click()
        button(page, "New shot from the playhead").click()
        page.get_by_role("img", name="Picture").hover(position={"x": 5, "y": 5}, force=True)
        page.mouse.wheel(0, -800)
        wait_until(lambda: any(shot.camera.zoom == 2 for shot in now().stage.all_shots().values()))
        sought_s = wait_until(lambda: show.get("frame")["position_s"])
        assert [cut.time_s for cut in now().timeline.cuts] == pytest.approx([sought_s], abs=1e-5)
        assert (now().stage.camera.zoom, now().stage.shots["shot 2"].camera.zoom) == (1, 2)
        expect(page.get_by_role("timer", name="Timecode")).to_have_text("00:00:00")

        for name in ("main", ""):
            type_into(page, "Shot name", name)
        expect(page.get_by_role("alert").last).to_contain_text("1 to 200 characters")
        error = page.get_by_role("alert").bounding_box()  # There is only one.
        fields = page.get_by_role("region", name="Inspector").locator(".panel-body").bounding_box()
        assert error["y"] >= fields["y"] + fields["height"]

        show.edit("remove_cut", cut=0)
        button(page, "Remove shot 2").click()
        wait_until(lambda: not now().stage.shots)


def test_the_stage_has_the_films_frame_and_a_camera_only_when_asked(tmp_path, page):
    built = Show.new(tmp_path / "show", "little-man")
    built.edit("remove_clip", clip=1)
    Image.fromarray(numbered_frame(0b01101001, 800, 300)).rotate(9).save(tmp_path / "set.png")
    built.add(tmp_path / "set.png", backdrop=True)
    built.edit("frame_shot", x=-0.2, y=-0.1, zoom=1.3)
    built.edit("add_puppet", stock="camera")
    built.key(0, {"camera.zoom": 1.2, "camera.x": -0.1})
    built.edit("add_title", text="Act one\n" + "Сцена", y=0.25, size=0.1, color="#ffee00")
    built.edit("add_shot", name="video", time_s=4)
    built.add(write_video(tmp_path / "plate.avi", 200, codec="mpeg4", size=(256, 144)), at_s=4)
    built.edit("frame_shot", shot="video", zoom=0.5)
    built.edit("add_shot", name="live", time_s=60)
    built.edit("set_plate", shot="live", plate={"live": True})
    built.render(tmp_path / "film.png", size=(1280, 720), start_s=1)
    film = Image.open(tmp_path / "film.png")

    def both():
        return Image.open(io.BytesIO(page.screenshot())), film

    page.add_init_script(KEEP_STREAMS)
    with running(built.folder) as show:
        page.goto(f"{show.origin}/stage?backdrop")
        show.command("seek", position_s=1)
        assert_alike(*wait_until(lambda: errors(*(pair := both()))[1] < 0.1 and pair))

        visit(page, show.url)
        for number in (170, 31):
            show.command("seek", position_s=4 + number / 30)
            wait_until(lambda number=number: shown_number(page) == number)
        show.command("play")
        wait_until(lambda: 31 < shown_number(page) < 200)

        show.command("pause")
        show.command("seek", position_s=61)
        expect(turn_on := button(page, "Turn on the live camera")).to_be_visible()
        assert page.evaluate("window.stream") is None
        assert not plate(page).any()
        turn_on.click()
        wait_until(lambda: np.ptp((seen := plate(page))[..., 1]) > 50 and seen[2:-2, 2:-2, 3].min() == 255)
        show.edit("remove_shot", shot="live")
        wait_until(lambda: page.evaluate("stream.getTracks()[0].readyState") == "ended")

        page.goto(f"{show.origin}/stage")
        expect(page.get_by_role("img", name="Picture")).to_be_visible()
        expect(page.get_by_role("img", name="Backdrop")).to_have_count(0)
