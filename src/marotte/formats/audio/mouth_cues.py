"""Mouth cues in Rhubarb Lip Sync's four kinds of file: TSV, JSON, XML and Moho's DAT."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from xml.parsers import expat

from marotte.errors import MarotteError, suggest
from marotte.files import replacing
from marotte.formats.audio.speech import REST, SHAPES, MouthCue, Speech
from marotte.formats.table import MAX_FILE_BYTES, MAX_LINE_CHARS
from marotte.formats.text import MAX_NESTING, TOO_DEEP, quoted, read_json, text_lines
from marotte.formats.tracks import MAX_DURATION_S, require_fps

CUE_ENDINGS = frozenset({".tsv", ".json", ".xml", ".dat"})
EXTENDED_SHAPES = "GHX"
MAX_CUE_BYTES = 20_000_000

_STAND_INS = {"G": "B", "H": "C", REST: "A"}
_BY_BLAIR_NAME = {name.casefold(): letter for letter, (_, name) in SHAPES.items()} | {"wq": "F"}
_BY_LETTER = {letter.casefold(): letter for letter in SHAPES}
_ONLY_BLAIR_NAMES = _BY_BLAIR_NAME.keys() - _BY_LETTER
_DAT_HEADER = "MohoSwitch1"
_HEADER_LINES = 5
_ROW = re.compile(r'["\s]*([-+]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:[eE][-+]?\d+)?)[\s,;"]+([^\s,;"]+)[\s,;"]*')
_EXPORT_AGAIN = "Correct it, or export the cues again."


class _Row(NamedTuple):
    place: str
    start: object
    shape: object
    end: object = None


def check_cue_options(path: Path, fps: float, extended_shapes: str = "") -> None:
    """Raises the MarotteError that `write_cues` would, so that a caller can check before the work."""
    if path.suffix.lower() not in CUE_ENDINGS:
        raise MarotteError(
            f"{path}: mouth cues are .tsv, .json, .xml or .dat files. End the name with one of those."
        )
    if set(extended_shapes.upper()) - set(EXTENDED_SHAPES):
        raise MarotteError(
            f"The extended shapes {quoted(extended_shapes)} are not known. Choose among G, H and X."
        )
    require_fps(path, fps)


def write_cues(
    path: Path, speech: Speech, sound_file: str, fps: float = 24, *, preston_blair: bool = False,
    extended_shapes: str = EXTENDED_SHAPES,
) -> None:  # fmt: skip
    """`fps` and `preston_blair` are for DAT. An extended shape that is not listed becomes a basic one."""
    check_cue_options(path, fps, extended_shapes)
    stand_ins = {shape: basic for shape, basic in _STAND_INS.items() if shape not in extended_shapes.upper()}
    shut = stand_ins.get(REST, REST)
    end_s = math.floor(speech.duration_s * 100 + 1e-6) / 100
    rounded = (MouthCue(round(start_s, 2), stand_ins.get(shape, shape)) for start_s, shape in speech.cues)
    cues = _tidied((cue for cue in rounded if cue.start_s < end_s), shut)
    spans = list(zip(cues, [*(cue.start_s for cue in cues[1:]), end_s], strict=True))
    # A file's name may hold what no text file can.
    sound_file = re.sub("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", sound_file)
    match path.suffix.lower():
        case ".tsv":
            text = "\n".join(f"{start_s:.2f}\t{shape}" for start_s, shape in [*cues, (end_s, shut)])
        case ".json":
            listed = [{"start": cue.start_s, "end": until_s, "value": cue.shape} for cue, until_s in spans]
            document = {"metadata": {"soundFile": sound_file, "duration": end_s}, "mouthCues": listed}
            text = json.dumps(document, indent=2, ensure_ascii=False)
        case ".xml":
            text = _xml_text(spans, sound_file, end_s)
        case _:
            text = _dat_text(cues, MouthCue(end_s, shut), fps, preston_blair)
    with replacing(path) as partial:
        partial.write_text(text + "\n", "utf-8", newline="\n")


def _xml_text(spans: list[tuple[MouthCue, float]], sound_file: str, end_s: float) -> str:
    root = ElementTree.Element("rhubarbResult")
    metadata = ElementTree.SubElement(root, "metadata")
    ElementTree.SubElement(metadata, "soundFile").text = sound_file
    ElementTree.SubElement(metadata, "duration").text = f"{end_s:.2f}"
    listed = ElementTree.SubElement(root, "mouthCues")
    for cue, until_s in spans:
        ElementTree.SubElement(
            listed, "mouthCue", start=f"{cue.start_s:.2f}", end=f"{until_s:.2f}"
        ).text = cue.shape
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, "unicode")


def _dat_text(cues: tuple[MouthCue, ...], last: MouthCue, fps: float, preston_blair: bool) -> str:
    by_frame: dict[int, str] = {}
    for start_s, shape in cues:
        by_frame.setdefault(1 + math.floor(start_s * fps + 1e-6), shape)
    by_frame[max(1 + math.floor(last.start_s * fps + 1e-6), max(by_frame) + 1)] = last.shape
    rows = (f"{frame} {SHAPES[shape][1] if preston_blair else shape}" for frame, shape in by_frame.items())
    return "\n".join([_DAT_HEADER, *rows])


def _tidied(cues: Iterable[MouthCue], first_shape: str) -> tuple[MouthCue, ...]:
    """The cues from time 0, without those that last no time or repeat the shape before."""
    kept = [MouthCue(0.0, first_shape)]
    for cue in cues:
        if cue.start_s == kept[-1].start_s:
            kept.pop()
        if not kept or cue.shape != kept[-1].shape:
            kept.append(cue)
    return tuple(kept)


def is_cue_table(path: Path) -> bool:
    """Whether the first lines are each a time and a shape, perhaps under a heading."""
    try:
        lines = text_lines(path, MAX_FILE_BYTES, MAX_LINE_CHARS)
        first = list(islice((line for line in islice(lines, 200) if _has_text(line)), 2 * _HEADER_LINES))
    except MarotteError:
        return False
    is_cue = [
        bool((row := _ROW.fullmatch(line)) and row[2].casefold() in _BY_LETTER | _BY_BLAIR_NAME)
        for line in first
    ]
    return any(is_cue[: _HEADER_LINES + 1]) and sum(is_cue) > (len(is_cue) - is_cue.index(True)) / 2


def read_cues(path: Path, fps: float = 24) -> Speech:
    """By the file's ending; any other than .json, .xml and .dat is read as a table. `fps` is for DAT."""
    require_fps(path, fps)
    ending = path.suffix.lower()
    if ending == ".json":
        rows = _json_rows(path)
    else:
        lines = text_lines(path, MAX_CUE_BYTES)
        rows = _xml_rows(path, "".join(lines)) if ending == ".xml" else list(_table_rows(path, lines))
    if not rows:
        raise MarotteError(
            f"{path}: there are no mouth cues here. Choose a file that Rhubarb or Marotte wrote."
        )
    # E is in both sets, so one name that is Preston Blair's alone decides for the file.
    is_blair = not _ONLY_BLAIR_NAMES.isdisjoint(str(row.shape).strip().casefold() for row in rows)
    letters = _BY_LETTER | _BY_BLAIR_NAME if is_blair else _BY_LETTER
    cues: list[MouthCue] = []
    end_s = 0.0
    for row in rows:
        start_s = _seconds(path, row.place, row.start, fps if ending == ".dat" else None)
        if (name := str(row.shape).strip()).casefold() not in letters:
            raise MarotteError(
                f"{path}, {row.place}: {quoted(name)} is not a mouth shape. {suggest(name, SHAPES)}"
            )
        if cues and start_s < cues[-1].start_s:
            raise MarotteError(
                f"{path}, {row.place}: this cue starts before the last. Put the cues in order."
            )
        if cues and cues[-1].start_s < end_s < start_s - 0.005:
            cues.append(MouthCue(end_s, REST))
        cues.append(MouthCue(start_s, letters[name.casefold()]))
        end_s = start_s if row.end is None else _seconds(path, row.place, row.end, None)
        if end_s < start_s:
            raise MarotteError(f"{path}, {row.place}: this cue ends before it starts. {_EXPORT_AGAIN}")
    if cues[-1].start_s == end_s and cues[-1].shape not in (REST, "A"):
        end_s += 1 / fps  # No line marks the end, and the last shape should be seen.
    return Speech(end_s, _tidied((cue for cue in cues if cue.start_s < end_s), REST))


