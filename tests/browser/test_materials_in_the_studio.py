from dataclasses import replace

import numpy as np
from browser.pages import picture
from composites import composite
from msgspec import msgpack
from PIL import Image
from running import running, wait_until
from scenes import GREEN, drawing_of, sampler
from svgs import assert_alike, errors

from marotte.film.skia_painter import paint
from marotte.picture.scene import Camera
from marotte.server.views.pictures import PictureDiffer


def test_the_browser_paints_every_material_morph_blend_mask_and_warp_as_the_film_does(face_show, page):
    scene, differ = sampler(is_large=True), PictureDiffer()
    held = []

    def stand_between(browser):
        """Holds the server's pictures back, so that the test may put its own drawings in them."""

        def pass_on(data):
            if (message := msgpack.decode(data))["type"] == "picture":
                held.append((browser, message))
            else:
                browser.send(data)

        browser.connect_to_server().on_message(pass_on)

    def assert_painted(drawing):
        browser, message = held[-1]
        browser.send(msgpack.encode(message | {"root": differ.root(drawing.root), "box": drawing.box}))
        film = Image.frombytes("RGBa", (384, 384), paint(drawing, 384, 384)[..., [2, 1, 0, 3]].tobytes())
        wait_until(lambda: (image := seen()).size == film.size and errors(image, film)[1] < 0.03)
        assert_alike(seen(), film, mean=0.003)

    def seen():
        return Image.fromarray(picture(page).astype(np.uint8))

    first = scene.model.meshes[0].material
    tint = replace(first.tint(), color=GREEN, uv_transform=(0, 1, 1, 0, 0, 0))
    changed = replace(scene, weights=np.array([1.5, 0.8]), tints={first: tint})
    from_behind = {"camera": Camera((3, 6, -20), (0, 0, 0)), "has_shadow": True, "shading": "toon"}
    page.set_viewport_size({"width": 384, "height": 384})
    page.route_web_socket("**", stand_between)
    with running(face_show) as live:
        page.goto(f"{live.origin}/stage")
        wait_until(lambda: seen() and held)  # Sockets are routed only during a call to the page.
        for each, viewing in (scene, {}), (changed, {}), (scene, {}), (changed, from_behind):
            assert_painted(drawing_of(each, 4, **viewing))
        for bend in (6, -4):
            assert_painted(composite(bend))
