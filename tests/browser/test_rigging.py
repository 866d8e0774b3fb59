import tomllib

import numpy as np
import pytest
from browser.pages import button, type_into, visit
from browser.rigging import add_control, choose, learn, option, point_at, rig_of, settles
from playwright.sync_api import expect
from running import wait_until

from marotte.bodies.facial.expressions import EMOTIONS
from marotte.document.takes import Take


@pytest.fixture
def rig(studio):
    button(studio, "Rig").click()
    return studio


def test_sarcasm_is_made_by_example_and_played_with_one_key(show, rig):
    rig.get_by_role("textbox", name="Pose name").fill("sarcasm")
    button(rig, "Keep pose").click()
    expect(rig.get_by_role("alert")).to_contain_text("at rest")
    type_into(rig, "Eye squint left value", "0.8")
    type_into(rig, "Eye wide right value", "0.6")
    settles(show, "eyeWideRight", 0.6)
    button(rig, "Keep pose").click()
    button(rig, "Make a button").click()
    settles(show, "eyeSquintLeft", 0)

    expect(button(rig, "Remove control")).to_be_visible()
    learn(rig, "sarcasm")
    rig.keyboard.press("Escape")
    expect(rig.get_by_role("status", name="Learn")).to_be_hidden()
    learn(rig, "sarcasm")
    rig.keyboard.press("g")
    expect(button(rig, "control sarcasm")).to_contain_text("G")
    rig.keyboard.down("g")
    settles(show, "eyeSquintLeft", 0.8)
    settles(show, "eyeWideRight", 0.6)
    expect(button(rig, "control sarcasm")).to_contain_text("1.00")
    rig.keyboard.up("g")

    type_into(rig, "Name", "scorn")
    button(rig, "scorn → scorn").click()
    button(rig, "Scale by").click()
    search = rig.get_by_role("textbox", name="Search", exact=True)
    search.fill("blin")
    # G goes down before another frame is painted, while the closed list still has the focus.
    search.evaluate(
        """field => {
            for (const [key, code] of [["Enter", "Enter"], ["g", "KeyG"]])
                field.dispatchEvent(new KeyboardEvent("keydown", { key, code, bubbles: true }));
        }"""
    )
    expect(rig.get_by_role("group", name="Scale curve")).to_be_visible()
    rig.keyboard.down("b")
    settles(show, "scorn", 1)
    settles(show, "eyeWideRight", 0)


def test_a_mix_is_drawn_and_a_drag_of_its_curve_is_one_step_to_undo(show, rig):
    button(rig, "control sad").drag_to(button(rig, "control angry"))
    surface = rig.get_by_role("group", name="Curve").locator(".plot-surface")
    expect(surface).to_be_visible()
    drawn = rig_of(show)["mixes"]
    assert drawn[-1]["curve"] == [[0, 0], [1, 1]]

    rig.keyboard.down("2")
    button(rig, "Point 2").hover()
    rig.mouse.down()
    for down, offset in ((0.15, 0.7), (0.35, 0.3)):
        point_at(rig, surface, 1.1, down)
        settles(show, "angry", offset)
    rig.mouse.up()
    rig.keyboard.press("Control+z")
    wait_until(lambda: rig_of(show)["mixes"] == drawn)

    expect(rig.get_by_role("textbox", name="Point 2 y")).to_have_value("1.00")
    button(rig, "Add point").click()
    button(rig, "Point 2").press("ArrowUp")
    wait_until(lambda: rig_of(show)["mixes"][-1]["curve"] == [[0, 0], [0.5, 0.6], [1, 1]])
    button(rig, "Point 2").press("Delete")
    wait_until(lambda: rig_of(show)["mixes"] == drawn)

    button(rig, "control angry").drag_to(button(rig, "control sad"))
    expect(rig.get_by_role("region", name="Mixes").get_by_role("alert")).to_contain_text("angry")
    assert rig_of(show)["mixes"] == drawn


def test_poses_are_placed_over_a_pad(show, rig):
    add_control(rig, "mood", "Pad")
    choose(rig, "Place a pose", "happy")
    choose(rig, "Add pose", "sad")
    places = rig.get_by_role("group", name="Places")
    button(places, "sad").hover()
    rig.mouse.down()
    point_at(rig, places.locator(".plot-surface"), -0.05, 1.1)
    rig.mouse.up()
    placed = [{"pose": "happy", "x": 1, "y": 0}, {"pose": "sad", "x": -1, "y": -1}]
    wait_until(lambda: rig_of(show)["mixes"][-1]["poses"] == placed)

    type_into(rig, "Mood.x value", "1")
    settles(show, "mouthSmileLeft", 1)
    type_into(rig, "Mood.x value", "-1")
    type_into(rig, "Mood.y value", "-1")
    settles(show, "mouthFrownLeft", EMOTIONS["sad"]["mouthFrownLeft"])
    settles(show, "mouthSmileLeft", 0)

    button(rig, "control mood.y").click()
    rig.get_by_role("checkbox", name="No maximum").check()
    option(rig, "Breathe").click()
    wait_until(lambda: rig_of(show)["behaviours"][-1]["channels"] == ["mood.x", "mood.y"])
    saved = tomllib.loads((show.folder / "puppets" / "face.toml").read_text("utf-8"))
    assert saved["controls"]["mood.y"]["max"] == np.inf
    button(rig, "Remove pad").click()
    wait_until(lambda: not {"mood.x", "mood.y"} & rig_of(show)["controls"].keys())


def test_a_technician_rigs_throughout_a_take_that_someone_else_performs(show, studio):
    show.edit("add_puppet", stock="face")
    understudy = next(
        puppet["name"] for puppet in show.get("studio/show")["puppets"] if puppet["name"] != "face"
    )
    show.command("arm", puppets=["face"])
    technician = studio.context.new_page()
    visit(technician, show.url)
    button(technician, "Rig").click()
    button(studio, "Rig").click()
    button(studio, "control talk").click()
    studio.keyboard.down("j")
    studio.keyboard.press("Shift+R")
    show.wait_mode("recording")

    cast = technician.get_by_role("region", name="Cast")
    button(cast, understudy).click()
    expect(button(technician, "Arm")).to_be_visible()
    button(cast, "face").click()
    add_control(technician, "gloom")
    expect(button(studio, "control gloom")).to_be_attached()
    button(technician, "control talk").click()
    type_into(technician, "Spring", "3")
    expect(studio.get_by_role("textbox", name="Spring")).to_have_value("3.0")

    unit = technician.get_by_role("textbox", name="Unit")
    unit.fill("half typed")
    option(studio, "Sway").click()
    expect(option(technician, "Sway")).to_be_checked()
    expect(unit).to_have_value("half typed")
    unit.press("Escape")
    choose(technician, "Mix into", "browInnerUp")
    settles(show, "browInnerUp", 1)

    assert show.get("status")["armed"] == ["face"]
    studio.keyboard.press("Space")
    take = Take(show.folder / "takes" / f"{show.wait_clips(1)[0]['label']}.take")
    values, is_driven = take.rows(0, take.ticks)
    talk = list(take.names).index("face.talk")
    assert take.ticks > 0
    assert is_driven[:, talk].all()
    np.testing.assert_array_equal(values[:, talk], 1)
    assert rig_of(show)["controls"]["talk"]["unit"] == ""
