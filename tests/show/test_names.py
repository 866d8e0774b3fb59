"""A name stays text wherever it is written, and never leads out of the show's folder."""

import csv
import json
import shutil
import unicodedata
from contextlib import suppress
from pathlib import Path

import pytest
from running import contents
from show.building import layer, plain_show, write_take, write_wav

from marotte import Show
from marotte.document.names import file_name
from marotte.edits.any_edit import AnyEdit
from marotte.edits.decoding import from_plain
from marotte.edits.editor import Editor, open_show
from marotte.errors import MarotteError, explained
from marotte.formats.motion_csv import write_motion_csv
from marotte.formats.motion_table import read_motion_table
from marotte.formats.protocols.onboard import PortLayout
from marotte.formats.servos.onboard_show import Track, TrackBits, header_text
from marotte.formats.systemd import unit_text
from marotte.playback.problems import problems

AWKWARD = "=a\"b'c <d>&amp; ) \\ */ ;=1,é 🎭 %s $x ??/ \\"
PATHS = ["../out", "..\\out", "/out", "C:out", "..", ".out", "out.", "CON", "aux .txt", "com¹", "conout$"]
NAMES = [AWKWARD, *PATHS, "a\nb", "a\0b", "\ud83d", "", "é", "名" * 80, "𠮷" * 80, "x" * 300]
APART = unicodedata.normalize("NFD", "café")


def edit(editor, kind, **values):
    editor.apply(from_plain({"edit": kind, **values}, AnyEdit))


@pytest.mark.parametrize(
    ("kind", "key", "more", "some_kept"),
    [
        ("add_puppet", "name", {"stock": "machine"}, "名" * 80),
        ("set_script", "name", {"text": "wait 1"}, "名" * 80),
        ("set_script", "text", {"name": "s"}, AWKWARD),
        ("set_control", "name", {"puppet": "p", "control": {}}, "..\\out"),
        ("set_pose", "name", {"puppet": "p", "values": {}}, AWKWARD),
        ("set_move", "name", {"puppet": "p", "move": {}}, "CON"),
        ("change_layer", "name", {"layer": "one"}, AWKWARD),
        ("add_marker", "name", {"time_s": 1}, AWKWARD),
        ("add_shot", "name", {}, AWKWARD),
        ("add_title", "text", {}, AWKWARD),
        ("place_take", "take", {}, "é"),
        ("place_sound", "sound", {}, "é"),
    ],
)
def test_a_name_is_saved_as_it_was_given_or_refused(tmp_path, kind, key, more, some_kept):
    folder = plain_show(tmp_path / "show", layer("one", "take = 'é'"))
    write_take(folder, "é", n=[1])
    for place in (folder / "assets/é", tmp_path / "out", folder / "out"):
        write_wav(place, [1] * 10)
    shutil.copy(folder / "takes/é.take", folder / "out.take")
    editor, kept = Editor(folder), []
    for name in NAMES:
        before = contents(tmp_path)
        try:
            edit(editor, kind, **more, **{key: name})
        except MarotteError as error:
            assert explained(error).encode() and contents(tmp_path) == before
            continue
        kept.append(name)
        assert open_show(folder).show == editor.opened.show
        for path in contents(tmp_path).keys() - before.keys():
            assert path.parent in (Path("show/puppets"), Path("show/scripts"))
            assert path.name == file_name(path.name)
        editor.undo()
    assert some_kept in kept
    assert kind not in ("add_puppet", "place_take", "place_sound") or not set(kept) & set(PATHS)


@pytest.mark.parametrize(
    ("name", "said"),
    [("con", "Windows keeps"), ("a.", "no dot"), ("a/b", "no folder"), ("é" * 121, "240 bytes")],
)
def test_a_refused_name_is_told_its_cause(tmp_path, name, said):
    with pytest.raises(MarotteError, match=said):
        edit(Editor(plain_show(tmp_path)), "set_script", name=name, text="")


@pytest.mark.parametrize("stem", ["a <b> & 'c' 🎭", "NUL", APART, "名" * 83, ".. ..", "caf\udce9"], ids=ascii)
def test_an_added_file_gets_a_name_that_every_system_allows(tmp_path, stem):
    show, source = Show(plain_show(tmp_path / "my shöw [1] #50%")), tmp_path / "ün deux"
    try:
        write_wav(source / f"{stem}.wav", [1] * 10)
    except (OSError, UnicodeError):
        pytest.skip("This system allows no such name.")
    (source / f"{stem}.CSV").write_text("time,n\n0,1\n")
    (source / f"{stem}.txt").write_text("wait 1\n")
    (source / f"{stem}.svg").write_text('<svg><circle r="9"/></svg>')
    for path in sorted(source.iterdir()):
        show.add(path)
    assert show.check() == []
    assert len(names := [path.name for path in contents(show.folder)]) == 7
    assert names == [*map(file_name, names)]


