"""Writes a changed document into the TOML that it came from, leaving the rest and its comments alone."""

from collections.abc import Sequence
from typing import Any

from marotte.document.toml.inline import (
    LONGEST_INLINE_CHARS,
    changed_text,
    key_text,
    value_text,
    wrapped_text,
)
from marotte.document.toml.layout import Keys, Line, Node, TomlLayout, TomlSection, TomlTable, Value, pieces
from marotte.document.toml.records import defaults, entries, is_table, origins, stated


def rewritten(text: str, old: object | None, new: object) -> str:
    """`text` reads as `old`. What is returned reads as `new`."""
    if old == new:
        return text
    layout = TomlLayout(text)
    _merge_table(layout.sections, layout.root, {} if old is None else entries(old), new)
    return str(layout).lstrip("\n").replace("\n", "\r\n" if "\r\n" in text else "\n")


def _merge_table(sections: list[TomlSection], table: TomlTable, old: dict[str, Any], new: object) -> None:
    wanted, usual = entries(new), defaults(new)
    for key, value in wanted.items():
        node = table.children.get(key)
        if node is not None and old.get(key) != value:
            is_usual = value == usual.get(key) and (value is None or not _has_comment(node))
            if is_usual or not _merge(sections, node, old.get(key), value):
                if value != usual.get(key):
                    _add(sections, table, key, new)
                _remove(node)
        elif node is None and value != usual.get(key):
            _add(sections, table, key, new)
    for key in table.children.keys() - wanted.keys():
        _remove(table.children[key])


def _merge(sections: list[TomlSection], node: Node, old: Any, new: Any) -> bool:
    """False if the new value cannot be spelled the way that the old one is."""
    if isinstance(node, Line):
        node.value.text = changed_text(node.value, old, new, may_wrap=True)
    elif isinstance(node, list) and new:
        _merge_list(sections, node, old, new)
    elif isinstance(node, TomlTable) and type(old) is type(new) and (node.has_heading or stated(new)):
        _merge_table(sections, node, entries(old), new)
    else:
        return False
    return True


def _merge_list(
    sections: list[TomlSection], tables: list[TomlTable], old: Sequence[object], new: Sequence[object]
) -> None:
    before, found = tables.copy(), origins(old, new)
    at = _places(sections, before[0])[0]
    tables.clear()
    for index, item in zip(found, new, strict=True):
        if index is None:
            table = _new_table(before[0].keys, item, is_listed=True)
            sections[at:at] = _sections(table)
        else:
            table = before[index]
            if (places := _places(sections, table))[0] < at:
                moved = [sections.pop(place) for place in reversed(places)][::-1]
                at -= len(moved)
                sections[at:at] = moved
                _set_apart(moved[0])
            if old[index] != item:
                _merge_table(sections, table, entries(old[index]), item)
        tables.append(table)
        at = _places(sections, table)[-1] + 1
    for index in set(range(len(before))) - set(found):
        _remove(before[index])


def _add(sections: list[TomlSection], table: TomlTable, key: str, owner: object) -> None:
    if not table.dotted and _wants_heading(table, key, owner):
        node = _new_node((*table.keys, key), entries(owner)[key])
        at = _place_for_heading(sections, table, key, owner)
        sections[at:at] = _sections(node)
    else:
        if table.section is None:
            at = _places(sections, table)[0]
            table.section = TomlSection("\n", f"[{key_text(*table.keys)}]\n")
            _set_apart(sections[at])
            sections.insert(at, table.section)
        node = _new_line((*table.dotted, key), entries(owner)[key])
        table.section.lines.insert(_place_for_line(table, table.section.lines, key, owner), node)
    table.children[key] = node


def _wants_heading(table: TomlTable, key: str, owner: object) -> bool:
    value = entries(owner)[key]
    if not is_table(value):
        return isinstance(value, tuple) and any(is_table(v) and not hasattr(v, "is_inline") for v in value)
    is_short = len(value_text(value)) <= LONGEST_INLINE_CHARS and not hasattr(value, "has_heading")
    return not (isinstance(owner, dict) and is_short and table.section)


def _place_for_heading(sections: list[TomlSection], table: TomlTable, key: str, owner: object) -> int:
    """Before the next named entry that has a heading, so that names are read back in their order."""
    keys = list(owner) if isinstance(owner, dict) else [key]
    later = [table.children[other] for other in keys[keys.index(key) + 1 :] if other in table.children]
    headed = {section for node in later for section in _sections(node)}
    for at, section in enumerate(sections):
        if section in headed:
            _set_apart(section)
            return at
    # A list's entry keeps its tables before the next entry, so they follow whatever it has already.
    return _places(sections, table)[-1] + 1


def _place_for_line(table: TomlTable, lines: list[Line], key: str, owner: object) -> int:
    """After the entries that come before it in the document."""
    keys = list(entries(owner))
    earlier = [table.children[other] for other in keys[: keys.index(key)] if other in table.children]
    before, own = {piece for node in earlier for piece in pieces(node)}, set(pieces(table))
    first = next((at for at, line in enumerate(lines) if line in own), 0)
    return max((at + 1 for at, line in enumerate(lines) if line in before), default=first)


def _new_line(keys: Keys, value: object) -> Line:
    return Line("", f"{key_text(*keys)} = ", Value(0, wrapped_text(value)))


def _new_node(keys: Keys, value: Any) -> Node:
    if is_table(value):
        return _new_table(keys, value, is_listed=False)
    return [_new_table(keys, item, is_listed=True) for item in value]


def _new_table(keys: Keys, value: object, is_listed: bool) -> TomlTable:
    heading = f"[{key_text(*keys)}]"
    section = TomlSection("\n", f"[{heading}]\n" if is_listed else f"{heading}\n")
    table = TomlTable(0, keys, section)
    for key, item in stated(value).items():
        if _wants_heading(table, key, value):
            table.children[key] = _new_node((*keys, key), item)
        else:
            table.children[key] = line = _new_line((key,), item)
            section.lines.append(line)
    return table


def _sections(node: Node) -> list[TomlSection]:
    return [piece for piece in pieces(node) if isinstance(piece, TomlSection)]


def _places(sections: list[TomlSection], table: TomlTable) -> list[int]:
    own = set(_sections(table))
    return [at for at, section in enumerate(sections) if section in own]


def _set_apart(section: TomlSection) -> None:
    section.above = "\n" + section.above.lstrip("\n")


def _has_comment(node: Node) -> bool:
    return any(
        "#" in piece.above + (piece.value.text + piece.tail if isinstance(piece, Line) else piece.heading)
        for piece in pieces(node)
    )


def _remove(node: Node) -> None:
    """Comments on lines of their own stay, since they may be about what follows too."""
    for piece in pieces(node):
        piece.above = piece.above.rstrip() + "\n" if "#" in piece.above else ""
        if isinstance(piece, Line):
            piece.lead = piece.value.text = piece.tail = ""
        else:
            piece.heading = ""
