"""Repairs the few words that a recogniser missed, got wrong or invented, from a transcript that fits."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from marotte.formats.audio.speech import Word

_MOST_MISSED = 4  # In a row. More are likely to be a real difference.
_MOST_MADE_UP = 2
_USUAL_WORD_S = 0.3
_SHORTEST_WORD_S = 0.08


class Placed(NamedTuple):
    at: int  # Among the transcript's words. It is negative for one that was only heard.
    word: Word


def ends_sentence(written: str) -> bool:
    return bool(re.search(r"[.!?…]\W*$", written))


def repaired(words: Sequence[Placed], written: Sequence[str], is_line: Sequence[bool]) -> list[Placed]:
    """At least one of `words` is the transcript's. `is_line` says which written words should be said."""
    done: list[Placed] = []
    strays: list[Placed] = []
    for following in (*words, None):
        if following and following.at < 0:
            strays.append(following)
            continue
        first, end = done[-1].at + 1 if done else 0, following.at if following else len(written)
        missed = [at for at in range(first, end) if is_line[at]]
        ahead = [following] if following else []
        if len(missed) > _MOST_MISSED or len(strays) > len(missed) + _MOST_MADE_UP:
            done += strays + ahead
        elif missed and strays:
            done += _shared(missed, written, strays[0].word.start_s, strays[-1].word.end_s) + ahead
        elif missed:
            done[-1:] = _fitted_in(missed, written, done[-1] if done else None, following)
        elif following and following.at < first:  # The rest of one written word, such as "$20".
            done[-1] = Placed(following.at, done[-1].word._replace(end_s=following.word.end_s))
        else:
            done += ahead
        strays = []
    return done


def _fitted_in(
    missed: list[int], written: Sequence[str], before: Placed | None, after: Placed | None
) -> list[Placed]:
    """The missed words and their neighbours, timed. They take a pause, or else share a neighbour's time."""
    head, tail = [before] if before else [], [after] if after else []
    opens = not before or ends_sentence(written[before.at])
    if opens and (not after or ends_sentence(written[missed[-1]])):
        return head + tail  # A whole sentence of which nothing was heard was not said.
    pause_s = after.word.start_s - before.word.end_s if before and after else 0.0
    room_s = min(pause_s, _USUAL_WORD_S * len(missed))
    has_room = room_s >= _SHORTEST_WORD_S * len(missed)
    if before and (not after or (not opens and written[before.at][-1].isalnum())):
        start_s, end_s, _ = before.word
        if has_room:
            return head + _shared(missed, written, end_s, end_s + room_s) + tail
        return _shared([before.at, *missed], written, start_s, end_s + room_s) + tail
    assert after
    start_s, end_s, _ = after.word
    if has_room:
        return head + _shared(missed, written, start_s - room_s, start_s) + tail
    return head + _shared([*missed, after.at], written, start_s - room_s, end_s)


def _shared(places: list[int], written: Sequence[str], start_s: float, end_s: float) -> list[Placed]:
    """The span, divided among these written words by their lengths."""
    letters = np.cumsum([0, *(len(written[at]) + 1 for at in places)])
    edges_s = np.interp(letters, (0, letters[-1]), (start_s, end_s)).round(3).tolist()
    return [Placed(at, Word(edges_s[n], edges_s[n + 1], written[at])) for n, at in enumerate(places)]
