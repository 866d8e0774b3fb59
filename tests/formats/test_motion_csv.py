import numpy as np
import pytest

from marotte.errors import MarotteError
from marotte.formats import table
from marotte.formats.motion_csv import write_motion_csv
from marotte.formats.motion_table import read_motion_table

CLEAN = "time,face.jawOpen,headYaw\n0.5,0.25,-10\n1,,20.5\n"


def read(tmp_path, content):
    path = tmp_path / "keys.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_motion_table(path)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("time", "TIME").replace(",", " , "),
        CLEAN.replace(",", "\t"),
        "time;face.jawOpen;headYaw\n0,5;0,25;-10\n1;;20,5",
        'The "big" scene, take 2\nTime\n\n' + CLEAN,
        CLEAN.replace("\n", ",,\n"),
        ',"face.jawOpen", "time",headYaw\n,"0.25",.5,−10\n,,1e0,+20.5\n',
    ],
)
def test_files_read_alike_however_they_were_saved(tmp_path, text):
    tracks = read(tmp_path, text)
    assert tracks.names == ("face.jawOpen", "headYaw")
    assert tracks.times_s.tolist() == [0.5, 1]
    np.testing.assert_array_equal(tracks.values, [[0.25, -10], [np.nan, 20.5]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("time,a,b\n0,1\n", r"line 2, column 3 \('b'\).*Complete"),
        ("time,a\n\n0,0,5\n", "line 3, column 3.*no name"),
        *(
            (f"time,a\n0,{word}\n", "line 2, column 2.*not a number")
            for word in ("open", "nan", "-inf", "1_0")
        ),
        ('time,a\n0,"1,234"\n', "not a number"),
        ("time,a\n0,1e300\n", "beyond"),
        ("time;a\n0,5;1.234\n", "line 2, column 2.*one decimal mark"),
        ("time,a,a\n0,1,2\n", "line 1, column 3.*repeats column 2"),
        ("time,a\n,,\n", "no rows"),
        ("time,a\n,1\n", "line 2, column 1.*blank"),
        ("time,a\n-1,1\n", "negative"),
        ("time,a\n1,1\n1,2\n", "line 3.*not later"),
        ("time,a\n86401,1\n", "24 hours"),
        ('time,a\n0,"1\n' + "1,2\n" * 40_000, "line 2.*quotation mark"),
        ("frame,a\n0,1\n", "no known header"),
        ("", "no known header"),
        (b"\0" * 100, "UTF-8"),
        ("time," + ",".join(f"c{i}" for i in range(table.MAX_COLUMNS)), "columns"),
        ("," * (table.MAX_LINE_CHARS + 1), "longer than"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_broken_files_are_refused_with_the_place(tmp_path, content, message):
    with pytest.raises(MarotteError, match=rf"keys\.csv.*{message}"):
        read(tmp_path, content)


def test_missing_and_huge_files_are_refused_unread(tmp_path):
    path = tmp_path / "huge.csv"
    with pytest.raises(MarotteError, match="no such file"):
        read_motion_table(path)
    with path.open("wb") as file:
        file.truncate(table.MAX_FILE_BYTES + 1)
    with pytest.raises(MarotteError, match="larger than"):
        read_motion_table(path)
    path.unlink()


def test_numbers_are_written_briefly(tmp_path):
    path = tmp_path / "out.csv"
    blocks = [
        (np.array([0.0]), np.array([[100, -1e-9, 0.1]], np.float32)),
        (np.array([1 / 60]), np.array([[-0.0, np.nan, -2.5]], np.float32)),
    ]
    write_motion_csv(path, ["a", "b", "c"], blocks)
    assert path.read_bytes() == b"time,a,b,c\n0,100,0,0.1\n0.0166667,0,,-2.5\n"


def test_what_is_written_reads_back_and_names_stay_text(tmp_path):
    path = tmp_path / "out.csv"
    names = ("=1+1.a", "-x.b", "+y", "@z", "'=kept", "'tis", 'a,"b";c', "é.timecode", "timecode")
    values = np.random.default_rng(1).normal(0, 30, (50, len(names))).astype(np.float32)
    write_motion_csv(path, names, [(np.arange(50) / 60, values)])
    assert path.read_text("utf-8").startswith("time,'=1+1.a,'-x.b,'+y,'@z,''=kept,'tis,")
    tracks = read_motion_table(path)
    assert tracks.names == names
    np.testing.assert_allclose(tracks.values, values, atol=1e-7)


def test_a_failed_export_leaves_the_old_file(tmp_path):
    def blocks():
        yield np.zeros(1), np.zeros((1, 1), np.float32)
        raise KeyboardInterrupt

    path = tmp_path / "out.csv"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_motion_csv(path, ["a"], blocks())
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
