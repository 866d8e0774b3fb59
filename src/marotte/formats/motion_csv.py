"""Marotte's own CSV: `time` in seconds, then one `PUPPET.CHANNEL` column each."""

import csv
import math
import re
from array import array
from collections.abc import Iterable, Sequence
from itertools import compress
from pathlib import Path

import numpy as np

from marotte.files import replacing
from marotte.formats.table import Row, Table
from marotte.formats.text import quoted
from marotte.formats.tracks import MAX_DURATION_S, Tracks
from marotte.motion.channel import Floats, Samples

TIME_COLUMN = "time"
DECIMALS = 7

# A spreadsheet would run such a cell as a formula, unless an apostrophe came first. Many begin one at a ";".
_CELL_START, _FORMULA = "(?<![^;])", r"""(?=['" ]*[=+\-@])"""
_TRAILING_ZEROS = re.compile(r"\.?0+(?=[,\n])")


def write_motion_csv(path: Path, names: Sequence[str], rows: Iterable[tuple[Floats, Samples]]) -> None:
    """Write blocks of (times_s, values) as they come. NaN becomes a blank cell."""
    template = ",".join([f"%.{DECIMALS}f"] * (1 + len(names))) + "\n"
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        header = [TIME_COLUMN, *(re.sub(_CELL_START + _FORMULA, "'", name) for name in names)]
        csv.writer(file, lineterminator="\n").writerow(header)
        for times_s, values in rows:
            block = np.column_stack([times_s, values]).round(DECIMALS) + 0.0  # Adding 0 turns -0 into 0.
            for row in block:
                file.write(_TRAILING_ZEROS.sub("", template % tuple(row.tolist())).replace("nan", ""))


def motion_tracks(table: Table, time_column: int) -> Tracks:
    """The tracks of a table in this format, under their names as written."""
    names = [re.sub(f"{_CELL_START}'{_FORMULA}", "", name) for name in table.header.cells]
    table.refuse_repeats(names)
    columns = [column for column in table.named if column != time_column]
    times_s = array("d")
    for row in table.rows():
        table.check_width(row)
        times_s.append(_time_s(table, row, time_column, times_s[-1] if times_s else -math.inf))
        table.keep(row, columns)
    values, is_motion = table.kept(len(columns)), [column not in table.text_columns for column in columns]
    left_out = ", ".join(quoted(names[column]) for column in sorted(table.text_columns))
    if not any(is_motion):
        raise table.error(table.header, None, f"there is only text, in {left_out}. Add a channel's column.")
    return Tracks(
        tuple(names[column] for column in compress(columns, is_motion)),
        np.array(times_s),
        values[:, is_motion] if left_out else values,
        (f"Columns of text were left out: {left_out}.",) if left_out else (),
    )


def _time_s(table: Table, row: Row, column: int, previous_s: float) -> float:
    time_s = table.number(row, column) + 0.0
    if previous_s < time_s and 0 <= time_s <= MAX_DURATION_S:
        return time_s
    written = quoted(row.cells[column])
    if math.isnan(time_s):
        problem = "the time is blank. Give it in seconds, or delete the row."
    elif time_s < 0:
        problem = f"the time {written} is negative. Count seconds from 0."
    elif time_s > MAX_DURATION_S:
        problem = f"the time {written} is past {MAX_DURATION_S // 3600} hours. Count seconds from 0."
    else:
        problem = (
            f"the time {written} is not later than the {previous_s:.10g} above it. "
            "Sort the rows by time, with one row for each time."
        )
    raise table.error(row, column, problem)
