"""Edits and other requests, from the plain values that a program gives."""

from typing import Any

import msgspec

from marotte.errors import MarotteError


def from_plain(plain: object, kind: Any) -> Any:
    """Numbers may come as text, which is how JSON carries infinity."""
    try:
        return msgspec.convert(plain, kind, strict=False)
    except msgspec.ValidationError as error:
        if isinstance(error.__cause__, ValueError):  # A value broke one of a document's own rules.
            raise MarotteError(f"That is not allowed: {error.__cause__}.") from None
        raise MarotteError(f"That was not understood: {error}.") from None
