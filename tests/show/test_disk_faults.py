import resource
from contextlib import contextmanager

import numpy as np
import pytest
from running import contents, new_show
from samples import sample

from marotte.document.takes import Take
from marotte.edits.editor import Editor, open_show
from marotte.errors import MarotteError, explained
from marotte.importers.import_file import import_file
from marotte.playback.problems import problems
from marotte.runtime.recorder.engine_messages import RecordingSpan, TakeRow
from marotte.runtime.recorder.recording import Recording


@contextmanager
def no_room():
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_full_disk_is_named_leaves_nothing_behind_and_loses_no_take(face_show):
    editor, before, recording = Editor(face_show), contents(face_show), Recording(face_show / "takes/t.take")
    recording.unsaved = [
        TakeRow(1, RecordingSpan("t", 0), 60, 0, 0, 0, ["face.talk"], np.ones(1, np.float32), [])
    ]
    with no_room():
        with pytest.raises((MarotteError, OSError)) as refusal:
            import_file(editor, sample("speech/librivox_0880.wav"))
        with pytest.raises(MarotteError, match="disk has room"):
            recording.save(())
    assert explained(refusal.value).startswith(str(face_show / "assets"))
    assert contents(face_show) == before
    recording.save(())
    assert recording.finish() and Take(recording.path).names == ("face.talk",)


def test_a_missing_asset_and_a_damaged_take_are_named_and_the_rest_opens(tmp_path):
    folder = new_show(tmp_path / "show", "skull")
    (folder / "assets/greeting.ogg").unlink()
    (take := folder / "takes/lip-sync.take").write_bytes(take.read_bytes()[:5000])
    opened = open_show(folder)
    missing, damaged = problems(opened)
    assert "greeting.ogg: the file is missing" in missing
    assert "lip-sync.take: the take could not be read" in damaged
    assert "skull.jaw" in opened.rig.index