def _seconds(path: Path, place: str, value: object, fps: float | None) -> float:
    """With `fps`, the value counts frames from 1."""
    try:
        number = float(str(value).replace(",", "."))
    except ValueError:
        number = math.nan
    time_s = max(number - 1, 0) / fps if fps and number >= 0 else number
    if not 0 <= time_s <= MAX_DURATION_S:
        raise MarotteError(
            f"{path}, {place}: {quoted(str(value))} is not a time from 0 to 24 hours. {_EXPORT_AGAIN}"
        )
    return time_s


def _has_text(line: str) -> bool:
    return bool(line.strip(' \t\r\n\xa0,;"')) and not line.lstrip().startswith("#")


def _table_rows(path: Path, lines: Iterator[str]) -> Iterator[_Row]:
    headings_left = _HEADER_LINES
    for number, line in enumerate(lines, 1):
        if row := _ROW.fullmatch(line):
            headings_left = 0
            yield _Row(f"line {number}", row[1], row[2])
        elif _has_text(line):
            if not headings_left or line.lstrip()[0].isdigit():
                raise MarotteError(
                    f"{path}, line {number}: {quoted(line.strip())} is not a time and a shape, such as "
                    f"'0.25 B'. {_EXPORT_AGAIN}"
                )
            headings_left -= 1