def test_a_show_from_windows_or_macos_plays_alike_where_names_are_exact(tmp_path):
    clips = layer("a", "take = 'Café'") + layer("b", "sound = 'CAFÉ.WAV'") + layer("c", "script = 'café'")
    folder = plain_show(tmp_path, clips)
    write_take(folder, APART, n=[1] * 30)
    write_wav(folder / f"assets/{APART}.wav", [1] * 48_000)
    (folder / "scripts").mkdir()
    (folder / f"scripts/{APART}.TXT").write_text(f"{APART}.saluer")
    (folder / f"puppets/{APART}.TOML").write_text("body.kind = 'machine'\nmoves.saluer.steps = [{}]")
    files, editor = contents(folder).keys(), Editor(folder)
    edit(editor, "set_control", puppet="café", name="jaw", control={})
    edit(editor, "set_script", name="café", text="saluer 8")
    opened = open_show(folder)
    assert (problems(opened), len(opened.show.timeline.layers), Show(folder).duration_s) == ([], 3, 2)
    assert contents(folder).keys() == files and "café.jaw" in opened.rig.index


def test_files_that_differ_only_in_case_are_reported(tmp_path):
    folder = plain_show(tmp_path)
    with suppress(shutil.SameFileError):
        shutil.copy(folder / "puppets/p.toml", folder / "puppets/P.toml")
    if len(contents(folder)) < 3:
        pytest.skip("This disk ignores letter case.")
    assert [problem.partition("p.toml: ")[2] for problem in problems(open_show(folder))] == [
        "Windows and macOS cannot tell this name from 'P.toml'. Rename one."
    ]


def test_no_cell_is_a_formula_whichever_mark_a_spreadsheet_splits_at(tmp_path):
    names, path = [AWKWARD, "a;'@b", 'a;"-1', "a; +1"], tmp_path / "out.csv"
    write_motion_csv(path, names, [([0], [[1, 2, 3, 4]])])
    for delimiter in ",;":
        cells = next(csv.reader(path.read_text("utf-8").splitlines(), delimiter=delimiter))
        assert not [cell for cell in cells if cell.lstrip(' "')[:1] in ("=", "+", "-", "@")]
    assert [*read_motion_table(path).names] == names


def test_a_name_stays_within_its_comment_in_a_header_and_its_line_in_a_unit():
    def header(name):
        return header_text(name, 60, 1, {0: [Track(name, PortLayout(0), TrackBits())]}).splitlines()

    name = f"{AWKWARD}\n#error\r\\"
    for plain, awkward in zip(header("a"), header(name), strict=True):
        assert awkward.partition("//")[0] == plain.partition("//")[0]
        assert awkward.isascii() and not awkward.endswith(("\\", "??/"))
    lines = unit_text(name, ["/bin/marotte", name], {"HOME": name}).splitlines()
    assert len(lines) == len(unit_text("a", ["a"], {"HOME": "a"}).splitlines())
    assert not [line for line in lines if line.endswith("\\") or "%" in line.replace("%%", "")]


def test_names_in_a_show_reach_pictures_only_as_curves_and_models_as_text(tmp_path):
    show = Show(plain_show(tmp_path / "show"))
    joint = '{ "é b-c" = { at = [0, 0, 0] }, "é_b-c" = { at = [0, 1, 0], parent = "é b-c" } }'
    puppets = show.folder / "puppets"
    (puppets / "p.toml").write_text("body = { kind = 'machine', channels = { 'MARK<&)\\' = {} } }")
    (puppets / "名.toml").write_text(f"body = {{ kind = 'skeleton', joints = {joint} }}", "utf-8")
    for ending in ("bvh", "glb"):
        show.export(tmp_path / f"é b.{ending}", puppet="名", end_s=0.05)
    lines = [line.split() for line in (tmp_path / "é b.bvh").read_text("utf-8").splitlines()]
    assert [line[1:] for line in lines if line[0] in ("ROOT", "JOINT")] == [["é_b-c"], ["é_b-c_2"]]
    text = (tmp_path / "é b.glb").read_bytes()[20:].decode("latin-1")
    assert {"é b-c", "名"} <= {node["name"] for node in json.JSONDecoder().raw_decode(text)[0]["nodes"]}
    (puppets / "名.toml").unlink()
    show.edit("add_title", text=f"MARK {AWKWARD}", font="pen")
    for ending in ("svg", "ps", "pdf"):
        show.render(tmp_path / f"MARK.{ending}", size=(64, 48))
        assert b"MARK" not in (tmp_path / f"MARK.{ending}").read_bytes()
