"""Small settings of this computer, as JSON files. A failure to read or write one is ignored."""

from contextlib import suppress
from typing import TypeVar

import msgspec

from marotte.files import replacing
from marotte.places import state_folder

Value = TypeVar("Value")


def recall(name: str, default: Value, kind: type[Value]) -> Value:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode((state_folder() / f"{name}.json").read_bytes(), type=kind)
    return default


def remember(name: str, value: object) -> None:
    with suppress(OSError), replacing(state_folder() / f"{name}.json") as partial:
        partial.write_bytes(msgspec.json.encode(value))
