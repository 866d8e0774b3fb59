"""The values that CSS works out from those that are written."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import count
from typing import Any

import tinycss2

_MOST_TOKENS = 2000  # In one value, with its variables filled in.
_WORKED_OUT = re.compile(r"(var|light-dark)\(", re.IGNORECASE)


def worked_out(value: str, style: Mapping[str, str]) -> str | None:
    """With each `var()` and `light-dark()` filled in. None if a variable has no value, or holds itself."""
    if not _WORKED_OUT.search(value):
        return value
    spent, is_dark = count(), style.get("color-scheme", "").removeprefix("only ") == "dark"

    def filled(tokens: Iterable[Any]) -> str:
        return "".join(map(spelled, tokens)).strip()

    def spelled(token: Any) -> str:
        if next(spent) > _MOST_TOKENS:
            raise LookupError
        if token.type != "function":
            return str(token.serialize())
        comma = next((at for at, each in enumerate(token.arguments) if each == ","), len(token.arguments))
        first, rest = token.arguments[:comma], token.arguments[comma + 1 :]
        if token.lower_name == "light-dark":
            return filled(rest if is_dark else first)
        if token.lower_name != "var":
            return f"{token.name}({filled(token.arguments)})"
        if (name := filled(first)) in style or comma == len(token.arguments):
            return filled(tinycss2.parse_component_value_list(style[name]))
        return filled(rest)

    with suppress(LookupError, RecursionError):
        return filled(tinycss2.parse_component_value_list(value))
    return None
