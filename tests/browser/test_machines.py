import pytest
from browser.pages import button, drop_file, type_into, visit
from devices import Firmata
from playwright.sync_api import expect
from running import new_show, running, wait_until
from samples import sample


def link(show, to):
    return show.get("studio/show")["links"]["boards"][to]["link"]


def ports(show, to):
    return {port["number"]: port for port in link(show, to)["ports"]}


def reported(show, number, to="simulated"):
    listed = show.get("machines")["reports"].get(to, {"ports": []})["ports"]
    return next((port for port in listed if port["number"] == number), {})


def choose(page, row):
    page.get_by_role("row", name=row, exact=True).get_by_role("rowheader").click()


@pytest.mark.timeout(480)
def test_a_skull_is_calibrated_stopped_and_moved_to_a_real_board(tmp_path, page):
    with running(new_show(tmp_path / "skull", "skull")) as show, Firmata(tmp_path / "tty") as uno:
        visit(page, show.url)
        button(page, "Wire").click()
        board, marks = page.get_by_role("region", name="Board"), page.get_by_label("Too fast for a servo")
        expect(board).to_contain_text("Waiting for Power")

        # A new servo has a narrow travel, and moves only with Power.
        button(page, "Add a servo").click()
        expect(page.get_by_label("maximum of port 7")).to_have_value("1600")
        expect(button(page, "Jog up")).to_be_disabled()
        refusal = show.http.post(
            "/api/commands", json={"type": "jog", "to": "simulated", "number": 7, "value": 1}
        )
        assert "without Power" in refusal.json()["error"]
        button(page, "Power").click()
        expect(board).to_contain_text("Following the show")
        position = page.get_by_label("Position of port 7", exact=True)
        button(page, "Go to maximum").click()
        expect(position).to_have_text("1600")
        for name, wanted in (("Jog up", "1610"), ("Jog up", "1620"), ("Jog down finely", "1618")):
            button(page, name).click()
            expect(position).to_have_text(wanted)
        button(page, "Set maximum here").click()
        wait_until(lambda: ports(show, "simulated")[7]["maximum"] == 1618)
        button(page, "Jog down").hover()
        page.mouse.down()
        wait_until(lambda: reported(show, 7)["sent"] < 1570)
        page.mouse.up()
        type_into(page, "minimum of port 7", "1700")
        expect(page.get_by_role("alert")).to_contain_text("minimum must be below maximum")
        button(page, "Dismiss").click()
        page.get_by_label("A plain motor").click()
        type_into(page, "D", "0.25")
        wait_until(lambda: ports(show, "simulated")[7]["motor"] == {"input": 0, "p": 4, "i": 0, "d": 0.25})
        wait_until(lambda: reported(show, 7)["is_new"])  # A motor is another thing, and waits for a jog.
        button(page, "Go to maximum").click()
        expect(page.get_by_label("Gap")).to_have_text("0 µs apart")

        # Choosing another port gives the jogged one back, and so do a new server and closing the page.
        button(page, "Add a switch").click()
        page.get_by_role("button", name="On when low, as most relay modules are", exact=True).click()
        expect(page.get_by_label("It is on when its pin is low")).to_be_checked()
        expect(position).to_have_text("1509")
        wait_until(lambda: reported(show, 8))
        button(page, "Hold to turn on").hover()
        page.mouse.down()
        expect(page.get_by_label("Position of port 8", exact=True)).to_have_text("on")
        page.mouse.up()
        wait_until(lambda: reported(show, 8)["sent"] == 0)
        show.command("jog", to="simulated", number=8, value=1)
        wait_until(lambda: reported(show, 8)["is_jogged"])
        show.kill("server")
        wait_until(lambda: reported(show, 8).get("is_jogged") is False)
        button(page, "Add a dimmer").click()
        page.get_by_label("Try a level").fill("0.4")
        wait_until(lambda: reported(show, 9).get("sent") == 0.4)
        button(page, "STOP").click()
        expect(page.get_by_label("Try a level")).to_have_value("0")
        button(page, "Clear STOP").click()
        button(page, "Power").click()
        page.get_by_label("Try a level").fill("0.4")
        wait_until(lambda: reported(show, 9).get("sent") == 0.4)
        visit(page, show.url)
        wait_until(lambda: not reported(show, 9)["is_jogged"])

        button(page, "Wire").click()
        page.get_by_role("row", name="port 9").get_by_role("button", name="Nothing").click()
        page.get_by_role("row", name="port 9").get_by_role("button", name="glow").click()
        wait_until(lambda: ports(show, "simulated")[9]["channel"] == "skull.glow")
        type_into(page, "speed of port 0", "200")
        marks.get_by_role("button", name="skull.jaw").first.click()
        expect(page.get_by_role("status").filter(has_text="Port 0 falls")).to_contain_text("200 µs/s")
        type_into(page, "speed of port 0", "2400")
        expect(marks).to_be_hidden()

        button(page, "Close port 0").click()
        button(page, "Learn stop").click()
        expect(page.get_by_role("status", name="Learn")).to_be_visible()

        def is_learnt():
            page.keyboard.press("KeyP", delay=100)
            return button(page, "Unbind key:KeyP from STOP").is_visible()

        wait_until(is_learnt)
        wait_until(lambda: page.keyboard.press("KeyP", delay=100) or show.get("status")["stopped"])
        expect(board).to_contain_text("Held by STOP")
        button(page, "Clear STOP").click()

        button(page, "Change board").click()
        button(page, "Firmata").click()
        page.get_by_label("Device", exact=True).fill(str(uno.path))
        expect(page.get_by_role("dialog")).to_contain_text("They go to pin 2, 3")
        button(page, "Use this board").click()
        expect(board).to_contain_text("a switch would stay on")
        type_into(page, "Inputs to read", "0-1")
        type_into(page, "Offset", "40")
        wait_until(lambda: link(show, f"firmata:{uno.path}")["offset_s"] == 0.04)
        assert not uno.heard
        button(page, "Power").click()
        expect(page.get_by_label("Input 1", exact=True)).to_have_text("0.50")
        choose(page, "pin 9")
        button(page, "Go to maximum").click()
        wait_until(lambda: uno.last(9) == 1618)
        button(page, "Done").click()
        wait_until(lambda: uno.last(9) == 1509)
        assert len(set(uno.values(6))) == 1  # The neck would have swayed.
        button(page, "Follow the show").click()
        wait_until(lambda: len(set(uno.values(6))) > 1)
        button(page, "STOP").click()
        button(page, "Let them go limp").click()
        wait_until(lambda: uno.last(6) == 0)
        button(page, "Clear STOP").click()
        button(page, "Power").click()
        uno.unplug()
        expect(board).to_contain_text("is not plugged in")


