import pytest
from browser.pages import button, drag, drop_file, type_into
from browser.timelines import NOD, hum, layers
from playwright.sync_api import expect
from running import wait_until


def wait_span(show, page, start_s, end_s):
    """Until both the show and the page have the nod there."""

    def is_there():
        [clip] = [clip for clip in show.get("studio/show")["clips"] if clip["label"] == "nod"]
        span_s = (clip["start_s"], clip["start_s"] + clip["length_s"])
        drawn = page.get_by_role("button", name=f"Clip nod, 0:{span_s[0]:05.2f} to 0:{span_s[1]:05.2f}")
        return span_s == pytest.approx((start_s, end_s), abs=0.035) and drawn.count()

    wait_until(is_there)


def test_dropped_files_become_clips_that_can_be_edited_and_undone(show, studio):
    expect(studio.get_by_role("region", name="Timeline")).to_contain_text("to record a take")
    drop_file(studio, "notes.xyz", b"nothing")
    expect(studio.get_by_role("alert")).to_contain_text("notes.xyz")
    assert layers(show) == []
    button(studio, "Dismiss").click()

    drop_file(studio, "hum.wav", hum(2))
    expect(studio.get_by_role("button", name="Clip hum").locator(".waveform")).to_be_visible()
    drop_file(studio, "nod.csv", NOD)
    nod = studio.get_by_role("button", name="Clip nod")
    expect(nod.locator(".curve")).to_be_visible()
    px_per_s = nod.bounding_box()["width"] / show.wait_clips(2)[1]["length_s"]

    drag(studio, nod, 2.05 * px_per_s)
    wait_span(show, studio, 2, 6)  # Snapped to the sound's end.
    drag(studio, nod, 0.06 * px_per_s, holding="Alt")
    wait_span(show, studio, 2.06, 6.06)
    studio.keyboard.press("Control+z")
    wait_span(show, studio, 2, 6)

    drag(studio, nod.locator(".trim-start"), px_per_s)
    wait_span(show, studio, 3, 6)
    drag(studio, nod.locator(".trim-end"), -px_per_s)
    wait_span(show, studio, 3, 5)
    button(studio, "Undo trim clip").click()
    wait_span(show, studio, 3, 6)
    studio.keyboard.press("Control+Shift+z")
    wait_span(show, studio, 3, 5)

    nod.press("Shift+ArrowRight")
    wait_span(show, studio, 4, 6)
    drag(studio, nod, 0, nod.bounding_box()["height"])
    wait_until(lambda: [len(layer["clips"]) for layer in layers(show)] == [2, 0])

    studio.keyboard.press("Delete")
    expect(nod).to_have_count(0)
    studio.get_by_role("button", name="Shelf").click()
    studio.locator(".popover").get_by_role("button", name="nod").click()
    expect(nod).to_be_visible()
    wait_span(show, studio, 0, 4)

    ruler = studio.get_by_role("slider", name="Playhead")
    drag(studio, ruler, 2 * px_per_s, holding="Shift")
    start_s, end_s = wait_until(lambda: show.get("status")["transport"]["range_s"])
    assert end_s - start_s == pytest.approx(2, abs=0.04)
    ruler.click()
    wait_until(lambda: show.get("status")["transport"]["position_s"] == pytest.approx(start_s, abs=0.04))

    markup = "<img src=x onerror=alert(1)><b>loud</b>"
    button(studio, "Rename hum").click()
    type_into(studio, "Layer name", markup)
    expect(button(studio, f"Rename {markup}")).to_have_text(markup)
    expect(studio.get_by_role("region", name="Timeline").locator("img, b")).to_have_count(0)
    button(studio, f"Mute {markup}").click()
    wait_until(lambda: layers(show)[0]["mute"])

    button(studio, "Clear the range").click()
    show.command("record", count_in_s=0)
    expect(button(studio, "Record")).to_have_attribute("aria-pressed", "true")
    studio.keyboard.press("Control+z")
    expect(studio.get_by_text("wait until the take ends")).to_be_visible()
    button(studio, "Add a marker").press("Space")
    show.wait_mode("paused")
    assert layers(show)[0]["mute"]
    assert not show.get("show")["show"]["timeline"]["markers"]
