"""What the modeller's tests do to its page."""

import numpy as np
from browser.pages import button, visit
from playwright.sync_api import expect
from running import wait_until

from marotte.bodies.skeleton.layout import SkeletonLayout
from marotte.bodies.skeleton.modeller.panes import fitted
from marotte.bodies.skeleton.modeller.protocol import Pane


class Sculptor:
    """Points are metres. It begins with an empty skeleton, and leaves the views where they are."""

    def __init__(self, page, show):
        self.page, self.show = page, show
        visit(page, show.url)
        self.go_to("Build")
        self.settle()

    def go_to(self, workspace):
        self.page.get_by_role("navigation").get_by_role("button", name=workspace).click()

    def body(self):
        return self.show.get("show")["show"]["puppets"]["skeleton"]["body"]

    def joint(self, name):
        return self.body()["joints"][name]

    def pane(self, name):
        return self.page.get_by_role("region", name=f"{name} view")

    def settle(self):
        expect(self.page.get_by_role("region", name="Modeller")).to_have_attribute("aria-busy", "false")

    def does(self, action):
        """Waits until it has been saved, and the modeller shows that."""
        before = self.body()
        action()
        wait_until(lambda: self.body() != before)
        expect(self.page.get_by_role("list", name="Joints").get_by_role("button")).to_have_count(
            len(self.body()["joints"])
        )
        self.settle()

    def expect_picked(self, name):
        expect(self.page.get_by_role("textbox", name="Joint's name")).to_have_value(name)
        self.settle()

    def pick(self, name):
        button(self.page.get_by_role("list", name="Joints"), name).click()
        self.expect_picked(name)

    def on_screen(self, view, point):
        box = self.pane(view).bounding_box()
        projection = fitted(SkeletonLayout({})).projection(Pane(view, box["width"], box["height"]))
        spot = projection.to_pixel(np.array(point, float))
        return box["x"] + spot.real, box["y"] + spot.imag

    def press(self, key):
        box = self.page.locator(".panes").bounding_box()
        self.page.mouse.move(box["x"] + 30, box["y"] + 60)
        self.page.keyboard.press(key)
        self.settle()

    def click(self, view, point):
        self.page.mouse.click(*self.on_screen(view, point))

    def sweep(self, first, *more):
        """Through points on the screen."""
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for point in more:
            self.page.mouse.move(*point)
        self.page.mouse.up()

    def drag(self, view, start, end):
        self.does(lambda: self.sweep(self.on_screen(view, start), self.on_screen(view, end)))

    def knob(self, view, label):
        """Where it is on the screen."""
        box = button(self.pane(view), label).bounding_box()
        return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])