def test_a_machine_is_imported_and_its_channels_are_rebuilt(tmp_path, page):
    with running(new_show(tmp_path / "show", "empty")) as show:
        visit(page, show.url)
        drop_file(page, "arm.bin", sample("servo/blender_ik.bin").read_bytes())
        page.get_by_label("Unit of the positions", exact=True).select_option("pca9685-60hz")
        type_into(page, "Rate", "50")
        button(page, "Import").click()
        assert show.wait_clips(1)[0]["length_s"] == pytest.approx(2, abs=0.02)
        assert ports(show, "simulated")[0]["maximum"] > 1500

        button(page, "Build").click()
        name = page.get_by_role("group", name="Channel servo 1").get_by_label("Name")
        name.fill("elbow")
        name.press("Enter")
        wait_until(lambda: ports(show, "simulated")[1]["channel"] == "arm.elbow")
        button(page, "New channel").click()
        type_into(page, "Name of the new channel", "claw")
        rest = page.get_by_role("group", name="Channel claw").get_by_role("textbox", name="Rest")
        rest.fill("0.5")
        rest.press("Enter")
        wait_until(lambda: show.get("frame")["values"].get("arm.claw") == 0.5)
        assert not show.get("show")["problems"]
        button(page, "Remove channel claw").click()
        wait_until(lambda: "arm.claw" not in show.get("frame")["values"])

        button(page, "Wire").click()
        button(page, "Add a board").click()
        button(page, "Use this board").click()
        expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("already")
        page.get_by_role("dialog").get_by_label("Name").fill("second")
        button(page, "Use this board").click()
        expect(button(page, "second")).to_have_attribute("aria-pressed", "true")
        button(page, "Remove this board").click()
        expect(page.get_by_role("row", name="port 1")).to_contain_text("elbow")
