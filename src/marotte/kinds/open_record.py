"""The base of a protocol whose values are stored or sent. It needs no library, so motion/ may use it."""

from collections.abc import Mapping
from typing import Any, ClassVar

from marotte.kinds.registry import Registry


class OpenRecord:
    """A field of such a type holds any registered kind. The protocol itself must not be a record."""

    __slots__ = ()
    kind: Any  # Its name in the registry. `Settings` supplies it.
    registry: ClassVar[Registry[Any]]
    kind_key: ClassVar[str] = "kind"  # The key that names the kind.
    implied_kind: ClassVar[str] = ""  # Of a table without that key, where the file format allows one.

    @classmethod
    def class_for(cls, table: Mapping[str, object]) -> type[Any]:
        """The record class for these stored values. Raises UnavailableKind, or another ValueError."""
        if not isinstance(name := table.get(cls.kind_key, cls.implied_kind or None), str):
            names = ", ".join(cls.registry)
            raise ValueError(f"the key '{cls.kind_key}' is missing. Add it, with one of: {names}")
        return cls.registry[name]

    @classmethod
    def own_values(cls, table: Mapping[str, Any]) -> Mapping[str, Any]:
        """Asked of the record class: the part of the table that it is made from. Raises InnerFault."""
        return table


class UnavailableRecord(dict[str, Any]):
    """Stands in for a record whose kind is unavailable. It is the stored table, and is saved unchanged.

    A protocol opts in by returning a subclass of both this and itself from `class_for`.
    """

    def __init__(self, table: Mapping[str, Any]) -> None:
        super().__init__({key: _with_tuples(value) for key, value in table.items()})


def _with_tuples(value: object) -> object:
    if isinstance(value, list | tuple):
        return tuple(map(_with_tuples, value))
    return {key: _with_tuples(item) for key, item in value.items()} if isinstance(value, dict) else value
