"""Spells what follows an equals sign in TOML, keeping the old spelling of all that has not changed."""

import json
import re
from collections.abc import Sequence
from typing import Any

from marotte.document.toml.layout import BARE_KEY, Value
from marotte.document.toml.records import defaults, entries, is_table, origins, stated

LONGEST_INLINE_CHARS = 100
_INDENT = "    "


def key_text(*keys: str) -> str:
    return ".".join(key if BARE_KEY.fullmatch(key) else value_text(key) for key in keys)


def value_text(value: Any) -> str:
    """On one line, with defaults left out."""
    if is_table(value):
        return _braced({key: value_text(item) for key, item in stated(value).items()})
    if isinstance(value, tuple):
        return f"[{', '.join(map(value_text, value))}]"
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    return str(value)


def wrapped_text(value: Any) -> str:
    """A long list has a line for each entry."""
    text = value_text(value)
    if isinstance(value, tuple) and len(text) > LONGEST_INLINE_CHARS:
        return "[\n" + "".join(f"{_INDENT}{value_text(item)},\n" for item in value) + "]"
    return text


def changed_text(written: Value, old: Any, new: Any, may_wrap: bool = False) -> str:
    if written.text and old == new:
        return written.text
    if isinstance(written.children, dict) and type(old) is type(new):
        return _changed_table(written.children, entries(old), new)
    if isinstance(written.children, list):
        return _changed_list(written, written.children, old, new, may_wrap)
    return value_text(new)


def _braced(texts: dict[str, str]) -> str:
    pairs = ", ".join(f"{key_text(key)} = {text}" for key, text in texts.items())
    return f"{{ {pairs} }}" if pairs else "{}"


def _changed_table(written: dict[str, Value], old: dict[str, Any], new: object) -> str:
    usual, texts = defaults(new), {}
    for key, value in entries(new).items():
        if key not in written:
            if value != usual.get(key):
                texts[key] = value_text(value)
        elif value != usual.get(key) or value == old[key]:
            texts[key] = changed_text(written[key], old[key], value)
    order = texts if isinstance(new, dict) else written | texts
    return _braced({key: texts[key] for key in order if key in texts})


def _changed_list(
    written: Value, items: list[Value], old: Sequence[object], new: Sequence[object], may_wrap: bool
) -> str:
    found = origins(old, new)
    texts = [
        value_text(item) if index is None else changed_text(items[index], old[index], item)
        for index, item in zip(found, new, strict=True)
    ]
    starts, ends = [written.start + 1, *(i.end for i in items)], [*(i.start for i in items), written.end - 1]
    gaps = [written.text[a - written.start : b - written.start] for a, b in zip(starts, ends, strict=True)]
    if found == list(range(len(old))):
        return "[" + "".join(gap + text for gap, text in zip(gaps, [*texts, "]"], strict=True))
    flat = f"[{', '.join(texts)}]"
    is_wrapped = bool(texts) and "\n" in "".join(gaps)
    if is_wrapped or "#" in "".join(gaps) or (may_wrap and len(flat) > LONGEST_INLINE_CHARS):
        return _one_a_line(gaps, found, texts)
    return flat


def _one_a_line(gaps: list[str], found: list[int | None], texts: list[str]) -> str:
    """`gaps` lay before each old entry and after the last. Only a comment beside an entry goes with it."""
    indents = re.findall(r"\n([ \t]+)", "".join(gaps[:-1]))
    indent = indents[0] if indents else _INDENT
    beside = ["".join(re.findall(r"[ \t]*#.*", gap.partition("\n")[0])) for gap in gaps]
    above = [
        "".join(f"{indent}{line.strip(', ')}\n" if "#" in line else "\n" for line in gap.split("\n")[1:-1])
        for gap in gaps
    ]
    for index in sorted(set(range(len(gaps) - 1)) - set(found)):
        if "#" in above[index] or not above[index + 1].startswith("\n"):
            above[index + 1] = above[index] + above[index + 1]
    rows = [
        f"{indent}{text},\n" if index is None else f"{above[index]}{indent}{text},{beside[index + 1]}\n"
        for index, text in zip(found, texts, strict=True)
    ]
    return f"[{beside[0]}\n{''.join(rows)}{above[-1]}]"
