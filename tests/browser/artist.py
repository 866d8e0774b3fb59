"""Works the drawing editor with a pointer and keys."""

from browser.pages import visit
from playwright.sync_api import expect
from running import wait_until


class Artist:
    """Points are the sheet's."""

    def __init__(self, page, show, puppet):
        self.page, self.show, self.name = page, show, puppet
        visit(page, show.url)
        self.go_to("Build")

    def go_to(self, workspace):
        self.page.get_by_role("navigation").get_by_role("button", name=workspace).click()

    def puppet(self):
        return self.show.get("show")["show"]["puppets"][self.name]

    def on_screen(self, x, y):
        box = self.page.locator(".sheet-page").bounding_box()
        left, top, right, _ = self.puppet()["body"]["sheet"]
        scale = box["width"] / (right - left)
        return box["x"] + (x - left) * scale, box["y"] + (y - top) * scale

    def does(self, action):
        """Waits until it has been saved, and the editor shows that."""
        before = self.puppet()
        action()
        wait_until(lambda: self.puppet() != before)
        expect(self.page.get_by_role("region", name="Drawing editor")).to_have_attribute("aria-busy", "false")

    def press(self, key):
        self.page.mouse.move(*self.on_screen(700, 450))
        self.page.keyboard.press(key)

    def sweep(self, key, *points):
        self.press(key)
        self.page.mouse.move(*self.on_screen(*points[0]))
        self.page.mouse.down()
        for point in points[1:]:
            self.page.mouse.move(*self.on_screen(*point), steps=2)
        self.page.mouse.up()

    def draw(self, key, *points):
        self.does(lambda: self.sweep(key, *points))

    def name_new(self, noun, name):
        expect(self.page.get_by_role("textbox", name=f"Name of the new {noun}")).to_be_focused()
        self.page.keyboard.type(name)
        self.page.keyboard.press("Enter")

    def click(self, *point):
        self.page.mouse.click(*self.on_screen(*point))

    def drag(self, start, end):
        self.page.mouse.move(*self.on_screen(*start))
        self.page.mouse.down()
        self.page.mouse.move(*self.on_screen(*end), steps=3)
        self.page.mouse.up()
