import pytest
from browser.pages import button, type_into
from browser.timelines import clip
from playwright.sync_api import expect
from running import wait_until


@pytest.fixture
def moves(studio):
    studio.get_by_role("navigation").get_by_role("button", name="Moves").click()
    return studio.get_by_role("region", name="Moves")


def make(page, noun, name):
    button(page, f"New {noun}").click()
    type_into(page, f"Name of the new {noun}", name)


def talks(show, value):
    wait_until(lambda: show.value("face.talk") == pytest.approx(value, abs=0.02))


def test_a_move_is_made_by_posing_then_amended_and_timed(show, studio, moves):
    def steps():
        return show.get("show")["show"]["puppets"]["face"]["moves"]["gape"]["steps"]

    def pose(label, value):
        type_into(studio, f"{label} value", str(value))
        wait_until(lambda: show.get("status")["touched"])

    make(studio, "move", "two words")
    expect(moves.get_by_role("alert")).to_contain_text("one word")
    type_into(studio, "Name of the new move", "gape")
    expect(moves).to_contain_text("Pose the puppet")
    for number, value in enumerate((1, 0.2), 1):
        pose("Talk", value)
        button(moves, "End step").click()
        expect(button(moves, f"Step {number}")).to_have_attribute("aria-pressed", "true")
        wait_until(lambda: not show.get("status")["touched"])

    button(moves, "Previous step").click()
    talks(show, 1)
    pose("Brows", 0.5)
    button(moves, "Amend").click()
    expect(moves.get_by_role("textbox", name="Set brows")).to_have_value("0.50")
    wait_until(lambda: not show.get("status")["touched"])
    button(moves, "End step").click()
    expect(button(moves, "Step 3")).to_be_visible()
    assert [step["set"] for step in steps()] == [{"talk": 1, "brows": 0.5}, {}, {"talk": 0.2}]
    button(moves, "Erase").click()
    expect(button(moves, "Step 3")).to_have_count(0)

    button(moves, "Tap timing").click()
    show.wait_frames(60)
    button(moves, "Tap for 2").click()
    talks(show, 0.2)
    button(moves, "Tap to end").click()
    wait_until(lambda: steps()[0]["duration_s"] > 0.5)

    make(studio, "script", "yawn")
    button(studio, "Add gape").click()
    wait_until(lambda: show.get("show")["show"]["scripts"] == {"yawn": "gape"})
    button(studio, "Place on timeline").click()
    expect(clip(studio, "yawn")).to_contain_text("gape")


def test_a_script_is_performed_as_it_is_written_then_cued_and_released(show, studio, moves):
    show.edit("set_move", puppet="face", name="gape", move={"steps": [{"set": {"talk": 1}}]})
    show.edit("set_move", puppet="face", name="shut", move={"steps": [{"set": {"talk": 0}}]})
    scripts = studio.get_by_role("region", name="Scripts")
    make(studio, "script", "yawn")
    text = scripts.get_by_role("textbox", name="Script text")
    text.press_sequentially("gape\nshu")
    talks(show, 1)
    expect(scripts.get_by_role("alert")).to_contain_text("Line 2: there is no move 'shu'")
    expect(button(scripts, "Cue")).to_be_disabled()
    studio.keyboard.type("t\n")
    talks(show, 0)
    studio.keyboard.press("Control+Home")
    studio.keyboard.press("End")
    studio.keyboard.type(" until released")
    wait_until(lambda: show.get("show")["show"]["scripts"]["yawn"] == "gape until released\nshut\n")

    button(scripts, "Cue").click()
    performed = scripts.locator("[data-performed=true]")
    expect(performed).to_have_text("1")
    talks(show, 1)
    type_into(scripts, "Speed", "2")
    wait_until(lambda: show.get("status")["prompting"]["speed"] == 2)
    button(scripts, "Release").click()
    talks(show, 0)
    expect(performed).to_have_count(0)

    show.edit("set_script", name="yawn", text="nod 2")
    expect(text).to_have_value("nod 2")
