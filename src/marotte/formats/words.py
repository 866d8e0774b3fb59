"""Normalises names, for comparing them and for formats that restrict them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable


def composed(name: str) -> str:
    """In Unicode NFC. macOS decomposes the accents in files' names."""
    return unicodedata.normalize("NFC", name)


def folded(name: str) -> str:
    """A key that is equal for names which differ only in letter case or accent encoding."""
    return composed(name.casefold())


def one_word(name: str) -> str:
    """With `_` for spaces and most punctuation, for readers that split a line at its spaces."""
    return re.sub(r"[^\w.-]", "_", composed(name)) or "_"


def distinct_words(names: Iterable[str], spelled: Callable[[str], str] = one_word) -> list[str]:
    """The names as `spelled` gives them, made unique: a repeat gets `_2`, `_3` and so on."""
    words, uses = dict[str, None](), Counter[str]()
    for word in map(spelled, names):
        numbered = word
        while numbered in words:
            uses[word] += 1
            numbered = f"{word}_{uses[word] + 1}"
        words[numbered] = None
    return [*words]
