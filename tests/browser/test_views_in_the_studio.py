import numpy as np
import tomlkit
from browser.pages import button, picture, type_into, visit
from figurines import POSE, add_figurine, figurine_show
from model_files import Glb
from PIL import Image
from playwright.sync_api import expect
from running import running, wait_until
from svgs import assert_alike, errors

from marotte import Show
from marotte.edits.editor import open_show
from marotte.film.art import ShowArt
from marotte.film.skia_painter import paint
from marotte.stage.composition import Composition

WATCH_WEBGL = """{
    const { getContext } = HTMLCanvasElement.prototype;
    const { createBuffer, deleteBuffer } = WebGL2RenderingContext.prototype;
    Object.assign(window, { contexts: new Set(), made: 0, freed: 0 });
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
        const context = getContext.call(this, kind, ...rest);
        if (kind === "webgl2") contexts.add(context);
        return context;
    };
    Object.assign(WebGL2RenderingContext.prototype, {
        createBuffer() { made++; return createBuffer.call(this); },
        deleteBuffer(buffer) { freed++; deleteBuffer.call(this, buffer); },
    });
}"""


def test_the_browser_paints_3d_puppets_among_2d_ones_as_the_film_does(face_show, page):
    rig = tomlkit.parse((face_show / "puppets" / "face.toml").read_text("utf-8"))
    del rig["behaviours"]
    for name in ("face", "front"):
        (face_show / "puppets" / f"{name}.toml").write_text(tomlkit.dumps(rig), "utf-8")
    show = add_figurine(add_figurine(Show(face_show)), "twin")
    places = {
        "face": (0, 0.3, 0.7),
        "it": (-0.35, 0, 1),
        "twin": (0.45, -0.7, 1.8),
        "front": (-0.2, 0.2, 0.35),
    }
    for name, (x, y, scale) in places.items():
        show.edit("place_puppet", puppet=name, x=x, y=y, scale=scale, mirrored=name == "twin")
        show.edit("order_puppet", puppet=name, to="front")
    show.edit("change_skeleton", puppet="twin", shading="toon")
    opened = open_show(face_show)
    staging = Composition(opened.show, opened.rig, ShowArt(face_show), 1920, 1080)

    def both(values):
        seen = Image.fromarray(picture(page).astype(np.uint8))
        return seen, Image.fromarray(paint(staging(values), *seen.size, (1, 1, 1, 1))[..., [2, 1, 0, 3]])

    def settled():
        """Far closer than is asked, so that a missing texture or shadow is noticed too."""
        return wait_until(lambda: errors(*(pair := both(live.frames[-1].values)))[1] < 0.05 and pair)

    page.set_viewport_size({"width": 800, "height": 450})
    page.add_init_script(WATCH_WEBGL)
    with running(face_show) as live:
        page.goto(f"{live.origin}/stage")
        at_rest, _ = settled()
        buffers = page.evaluate("made")
        pose = {f"{puppet}.{name}": value for name, value in POSE.items() for puppet in ("it", "twin")}
        live.command("touch", values=pose)
        wait_until(lambda: all(abs(live.value(name) - value) < 1e-3 for name, value in pose.items()))
        seen, filmed = settled()
        assert_alike(seen, filmed, mean=0.02, block=0.15)
        assert errors(at_rest, filmed)[1] > 0.15
        assert page.evaluate("[contexts.size, made]") == [1, buffers]

        page.evaluate("[...contexts][0].getExtension('WEBGL_lose_context').loseContext()")
        wait_until(lambda: page.evaluate("contexts.size") == 2)
        settled()
        freed = page.evaluate("freed")
        live.edit("place_puppet", puppet="twin", hidden=True)
        wait_until(lambda: page.evaluate("freed") > freed)


def test_the_export_dialog_writes_the_chosen_3d_puppet(tmp_path, page):
    show = add_figurine(figurine_show(tmp_path / "show"), "twin")
    show.edit("place_puppet", puppet="twin", hidden=True)
    show.key(0, {"twin.heading": 0})
    show.key(3, {"twin.heading": 90})
    with running(show.folder) as live:
        visit(page, live.url)
        button(page, "Export").click()
        page.get_by_role("radio", name="GLB").check()
        page.get_by_role("combobox", name="Puppet").select_option("twin")
        type_into(page, "End", "2")
        button(page, "Export GLB").click()
        expect(page.get_by_role("link", name="Download")).to_be_visible()
    glb = Glb(show.folder / "exports" / "show.glb")
    assert "twin" in glb.names
    assert {len(times) for times, _ in glb.tracks().values()} == {60}
