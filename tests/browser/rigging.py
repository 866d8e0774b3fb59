"""What the tests of rigging and of inputs do to a studio."""

import pytest
from browser.pages import button
from playwright.sync_api import expect
from running import wait_until


def settles(show, channel, value):
    wait_until(lambda: show.value(f"face.{channel}") == pytest.approx(value, abs=0.02))


def rig_of(show):
    return show.get("show")["show"]["puppets"]["face"]


def option(page, name):
    return page.get_by_role("radio", name=name, exact=True)


def choose(page, opener, name):
    button(page, opener).click()
    button(page.locator(":popover-open"), name).click()


def add_control(page, name, kind="Slider"):
    button(page, "Add control").click()
    page.get_by_role("textbox", name="Control name").fill(name)
    option(page, kind).click()
    button(page, "Add to the rig").click()
    expect(page.get_by_role("textbox", name="Name", exact=True)).to_have_value(name)


def learn(page, name):
    """Returns once the studio is waiting for an input."""
    button(page, f"Learn {name}").press("Enter")
    expect(page.get_by_role("status", name="Learn")).to_be_visible()


def point_at(page, target, across, down):
    """Moves the mouse to a place in `target`, from 0 to 1 each way."""
    box = target.bounding_box()
    page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"], steps=2)
