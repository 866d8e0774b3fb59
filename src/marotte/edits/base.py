"""What every edit has."""

import re
from dataclasses import replace
from typing import Any, TypeVar

import msgspec

from marotte.document.library import Library
from marotte.document.show import Show

Part = TypeVar("Part", bound=Any)


def _spaced(class_name: str) -> str:
    return re.sub(r"(?<!^)([A-Z])", r" \1", class_name).lower()


class Edit(
    msgspec.Struct,
    frozen=True,
    forbid_unknown_fields=True,
    tag_field="edit",
    tag=lambda name: _spaced(name).replace(" ", "_"),
):
    def apply(self, show: Show, library: Library) -> Show:
        """Raises MarotteError, or ValueError with the rule that a value broke."""
        raise NotImplementedError

    @property
    def label(self) -> str:
        """What Undo calls it."""
        return _spaced(type(self).__name__)


def changed(part: Part, **values: object) -> Part:
    """`part` with those of the values that are not None."""
    return replace(part, **{key: value for key, value in values.items() if value is not None})
