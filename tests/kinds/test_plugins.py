"""Plug-ins that work, that fail to load, and that have gone."""

import re
import shutil
from pathlib import Path

import msgspec
import numpy as np
import pytest
from PIL import Image
from plugins import EXAMPLE, install, install_lamp
from running import PATIENCE_S, contents, marotte, refusal, running

from marotte import MarotteError, Show
from marotte.errors import MarotteWarning

DEVELOP = Path(__file__).parents[2] / "docs" / "develop"


@pytest.fixture
def lamp(tmp_path, monkeypatch):
    return install_lamp(tmp_path / "site", monkeypatch)


@pytest.fixture
def lamp_show(tmp_path, lamp):
    marotte("new", folder := tmp_path / "show", "--from", "lamp")
    (poses := tmp_path / "bow.poses").write_text("0 0 0\n30 -30 40\n")
    marotte("add", folder, poses, "--set", "step_s=2")
    return folder


def plugin_lines():
    return [
        " ".join(text.split())
        for text in re.findall(r"^\w+ +Plug-in .*(?:\n {20}.*)*", marotte("doctor"), re.M)
    ]


def examples_in(page):
    return re.findall(r"```python\n(.*?)```", (DEVELOP / page).read_text("utf-8"), re.S)


def test_the_example_is_under_200_lines():
    files = [path for ending in ("py", "toml", "md") for path in EXAMPLE.rglob(f"*.{ending}")]
    assert 100 < sum(len(path.read_text("utf-8").splitlines()) for path in files) < 200


def test_an_importer_gets_its_options_and_its_faults_are_refusals(lamp_show, tmp_path):
    marotte("export", lamp_show, "-o", table := tmp_path / "out.csv")
    rows = np.genfromtxt(table, delimiter=",", names=True, deletechars="")
    assert rows["time"][-1] == pytest.approx(2, abs=0.04)
    assert rows["lamp.head"][-1] == pytest.approx(40, abs=2)
    before, poses = contents(lamp_show), tmp_path / "bow.poses"
    assert "step_s must be a number from 0.05 to 10" in refusal("add", lamp_show, poses, "--set", "step_s=0")
    assert "Did you mean 'step_s'" in refusal("add", lamp_show, poses, "--set", "step=1")
    poses.write_text("1 2\n")
    assert "bow.poses: each line needs three numbers." in refusal("add", lamp_show, poses)
    assert contents(lamp_show) == before


def test_a_bodys_settings_are_checked_from_their_description(lamp_show):
    file = lamp_show / "puppets" / "lamp.toml"
    file.write_text(file.read_text().replace('kind = "lamp"', 'kind = "lamp", arm_length = 90'))
    assert "line 2, in body › arm_length: arm_length must be a number from 20 to 40" in refusal(
        "check", lamp_show
    )


def test_a_show_opens_without_a_missing_plugins_puppet_and_keeps_its_data(lamp_show, lamp, tmp_path):
    marotte("export", lamp_show, "-o", tmp_path / "before.csv")
    kept = {path: data for path, data in contents(lamp_show).items() if path.name != "show.toml"}
    shutil.move(lamp, away := tmp_path / "away")

    [problem] = refusal("check", lamp_show).splitlines()
    assert "'lamp' is from the package marotte-lamp. Install that" in problem
    show = Show(lamp_show)
    assert show.channels == []
    show.edit("add_puppet", stock="face")
    show.edit("add_marker", time_s=1)
    with pytest.warns(MarotteWarning, match="marotte-lamp"):
        show.render(tmp_path / "still.png", size=(64, 36))
    show.edit("remove_puppet", puppet="face")
    with pytest.raises(MarotteError, match="plug-in is missing has that name"):
        show.edit("add_puppet", stock="face", name="lamp")
    with running(lamp_show) as studio:
        [problem] = studio.get("show")["problems"]
        assert "marotte-lamp" in problem
        studio.edit("add_marker", time_s=1.5)
        studio.post("undo")
    assert kept.items() <= contents(lamp_show).items()
    assert 'lamp = "marotte-lamp"' in (lamp_show / "show.toml").read_text()

    shutil.move(away, lamp)
    marotte("export", lamp_show, "-o", tmp_path / "after.csv")
    assert (tmp_path / "after.csv").read_bytes() == (tmp_path / "before.csv").read_bytes()


def test_a_misspelt_kind_is_refused_and_not_taken_for_a_plugins(face_show):
    (face_show / "puppets" / "pal.toml").write_text('body = { kind = "fase" }\n')
    with pytest.raises(MarotteError, match=r"pal.toml, line 1, in body › kind: .*Did you mean 'face'"):
        Show(face_show).check()


