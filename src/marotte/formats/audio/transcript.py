"""What is said in a sound, from plain text or subtitles."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from marotte.formats.text import text_lines

MAX_TRANSCRIPT_BYTES = 500_000

_TIMING = re.compile(r"\s*[\d:.,]+\s*-->")
_ASIDE = re.compile(r"(NOTE|STYLE|REGION)(\s|$)")  # WebVTT's blocks that are no cues.
_MARKUP = re.compile(r"<[^<>\n]*>|\{\\[^{}\n]*\}")


def read_transcript(path: Path) -> str:
    """The file's text, or for SubRip and WebVTT, only the text of the cues."""
    lines = [line.strip() for line in text_lines(path, MAX_TRANSCRIPT_BYTES)]
    if not any(map(_TIMING.match, lines)):
        return "\n".join(lines).strip()
    return "\n".join(html.unescape(_MARKUP.sub("", line)) for line in _said(lines))


def _said(lines: list[str]) -> Iterator[str]:
    """The lines of the cues' text. Blank lines are not relied on, as files have too many or too few."""
    filled = [(number, line) for number, line in enumerate(lines) if line]
    is_vtt, is_said = filled[0][1].upper().startswith("WEBVTT"), False
    for (number, line), (next_number, next_line) in pairwise([*filled, (-1, "")]):
        opens_block = not lines[number - 1]
        is_label = _TIMING.match(next_line) and (
            line.isdecimal() or (is_vtt and opens_block and next_number == number + 1)
        )
        if _TIMING.match(line):
            is_said = True
        elif is_vtt and opens_block and _ASIDE.match(line):
            is_said = False
        elif is_said and not is_label:
            yield line
