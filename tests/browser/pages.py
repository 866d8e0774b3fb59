"""What the browser tests do to a page, and read from it."""

import base64
import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect


def visit(page, url):
    """Opens a studio, and waits for its first picture."""
    page.goto(url)
    expect(page.get_by_role("timer", name="Timecode")).not_to_be_empty()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def type_into(page, name, text):
    field = page.get_by_role("textbox", name=name, exact=True)
    field.fill(text)
    field.press("Enter")


def drag(page, target, across_px, down_px=0, holding=None):
    """From the middle of `target`."""
    target.hover()
    box = target.bounding_box()
    if holding:
        page.keyboard.down(holding)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2 + across_px, box["y"] + box["height"] / 2 + down_px, steps=3)
    page.mouse.up()
    if holding:
        page.keyboard.up(holding)


def drop_file(page, name, data):
    transfer = page.evaluate_handle(
        """([name, bytes]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], name));
            return transfer;
        }""",
        [name, list(data)],
    )
    page.dispatch_event("body", "dragenter", {"dataTransfer": transfer})
    expect(page.get_by_text("Drop to import")).to_be_visible()
    page.dispatch_event("body", "drop", {"dataTransfer": transfer})


def rgba(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA")).astype(float)


def picture(page):
    """The stage's canvas, with straight alpha."""
    address = page.get_by_role("img", name="Picture").evaluate("canvas => canvas.toDataURL()")
    return rgba(base64.b64decode(address.partition(",")[2]))
