import pytest
from show.building import layer, plain_show, write_take

from marotte.edits.editor import open_show
from marotte.errors import MarotteError
from marotte.playback.problems import problems

BODY = 'body = { kind = "face" }\n'
PUPPET = "puppets/p.toml"
CYCLE = 'mixes = [{ source = "a", target = "b" }, { source = "b", target = "a" }]\n[controls.a]\n[controls.b]'
APART = '[controls.a]\n[physics.a]\n[controls.b]\nmax = """\n2"""'


@pytest.mark.parametrize(
    ("file", "text", "said"),
    [
        ("show.toml", "format = 1\n\n[stage]\nwidht_px = 64", ["line 4", "Did you mean 'width_px'?"]),
        ("show.toml", "format = 1\n\n[stag]\n\nwidth_px = 64", ["line 3", "Did you mean 'stage'?"]),
        ("show.toml", "format = 1\r\n\r\nrate_hz = '60'", ["line 3", "a whole number, not '60'"]),
        ("show.toml", "format = 1\nrate_hz = true", ["line 2", "a whole number"]),
        ("show.toml", "format = 1\nrate_hz = 1979-05-27 07:32:00", ["line 2", "a whole number"]),
        ("show.toml", "format = 1\nrate_hz = 241", ["line 2", "1 to 240"]),
        ("show.toml", "format = 1\nrate_hz = ", ["not valid TOML"]),
        ("show.toml", "", ["'format' is missing"]),
        ("show.toml", "format = 2\nnovelty = 1", ["format 2", "Upgrade"]),
        ("show.toml", "format = 2.0", ["format 2", "Upgrade"]),
        ("show.toml", "format = 1\nlinks = [{ to = 'osk:9' }]", ["line 2", "Did you mean 'osc'?"]),
        ("show.toml", "format = 1\n" + layer("a", "take = 'a', speed = nan"), ["line 5", "speed must be"]),
        ("show.toml", "format = 1\n" + layer("a", "take = '../a'"), ["line 5", "no folder"]),
        ("show.toml", "format = 1\n" + layer("a", r"sound = 'C:\a.wav'"), ["line 5", "no folder"]),
        (PUPPET, 'body = { kind = "fase" }', ["line 1", "Did you mean 'face'?"]),
        (PUPPET, BODY + "[controls]\nlook.x = {}", ["line 3", "quotation marks"]),
        (PUPPET, BODY + "[poses.a]\njawOpen = 1\njawLetf = 1", ["line 4", "Did you mean 'jawLeft'?"]),
        (PUPPET, BODY + APART, ["line 5", "controls › b › max", "a number"]),
        (PUPPET, BODY + CYCLE, ["line 2", "p.a → p.b → p.a"]),
    ],
)
def test_a_fault_is_named_with_its_file_and_place(tmp_path, file, text, said):
    (plain_show(tmp_path) / file).write_bytes(text.encode())
    with pytest.raises(MarotteError) as refused:
        open_show(tmp_path)
    for words in (str(tmp_path / file), *said):
        assert words in str(refused.value)


def test_every_file_at_fault_is_reported(tmp_path):
    (plain_show(tmp_path, "rate = 1") / PUPPET).write_text(BODY + "mix = []")
    with pytest.raises(MarotteError, match=r"show\.toml, line 2.*\n.*p\.toml, line 2"):
        open_show(tmp_path)


def test_files_from_notepad_read_the_same(face_show):
    before = open_show(face_show).show
    for path in face_show.rglob("*.toml"):
        path.write_text(path.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert open_show(face_show).show == before


def test_other_encodings_are_refused(tmp_path):
    (plain_show(tmp_path) / "show.toml").write_text("format = 1", "utf-16")
    with pytest.raises(MarotteError, match="Save it as UTF-8"):
        open_show(tmp_path)


@pytest.mark.parametrize("linked", ["show.toml", PUPPET, "puppets"])
def test_a_link_to_a_document_outside_is_refused(tmp_path, linked):
    show = plain_show(tmp_path / "show")
    (show / linked).symlink_to((show / linked).rename(tmp_path / "outside"))
    with pytest.raises(MarotteError, match="outside the show"):
        open_show(show)


def test_links_among_the_takes_are_problems_and_are_not_played(tmp_path):
    show = plain_show(tmp_path / "show")
    (show / "takes").mkdir()
    (show / "takes/away.take").symlink_to(write_take(tmp_path, "away", n=[1]))
    (show / "takes/itself.take").symlink_to("itself.take")
    opened = open_show(show)
    away, itself = problems(opened)
    assert "outside the show" in away and "itself.take" in itself
    assert opened.show.timeline.layers == ()
