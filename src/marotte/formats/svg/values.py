"""The values that CSS works out from those that are written."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import count
from typing import Any

import tinycss2

from marotte.formats.svg.calculation import SUMS, calculated, units_of
from marotte.formats.svg.geometry import MAX_SUM_CHARS

_MOST_TOKENS = 2000  # In one value, with its variables filled in.
_MOST_CHARS = 20_000  # In one value that has sums or relative units.
_MATHS = frozenset({
    *SUMS, "abs", "acos", "asin", "atan", "atan2", "cos", "exp", "hypot", "log", "mod", "pow", "rem", "round",
    "sign", "sin", "sqrt", "tan",
})  # fmt: skip
_COMPUTED = re.compile(
    rf"\b({'|'.join(_MATHS)})\(|\d(r?(em|ex|ch|lh|ic|cap)|([sld]?v|cq)([whib]|min|max))\b", re.IGNORECASE
)
_WORKED_OUT = re.compile(r"(var|light-dark)\(", re.IGNORECASE)


def with_variables(value: str, style: Mapping[str, str]) -> str | None:
    """With each `var()` and `light-dark()` filled in. None if a variable has no value, or holds itself."""
    if not _WORKED_OUT.search(value):
        return value
    spent, is_dark = count(), style.get("color-scheme", "").removeprefix("only ") == "dark"

    def filled(tokens: Iterable[Any]) -> str:
        return "".join(map(text_of, tokens)).strip()

    def text_of(token: Any) -> str:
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


@lru_cache(maxsize=4096)
def computed(value: str, em: float, rem: float, screen: complex) -> str | None:
    """With relative lengths in pixels and `calc()` evaluated. None if one cannot be.

    A sum of percentages and lengths is left as it is, for the caller that knows what 100% is.
    """
    if not _COMPUTED.search(value):
        return value
    units = units_of(em, None, rem, screen)

    def text_of(token: Any) -> str:
        if token.type == "dimension":
            return "{}{}".format(*calculated(token, units))
        if token.type == "() block":
            return f"({''.join(map(text_of, token.content))})"
        if token.type != "function":
            return str(token.serialize())
        if token.lower_name in _MATHS:
            with suppress(ValueError):
                return "{}{}".format(*calculated(token, units))
            calculated(token, units_of(em, 100, rem, screen))  # Raises unless only that mix was wrong.
        text = f"{token.name}({''.join(map(text_of, token.arguments))})"
        if token.lower_name in _MATHS and len(text) > MAX_SUM_CHARS:
            raise ValueError
        return text

    if len(value) <= _MOST_CHARS:
        with suppress(ValueError, RecursionError):
            return "".join(map(text_of, tinycss2.parse_component_value_list(value, True)))
    return None