def test_a_plugin_that_fails_is_named_and_costs_only_its_own_kinds(lamp_show, tmp_path, monkeypatch):
    points = {
        "marotte.bodies": {"kite": "broken:Kite", "face": "marotte_lamp.body:Lamp"},
        "marotte.importers": {"kites": "broken:Reader"},
        "marotte.exporters": {"kite": "os:getcwd"},
        "marotte.solvers": {"tail": "broken:Tail"},
        "marotte.inputs": {"wind": "broken:Wind"},
        "marotte.bodys": {"box": "broken:Box"},
    }
    install(tmp_path / "other", monkeypatch, "kites", points, {"broken": "import no_such_library"})
    kites, lamps = plugin_lines()
    assert lamps.startswith("ok Plug-in marotte-lamp 1.0: body 'lamp'")
    assert kites.startswith("LACKS Plug-in kites 1.0.")
    for problem in (
        "The body 'kite', importer 'kites', input 'wind', solver 'tail' cannot be used: ModuleNotFoundError",
        "broken.py, line 1.",
        "The body 'face' cannot be used: the package marotte has that name already.",
        "The exporter 'kite' cannot be used: TypeError: it is not a subclass of Exporter.",
        "its group, marotte.bodys, is none of marotte.bodies",
    ):
        assert problem in kites
    assert "of the package kites failed to load" in refusal("new", tmp_path / "kite", "--from", "kite")

    (lamp_show / "puppets" / "kite.toml").write_text('body = { kind = "kite" }\n')
    marotte("add", lamp_show, tmp_path / "bow.poses")
    with running(lamp_show) as studio:
        studio.edit("add_puppet", stock="face")
        view = studio.get("studio/show")
        assert {puppet["name"]: puppet["body"] for puppet in view["puppets"]} == {
            "face": "face",
            "lamp": "lamp",
        }
        assert "no_such_library" in view["problems"][0]


FAULTY = """
from marotte.plugins.bodies import *
class Blob(Settings, Body, frozen=True, tag="blob"):
    limit: float = 0.5
    def actuators(self):
        return [Channel("jaw")]
    def draw(self, values):
        assert values[0] <= self.limit
        return Drawing(Group(()), (0, 0, 1, 1))
"""


@pytest.fixture
def blob_show(tmp_path, monkeypatch):
    points = {"marotte.bodies": {"blob": "blob:Blob"}}
    metadata = install(tmp_path / "site", monkeypatch, "blobs", points, {"blob": FAULTY})
    marotte("new", folder := tmp_path / "show", "--from", "blob")
    return folder, metadata


def test_a_body_that_raises_is_named_and_the_studio_goes_on(blob_show, tmp_path):
    folder, _ = blob_show
    fault = r"The body 'blob' of the package blobs has a fault: AssertionError.*blob\.py, line 8\."
    with running(folder) as studio, studio.browser_socket() as socket:
        studio.edit("key_channels", at_s=0, values={"blob.jaw": 0.9})
        studio.command("touch", values={"blob.jaw": 0.9})
        told = ""
        while not told:
            told = (message := msgspec.msgpack.decode(socket.recv(PATIENCE_S))).get("text")
            socket.send('{"type": "painted"}')
        assert re.match(fault, told) and message["is_error"]
        while msgspec.msgpack.decode(socket.recv(PATIENCE_S))["type"] != "picture":
            socket.send('{"type": "painted"}')
    assert re.search(fault, refusal("render", folder, "-o", tmp_path / "a.png"))
    (folder / "puppets" / "blob.toml").write_text('body = { kind = "blob", limit = -1 }')
    assert re.search(f"'blob' is left out.*{fault}", refusal("check", folder))


def test_an_absent_puppets_lip_sync_and_ports_wait_for_it(blob_show, tmp_path):
    folder, metadata = blob_show
    (cues := tmp_path / "line.tsv").write_text("0.00\tD\n0.50\tX\n")
    marotte("add", folder, cues)
    with (folder / "show.toml").open("a") as file:
        file.write(
            '[[links]]\nto = "simulated"\nports = [{ number = 0, channel = "blob.jaw", kind = "dimmer" }]\n'
        )
    shutil.rmtree(metadata)
    (show := Show(folder)).edit("add_puppet", stock="face")
    [problem] = refusal("check", folder).splitlines()
    assert "from the package blobs" in problem
    with pytest.warns(MarotteWarning, match="blobs"):
        assert len(show.bake()["face.jawOpen"]) >= 30
    with pytest.raises(MarotteError, match="its speaker is not in the show"):
        show.edit("make_keys", clip=1)


def test_the_manuals_body_importer_and_exporter_work(tmp_path, monkeypatch):
    [body], [importer, exporter] = examples_in("adding-a-body.md"), examples_in("adding-a-file-format.md")
    points = {
        "marotte.bodies": {"ball": "ball:Ball"},
        "marotte.importers": {"levels": "reading:LevelImporter"},
        "marotte.exporters": {"jsonl": "writing:JsonLinesExporter"},
    }
    install(
        tmp_path / "site",
        monkeypatch,
        "toys",
        points,
        {"ball": body, "reading": importer, "writing": exporter},
    )
    marotte("new", show := tmp_path / "show", "--from", "ball")
    (levels := tmp_path / "hop.levels").write_text("0\n1\n1\n")
    marotte("add", show, levels, "--set", "channel=ball.height")
    marotte("export", show, "-o", out := tmp_path / "out.jsonl", "--fps", 10, "--set", "decimals=1")
    assert out.read_text().splitlines()[1] == '{"time_s": 0.1, "ball.height": 1.0}'
    rows = []
    for start_s in (0, 0.2):
        marotte("render", show, "-o", still := tmp_path / "still.png", "--size", "160x90", "--start", start_s)
        rows.append(np.nonzero(np.asarray(Image.open(still))[..., 0] > 150)[0].mean())
    assert rows[0] - rows[1] > 40
