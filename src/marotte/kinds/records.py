"""Records whose class is chosen by a registry, and how they are read from plain values."""

import dataclasses
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, ClassVar, TypeVar, cast

import msgspec

from marotte.errors import require, suggest
from marotte.kinds.open_record import OpenRecord, UnavailableRecord
from marotte.kinds.settings import check_settings, described_fields


class _Tag:
    def __get__(self, _: object, owner: type[msgspec.Struct]) -> str:
        return str(owner.__struct_config__.tag)


class Settings(msgspec.Struct, frozen=True, tag_field="kind", forbid_unknown_fields=True):
    """A kind's settings, as a show stores them. A subclass gives the kind's name as its `tag`."""

    kind: ClassVar[_Tag] = _Tag()

    def __post_init__(self) -> None:
        """A subclass with rules of its own calls this first. Raises ValueError."""
        check_settings(self)


Record = TypeVar("Record", bound=Settings)


def with_options(kind: type[Record], options: Mapping[str, object]) -> Record:
    """Numbers and switches may come as text, as from a command line. Raises ValueError."""
    fields, values = described_fields(cast(type, kind)), {}
    for name, value in options.items():
        require(name in fields, f"'{kind.kind}' has no option '{name:.60}'. {suggest(name, fields)}")
        with suppress(msgspec.ValidationError):  # The field's own check then says what it must be.
            value = msgspec.convert(value, fields[name].scalar, strict=False)
        values[name] = fields[name].checked(value)
    return kind(**values)


def field_defaults(record: Any) -> dict[str, Any]:
    """Of a Struct or a dataclass. A required field is left out."""
    is_struct = isinstance(record, msgspec.Struct)
    fields: Any = msgspec.structs.fields(record) if is_struct else dataclasses.fields(record)
    found = {f.name: f.default_factory() if callable(f.default_factory) else f.default for f in fields}
    return {
        name: each for name, each in found.items() if each not in (msgspec.NODEFAULT, dataclasses.MISSING)
    }


def decode_open_record(base: type, plain: object) -> Any:
    """msgspec's `dec_hook` for a field whose type is a subclass of `OpenRecord`."""
    if not issubclass(base, OpenRecord):
        raise NotImplementedError(base)
    if isinstance(plain, base):
        return plain
    if not isinstance(plain, Mapping):
        raise TypeError(f"Expected `object`, got `{type(plain).__name__}`")
    if issubclass(kind := base.class_for(plain), UnavailableRecord):
        return kind(plain)
    try:
        return msgspec.convert(kind.own_values(plain), kind, strict=False, dec_hook=decode_open_record)
    except msgspec.ValidationError as error:
        # The outer decoding then has the broken rule as its cause, as it has for any other record.
        raise error.__cause__ if isinstance(error.__cause__, ValueError) else TypeError(error) from None
