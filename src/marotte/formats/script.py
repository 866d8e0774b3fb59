"""Scripts: a line for each thing to do, in order.

wave                      once
face.nod 3 & dog.wag 2    together
walk until released
wait 0.5                  seconds
"""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from marotte.errors import MarotteError, suggest
from marotte.motion.script import Part, ScriptLine

MAX_LINE_CHARS = 2000
MAX_COUNT = 1_000_000
MAX_WAIT_S = 86_400

_PART = re.compile(
    r"(\S+?)(?:\s+(?:[x×]?\s*([0-9]+)(?:\s*(?:x|×|times?))?|(until\s+released)))?", re.IGNORECASE
)
_WAIT = re.compile(r"wait\s+([0-9]*[.,]?[0-9]+)\s*(?:s|secs?|seconds?)?", re.IGNORECASE)


class ScriptError(MarotteError):
    def __init__(self, source: str, line: int, problem: str) -> None:
        super().__init__(f"{source}, line {line}: {problem}")
        self.line, self.problem = line, problem


class ScriptReader:
    """`moves` are the show's, as PUPPET.MOVE. A move that only one puppet has needs no puppet."""

    def __init__(self, source: str, moves: Collection[str]) -> None:
        self._source, self._meanings = source, _meanings(moves)
        self._read = lru_cache(maxsize=1024)(self._read_anew)  # Long scripts repeat themselves.

    def lines(self, texts: Iterable[str]) -> Iterator[ScriptLine]:
        """Reads no further than it is asked to."""
        return filter(None, (self.line(number, text) for number, text in enumerate(texts, 1)))

    def line(self, number: int, text: str) -> ScriptLine | None:
        """None for a blank line or a comment."""
        try:
            if len(text) > MAX_LINE_CHARS:
                raise ValueError(f"the line is longer than {MAX_LINE_CHARS:,} characters. Split it.")
            words = text.partition("#")[0].strip()
            return ScriptLine(number, *self._read(words)) if words else None
        except ValueError as error:
            raise ScriptError(self._source, number, str(error)) from None

    def _read_anew(self, words: str) -> tuple[tuple[Part, ...], float]:
        parts, wait_s = [], 0.0
        for text in map(str.strip, words.split("&")):
            if text.casefold().split()[:1] != ["wait"]:
                parts.append(self._part(text))
            elif (wait := _WAIT.fullmatch(text)) and (
                seconds := float(wait[1].replace(",", "."))
            ) <= MAX_WAIT_S:
                wait_s = max(wait_s, seconds)
            else:
                raise ValueError(f"say how many seconds to wait, at most {MAX_WAIT_S}, as in 'wait 0.5'.")
        return tuple(parts), wait_s

    def _part(self, text: str) -> Part:
        if not (part := _PART.fullmatch(text)):
            raise ValueError(
                f"{text[:60]!r} is not understood. Write 'wave', 'wave 3' or 'wave until released'."
            )
        name, count = part[1], 0 if part[3] else int(part[2] or 1)
        if not part[3] and not 1 <= count <= MAX_COUNT:
            raise ValueError(f"a count must be from 1 to {MAX_COUNT:,}.")
        meanings = self._meanings.get(name.casefold(), [])
        meanings = [move for move in meanings if name in (move, move.partition(".")[2])] or meanings
        if not meanings:
            valid = [spelling for spelling in self._meanings if ("." in spelling) == ("." in name)]
            raise ValueError(f"there is no move {name[:60]!r}. {suggest(name, valid)}")
        if len(meanings) > 1:
            raise ValueError(f"more than one move is named {name!r}. Write {' or '.join(meanings)}.")
        return Part(meanings[0], count)


def still_meaning_the_same(text: str, old_moves: Collection[str], new_moves: Collection[str]) -> str:
    """With its puppet's name before each move that had needed none, but that another puppet now has too."""
    before, after = _meanings(old_moves), _meanings(new_moves)

    def qualified(word: re.Match[str]) -> str:
        meant = before.get((word[2] or "").casefold(), [])
        return (
            word[1] + meant[0] if len(meant) == 1 and len(after.get(word[2].casefold(), [])) > 1 else word[0]
        )

    return re.sub(r"#.*|((?:^|&)[^\S\n]*)([^\s#&]+)", qualified, text, flags=re.MULTILINE)


def _meanings(moves: Collection[str]) -> dict[str, list[str]]:
    meanings: dict[str, list[str]] = {}
    for move in moves:
        for spelling in (move, move.partition(".")[2]):
            meanings.setdefault(spelling.casefold(), []).append(move)
    return meanings
