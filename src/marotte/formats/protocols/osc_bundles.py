"""OSC bundles that are laid out once, so that each frame only fills in the numbers."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pythonosc.parsing import osc_types

from marotte.formats.protocols.osc import BUNDLE_MARK

_MAX_BUNDLE_BYTES = 1400
_BUNDLE_HEAD = BUNDLE_MARK + osc_types.write_date(osc_types.IMMEDIATELY)


class MessageTemplate(NamedTuple):
    """A message whose arguments are some that never change, and then floats."""

    address: str
    floats: int = 1
    fixed: tuple[str | int, ...] = ()


class Bundles:
    def __init__(self, blanks: Iterable[MessageTemplate]) -> None:
        data, starts, slots = bytearray(), list[int](), list[int]()
        for blank in blanks:
            message = _written(blank)
            if not starts or len(data) - starts[-1] + 4 + len(message) >= _MAX_BUNDLE_BYTES:
                starts.append(len(data))
                data += _BUNDLE_HEAD
            data += osc_types.write_int(len(message)) + message
            slots += range(len(data) // 4 - blank.floats, len(data) // 4)
        self._words, self._slots = np.frombuffer(data, ">f4"), np.array(slots, np.intp)
        self._bundles = [
            memoryview(data)[a:b] for a, b in zip(starts, [*starts[1:], len(data)], strict=False)
        ]

    def filled(self, numbers: NDArray[np.floating]) -> list[memoryview]:
        """With all the messages' floats, in order. They are good until the next call."""
        self._words[self._slots] = numbers
        return self._bundles


def _written(blank: MessageTemplate) -> bytes:
    tags = "".join("s" if isinstance(fixed, str) else "i" for fixed in blank.fixed) + "f" * blank.floats
    parts = (
        osc_types.write_string(part) if isinstance(part, str) else osc_types.write_int(part)
        for part in (blank.address, f",{tags}", *blank.fixed)
    )
    return b"".join(parts) + bytes(4 * blank.floats)
