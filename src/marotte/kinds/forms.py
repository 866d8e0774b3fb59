"""A record's described fields as a form, which the studio paints without knowing the kind."""

from collections import defaultdict
from math import isfinite
from typing import Any, cast

from msgspec import Struct

from marotte.kinds.records import field_defaults
from marotte.kinds.settings import DescribedField, described_fields

SettingValue = float | str | bool | None

_UNIT_SUFFIXES = ("_s", "_m", "_px", "_hz", "_deg", "_us", "_ms")


class _FormField(Struct):
    name: str
    label: str
    help: str


class NumberField(_FormField, tag="number"):
    value: float | None  # None leaves it to the kind.
    default: float | None
    minimum: float | None
    maximum: float | None
    unit: str
    is_whole: bool


class ColorField(_FormField, tag="color"):
    value: str  # #rrggbb
    default: str


class ChoiceField(_FormField, tag="choice"):
    value: str
    default: str
    options: list[tuple[str, str]]  # Each value and its label.


class SwitchField(_FormField, tag="switch"):
    value: bool
    default: bool


class TextField(_FormField, tag="text"):
    value: str
    default: str


FormField = NumberField | ColorField | ChoiceField | SwitchField | TextField


class FormSection(Struct):
    title: str
    fields: list[FormField]


def form_of(record: object, reset_to: object = None) -> list[FormSection]:
    """A field is reset to its value in `reset_to`, or else to its default."""
    sections = defaultdict(list)
    usual = field_defaults(record)
    for name, field in described_fields(cast(type, type(record))).items():
        if field.scalar and field.setting.in_form:
            value = getattr(record, name)
            default = usual.get(name, value) if reset_to is None else getattr(reset_to, name)
            sections[field.setting.section or "Settings"].append(_form_field(field, value, default))
    return [FormSection(*section) for section in sections.items()]


def label_of(name: str) -> str:
    return name.replace("_", " ").replace("color", "colour").capitalize()


def _form_field(field: DescribedField, value: Any, default: Any) -> FormField:
    setting = field.setting
    name = field.name.rpartition("_")[0] if field.name.endswith(_UNIT_SUFFIXES) else field.name
    head = field.name, setting.label or label_of(name), setting.text
    if field.scalar in (float, int):
        low, high = (end if isfinite(end) else None for end in (setting.minimum, setting.maximum))
        return NumberField(*head, value, default, low, high, setting.unit, field.scalar is int)
    if field.scalar is bool:
        return SwitchField(*head, bool(value), bool(default))
    if field.choices:
        options = [(choice, setting.options.get(choice) or label_of(choice)) for choice in field.choices]
        return ChoiceField(*head, value or "", default or "", options)
    return (ColorField if setting.is_color else TextField)(*head, value or "", default or "")


def form_fields(record: object) -> list[FormField]:
    """The fields of `form_of`, without their sections."""
    return [field for section in form_of(record) for field in section.fields]
