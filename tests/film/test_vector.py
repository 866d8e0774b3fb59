import shutil
import subprocess
from fractions import Fraction

import pytest
from PIL import Image
from svgs import STYLES, assert_alike, by_resvg, errors, show_of, still

from marotte.edits.editor import Editor

SIZE_PX = (320, 320)


def run(program, *arguments):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed.")
    return subprocess.run([program, *map(str, arguments)], check=True, capture_output=True, text=True).stdout


def rendered(path, page=1):
    """By a program that shares no code with the writer, and finely, so that it smooths edges as Skia does."""
    if path.suffix == ".svg":
        return by_resvg(path)
    if path.suffix == ".pdf":
        run("pdftocairo", "-png", "-r", 288, "-f", page, "-singlefile", path, path.with_name("seen"))
    else:
        run("gs", "-q", "-sDEVICE=png16m", "-r432", "-dEPSCrop", "-o", path.with_name("seen.png"), path)
    return Image.open(path.with_name("seen.png")).resize(SIZE_PX, Image.Resampling.BOX)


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
