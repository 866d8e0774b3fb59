"""iFacialMocap's text over UDP: `jawOpen-37|…|=head#1.5,-2,0,…|`, with `&` for `-` in version 2.

It passes on ARKit's own values, which are those of the face in a mirror: `eyeBlink_L` is the right eye.
"""

import math
import re

from marotte.formats.faces.arkit import ARKIT_SHAPES, Reading, mirrored

IFACIALMOCAP_PORT = 49983
GREETING = b"iFacialMocap_sahuasouryya9218sauhuiayeta91555dy3719|sendDataVersion=v2"

_WEIGHT = re.compile(r"(\w+)[-&](.+)")
_SHAPES = {name: name for name in ARKIT_SHAPES} | {
    re.sub(r"(L)eft$|(R)ight$", r"_\1\2", name): name for name in ARKIT_SHAPES
}
# The app's rotations are right-handed about that face's left, up and forward, as its eyes' angles show.
# The head's were not checked against a phone.
_HEAD_SIGNS = {"headPitch": -1, "headYaw": 1, "headRoll": -1}


def read_ifacialmocap(packet: bytes) -> Reading | None:
    """One packet's values, with left as the performer's own. None if the phone sees no face.

    Unknown fields are ignored. Raises ValueError.
    """
    reading: Reading = {}
    for field in map(str.strip, packet.decode("ascii", "replace").split("|")):
        label, _, numbers = field.partition("#")
        if label.removeprefix("=") == "head":
            if len(angles := numbers.split(",")) < len(_HEAD_SIGNS):
                raise ValueError("a head without three angles")
            for (name, sign), text in zip(_HEAD_SIGNS.items(), angles, strict=False):
                reading[name] = sign * _number(text)
        elif weight := _WEIGHT.fullmatch(field):
            if weight.groups() == ("trackingStatus", "0"):
                return None
            if weight[1] in _SHAPES:
                reading[_SHAPES[weight[1]]] = min(max(_number(weight[2]) / 100, 0.0), 1.0)
    if not reading:
        raise ValueError("a packet with no face shape in it")
    return mirrored(reading)


def _number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError("a value that is no finite number")
    return number
