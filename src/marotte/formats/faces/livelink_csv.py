"""Takes from the Live Link Face app: a timecode, a count, then ARKit weights and angles."""

import re
from typing import NamedTuple

import numpy as np

from marotte.errors import suggest
from marotte.formats.faces.arkit import ARKIT_SHAPES, FACE_VALUES, HEAD_ANGLES, OPPOSITES
from marotte.formats.table import Row, Table
from marotte.formats.text import quoted
from marotte.formats.tracks import MAX_DURATION_S, Tracks
from marotte.motion.channel import Floats

TIMECODE_COLUMN = "timecode"
TIMECODE_RATES_HZ = (60, 50, 30, 25, 24)  # The app's default is first, and wins a tie.

# Open-source senders and receivers treat the app's head angles as radians, positive to the performer's left,
# up, and with the crown to the right. Neither the unit nor the signs were checked against a phone.
HEAD_SIGNS = dict(zip(HEAD_ANGLES, (1, 1, -1), strict=True))

# The app's files head these pairs of columns right side first, but the values are left first, as in its
# packets: in a real take, "MouthRight" rises with MouthStretchLeft.
MISLABELLED = "jawLeft", "jawRight", "mouthLeft", "mouthRight"

_COUNT_COLUMN = "blendshapecount"
_EYE_COLUMNS = {f"{side}eye{angle}" for side in ("left", "right") for angle in ("yaw", "pitch", "roll")}
_NAMES_BY_FOLDED = {name.casefold(): name for name in FACE_VALUES}
_TIMECODE = re.compile(r"([01]?\d|2[0-3]):([0-5]?\d):([0-5]?\d):([0-5]?\d(?:[.,]\d+)?)", re.ASCII)
_DAY_S = 24 * 60 * 60
_MAX_GAP_AT_MIDNIGHT_S = 60 * 60  # A longer one is more likely to be rows out of order.


class _Timecode(NamedTuple):
    seconds: int  # Since the midnight before the take began.
    frames: float


def livelink_tracks(table: Table, timecode_column: int) -> Tracks:
    """Weights from 0 to 1 and head angles in degrees, timed from the first row."""
    columns, notes = _known_columns(table)
    count_column = table.find(_COUNT_COLUMN)
    timecodes: list[_Timecode] = []
    with_face: list[int] = []
    for row in table.rows():
        if timecode_column >= len(row.cells):
            table.check_width(row)
        timecode = _timecode(table, row, timecode_column, timecodes)
        if not timecodes or timecode != timecodes[-1]:
            timecodes.append(timecode)
        index = len(timecodes) - 1
        if _has_face(table, row, count_column, columns) and with_face[-1:] != [index]:
            with_face.append(index)
            table.keep(row, columns)
    if not with_face:
        raise table.error(table.header, None, "no row under the header holds a face. Record the take again.")

    seconds, frames = np.array(timecodes).T
    rate_hz = _evident_rate_hz(seconds, frames)
    if rate_hz is None:
        rate_hz = TIMECODE_RATES_HZ[0]
        notes.append(f"The timecodes do not show their rate, so the app's usual {rate_hz} a second was used.")
    times_s = (seconds - seconds[0] + (frames - frames[0]) / rate_hz)[with_face]

    names = _left_first([_NAMES_BY_FOLDED[table.header.cells[column].casefold()] for column in columns])
    values = table.kept(len(columns))
    is_head = np.isin(names, HEAD_ANGLES)
    values[:, ~is_head] = values[:, ~is_head].clip(0, 1)
    values[:, is_head] = np.degrees(values[:, is_head]) * [HEAD_SIGNS[n] for n in names if n in HEAD_SIGNS]
    if is_head.any() and not np.nan_to_num(values[:, is_head]).any():
        notes.append(
            "The head angles were left out: they are all zero, as when the app's head rotation is off."
        )
        names, values = [name for name in names if name not in HEAD_ANGLES], values[:, ~is_head]
    return Tracks(tuple(names), times_s, values, tuple(notes))


