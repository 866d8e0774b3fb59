"""Describes the fields of a kind's record. Its checks, its reference and its form all come from that."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from math import inf, isfinite
from types import NoneType, UnionType
from typing import Annotated, Literal, Union, cast, get_args, get_origin, get_type_hints

from marotte.errors import require, suggest


@dataclass(frozen=True)
class Setting:
    """Describes a field, as in `reach_m: Annotated[float, Setting("How far it reaches.", 0, 2, "m")]`."""

    text: str  # One sentence, for users.
    minimum: float = -inf
    maximum: float = inf
    unit: str = ""
    label: str = ""  # In a form. By default, made from the field's name.
    section: str = ""  # The heading in a form.
    options: Mapping[str, str] = field(default_factory=dict, hash=False)  # Text's values, and their labels.
    is_color: bool = False  # The text is #rrggbb.
    in_form: bool = True  # A field that is not a number, a switch, a choice or text is never in one.


@dataclass(frozen=True)
class DescribedField:
    name: str
    setting: Setting
    scalar: type | None  # float, int, bool or str. None for a list, a table or a record.
    choices: tuple[str, ...]
    is_optional: bool  # None is allowed.

    def check(self, value: object) -> None:
        """Raises ValueError, whose message begins with the field's name."""
        if self.scalar is None or (value is None and self.is_optional):
            return
        if self.choices:
            if value not in self.choices:
                raise ValueError(
                    f"{self.name} cannot be '{value!s:.60}'. {suggest(str(value), self.choices)}"
                )
        elif self.setting.is_color:
            require_color(self.name, str(value))
        elif self.scalar in (bool, str):
            wanted = "true or false" if self.scalar is bool else "text"
            require(isinstance(value, self.scalar), f"{self.name} must be {wanted}")
        elif not self._is_in_range(value):
            noun = "a whole number" if self.scalar is int else "a number"
            raise ValueError(f"{self.name} must be {noun} {range_text(self.setting)}".strip())

    def checked(self, value: object) -> object:
        """A value from a form or from JSON, where 2 and 2.0 are alike, as the field's own type."""
        if self.scalar is int and isinstance(value, float) and value.is_integer():
            value = int(value)
        self.check(value)
        return float(value) if self.scalar is float and isinstance(value, int) else value

    def _is_in_range(self, value: object) -> bool:
        if isinstance(value, bool) or not isinstance(value, int | float):
            return False
        if isinstance(value, float) and (self.scalar is int or not isfinite(value)):
            return False
        return self.setting.minimum <= value <= self.setting.maximum


def range_text(setting: Setting) -> str:
    """Such as "from 0 to 2", or nothing for a number with no ends."""
    low, high = (f"{end:,.10g}" if isfinite(end) else "" for end in (setting.minimum, setting.maximum))
    return " ".join(filter(None, (low and f"from {low}", high and f"{'to' if low else 'up to'} {high}")))


def require_color(key: str, color: str, example: str = "#d9534f") -> None:
    require(bool(re.fullmatch("#[0-9a-fA-F]{6}", color)), f'{key} is a colour such as "{example}"')


@cache
def described_fields(record_class: type) -> dict[str, DescribedField]:
    """Those of a Struct's or a dataclass's fields that are annotated with a `Setting`, in their order."""
    found = {}
    for name, hint in get_type_hints(record_class, include_extras=True).items():
        held, *notes = get_args(hint) if get_origin(hint) is Annotated else (hint,)
        if setting := next((note for note in notes if isinstance(note, Setting)), None):
            members = get_args(held) if get_origin(held) in (Union, UnionType) else (held,)
            first, *others = (member for member in members if member is not NoneType)
            choices = get_args(first) if get_origin(first) is Literal else (*setting.options,)
            scalar = str if choices else first if first in (float, int, bool, str) and not others else None
            found[name] = DescribedField(name, setting, scalar, choices, NoneType in members)
    return found


def check_settings(record: object) -> None:
    """Raises ValueError for the first described field whose value is of the wrong type or out of range."""
    for name, described in described_fields(cast(type, type(record))).items():
        described.check(getattr(record, name))
