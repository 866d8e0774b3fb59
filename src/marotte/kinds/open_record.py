"""The base of a protocol whose values are stored or sent. It needs no library, so motion/ may use it."""

from collections.abc import Mapping
from typing import Any, ClassVar

from marotte.kinds.registry import Registry


class OpenRecord:
    """A field of such a type holds any registered kind. The protocol itself must not be a record."""

    __slots__ = ()
    registry: ClassVar[Registry[Any]]
    kind_key: ClassVar[str] = "kind"  # The key that names the kind.

    @classmethod
    def class_for(cls, table: Mapping[str, object]) -> type[Any]:
        """The record class for these stored values. Raises UnavailableKind, or another ValueError."""
        if not isinstance(name := table.get(cls.kind_key), str):
            names = ", ".join(cls.registry)
            raise ValueError(f"the key '{cls.kind_key}' is missing. Add it, with one of: {names}")
        return cls.registry[name]
