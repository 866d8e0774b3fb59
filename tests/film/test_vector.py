from fractions import Fraction

import pytest
from PIL import Image
from svgs import STYLES, assert_alike, errors, show_of, still
from vector_files import rendered, run

from marotte.edits.editor import Editor


@pytest.mark.parametrize("ending", [".svg", ".pdf", ".ps"])
@pytest.mark.parametrize("name", ["face", *STYLES])
def test_a_vector_still_is_the_films_frame(tmp_path, request, name, ending):
    editor = (
        show_of(tmp_path, STYLES[name])[0] if name in STYLES else Editor(request.getfixturevalue("face_show"))
    )
    expected = Image.open(still(editor, tmp_path / "it.png"))
    assert_alike(rendered(still(editor, tmp_path / f"it{ending}")), expected)


def test_what_is_opaque_stays_curves_in_postscript(tmp_path):
    editor, _ = show_of(tmp_path, STYLES["illustrator"])
    path = still(editor, tmp_path / "it.eps", transparent=True)
    assert "ImageType" not in path.read_text()
    assert_alike(rendered(path), Image.open(still(editor, tmp_path / "it.png", transparent=True)))


def test_a_pdf_with_an_end_has_a_vector_page_for_each_frame(tmp_path, face_show):
    editor = Editor(face_show)
    path = still(editor, tmp_path / "it.pdf", fps=Fraction(1), end_s=3)
    assert "Pages: 3" in " ".join(run("pdfinfo", path).split())
    assert len(run("pdfimages", "-list", path).splitlines()) == 2  # Only its headings.
    last = Image.open(still(editor, tmp_path / "it.png", start_s=2))
    assert errors(rendered(path, 3), last)[0] < errors(rendered(path, 1), last)[0] / 2
