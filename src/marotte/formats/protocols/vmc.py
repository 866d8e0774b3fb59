"""The VMC protocol's addresses, names and axes, and the state that its messages build up."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

VMC_PORT = 39539
ROOT, BONE = "/VMC/Ext/Root/Pos", "/VMC/Ext/Bone/Pos"
SHAPE, APPLY = "/VMC/Ext/Blend/Val", "/VMC/Ext/Blend/Apply"
OK, CLOCK = "/VMC/Ext/OK", "/VMC/Ext/T"
PLACE_FLOATS = 7  # A position, and a quaternion's x, y, z and w.

# VRM 1.0's presets, and the names of VRM 0.x under which VMC carries them.
PRESETS = {
    "aa": "A", "ih": "I", "ou": "U", "ee": "E", "oh": "O", "happy": "Joy", "angry": "Angry", "sad": "Sorrow",
    "relaxed": "Fun", "surprised": "Surprised", "blink": "Blink", "blinkLeft": "Blink_L",
    "blinkRight": "Blink_R", "lookUp": "LookUp", "lookDown": "LookDown", "lookLeft": "LookLeft",
    "lookRight": "LookRight", "neutral": "Neutral",
}  # fmt: skip

_THUMB = {"ThumbMetacarpal": "ThumbProximal", "ThumbProximal": "ThumbIntermediate"}
_MIRROR = np.array([-1.0, 1, 1, 1, -1, -1, 1])
_LARGEST = 1e6
_MAX_NAMES = 1024
_FOLDED_PRESETS = {old.casefold(): new.casefold() for new, old in PRESETS.items()}


def capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]


def unity_name(bone: str) -> str:
    """Of a bone of VRM 1.0."""
    for new, old in _THUMB.items():
        if bone.endswith(new):
            return capitalised(bone.replace(new, old))
    return capitalised(bone)


def mirrored(places: NDArray[np.float64]) -> NDArray[np.float64]:
    """From the stage's axes to Unity's, or back. In both a figure faces +Z, but Unity's +X is its right."""
    return np.asarray(places * _MIRROR)


def shape_key(name: str) -> str:
    """The same in any letter case, and for a preset's name in either version of VRM."""
    return _FOLDED_PRESETS.get(name.casefold(), name.casefold())


@dataclass
class VmcState:
    """No frame need be whole, so each value holds until it is replaced. Places are in the stage's axes."""

    root: NDArray[np.float64] = field(default_factory=lambda: np.eye(PLACE_FLOATS)[-1])
    bones: dict[str, NDArray[np.float64]] = field(default_factory=dict)  # By folded name, each in its parent.
    shapes: dict[str, float] = field(default_factory=dict)  # By `shape_key`.
    _staged: dict[str, float] = field(default_factory=dict)

    def hear(self, address: str, arguments: list[Any]) -> bool:
        """False for a message that says nothing of a pose. Raises ValueError."""
        if address == APPLY:
            self.shapes = dict(self._staged)
        elif address == SHAPE:
            name, (weight,) = _read(address, arguments, 1)
            _note(self._staged, shape_key(name), min(max(weight, 0.0), 1.0))
        elif address == BONE:
            name, place = _read(address, arguments, PLACE_FLOATS)
            _note(self.bones, name.casefold(), mirrored(np.array(place)))
        elif address == ROOT:
            self.root = mirrored(np.array(_read(address, arguments, PLACE_FLOATS)[1]))
        return address in (APPLY, SHAPE, BONE, ROOT)


def _read(address: str, arguments: list[Any], count: int) -> tuple[str, list[float]]:
    numbers = [
        float(n) for n in arguments[1 : 1 + count] if isinstance(n, int | float) and abs(n) <= _LARGEST
    ]
    if len(numbers) < count or not isinstance(arguments[0], str):
        raise ValueError(f"{address} without a name and {count} finite number{'s' * (count > 1)}")
    return arguments[0], numbers


def _note(values: dict[str, Any], name: str, value: object) -> None:
    if name not in values and len(values) >= _MAX_NAMES:
        raise ValueError("one name too many")
    values[name] = value
