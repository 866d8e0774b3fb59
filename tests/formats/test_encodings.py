"""Text as Notepad and Excel save it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from marotte import Show
from marotte.formats import text
from marotte.formats.audio.transcript import read_transcript


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("said", ["Don’t go", "“It’s a café… naïve – and £20, señor.”", "Voilà, c’est fini."])
def test_a_transcript_is_read_in_any_of_notepads_encodings(tmp_path, said, encoding):
    mark = "\ufeff" * (encoding == "utf-16-be")
    (tmp_path / "line.txt").write_bytes(f"{mark}{said}\r\n".encode(encoding))
    assert read_transcript(tmp_path / "line.txt") == said


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_so_is_a_script(face_show, tmp_path, encoding):
    (tmp_path / "act.txt").write_text("# Zoë’s turn\nnod 2\n", encoding)
    Show(face_show).add(tmp_path / "act.txt")
    assert (face_show / "scripts/act.txt").read_text("utf-8") == "# Zoë’s turn\nnod 2\n"


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_utf_8_is_never_taken_for_anything_else(written):
    assert text.decoded(written.encode()) == written
