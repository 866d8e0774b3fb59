"""What the phone apps send, made from a real Live Link Face take."""

import csv
import math
import re
import struct

from samples import sample

from marotte.formats.faces.arkit import ARKIT_SHAPES


def take():
    """Its columns are in the order of the app's packets."""
    with sample("livelink/alex_rom_3.csv").open(newline="") as file:
        _, *rows = csv.reader(file)
    return [dict(zip(ARKIT_SHAPES, map(float, row[2:]), strict=False)) for row in rows]


def livelink(weights, head_degrees=(0, 0, 0)):
    """The head is the app's yaw, pitch and roll. With no weights, there is no face."""
    names = b"".join(struct.pack(">i", len(text)) + text for text in (b"0" * 36, "Zoë".encode()))
    start = b"\x06" + names + struct.pack(">ifii", 7, 0.5, 60, 1)
    if weights is None:
        return start
    values = [weights.get(name, 0) for name in ARKIT_SHAPES] + [*map(math.radians, head_degrees)] + [0] * 6
    return start + struct.pack(">B61f", 61, *values)


def ifacialmocap(weights, head="0,0,0", mark="&"):
    """The app names each side as it is in a mirror."""
    weights = {
        name.replace("Left", "Right") if "Left" in name else name.replace("Right", "Left"): value
        for name, value in weights.items()
    }
    fields = [
        re.sub(r"^(?!(?:jaw|mouth)[LR][a-z]+$)(\w+?)(?:(L)eft|(R)ight)$", r"\1_\2\3", name)
        + f"{mark}{round(value * 100)}"
        for name, value in weights.items()
    ]
    return "|".join(
        [*fields, f"=head#{head},0.01,-0.1,-0.6", "rightEye#6,-2,0", "leftEye#6,1,0", ""]
    ).encode()
