import numpy as np
import pytest
from samples import sample

from marotte.errors import MarotteError
from marotte.formats.faces.arkit import ARKIT_SHAPES, HEAD_ANGLES
from marotte.formats.motion_table import read_motion_table


def read(tmp_path, *rows, columns="JawOpen"):
    path = tmp_path / "take.csv"
    path.write_text("\n".join([f"Timecode,BlendshapeCount,{columns}", *rows]))
    return read_motion_table(path)


def test_a_real_take():
    tracks = read_motion_table(sample("livelink/alex_rom_3.csv"))
    assert sorted(tracks.names) == sorted(ARKIT_SHAPES)
    assert tracks.values.shape == (4030, 52)
    assert tracks.times_s[-1] == pytest.approx(134 + (54.561 - 31.652) / 60)
    assert np.diff(tracks.times_s).min() == pytest.approx(1 / 30, abs=1e-3)
    assert tracks.values[0, tracks.names.index("jawLeft")] == 0.0185036063
    assert len(tracks.notes) == 1
    assert "head" in tracks.notes[0]


@pytest.mark.parametrize(
    ("rate", "step"), [(24, 1), (24, 0.4), (25, 1), (30, 1), (30, 0.5), (50, 2), (60, 2)]
)
@pytest.mark.parametrize("rows", [8, 400])
def test_the_rate_is_found_across_midnight_and_dropped_frames(tmp_path, rate, step, rows):
    frames = 86_400 * rate + 0.125 + step * np.array([i - 3 for i in range(rows) if i % 7 != 5])
    lines = []
    for seconds, frame in zip(*np.divmod(frames, rate), strict=True):
        lines.append(
            f"{seconds // 3600 % 24:02.0f}:{seconds // 60 % 60:02.0f}:{seconds % 60:02.0f}:{frame:06.3f},1,0"
        )
    tracks = read(tmp_path, *lines)
    np.testing.assert_allclose(tracks.times_s, (frames - frames[0]) / rate, atol=1e-4)
    assert not tracks.notes


def test_timecodes_that_do_not_show_a_rate_get_the_default(tmp_path):
    tracks = read(tmp_path, "10:00:00:03,1,0", "10:00:00:04,1,0", "10:00:01:09,1,0")
    assert tracks.times_s == pytest.approx([0, 1 / 60, 1.1])
    assert "60" in tracks.notes[0]


def test_repeats_and_rows_without_a_face_are_skipped(tmp_path):
    rows = ["1:00:00:50,0", "1:00:00:51,1,0.1", "1:00:00:51,1,0.9", "1:00:00:52,0,", "1:00:00:56,1,0.2"]
    tracks = read(tmp_path, *rows)
    assert tracks.times_s == pytest.approx([1 / 60, 0.1])
    assert tracks.values.tolist() == [[0.1], [0.2]]


def test_weights_are_clamped_and_the_head_is_in_degrees(tmp_path):
    columns = "JAWOPEN,jawleft,HeadYaw,HeadPitch,HeadRoll,LeftEyeYaw,Ears"
    tracks = read(tmp_path, "10:00:00:59,7,1.05,-0.1,0.5,0,0.25,0.3,1", columns=columns)
    assert tracks.names == ("jawOpen", "jawLeft", *HEAD_ANGLES)
    assert tracks.values[0] == pytest.approx([1, 0, 28.648, 0, -14.324], abs=1e-3)
    assert tracks.notes == ("Columns that are not ARKit shapes were left out: 'Ears'.",)


@pytest.mark.parametrize(
    ("rows", "columns", "message"),
    [
        (["10:00:01:00,1,0", "10:00:00:59,1,0"], "JawOpen", "line 3, column 1.*earlier"),
        (["00:00:00:00,1,0", "23:59:59:59,1,0"], "JawOpen", "line 3, column 1.*earlier"),
        (["10:00:00:75,1,0"], "JawOpen", "line 2.*not a timecode"),
        (["10:00:00:00,1"], "JawOpen", "line 2, column 3.*Complete"),
        (["10:00:00:00,0"], "JawOpen", "holds a face"),
        (["10:00:00:00,1,0"], "JawOpn", "Did you mean 'jawOpen'"),
        (["10:00:00:00,2,0,0"], "JawOpen,jawopen", "repeats column 3"),
        ([f"{t}:00:00,1,0" for t in ("01:00", "23:50", "00:10", "02:00")], "JawOpen", "24 hours"),
    ],
)
def test_broken_takes_are_refused(tmp_path, rows, columns, message):
    with pytest.raises(MarotteError, match=message):
        read(tmp_path, *rows, columns=columns)
