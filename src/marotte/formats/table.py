"""Tables of numbers in text, as programs, spreadsheets and people save them."""

import csv
import math
import re
from array import array
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from marotte.errors import MarotteError
from marotte.formats.text import quoted, text_lines
from marotte.motion.channel import Floats

MAX_FILE_BYTES = 256_000_000
MAX_COLUMNS = 4096
MAX_CELLS = 50_000_000
MAX_LINE_CHARS = 1_000_000
MAX_HEADER_LINE = 50
MAX_MAGNITUDE = 1e9

_DELIMITERS = ",;\t"
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}$")  # Between commas, "1,500" may well be English.
_SAVE_AS_TEXT = "Save it as 'CSV UTF-8'."


class Row(NamedTuple):
    line: int
    cells: list[str]  # Trimmed.


class Table:
    """A header and the rows under it, which are read once. Columns count from 0, and from 1 in messages."""

    def __init__(self, path: Path, header: Row, lines: Iterator[str], delimiter: str) -> None:
        self.path = path
        self.header = header
        self._lines = lines
        self._delimiter = delimiter
        self._decimal_mark = ""
        self._numbers = array("d")
        self._unnamed = [column for column, name in enumerate(header.cells) if not name]
        self.named = [column for column, name in enumerate(header.cells) if name]
        self.may_be_text: set[int] = set()  # Columns such as notes, where a word or no cell is no mistake.
        self.text_columns: set[int] = set()  # Those of them that have held a word so far.
        if len(header.cells) > MAX_COLUMNS:
            raise self.error(header, None, f"there are more than {MAX_COLUMNS:,} columns. Split the file.")

    def error(self, row: Row, column: int | None, problem: str) -> MarotteError:
        place = f"{self.path}, line {row.line}"
        if column is not None:
            names = self.header.cells
            name = f" ({quoted(names[column])})" if column < len(names) and names[column] else ""
            place += f", column {column + 1}{name}"
        return MarotteError(f"{place}: {problem}")

    def find(self, folded_name: str) -> int | None:
        """The first column of this name, in any letter case."""
        return next((i for i in self.named if self.header.cells[i].casefold() == folded_name), None)

    def refuse_repeats(self, keys: Sequence[str]) -> None:
        """Raises MarotteError if two named columns have the same entry in `keys`."""
        first: dict[str, int] = {}
        for column in self.named:
            if (earlier := first.setdefault(keys[column], column)) != column:
                raise self.error(self.header, column, f"this repeats column {earlier + 1}. Delete one.")

    def rows(self) -> Iterator[Row]:
        """The rows that are not blank. Raises MarotteError if there is none."""
        reader = csv.reader(self._lines, delimiter=self._delimiter, skipinitialspace=True)
        row = self.header
        line = self.header.line + 1
        try:
            for cells in reader:
                if any(cells := [cell.strip() for cell in cells]):
                    row = Row(line, cells)
                    yield row
                line = self.header.line + reader.line_num + 1
        except csv.Error as error:
            raise self.error(Row(line, []), None, "a cell never ends. Close its quotation mark.") from error
        if row is self.header:
            raise self.error(row, None, "there are no rows under the header. Add some, or export again.")

    def check_width(self, row: Row) -> None:
        width = len(self.header.cells)
        if not self.may_be_text.issuperset(range(len(row.cells), width)):
            raise self.error(
                row,
                len(row.cells),
                f"the row has {len(row.cells)} of the header's {width} cells. Complete or delete the row.",
            )
        for column in (*self._unnamed, *range(width, len(row.cells))):
            if column < len(row.cells) and row.cells[column]:
                commas = ", and write decimals with a point" if self._delimiter == "," else ""
                raise self.error(
                    row,
                    column,
                    f"{quoted(row.cells[column])} is in a column with no name. "
                    f"Name the column or delete the cell{commas}.",
                )

    def number(self, row: Row, column: int) -> float:
        """NaN for a blank cell."""
        text = row.cells[column]
        if not text:
            return math.nan
        mark = "." if "." in text else ""
        if "," in text and (self._delimiter != "," or self._decimal_mark == "," or not _GROUPED.match(text)):
            mark, text = ",", text.replace(",", ".")
        try:
            value = math.nan if "_" in text else float(text.replace("−", "-"))
        except ValueError:
            value = math.nan
        if not abs(value) <= MAX_MAGNITUDE:
            problem = f"is beyond ±{MAX_MAGNITUDE:,.0f}" if math.isfinite(value) else "is not a number"
            remedy = "Write one such as 0.25, or delete the column if it is not motion."
            raise self.error(row, column, f"{quoted(row.cells[column])} {problem}. {remedy}")
        if mark and mark != self._decimal_mark:
            if self._decimal_mark:  # One of the two marks may be grouping thousands.
                raise self.error(
                    row,
                    column,
                    f"{quoted(row.cells[column])} has '{mark}' where earlier numbers have "
                    f"'{self._decimal_mark}'. Use one decimal mark, and none between thousands.",
                )
            self._decimal_mark = mark
        return value

    def keep(self, row: Row, columns: Sequence[int]) -> None:
        """Add this row's numbers to those that `kept` returns."""
        self._numbers.extend(
            [self._unless_text(row, c) if c in self.may_be_text else self.number(row, c) for c in columns]
        )

    def _unless_text(self, row: Row, column: int) -> float:
        if column not in self.text_columns and column < len(row.cells):
            try:
                return self.number(row, column)
            except MarotteError:
                self.text_columns.add(column)
        return math.nan

    def kept(self, width: int) -> Floats:
        return np.frombuffer(self._numbers, np.float64).reshape(-1, width)


def find_table(path: Path, key_names: Collection[str], header_remedy: str) -> Table:
    """The table whose header is the first line to hold one of `key_names` (lower case) and another name."""
    lines = text_lines(path, MAX_FILE_BYTES, MAX_LINE_CHARS, _SAVE_AS_TEXT)
    for line, text in enumerate(islice(lines, MAX_HEADER_LINE), 1):
        for delimiter in _DELIMITERS:
            names = _names(text, delimiter)
            if sum(map(bool, names)) > 1 and any(name.casefold() in key_names for name in names):
                _require_room(path, delimiter)
                return Table(path, Row(line, names), lines, delimiter)
    raise MarotteError(f"{path}, line 1: there is no known header here or just below. {header_remedy}")


def _require_room(path: Path, delimiter: str) -> None:
    """Refuses a file with too many cells, by counting delimiters, which is far quicker than parsing."""
    if path.stat().st_size > MAX_CELLS:
        with path.open("rb") as file:
            blocks = iter(lambda: file.read(1 << 20), b"")
            if sum(block.count(delimiter.encode()) for block in blocks) > MAX_CELLS:
                raise MarotteError(f"{path}: there are more than {MAX_CELLS:,} cells. Split the file.")


def _names(text: str, delimiter: str) -> list[str]:
    try:
        names = [
            cell.strip() for cell in next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
        ]
    except csv.Error:  # One enormous cell, so this is not the delimiter.
        return []
    while names and not names[-1]:
        names.pop()
    return names