def _left_first(names: list[str]) -> list[str]:
    """With each `MISLABELLED` pair named left and then right, which is how the values always come."""
    meant = [*names]
    for left in MISLABELLED[::2]:
        if left in names and (right := OPPOSITES[left]) in names:
            first, second = sorted(map(names.index, (left, right)))
            meant[first], meant[second] = left, right
    return meant


def _known_columns(table: Table) -> tuple[list[int], list[str]]:
    """The columns to read, and a note on any that are not the app's."""
    folded = [name.casefold() for name in table.header.cells]
    table.refuse_repeats(folded)
    known = [column for column in table.named if folded[column] in _NAMES_BY_FOLDED]
    expected = {TIMECODE_COLUMN, _COUNT_COLUMN, *_EYE_COLUMNS, *_NAMES_BY_FOLDED}
    unknown = [table.header.cells[column] for column in table.named if folded[column] not in expected]
    if not known:
        remedy = suggest(unknown[0], ARKIT_SHAPES) if unknown else ""
        raise table.error(
            table.header,
            None,
            f"no column is an ARKit shape. Record in the app's ARKit mode. {remedy}".strip(),
        )
    if not unknown:
        return known, []
    listed = ", ".join(map(quoted, unknown[:8])) + (", …" if len(unknown) > 8 else "")
    return known, [f"Columns that are not ARKit shapes were left out: {listed}."]


def _has_face(table: Table, row: Row, count_column: int | None, columns: list[int]) -> bool:
    if count_column is not None and count_column < len(row.cells) and table.number(row, count_column) == 0:
        return False
    table.check_width(row)
    return any(row.cells[column] for column in columns)


def _timecode(table: Table, row: Row, column: int, earlier: list[_Timecode]) -> _Timecode:
    text = row.cells[column]
    if (match := _TIMECODE.fullmatch(text)) is None:
        raise table.error(
            row, column, f"{quoted(text)} is not a timecode. Write HH:MM:SS:FF, such as 13:05:59:31.652."
        )
    seconds = int(match[1]) * 3600 + int(match[2]) * 60 + int(match[3])
    frames = float(match[4].replace(",", "."))
    if not earlier:
        return _Timecode(seconds, frames)
    previous = earlier[-1]
    seconds += previous.seconds // _DAY_S * _DAY_S
    if seconds + _DAY_S - previous.seconds <= _MAX_GAP_AT_MIDNIGHT_S:
        seconds += _DAY_S
    # The second case is a step back across midnight, which looks like a leap of nearly a day.
    if (seconds, frames) < previous or seconds - previous.seconds >= _DAY_S - _MAX_GAP_AT_MIDNIGHT_S:
        raise table.error(
            row,
            column,
            f"{text} is earlier than the row above. Sort the rows, or give each take its own file.",
        )
    if (seconds - MAX_DURATION_S, frames) > earlier[0]:
        raise table.error(row, column, f"the take is longer than {MAX_DURATION_S // 3600} hours. Split it.")
    return _Timecode(seconds, frames)


def _evident_rate_hz(seconds: Floats, frames: Floats) -> int | None:
    """The timecodes' frame rate, judged by the steps into each new second. None if they do not show it.

    The highest frame number alone would mislead, since a short take may never reach the end of a second.
    """
    possible = [rate_hz for rate_hz in TIMECODE_RATES_HZ if rate_hz > frames.max()]
    if len(possible) == 1:
        return possible[0]
    second_steps, frame_steps = np.diff(seconds), np.diff(frames)
    within = frame_steps[second_steps == 0]
    if not within.size:
        return None
    implied_hz = np.median(within) - frame_steps[second_steps == 1]
    votes = {rate_hz: int((abs(implied_hz - rate_hz) < 0.5).sum()) for rate_hz in possible}
    best_hz = max(possible, key=votes.__getitem__)
    return best_hz if votes[best_hz] else None
