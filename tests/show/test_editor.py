import os
from dataclasses import replace

import pytest
from running import contents
from show.building import layer, plain_show, write_take

from marotte.document.folder import read_texts, save
from marotte.edits.cast import ChangeStage, RemovePuppet
from marotte.edits.editor import Editor, open_show
from marotte.edits.shots import PlacePuppet
from marotte.edits.timeline.clips import TrimClip
from marotte.errors import MarotteError


def test_a_gesture_is_one_step(face_show):
    editor = Editor(face_show)
    before = contents(face_show)
    for x in (0.1, 0.2, 0.3):
        editor.apply(PlacePuppet("face", x=x), "drag")
    editor.undo()
    assert contents(face_show) == before and not editor.undo_label


def test_a_removed_puppet_comes_back_with_its_comments(face_show):
    path = face_show / "puppets/face.toml"
    path.write_text(mine := "# Mine.\n" + path.read_text())
    editor = Editor(face_show)
    editor.apply(RemovePuppet("face"))
    assert not path.exists()
    editor.undo()
    assert path.read_text() == mine


def test_a_change_on_disk_is_kept_even_if_it_leaves_the_size_and_time(face_show):
    editor, path = Editor(face_show), face_show / "show.toml"
    stat = path.stat()
    path.write_text(path.read_text().replace("1080", "1000"))
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    editor.apply(ChangeStage(width_px=640))
    stage = open_show(face_show).show.stage
    assert (stage.width_px, stage.height_px) == (640, 1000)


def test_a_change_on_disk_during_an_edit_is_not_overwritten(face_show):
    texts, show = read_texts(face_show), open_show(face_show).show
    (face_show / "show.toml").write_text("format = 1  # Theirs.")
    before = contents(face_show)
    with pytest.raises(MarotteError, match="another program"):
        save(face_show, texts, show, replace(show, rate_hz=30, puppets={}))
    assert contents(face_show) == before


def test_a_save_that_fails_at_its_second_file_changes_neither(tmp_path, face_show):
    folder, puppets = tmp_path / "other", open_show(face_show).show.puppets
    folder.mkdir()
    (folder / "show.toml").write_text("format = 1\n")
    (folder / "puppets").write_text("A file in the folder's way.")
    show, before = open_show(folder).show, contents(folder)
    with pytest.raises(MarotteError, match="not saved"):
        save(folder, read_texts(folder), show, replace(show, rate_hz=30, puppets=puppets))
    assert contents(folder) == before


def test_a_broken_file_keeps_the_last_good_show_until_it_is_mended(face_show):
    editor, path = Editor(face_show), face_show / "show.toml"
    good = editor.opened
    path.write_text("format = 1\nrate = 30")
    with pytest.raises(MarotteError, match="line 2"):
        editor.apply(ChangeStage(width_px=640))
    assert editor.opened is good and path.read_text() == "format = 1\nrate = 30"
    path.write_text("format = 1\nrate_hz = 30")
    editor.follow_disk()
    assert (editor.disk_problem, editor.opened.rig.rate_hz) == ("", 30)
    editor.undo()
    assert open_show(face_show).show == good.show


def test_a_take_left_by_a_crash_is_placed_where_it_was_recorded(tmp_path):
    write_take(plain_show(tmp_path), "left", start_s=2.5, n=[1, 2])
    before = contents(tmp_path)
    [(_, clip)] = open_show(tmp_path).show.timeline.clips()
    assert (clip.take, clip.start_s) == ("left", 2.5)
    assert contents(tmp_path) == before


def test_an_undone_adoption_stays_undone(tmp_path):
    path = write_take(plain_show(tmp_path), "left", n=[1, 2])
    editor = Editor(tmp_path)
    editor.adopt_takes()
    adopted = editor.opened.show
    editor.undo()
    editor.adopt_takes()
    assert editor.opened.show.timeline.layers == open_show(tmp_path).show.timeline.layers == ()
    editor.redo()
    assert editor.opened.show == adopted and adopted.timeline.layers and path.exists()


def test_trimming_leaves_the_rest_in_place_and_stops_at_the_ends(tmp_path):
    write_take(plain_show(tmp_path, layer("a", 'take = "one", start_s = 1, speed = 2')), "one", n=range(240))
    editor = Editor(tmp_path)
    for asked_s, expected_s in (((1.5, 2.0), (1.5, 1, 0.5)), ((0.0, 99.0), (1, 0, 2))):
        editor.apply(TrimClip(1, *asked_s))
        [(_, clip)] = editor.opened.show.timeline.clips()
        assert (clip.start_s, clip.offset_s, clip.length_s) == expected_s
