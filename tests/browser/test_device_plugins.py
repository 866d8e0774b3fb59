"""Plug-ins' links, ports and inputs in the studio, which has no code for them."""

from browser.pages import button, type_into, visit
from documented_plugins import plugins  # noqa: F401
from playwright.sync_api import expect
from running import running, wait_until
from senders import datagrams, listening, to


def test_a_plugins_link_board_port_and_input_are_set_up_in_the_studio(face_show, page):
    def has_saved(text):
        return wait_until(lambda: text in (face_show / "show.toml").read_text())

    with (face_show / "show.toml").open("a") as file:
        file.write('\n[[links]]\nto = "laser:1"\n')
    with running(face_show) as show, listening() as program, listening() as board:
        visit(page, show.url)
        page.get_by_label("Metronome", exact=True).check()
        expect(page.get_by_test_id("cast").locator(".devices")).to_contain_text("Metronome")

        button(page, "Wire").click()
        expect(page.get_by_role("group", name="laser:1")).to_contain_text("no kind of link 'laser'")
        page.get_by_label("Kind of link").select_option("jsonl")
        page.get_by_label("Port of the link").fill(str(program.getsockname()[1]))
        button(page, "Add link").click()
        page.get_by_role("group", name=to("jsonl", program)).get_by_role("slider", name="Decimals").fill("1")
        has_saved("decimals = 1")

        button(page, "Add a board").click()
        button(page, "Text board").click()
        page.get_by_label("Address", exact=True).fill(str(board.getsockname()[1]))
        button(page, "Use this board").click()
        button(page, "Add a rgb").click()
        type_into(page, "Blue", "face.jawOpen")
        has_saved('blue = "face.jawOpen"')
        assert not datagrams(board) + datagrams(program)
        button(page, "Power").click()
        page.get_by_label("Try a level").fill("0.4")
        wait_until(lambda: b"0=0.4\n1=0.4\n2=0.4\n" in datagrams(board, 20))

        button(page, "Kind of output 0: Colour light").click()
        page.get_by_role("button", name="Servo", exact=True).click()
        has_saved("minimum = 1400")
        wait_until(lambda: b"0=limp\n" in datagrams(board, 20))
        for kind in ("dimmer", "switch"):
            button(page, f"Add a {kind}").click()
            has_saved(f'kind = "{kind}"')
        button(page, "Change board").click()
        button(page, "PCA9685").click()
        button(page, "Use this board").click()
        type_into(page, "Clock", "26000000")
        has_saved("clock_hz = 26000000")
        page.get_by_label("Stay parked").click()
        has_saved("stay_parked = true")
