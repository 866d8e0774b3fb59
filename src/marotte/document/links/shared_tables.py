"""How the table of a link or a port is read when its kind is missing, or it has another kind's key."""

from collections.abc import Mapping
from dataclasses import fields
from difflib import get_close_matches
from typing import Any

from marotte.errors import InnerFault, suggest
from marotte.kinds.records import field_defaults
from marotte.kinds.registry import Registry, UnavailableKind


def class_or_stand_in(registry: Registry[Any], name: str, stand_in: type) -> type[Any]:
    """`stand_in` if a plug-in may be missing or has failed. Raises UnavailableKind for a misspelling."""
    try:
        return registry[name]
    except UnavailableKind:
        if not name or registry.is_misspelling(name):
            raise
        return stand_in


def why_unavailable(registry: Registry[Any], name: str) -> str:
    try:
        registry[name]
    except UnavailableKind as error:
        if error.is_installed:
            return str(error)
        guess = "".join(
            f"Did you mean '{alike}'? " for alike in get_close_matches(name[:100], [*registry], 1)
        )
        return f"there is no kind of {registry.noun} '{name:.60}'. {guess}If a plug-in gives it, install that"
    return ""


def values_of_kind(kind: Any, table: Mapping[str, Any]) -> dict[str, Any]:
    """Leaves out another kind's key that has its default. Raises InnerFault for any other unknown key."""
    own = [field.name for field in fields(kind)]
    for key in (key for key in table if key not in own):
        owners = {name: field_defaults(other) for name, other in kind.registry.own().items()}
        defaults = {name: each[key] for name, each in owners.items() if key in each}
        if not defaults:
            raise InnerFault((key,), f"there is no key '{key[:60]}'. {suggest(key, own)}")
        if (() if table[key] == [] else table[key]) not in defaults.values():
            named = "' or '".join(defaults)
            problem = f"{key} is only for a {kind.registry.noun} of the kind '{named}'"
            raise InnerFault((key,), kind.misplaced_keys.get(key, problem))
    return {key: value for key, value in table.items() if key in own}