def _json_rows(path: Path) -> list[_Row]:
    document = read_json(
        path,
        MAX_CUE_BYTES,
        _EXPORT_AGAIN,
        lambda table: {key.casefold(): each for key, each in table.items()},
    )
    listed = document.get("mouthcues") if isinstance(document, dict) else document
    rows = []
    for number, cue in enumerate(listed if isinstance(listed, list) else (), 1):
        if not isinstance(cue, dict) or not {"start", "value"} <= cue.keys():
            raise MarotteError(f"{path}, cue {number}: a cue needs a 'start' and a 'value'. {_EXPORT_AGAIN}")
        rows.append(_Row(f"cue {number}", cue["start"], cue["value"], cue.get("end")))
    return rows


def _xml_rows(path: Path, text: str) -> list[_Row]:
    rows: list[_Row] = []
    texts: list[str] = []
    parser, depth = expat.ParserCreate(), 0

    def refuse_entities(*_: object) -> None:
        raise MarotteError(
            f"{path}, line {parser.CurrentLineNumber}: mouth cues declare no entities. Delete the DOCTYPE."
        )

    def opened(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > MAX_NESTING:
            raise MarotteError(f"{path}, line {parser.CurrentLineNumber}: {TOO_DEEP}. {_EXPORT_AGAIN}")
        texts.clear()
        if tag.casefold() == "mouthcue":
            folded = {name.casefold(): value for name, value in attributes.items()}
            rows.append(
                _Row(f"line {parser.CurrentLineNumber}", folded.get("start", ""), "", folded.get("end"))
            )

    def closed(tag: str) -> None:
        nonlocal depth
        depth -= 1
        if tag.casefold() == "mouthcue":
            rows[-1] = rows[-1]._replace(shape="".join(texts))

    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse_entities
    parser.StartElementHandler, parser.EndElementHandler = opened, closed
    parser.CharacterDataHandler = texts.append
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        line = error.lineno + text[: len(text) - len(text.lstrip())].count("\n")
        raise MarotteError(f"{path}, line {line}: this is not XML. {_EXPORT_AGAIN}") from error
    return rows
