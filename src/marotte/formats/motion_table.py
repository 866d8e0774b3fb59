"""Reads either kind of motion CSV, told apart by its header."""

from collections.abc import Callable
from pathlib import Path

from marotte.formats.faces.livelink_csv import TIMECODE_COLUMN, livelink_tracks
from marotte.formats.motion_csv import TIME_COLUMN, motion_tracks
from marotte.formats.table import find_table
from marotte.formats.tracks import Tracks

_READERS_BY_KEY_COLUMN = {
    **dict.fromkeys((TIME_COLUMN, "time (s)", "time [s]", "time_s"), motion_tracks),
    TIMECODE_COLUMN: livelink_tracks,
}
_HEADER_REMEDY = (
    "Begin with 'time' and a column for each channel, such as 'time,face.jawOpen', "
    "or use a Live Link Face take, which begins 'Timecode,BlendShapeCount'."
)


def read_motion_table(path: Path, is_channel: Callable[[str], bool] = lambda _: True) -> Tracks:
    """The tracks in Marotte's own CSV or in a Live Link Face take.

    Text in a column whose heading `is_channel` is an error. Any other column with text is left out.
    """
    table = find_table(path, _READERS_BY_KEY_COLUMN, _HEADER_REMEDY)
    column, key = min((at, key) for key in _READERS_BY_KEY_COLUMN if (at := table.find(key)) is not None)
    if key != TIMECODE_COLUMN:
        table.may_be_text = {
            at for at in table.named if at != column and not is_channel(table.header.cells[at])
        }
    return _READERS_BY_KEY_COLUMN[key](table, column)
