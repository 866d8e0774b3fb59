import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from show.building import write_take

from marotte.document.takes import Take, TakeWriter
from marotte.errors import MarotteError
from marotte.motion.state import Opening


def test_values_come_back_bit_for_bit_across_chunks(tmp_path):
    values = np.random.default_rng(0).normal(size=170).astype(np.float32)
    take = Take(write_take(tmp_path, "a #1%?", start_s=1.25, n=values))
    assert (take.names, take.ticks, take.start_s) == (("p.n",), 170, 1.25)
    assert_array_equal(take.rows(49, 151)[0][:, 0], values[49:151])
    assert_array_equal(take.sample((np.arange(170) / 60).round(6))[0][:, 0], values)


def test_tracks_may_join_late_even_after_reopening(tmp_path):
    for name, row, driven in (("a", [1], [True]), ("b", [1, 2], [False, True])):
        with closing(TakeWriter(tmp_path / "t", 60)) as writer:
            writer.add_track(name)
            writer.append(np.array([row], np.float32), np.array([driven]))
            writer.note_opening(Opening(7, np.ones(2), np.eye(2), {"p.tail": np.array([[0.1, 2]])}))
            writer.commit()
    take = Take(tmp_path / "t")
    values, driven = take.rows(0, 2)
    assert_array_equal(values, [[1, np.nan], [1, 2]])
    assert_array_equal(driven, [[True, False], [False, True]])
    assert_array_equal(take.opening.numbers, np.eye(2))
    assert take.opening.solvers["p.tail"].tolist() == [0.1, 2]


def test_between_ticks_numbers_blend_and_choices_step(tmp_path):
    take = Take(write_take(tmp_path, "t", rate_hz=10, n=[0, 4, 8], hat=[0, 2, 0]))
    values, driven = take.sample(np.array([0.025, 0.15, 0.25, 0.3]))
    assert_array_equal(values, [[1, 0], [6, 2], [8, 0], [8, 0]])
    assert driven[:, 0].tolist() == [True, True, True, False]
    assert take.sample(np.zeros(0))[0].shape == (0, 2)


def test_a_crash_keeps_what_was_committed(tmp_path):
    path = write_take(tmp_path, "t", n=[1, 2])
    with closing(TakeWriter(path, 60)) as writer:
        writer.append(np.ones((9, 1), np.float32), np.ones((9, 1), bool))
        copy = shutil.copy(path, tmp_path / "copy")
    assert Take(copy).rows(0, 2)[0].tolist() == [[1], [2]] and Take(copy).ticks == 2


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda _: b"RIFF" * 500, lambda data: data[: len(data) // 2], lambda data: data[:-9]],
    ids=["empty", "foreign", "halved", "clipped"],
)
def test_a_damaged_file_is_refused(tmp_path, damage):
    path = write_take(tmp_path, "t", n=range(5000))
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(MarotteError, match=r"t\.take: the take could not be read.*backup"):
        Take(path).rows(0, 5000)


@pytest.mark.parametrize(
    ("statement", "said"),
    [
        ("PRAGMA application_id = 7", "not a take"),
        ("PRAGMA user_version = 3", "Upgrade"),
        ("DELETE FROM facts", "could not be read"),
        ("UPDATE facts SET value = -1 WHERE name = 'start_s'", "out of range"),
        ("UPDATE chunks SET ticks = 1e15", "out of range"),
        ("UPDATE chunks SET samples = x'0000'", "could not be read"),
    ],
)
def test_wrong_contents_are_refused(tmp_path, statement, said):
    path = write_take(tmp_path, "t", n=[1, 2])
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute(statement)
    with pytest.raises(MarotteError, match=said):
        Take(path).rows(0, 2)
