"""Writes a face's motion as the Live Link Face app writes a take."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from marotte.files import replacing
from marotte.formats.faces.arkit import ARKIT_SHAPES, FACE_VALUES, OPPOSITES
from marotte.formats.faces.livelink_csv import HEAD_SIGNS, MISLABELLED, TIMECODE_RATES_HZ
from marotte.motion.channel import Floats, Samples

LIVELINK_ENDING = ".livelink.csv"

_RADIANS_A_LOOK = 0.6  # As in the app's own takes.


def write_livelink_csv(path: Path, blocks: Iterable[tuple[Floats, Samples]]) -> None:
    """Each block has times, and a row of FACE_VALUES for each. Timecodes count 60 frames a second."""
    names = [name[0].upper() + name[1:] for name in _columns(np.zeros((0, len(FACE_VALUES)), np.float32))]
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        file.write(f"Timecode,BlendShapeCount,{','.join(names)}\n")
        for times_s, values in blocks:
            for time_s, row in zip(
                times_s.tolist(), np.array([*_columns(values).values()]).T.tolist(), strict=True
            ):
                file.write(f"{_timecode(time_s)},{len(names)},{','.join(f'{value:z.7f}' for value in row)}\n")


def _columns(values: Samples) -> dict[str, Floats]:
    own = dict(zip(FACE_VALUES, values.T.astype(float), strict=True))
    columns = {OPPOSITES[name] if name in MISLABELLED else name: own[name] for name in ARKIT_SHAPES}
    columns |= {name: np.radians(own[name]) * sign for name, sign in HEAD_SIGNS.items()}
    for side, inwards in (("Left", 1), ("Right", -1)):
        yaw = inwards * _RADIANS_A_LOOK * (own[f"eyeLookIn{side}"] - own[f"eyeLookOut{side}"])
        pitch = _RADIANS_A_LOOK * (own[f"eyeLookDown{side}"] - own[f"eyeLookUp{side}"])
        columns |= {f"{side}EyeYaw": yaw, f"{side}EyePitch": pitch, f"{side}EyeRoll": 0 * yaw}
    return columns


def _timecode(time_s: float) -> str:
    seconds, thousandths = divmod(round(time_s * TIMECODE_RATES_HZ[0] * 1000), TIMECODE_RATES_HZ[0] * 1000)
    return f"{seconds // 3600 % 24:02}:{seconds // 60 % 60:02}:{seconds % 60:02}:{thousandths / 1000:06.3f}"
