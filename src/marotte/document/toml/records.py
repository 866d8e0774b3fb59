"""A document's parts as tables of entries, and which parts of two versions are the same part."""

import dataclasses
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import Any

import msgspec

from marotte.kinds.open_record import OpenRecord
from marotte.kinds.records import field_defaults


def is_table(value: object) -> bool:
    return isinstance(value, dict | msgspec.Struct) or dataclasses.is_dataclass(value)


def entries(value: Any) -> dict[str, Any]:
    if isinstance(value, msgspec.Struct):
        config = value.__struct_config__
        return ({config.tag_field: config.tag} if config.tag_field else {}) | msgspec.structs.asdict(value)
    return value if isinstance(value, dict) else vars(value)


def defaults(value: Any) -> dict[str, Any]:
    if isinstance(value, dict):
        return {}
    implied = {value.kind_key: value.implied_kind} if isinstance(value, OpenRecord) else {}
    return field_defaults(value) | implied


def stated(value: Any) -> dict[str, Any]:
    """The entries that a file cannot leave out."""
    usual = defaults(value)
    return {key: item for key, item in entries(value).items() if usual.get(key) != item}


def origins(old: Sequence[object], new: Sequence[object]) -> list[int | None]:
    """For each of `new`, the index in `old` of its equal, or else of what it was most likely made from."""
    by_text: defaultdict[str, deque[int]] = defaultdict(deque)
    for index, item in enumerate(old):
        by_text[repr(item)].append(index)
    found = [same.popleft() if (same := by_text[repr(item)]) else None for item in new]
    left = {index: _traits(old[index]) for same in by_text.values() for index in same}
    wanting = {place: _traits(item) for place, item in enumerate(new) if found[place] is None}
    likeness = (
        (-shared, abs(place - index), place, index)
        for place, traits in wanting.items()
        for index, others in left.items()
        if (shared := len(traits & others)) or (place == index and len(old) == len(new))
    )
    for _, _, place, index in sorted(likeness):
        if found[place] is None and left.pop(index, None) is not None:
            found[place] = index
    return found


def _traits(item: object) -> set[str]:
    return set(map(repr, stated(item).items())) if is_table(item) else set()
