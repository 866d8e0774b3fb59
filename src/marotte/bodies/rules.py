"""The rule for the names of a body's parts."""

import re

from marotte.errors import require


def require_name(key: str, name: str) -> None:
    require(
        bool(re.fullmatch(r"\w[\w -]{0,59}", name)) and name == name.strip(),
        f"{key} has 1 to 60 letters, digits, spaces and hyphens, so not {name[:70]!r}",
    )
