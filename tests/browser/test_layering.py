"""Henson's way of working: one performer builds a performance a pass at a time."""

import re

import numpy as np
import pytest
from browser.pages import button, drop_file, type_into
from browser.timelines import clip, layers, set_range, skip_count_in
from playwright.sync_api import expect
from running import wait_until
from samples import sample

from marotte.document.takes import Take


def record(show, page, take, *keys):
    """Holds the keys for as long as the range lasts."""
    for key in keys:
        page.keyboard.down(key)
    page.keyboard.press("Shift+R")
    expect(clip(page, take)).to_be_visible()
    for key in keys:
        page.keyboard.up(key)
    expect(button(page, "Play")).to_be_visible()
    return show.folder / "takes" / f"{take}.take"


def exported(page):
    """A function that gives a channel of the face at some times, from an export made now."""
    links = page.get_by_role("link", name="Download")
    button(page, "Export").click()
    page.get_by_role("radio", name="CSV").check()
    earlier = links.count()
    button(page, "Export CSV").click()
    expect(links).to_have_count(earlier + 1)
    with page.expect_download() as download:
        links.first.click()
    button(page, "Close").click()
    table = np.genfromtxt(download.value.path(), delimiter=",", names=True, deletechars="")
    return lambda channel, *times_s: np.interp(times_s, table["time"], table[f"face.{channel}"])


def flip_talk(page):
    """Re-rigs the control, so that it shuts the mouth that it opened."""
    page.get_by_role("navigation").get_by_role("button", name="Rig").click()
    button(page, "control talk").click()
    page.locator(".mix-item", has_text="talk → ah").click()
    button(page, "Flip").click()
    expect(button(page, "Undo set mix")).to_be_visible()


def test_passes_add_up_to_a_performance_and_leave_each_other_alone(show, studio):
    drop_file(studio, "speech.wav", sample("speech/librivox_0870.wav").read_bytes())
    expect(clip(studio, "speech").locator(".waveform")).to_be_visible()
    skip_count_in(studio)
    set_range(show, studio, 0, 3)
    mouth = record(show, studio, "take-1", "j")
    as_recorded = mouth.read_bytes()
    eyes = record(show, studio, "take-2", "f", "ArrowRight")
    set_range(show, studio, 1, 2)
    expect(studio.get_by_role("region", name="Timeline")).to_contain_text("Range 0:01.0 – 0:02.0")
    clip(studio, "speech").click()
    fix = record(show, studio, "take-3", "c")
    expect(clip(studio, "take-3")).to_have_attribute("aria-pressed", "true")
    studio.keyboard.press("Delete")
    expect(clip(studio, "take-3")).to_have_count(0)
    expect(clip(studio, "speech")).to_be_visible()
    expect(studio.get_by_role("button", name="Shelf")).to_be_visible()
    assert button(studio, "Fit to show").bounding_box()["y"] == button(studio, "Play").bounding_box()["y"]
    studio.keyboard.press("Control+z")
    expect(clip(studio, "take-3")).to_be_visible()

    studio.locator(".layer-header").last.scroll_into_view_if_needed()
    button(studio, "Add a shot, a cut or a title").click()
    button(studio, "New title").click()
    expect(button(studio, "Title Title")).to_be_in_viewport(ratio=0.9)

    assert set(Take(mouth).names) == {"face.talk"}
    assert set(Take(eyes).names) == {"face.brows", "face.look.x"}
    assert set(Take(fix).names) == {"face.brows"}
    assert (Take(fix).start_s, Take(fix).duration_s) == pytest.approx((1, 1), abs=0.02)

    button(studio, "Recording options").click()
    button(studio, "Wipe a channel").click()
    studio.get_by_role("textbox", name="Search").fill("look.x")
    studio.keyboard.press("Enter")
    expect(button(studio, "Undo wipe")).to_be_enabled()
    button(studio, "Clear the range").click()
    flip_talk(studio)
    flipped = exported(studio)
    studio.keyboard.press("Control+z")
    expect(button(studio, "Redo set mix")).to_be_enabled()
    final = exported(studio)

    times_s = 0.8, 1.7, 2.8
    assert final("talk", *times_s) == pytest.approx([1, 1, 1], abs=0.05)
    assert final("look.x", *times_s) == pytest.approx([1, 0, 1], abs=0.05)
    assert final("brows", *times_s) == pytest.approx([1, -1, 1], abs=0.05)
    assert min(final("jawOpen", *times_s)) > 0.3
    assert flipped("jawOpen", *times_s) == pytest.approx([0, 0, 0], abs=0.05)
    assert mouth.read_bytes() == as_recorded


def test_a_loop_keeps_every_pass_to_choose_from(show, studio):
    skip_count_in(studio)
    studio.reload()
    set_range(show, studio, 0, 1)
    button(studio, "Loop").click()
    expect(button(studio, "Loop")).to_have_attribute("aria-pressed", "true")
    button(studio, "Recording options").click()
    expect(studio.get_by_role("textbox", name="Count-in")).to_have_value("0.0")
    studio.keyboard.press("Escape")

    lane = studio.locator(".layer-header.recording")
    studio.keyboard.down("f")
    studio.keyboard.press("Shift+R")
    expect(lane).to_contain_text(re.compile(r"Pass (?!1$)"))
    studio.keyboard.up("f")
    studio.keyboard.down("c")
    last_mixed = int(lane.inner_text().split()[-1]) + 1
    wait_until(lambda: int(lane.inner_text().split()[-1]) > last_mixed + 1)
    studio.keyboard.press("Space")
    studio.keyboard.up("c")

    expect(clip(studio, "take-1")).to_have_attribute("aria-pressed", "true")
    [[recorded]] = [layer["clips"] for layer in layers(show)]
    assert len(recorded["passes"]) >= 4
    show.command("seek", position_s=0.8)
    wait_until(lambda: show.value("face.brows") < -0.95)
    studio.get_by_role("combobox", name="Pass").select_option(index=0)
    expect(clip(studio, "take-1")).to_contain_text("Pass 1 of")
    wait_until(lambda: show.value("face.brows") > 0.95)

    button(studio, "To keys").click()
    button(studio, "Make keys").click()

    def right_px(part):
        box = studio.locator(f".key-graph {part}").bounding_box()
        return box["x"] + box["width"]

    wait_until(lambda: right_px(".curve") == pytest.approx(right_px(".extent"), abs=5))


def test_speed_and_sound_are_set_before_recording(show, studio):
    button(studio, "Recording options").click()
    studio.get_by_role("radio", name="½×").click()
    wait_until(lambda: show.get("status")["transport"]["speed"] == 0.5)
    studio.keyboard.press("Escape")
    button(studio, "Return to full speed").click()
    wait_until(lambda: show.get("status")["transport"]["speed"] == 1)

    button(studio, "Sound").click()
    type_into(studio, "Delay", "120")
    wait_until(lambda: show.get("status")["sound"]["delay_s"] == 0.12)
    button(studio, "Measure by tapping").click()
    expect(studio.get_by_role("dialog")).to_contain_text("taps to go")
    button(studio, "Close").click()
    wait_until(lambda: show.get("status")["sound"]["taps_wanted"] == 0)
