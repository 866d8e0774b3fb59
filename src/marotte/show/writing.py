"""Writes a changed document into the TOML that it came from, leaving the rest and its comments alone."""

import dataclasses
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any

import msgspec
import tomlkit
from tomlkit.items import AoT, Array, Comment, InlineTable, Item, Table, Whitespace

_LONGEST_INLINE_CHARS = 100


def rewritten(text: str, old: object | None, new: object) -> str:
    """`text` reads as `old`. What is returned reads as `new`."""
    document = tomlkit.parse(text.replace("\r\n", "\n"))
    _merge_table(document, {} if old is None else _entries(old), new)
    return document.as_string().replace("\n", "\r\n" if "\r\n" in text else "\n")


def plain(value: Any) -> Any:
    """As TOML's own values, with defaults left out."""
    if _is_table(value):
        defaults = _defaults(value)
        return {key: plain(item) for key, item in _entries(value).items() if defaults.get(key) != item}
    return [plain(item) for item in value] if isinstance(value, tuple) else value


def _is_table(value: object) -> bool:
    return isinstance(value, dict | msgspec.Struct) or dataclasses.is_dataclass(value)


def _entries(value: Any) -> dict[str, Any]:
    if isinstance(value, msgspec.Struct):
        config = value.__struct_config__
        return {str(config.tag_field): config.tag, **msgspec.structs.asdict(value)}
    return value if isinstance(value, dict) else vars(value)


def _defaults(value: Any) -> dict[str, Any]:
    if isinstance(value, dict):
        return {}
    fields: Any = (
        msgspec.structs.fields(value) if isinstance(value, msgspec.Struct) else dataclasses.fields(value)
    )
    return {f.name: f.default_factory() if callable(f.default_factory) else f.default for f in fields}


def _merge_table(node: Any, old: dict[str, Any], new: object) -> None:
    entries, defaults = _entries(new), _defaults(new)
    for key in old.keys() - entries.keys():
        _remove(node, key)
    for key, value in entries.items():
        if old.get(key, defaults.get(key)) == value:
            continue
        if key not in node:
            if value != defaults.get(key):
                node[key] = _item(plain(value), isinstance(node, InlineTable), isinstance(new, dict))
        elif _is_table(value) and type(value) is type(old[key]):
            _merge_table(node[key], _entries(old[key]), value)
        elif isinstance(value, tuple) and any(map(_is_table, (*value, *old[key]))):
            _merge_list(node[key], old[key], value)
        elif value == defaults.get(key) and not _has_comment(node, key):
            del node[key]
        else:
            node[key] = _item(plain(value), inline=True)


def _merge_list(node: Any, old: Sequence[object], new: Sequence[object]) -> None:
    matcher = SequenceMatcher(None, list(map(repr, old)), list(map(repr, new)), autojunk=False)
    for action, start, end, new_start, new_end in reversed(matcher.get_opcodes()):
        if action == "equal":
            continue
        paired = min(end - start, new_end - new_start)
        for offset in range(paired):
            _merge_table(node[start + offset], _entries(old[start + offset]), new[new_start + offset])
        for index in reversed(range(start + paired, end)):
            _remove(node, index)
        for offset in range(paired, new_end - new_start):
            entry = plain(new[new_start + offset])
            node.insert(start + offset, _table(entry) if isinstance(node, AoT) else _item(entry, inline=True))


def _remove(node: Any, key: str | int) -> None:
    """Comments that close a table are about what comes next, so they pass to the table before."""
    if isinstance(node, AoT) and isinstance(key, int) and key > 0:
        closing: list[Any] = []
        for _, item in reversed(_last_table(node[key]).value.body):
            if not isinstance(item, Comment | Whitespace):
                break
            closing.insert(0, item)
        if any(isinstance(item, Comment) for item in closing):
            for item in closing:
                _last_table(node[key - 1]).add(item)
    if isinstance(key, int) or key in node:
        del node[key]


def _last_table(table: Table) -> Table:
    last = table.value.body[-1][1] if table.value.body else None
    last = last[-1] if isinstance(last, AoT) and last else last
    return _last_table(last) if isinstance(last, Table) else table


def _has_comment(node: Any, key: str) -> bool:
    item = node.item(key) if isinstance(node, Table | tomlkit.TOMLDocument) else None
    return isinstance(item, Item) and bool(item.trivia.comment)


def _item(value: Any, inline: bool, inline_if_short: bool = False) -> Any:
    """A table stands under a heading, unless it is short or must be in line."""
    if isinstance(value, dict):
        if not inline and not (inline_if_short and len(repr(value)) <= _LONGEST_INLINE_CHARS):
            return _table(value)
        pairs = ", ".join(
            f"{tomlkit.key(k).as_string()} = {_item(v, True).as_string()}" for k, v in value.items()
        )
        return tomlkit.value(f"{{ {pairs} }}" if pairs else "{}")
    if isinstance(value, list):
        if not inline and value and isinstance(value[0], dict):
            tables = tomlkit.aot()
            tables.extend(map(_table, value))
            return tables
        array: Array = tomlkit.array(f"[{', '.join(_item(item, True).as_string() for item in value)}]")
        return array.multiline(not inline and len(array.as_string()) > _LONGEST_INLINE_CHARS)
    return tomlkit.item(value)


def _table(entries: dict[str, Any]) -> Table:
    table = tomlkit.table()
    for key, value in entries.items():
        table[key] = _item(value, inline=False, inline_if_short=True)
    if not entries or not isinstance(table.value.body[-1][1], Table | AoT):
        table.add(tomlkit.nl())
    return table
