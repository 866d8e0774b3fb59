"""The frame stream: each frame as datagrams of JSON, any one of which can be read without the others."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FRAMES_PORT = 9760
VERSION = 1
MAX_DATAGRAM_BYTES = 1399

_NUMBER, _NUMBER_BYTES = "%.7g", len("-1.234567e-30")
_HEADING_BYTES = 170  # The most that `FrameHeader` and the part's number take.
_LARGEST = 1e38


class FrameHeader(NamedTuple):
    run: int  # Rises whenever the names change or the ticks begin again.
    tick: int
    rate_hz: int
    time_s: float  # On the timeline.
    is_playing: bool


class StreamTable(NamedTuple):
    """One kind of thing that a puppet has, by name."""

    puppet: str
    key: str
    names: Sequence[str]
    width: int = 1  # Numbers for each name. More than one go as a list.


class _Part(NamedTuple):
    template: str
    numbers: NDArray[np.intp]


class StreamLayout:
    """The datagrams are laid out once, with room for the longest numbers, and each frame fills them in."""

    def __init__(self, tables: Iterable[StreamTable]) -> None:
        self._parts, first = list[_Part](), 0
        for table in tables:
            self._parts += _parts_of(table, first)
            first += len(table.names) * table.width

    def datagrams(self, heading: FrameHeader, numbers: NDArray[np.floating]) -> list[bytes]:
        """`numbers` are those of all the tables, in order."""
        numbers = np.nan_to_num(numbers).clip(-_LARGEST, _LARGEST)
        start = _opening(heading)
        return [
            f'{start},"part":{number},"parts":{len(self._parts)},'
            f"{part.template % tuple(numbers[part.numbers].tolist())}".encode()
            for number, part in enumerate(self._parts)
        ]


def rest_datagrams(
    heading: FrameHeader, puppet: str, nodes: Iterable[tuple[str, str, list[float]]]
) -> list[bytes]:
    """Each node is its name, its parent's, and its matrix."""
    start = f'{_opening(heading)},"puppet":{_quoted(puppet)},"rest":{{'
    texts = [
        f'{_quoted(name)}:{{"parent":{_quoted(parent)},"matrix":[{",".join(_NUMBER % n for n in matrix)}]}}'
        for name, parent, matrix in nodes
    ]
    batches = _batches([len(text.encode()) for text in texts], MAX_DATAGRAM_BYTES - len(start.encode()) - 2)
    return [f"{start}{','.join(texts[n] for n in batch)}}}}}".encode() for batch in batches]


def _opening(heading: FrameHeader) -> str:
    return (
        f'{{"marotte":{VERSION},"run":{heading.run},"tick":{heading.tick},"rate":{heading.rate_hz},'
        f'"time":{heading.time_s:.5f},"playing":{"true" if heading.is_playing else "false"}'
    )


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)


def _parts_of(table: StreamTable, first: int) -> Iterator[_Part]:
    """A name that comes again is left out."""
    start = f'"puppet":{_quoted(table.puppet)},"{table.key}":{{'
    slots = ",".join([_NUMBER] * table.width)
    slots = f"[{slots}]" if table.width > 1 else slots
    rows = sorted({name: row for row, name in reversed([*enumerate(table.names)])}.values())
    texts = [f"{_quoted(table.names[row]).replace('%', '%%')}:{slots}" for row in rows]
    growth_bytes = table.width * (_NUMBER_BYTES - len(_NUMBER))
    room_bytes = MAX_DATAGRAM_BYTES - _HEADING_BYTES - len(start.encode()) - 2
    for batch in _batches([len(text.encode()) + growth_bytes for text in texts], room_bytes):
        numbers = first + np.array([rows[n] for n in batch])[:, None] * table.width + np.arange(table.width)
        yield _Part(f"{start.replace('%', '%%')}{','.join(texts[n] for n in batch)}}}}}", numbers.ravel())


def _batches(sizes_bytes: Sequence[int], room_bytes: int) -> Iterator[list[int]]:
    """Those that fit one datagram with commas between. One that fits none is left out."""
    batch, left_bytes = list[int](), room_bytes
    for number, size_bytes in enumerate(sizes_bytes):
        if size_bytes > room_bytes:
            continue
        if size_bytes > left_bytes:
            yield batch
            batch, left_bytes = [], room_bytes
        batch.append(number)
        left_bytes -= size_bytes + 1
    if batch:
        yield batch
