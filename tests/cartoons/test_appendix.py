"""Each command in the appendix of Repko's paper. docs/credits.md names these tests."""

import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from running import marotte, new_show, running, wait_until

from marotte import Live, MarotteError, Show


def test_picture(canvas):
    canvas.edit("add_picture", name="sun", origin=(100, 50))
    canvas.draw("line", 130 + 50j)
    canvas.edit("change_picture", name="sun", origin=(0, 0))
    assert canvas.lines() == [(0, 30)]


def test_vectors(canvas):
    first = canvas.draw("line", 0, 100)
    canvas.draw("gap", 100 + 100j)
    third = canvas.draw("line", 100j)
    canvas.draw("line", 200j)
    assert canvas.lines() == [(0, 100), (100 + 100j, 100j), (100j, 200j)]
    canvas.edit("move_elements", elements=[first], by=(10, 0))
    assert canvas.lines() == [(0, 110), (110 + 100j, 10 + 100j), (10 + 100j, 10 + 200j)]
    canvas.edit("change_elements", elements=[third], pinned=True)
    canvas.edit("move_elements", elements=[first], by=(10, 0))
    assert canvas.lines() == [(0, 120), (120 + 100j, 10 + 100j), (10 + 100j, 10 + 200j)]


def test_insert_after(canvas):
    first = canvas.draw("line", 0, 100)
    canvas.draw("line", 200)
    canvas.draw("line", 100 + 50j, after=first)
    assert canvas.lines() == [(0, 100), (100, 100 + 50j), (100 + 50j, 200 + 50j)]


def test_freehand(canvas):
    shaky = np.linspace(0, 300, 100) + 1j * np.random.default_rng(1).uniform(-0.7, 0.7, 100)
    canvas.draw("freehand", *shaky, *(300 + shaky * 1j))
    [element] = canvas.puppet.body.elements()
    knots = np.array(re.findall(r"(\S+) (\S+)(?= C|$)", element.path), float)
    assert knots == pytest.approx(np.array([[0, 0], [300, 0], [300, 300]]), abs=2)


def test_symbols(canvas):
    canvas.edit("make_symbol", name="leaf")
    vein = canvas.draw("line", 810 + 450j, within="leaf")
    canvas.edit("make_symbol", name="twig")
    canvas.draw("symbol", 800 + 470j, within="twig", shows="leaf")
    canvas.draw("symbol", 0, shows="twig")
    canvas.draw("symbol", 500, shows="leaf")
    assert canvas.lines() == [(20j, 10 + 20j), (500, 510)]
    canvas.edit("move_elements", elements=[vein], by=(5, 0))
    assert canvas.lines() == [(20j, 15 + 20j), (500, 515)]
    with pytest.raises(MarotteError, match="would hold each other"):
        canvas.draw("symbol", 0, within="leaf", shows="twig")


def test_letters(canvas):
    canvas.draw("text", 10j, shows="Hé")
    assert canvas.lines() == [(10j, ord("H") + 10j), (10j, ord("é") + 10j)]


def test_erase(canvas):
    canvas.draw("line", 0, 100)
    middle, gap = canvas.draw("line", 200), canvas.draw("gap", 300)
    canvas.draw("line", 400)
    canvas.edit("erase_elements", elements=[middle])
    assert canvas.lines() == [(0, 100), (300, 400)]
    canvas.edit("erase_elements", elements=[gap])
    assert canvas.lines() == [(0, 100), (100, 200)]


def test_reshape(canvas):
    thigh = canvas.draw("line", 0, 100j)
    canvas.draw("line", 200j)
    canvas.act("reshape", thigh, 60 + 60j)
    canvas.act("reshape", thigh, 900 + 0j, step=1)
    canvas.act("rest", step=2)
    canvas.script("go")
    assert canvas.lines_at(0.25) == [(0, 60 + 60j), (60 + 60j, 60 + 160j)]
    assert canvas.lines_at(0.5) == [(0, 900), (900, 900 + 100j)]
    assert canvas.lines_at() == canvas.lines()


def test_insert_vectors(canvas):
    ground = canvas.draw("line", 0, 100)
    canvas.draw("line", 100 + 5j)
    canvas.act("line", ground, 100 - 20j, move="up")
    canvas.act("line", ground, 130 + 0j, move="on")
    canvas.act("gap", ground, 107 + 0j, move="skip")
    canvas.script("up\non 2\nskip\nup")
    stairs = [
        (0, 100),
        (100, 100 - 20j),
        (100 - 20j, 130 - 20j),
        (130 - 20j, 160 - 20j),
        (167 - 20j, 167 - 40j),
    ]
    assert canvas.lines_at() == [*stairs, (167 - 40j, 167 - 35j)]
    assert canvas.lines_at(0.3) == [*stairs[:3], (130 - 20j, 130 - 15j)]


def test_replace(canvas):
    for name, end in (("short", 810), ("long", 830)):
        canvas.edit("make_symbol", name=name)
        canvas.draw("line", end + 450j, within=name)
    use, word = canvas.draw("symbol", 0, shows="short"), canvas.draw("text", 200j, shows="a")
    canvas.act("replace", use, shows="long")
    canvas.act("replace", use, shows="Z", step=1)
    canvas.act("replace", word, shows="b", step=1)
    canvas.script("go")
    assert canvas.lines_at(0.1) == [(0, 30), (200j, ord("a") + 200j)]
    assert canvas.lines_at() == [(0, ord("Z")), (200j, ord("b") + 200j)]


