"""What the Live Link Face app sends over UDP in its ARKit mode. All numbers are big-endian."""

import math
import struct

from marotte.formats.faces.arkit import ARKIT_SHAPES, Reading
from marotte.formats.faces.livelink_csv import HEAD_SIGNS

LIVELINK_PORT = 11111

_VERSION = b"\x06"
_LENGTH = struct.Struct(">I")
_TIME_BYTES = 16  # The frame, the sub-frame, and the rate as a fraction.
_COUNT = 61  # The shapes, then three angles each for the head and both eyes.
_VALUES = struct.Struct(f">B{_COUNT}f")


def read_livelink(packet: bytes) -> Reading | None:
    """None if the phone sees no face. Raises ValueError."""
    if not packet.startswith(_VERSION):
        raise ValueError("a packet that is not of the app's ARKit mode")
    at = len(_VERSION)
    for _ in ("device", "subject"):
        if len(packet) >= at + _LENGTH.size:
            at += _LENGTH.unpack_from(packet, at)[0]
        at += _LENGTH.size
    if at > len(packet):
        raise ValueError("a packet that ends within its names")
    body = packet[at + _TIME_BYTES :]
    if body in (b"", b"\0"):
        return None
    if len(body) != _VALUES.size or body[0] != _COUNT:
        raise ValueError(f"a packet without {_COUNT} values")
    _, *values = _VALUES.unpack(body)
    if not all(map(math.isfinite, values)):
        raise ValueError("a number that is not finite")
    weights = {name: min(max(value, 0.0), 1.0) for name, value in zip(ARKIT_SHAPES, values, strict=False)}
    angles = zip(HEAD_SIGNS.items(), values[len(ARKIT_SHAPES) :], strict=False)
    return weights | {name: sign * math.degrees(radians) for (name, sign), radians in angles}
