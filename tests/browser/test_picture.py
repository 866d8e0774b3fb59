import numpy as np
import tomlkit
from browser.pages import picture, rgba, visit
from running import running, wait_until

from marotte.edits.editor import open_show
from marotte.film.art import ShowArt
from marotte.film.skia_painter import paint
from marotte.stage.composition import Composition


def test_the_face_is_alive_on_opening_and_alone_on_the_stage_page(show, studio):
    first = picture(studio)
    assert (first[..., 3] == 255).mean() > 0.15
    wait_until(lambda: not np.array_equal(picture(studio), first))

    studio.goto(f"{show.origin}/stage")
    wait_until(lambda: picture(studio)[..., 3].any())
    alpha = rgba(studio.screenshot(omit_background=True))[..., 3]
    assert alpha[360, 640] == 255
    assert not alpha[:, :200].any()
    assert not alpha[:, -200:].any()


def test_the_browser_paints_what_skia_paints(face_show, page):
    rig = face_show / "puppets" / "face.toml"
    still = tomlkit.parse(rig.read_text("utf-8"))
    del still["behaviours"]
    rig.write_text(tomlkit.dumps(still), "utf-8")
    opened = open_show(face_show)
    staging = Composition(opened.show, opened.rig, ShowArt(opened.library.folder), 1920, 1080)

    def wrong_part(values):
        """Of the pixels. Edges are smoothed a little differently, so a small error is allowed each."""
        seen = picture(page)
        seen[..., :3] *= seen[..., 3:] / 255
        expected = paint(staging(values), seen.shape[1], seen.shape[0])[..., [2, 1, 0, 3]]
        return (np.abs(seen - expected).max(axis=2) > 24).mean()

    with running(face_show) as show:
        visit(page, show.url)
        show.command("touch", values={"face.happy": 1, "face.head.x": 0.7, "face.tilt": -0.5})
        wait_until(lambda: show.value("face.happy") > 0.9)
        wait_until(lambda: wrong_part(show.frames[-1].values) < 0.005)
        assert wrong_part(opened.rig.rest.astype(np.float32)) > 0.05