def test_insert_symbol(canvas):
    canvas.edit("make_symbol", name="print")
    canvas.draw("line", 805 + 450j, within="print")
    start = canvas.draw("line", 0, 10)
    canvas.act("symbol", start, 50 + 0j, shows="print")
    canvas.script("go 3")
    assert canvas.lines_at() == [(0, 10), (50, 55), (90, 95), (130, 135)]


def test_origin(canvas):
    canvas.draw("line", 0, 10)
    canvas.act("origin", picture="picture", grab=(500, 500), to=530 + 490j)
    canvas.script("go 3")
    assert canvas.lines_at() == [(90 - 30j, 100 - 30j)]


def test_show_and_hide(canvas):
    canvas.draw("line", 0, 10)
    canvas.act("hide", picture="picture")
    canvas.act("show", picture="picture", step=1)
    canvas.script("go")
    assert (canvas.lines_at(0.1), canvas.lines_at(0.3)) == ([], [(0, 10)])


def test_steps(canvas):
    line = canvas.draw("line", 0, 100)
    canvas.act("reshape", line, 200 + 0j)
    canvas.edit("insert_step", move="go", step={"duration_s": 1})
    canvas.act("reshape", line, 300 + 0j, step=2)
    canvas.act("reshape", line, 50 + 0j, step=0)
    canvas.script("go")
    assert (canvas.lines_at(1.2), canvas.lines_at()) == ([(0, 50)], [(0, 300)])
    canvas.edit("set_step", move="go", index=2, step=None)
    assert canvas.lines_at() == [(0, 50)]


def test_perform(canvas):
    """With the switch that ends a repetition, and seeking back."""
    line = canvas.draw("line", 0, 100)
    canvas.act("reshape", line, 200 + 0j)
    canvas.act("line", line, 210 + 0j, step=1)
    canvas.script("wait 1\ngo 3")
    with running(canvas.folder) as show:

        def inserted():
            return len(show.altered.log) // 4

        live = Live(canvas.folder)
        show.command("fire", move="cartoon.go", step=0)
        wait_until(lambda: show.value("cartoon.line1.length") == 2)
        live.wait()
        assert inserted() == 0
        live.cue(text="go until released")
        wait_until(lambda: inserted() >= 2)
        live.release()
        live.wait()
        for time_s, count in ((9, 3), (1.4, 1), (2.1, 2), (0, 0)):
            live.seek(time_s)
            wait_until(lambda: inserted() == count)  # noqa: B023


def test_script_files(canvas, tmp_path):
    canvas.draw("line", 0, 10)
    canvas.act("origin", picture="picture", to=1 + 0j)
    (tape := tmp_path / "tape.txt").write_text("go 256\ngo 2\nwait 0.1\n\f")
    canvas.show.add(tape)
    assert canvas.lines_at() == [(258, 268)]
    canvas.show.edit("set_script", name="tape", text="go 256\nwait 0.1")
    assert (canvas.folder / "scripts/tape.txt").read_text() == "go 256\nwait 0.1"
    assert canvas.lines_at() == [(256, 266)]


def test_flying_read(tmp_path):
    folder = new_show(tmp_path / "show", "little-man")
    Show(folder).edit("remove_clip", clip=1)
    (tape := tmp_path / "tape.txt").write_text("walk\nwalk\n")
    marotte("play", folder, "--script", tape, "--record")
    assert Show(folder).bake()["little-man.man.origin.x"][-1] == pytest.approx(244)


@pytest.mark.parametrize("rate_hz", [60, 25, 64])
def test_camera(canvas, tmp_path, rate_hz):
    """At 16 frames a second, each held step has exactly its own frames, whatever the show's rate."""
    settings = canvas.folder / "show.toml"
    settings.write_text(settings.read_text().replace("rate_hz = 60", f"rate_hz = {rate_hz}"))
    line, sixteenths = canvas.draw("line", 50 + 450j, 150 + 450j, width=60), (1, 3, 2, 1)
    steps = [{"duration_s": count / 16, "eased": False} for count in sixteenths]
    canvas.edit("set_move", name="go", move={"steps": steps})
    for step in range(3):
        canvas.act("reshape", line, 250 + 100 * step + 450j, step=step)
    canvas.act("line", line, 650 + 450j, step=3)
    canvas.show.add_script("script", "go 3")
    canvas.show.render(tmp_path / "%02d.png", size=(160, 90), fps=16)
    rows = (np.array(Image.open(path))[45, :, 0] for path in sorted(tmp_path.glob("*.png")))
    ends = [round((np.flatnonzero(row > 80).max() - 5) / 10) for row in rows]
    passes = [[2 + done, *[3 + done] * 3, *[4 + done] * 2, 6 + done] for done in (0, 2, 4)]
    assert ends == [end for each in passes for end in each]


def test_the_manual_names_a_test_for_each_command():
    here = Path(__file__).parent
    rows = re.findall(r"^\| `.*\| `(\w+)` \|$", (here.parents[1] / "docs/credits.md").read_text(), re.M)
    tests = "".join(path.read_text() for path in (Path(__file__), here.parent / "browser/test_drawing.py"))
    assert len(rows) == 31
    assert [name for name in rows if f"def test_{name}" not in tests] == []
