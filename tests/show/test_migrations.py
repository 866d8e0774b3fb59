"""A show of an earlier format, through steps that the test supplies."""

import shutil
from pathlib import Path

import pytest
from running import contents

from marotte.document.migrations import shows
from marotte.document.migrations.shows import ShowStep
from marotte.document.show import FORMAT_VERSION
from marotte.edits.cast import RemovePuppet
from marotte.edits.editor import Editor, open_show
from marotte.edits.timeline.markers import AddMarker
from marotte.errors import MarotteError

SHOW = """# My show.
format = 1  # Leave this.
speed = 15  # Half of "#30".

[[timeline.markers]]
# The start.
name = "go"
time_s = 1.0
"""
PUPPET = """[body]
kind = "camera"

[knobs.mood]  # How it feels.
max = 2.0  # Elated.
"""


def renamed(old, new):
    return lambda plain: plain.update({new: plain.pop(old)})


@pytest.fixture
def folder(tmp_path, monkeypatch):
    steps = [
        ShowStep(renamed("speed", "rate_hz"), renamed("knobs", "controls")),
        ShowStep(lambda show: show.update(rate_hz=2 * show["rate_hz"])),
    ]
    monkeypatch.setattr(shows, "SHOW_STEPS", steps)
    for name, text in {"show.toml": SHOW, "puppets/p.toml": PUPPET, "scripts/s.txt": "wait 1"}.items():
        (tmp_path / "show" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "show" / name).write_bytes(text.encode())
    return tmp_path / "show"


def test_there_is_a_step_for_each_earlier_format():
    assert shows.newest_format() == FORMAT_VERSION


def test_opening_upgrades_only_the_memory(folder):
    before, show = contents(folder), Editor(folder).opened.show
    assert (show.format, show.rate_hz, show.puppets["p"].controls["mood"].max) == (3, 30, 2)
    assert contents(folder) == before


def test_only_the_later_steps_run(folder):
    (folder / "show.toml").write_text("format = 2\nrate_hz = 10")
    (folder / "puppets/p.toml").write_text(PUPPET.replace("knobs", "controls"))
    assert open_show(folder).show.rate_hz == 20


def test_the_first_save_upgrades_every_file_and_keeps_comments_and_a_backup(folder):
    before, editor = contents(folder), Editor(folder)
    for time_s in (2, 3):
        editor.apply(AddMarker(time_s))
        assert open_show(folder).show == editor.opened.show
    editor.undo()
    assert [each.name for each in (folder / "backups").iterdir()] == ["format-1"]
    assert contents(folder / "backups/format-1") == before
    show, puppet = ((folder / name).read_text() for name in ("show.toml", "puppets/p.toml"))
    assert show.startswith("# My show.\nformat = 3  # Leave this.\nrate_hz = 30\n")
    assert '# The start.\nname = "go"' in show and '# Half of "#30".' in show
    assert "knobs" not in puppet and "# How it feels." in puppet and "# Elated." in puppet


def test_an_earlier_backup_and_a_removed_puppet_are_kept(folder):
    (folder / "backups/format-1").mkdir(parents=True)
    Editor(folder).apply(RemovePuppet("p"))
    assert not [*(folder / "backups/format-1").iterdir()]
    assert (folder / "backups/format-1-2/puppets/p.toml").read_text() == PUPPET
    assert not open_show(folder).show.puppets


def test_nothing_is_upgraded_if_the_backup_fails(folder):
    (folder / "backups").write_text("A file is in the way.")
    before = contents(folder)
    with pytest.raises(MarotteError, match="not saved"):
        Editor(folder).apply(AddMarker(2))
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("format = 4", "has format 4, and this Marotte reads up to format 3"),
        ("format = 1", r"show\.toml: this is not a valid file of format 1 \(KeyError"),
        ("format = 1\n\nspeed = 1\nstgae = 1", "line 4.*Did you mean 'stage'"),
        ("format = 0", "format must be 1 or more"),
    ],
)
def test_a_fault_is_named(folder, text, said):
    (folder / "show.toml").write_text(text)
    with pytest.raises(MarotteError, match=said):
        open_show(folder)


def test_a_real_show_changes_only_where_a_step_says(tmp_path, monkeypatch):
    original = Path(__file__).parents[1] / "format_1" / "show"
    monkeypatch.setattr(shows, "SHOW_STEPS", [ShowStep(puppet=lambda puppet: puppet.update(voice="john"))])
    folder = shutil.copytree(original, tmp_path / "show")
    Editor(folder).apply(AddMarker(2))
    for path in (original / "puppets").iterdir():
        now = (folder / "puppets" / path.name).read_text("utf-8")
        assert {*now.splitlines()} ^ {*path.read_text("utf-8").splitlines()} == {'voice = "john"'}
    assert contents(folder / "takes") == contents(original / "takes")
