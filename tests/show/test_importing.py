import shutil

import numpy as np
import pytest
from numpy.testing import assert_allclose
from samples import sample
from show.building import plain_show, write_wav

from marotte.edits.editor import Editor
from marotte.errors import MarotteError
from marotte.exporters.export_file import export_file
from marotte.importers.import_file import import_file


@pytest.fixture
def show(tmp_path):
    return plain_show(tmp_path / "show")


def imported(show, text, **options):
    path, editor = show.parent / "in.csv", Editor(show)
    path.write_text(text)
    notes = import_file(editor, path, **options)
    return editor.library.take(editor.opened.show.timeline.takes[-1]), notes


@pytest.mark.parametrize("column", ["p.jawOpen", "jawOpen", "JAWOPEN", "other.jawOpen"])
def test_a_column_finds_the_only_puppet(show, column):
    assert imported(show, f"time,{column}\n0,1")[0].names == ("p.jawOpen",)


def test_rows_become_ticks_and_blanks_are_bridged(show):
    take, _ = imported(show, "time,n,m,hat\n1,0,,0\n1.05,,5,2\n1.1,6,8,", at_s=2.0)
    expected = [range(7), [np.nan] * 3 + [5, 6, 7, 8], [0, 0, 0, 2, 2, 2, 2]]
    assert take.start_s == 3
    assert_allclose(take.rows(0, take.ticks)[0].T, expected)


def test_a_track_with_no_channel_is_kept_and_reported(show):
    take, notes = imported(show, "time,n,tail\n0,1,1")
    assert take.names == ("p.n", "p.tail") and "p.tail" in notes[-1]


def test_of_two_puppets_one_must_be_chosen(show):
    shutil.copy(show / "puppets/p.toml", show / "puppets/q.toml")
    with pytest.raises(MarotteError, match="--puppet"):
        imported(show, "time,n\n0,1")
    assert imported(show, "time,p.n\n0,1", puppet="q")[0].names == ("q.n",)


@pytest.mark.parametrize(
    ("text", "at_s", "said"),
    [
        ("time,n\n0,", 0, "blank"),
        ("time,n\n9,1", 86_400, "earlier"),
        ("time,jawOpn\n0,1", 0, "Did you mean 'p.jawOpen'"),
        ("time,n,p.n\n0,1,1", 0, "two columns"),
    ],
)
def test_a_refused_file_leaves_not_even_a_folder(show, text, at_s, said):
    before = sorted(show.rglob("*"))
    with pytest.raises(MarotteError, match=rf"in\.csv.*{said}"):
        imported(show, text, at_s=at_s)
    assert sorted(show.rglob("*")) == before


def test_a_second_file_of_one_name_does_not_replace_the_first(show, tmp_path):
    editor = Editor(show)
    for name, level in (("Hé.WAV", 1), ("hé.wav", 2)):
        import_file(editor, write_wav(tmp_path / name, [level] * 99))
    sounds = [clip.sound for _, clip in editor.opened.show.timeline.clips()]
    assert sounds == ["Hé.wav", "hé-2.wav"]
    assert [editor.library.sound(name)[0, 0] for name in sounds] == [1, 2]


def test_an_export_does_not_pass_through_physics_twice(show, tmp_path):
    (show / "puppets/p.toml").write_text('body.kind = "face"\nphysics.jawOpen.smooth_s = 0.2')
    imported(show, "time,jawOpen\n0,0\n0.1,1\n0.5,1")
    export_file(Editor(show).opened, tmp_path / "first.csv")
    imported(show, (tmp_path / "first.csv").read_text())
    export_file(Editor(show).opened, tmp_path / "second.csv")
    assert (tmp_path / "second.csv").read_text() == (tmp_path / "first.csv").read_text()


def test_a_spreadsheets_slips_are_pointed_out(face_show, tmp_path):
    (path := tmp_path / "keys.csv").write_text("Time (s),face.look.x,face.jawOpn,face.talk\n0,80,1,1.1\n")
    *_, mistyped, too_far = import_file(Editor(face_show), path)
    assert mistyped == "Did you mean 'face.jawOpen' by 'face.jawOpn'?"
    assert too_far.startswith("'face.look.x' goes far outside -1 to 1")


def test_a_column_of_notes_is_left_out_and_named(face_show):
    notes = import_file(editor := Editor(face_show), sample("faults/column-of-notes.csv"))
    take = editor.library.take("column-of-notes")
    assert take.names == ("face.jawOpen",) and take.rows(30, 31)[0].tolist() == [[1]]
    assert notes[1:] == ["Columns of text were left out: 'notes'."]


def test_notes_may_hold_numbers_or_be_missing_but_a_channel_holds_no_word(show):
    take, notes = imported(show, "scene,time,n,remarks\n1,0,1,2\n2b,1,2\n3,2,3,again")
    assert take.names == ("p.n",) and "'scene', 'remarks'" in notes[1]
    with pytest.raises(MarotteError, match=r"line 3.*'one' is not a number"):
        imported(show, "time,n,remarks\n0,1,so\n1,one,")
