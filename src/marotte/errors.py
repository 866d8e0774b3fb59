"""The one exception that users see, and the wording of refusals."""

import errno
import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import TypeVar

Part = TypeVar("Part")

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# An OSError does not say whether it came from a read or a write, so each remedy suits both.
_REMEDIES = {
    **dict.fromkeys((errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.ENAMETOOLONG), "Check the name."),
    **dict.fromkeys((errno.EACCES, errno.EPERM), "Check its permissions, and its folder's."),
    **dict.fromkeys(NO_ROOM, "Make room on the disk, or use another."),
    errno.EROFS: "Choose a place where you may write.",
}


class MarotteError(Exception):
    """Bad input or a refused request. The message names the cause, the place and the remedy."""


class MarotteWarning(UserWarning):
    """The work goes on, but its result lacks something. The message says what, and the remedy."""


class InnerFault(ValueError):
    """A broken rule in a nested part of a document. `keys` is the path to that part."""

    def __init__(self, keys: tuple[str, ...], problem: str) -> None:
        super().__init__(problem)
        self.keys = keys


def require(holds: bool, rule: str) -> None:
    """Raises ValueError(rule) unless `holds`. The reader of the file or the edit adds the place."""
    if not holds:
        raise ValueError(rule)


def suggest(wrong: str, valid: Iterable[str]) -> str:
    """A sentence that offers the valid name nearest to `wrong`, or else some of the valid names."""
    by_folded = {name.casefold(): name for name in valid}
    if nearest := get_close_matches(wrong[:100].casefold(), by_folded, n=1, cutoff=0.6):
        return f"Did you mean '{by_folded[nearest[0]]}'?"
    names = list(by_folded.values())
    if not names:
        return "There are none to choose from."
    return f"Choose from: {', '.join(names[:12])}{', …' if len(names) > 12 else '.'}"


def require_known(kind: str, name: str, names: Mapping[str, Part]) -> Part:
    if name not in names:
        raise MarotteError(f"There is no {kind} '{name}'. {suggest(name, names)}")
    return names[name]


def as_sentence(rule: Exception) -> str:
    return str(rule) if str(rule).endswith((".", "?", "…")) else f"{rule}."


def explained(error: MarotteError | OSError) -> str:
    """The message for the user, with control characters escaped, since it may quote a file."""
    message = str(error)
    if isinstance(error, OSError) and error.strerror:
        place = f"{error.filename}: " if error.filename else ""
        remedy = _REMEDIES.get(error.errno or 0, "Check the name and the disk.")
        message = f"{place}{error.strerror}. {remedy}"
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], message)
