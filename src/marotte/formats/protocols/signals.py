"""Which signals there are, so that a binding that could never fire is found out."""

import re

from marotte.errors import suggest
from marotte.formats.faces.arkit import FACE_VALUES

# In the order of SDL's own enumerations.
GAMEPAD_AXES = ("leftx", "lefty", "rightx", "righty", "lefttrigger", "righttrigger")
GAMEPAD_BUTTONS = (
    "a", "b", "x", "y", "back", "guide", "start", "leftstick", "rightstick", "leftshoulder", "rightshoulder",
    "dpup", "dpdown", "dpleft", "dpright",
)  # fmt: skip
_POINTER = ("x", "y", "pressure", "button", "tiltx", "tilty")
_TO_127 = r"(12[0-7]|1[01]\d|[1-9]?\d)"

# For each device, the pattern of its signals and some examples.
_DEVICES = {
    "key": (r"Key[A-Z]|Digit\d|F\d+|(?!Key|Digit)[A-Z][a-z]\w+", ("KeyJ", "Digit1", "ArrowUp", "Comma")),
    "pointer": ("|".join(_POINTER), _POINTER),
    "gamepad": ("|".join((*GAMEPAD_AXES, *GAMEPAD_BUTTONS, r"button\d+")), (*GAMEPAD_AXES, *GAMEPAD_BUTTONS)),
    "joystick": (r"(axis|button)\d+|hat\d+[xy]", ("axis0", "button0", "hat0x")),
    "midi": (
        rf"(1[0-6]|[1-9])/((cc|note|pressure)/{_TO_127}|bend|pressure)",
        ("1/cc/7", "1/note/60", "1/bend"),
    ),
    "face": ("|".join(FACE_VALUES), ("jawOpen", "eyeBlinkLeft", "headYaw")),
    "mic": ("loudness|[A-HX]", ("loudness", "A", "X")),
    "board": (r"\d{1,4}", ("0", "1")),
    "gpio": (r"1?\d|2[0-7]", ("17", "27")),
    "http": (r"/.{0,99}", ("/boo",)),
    "osc": (r"/(?!marotte/).*", ("/fader/1",)),
}


def signal_remedy(name: str) -> str:
    """Empty for a signal that some device could send."""
    device, _, signal = name.partition(":")
    kind = re.sub(r"^(gamepad|joystick)([2-9]|[1-9]\d)$", r"\1", device)
    if kind not in _DEVICES:
        return f"Write DEVICE:SIGNAL, such as 'gamepad:a' or 'gpio:17'. {suggest(kind, _DEVICES)}"
    pattern, examples = _DEVICES[kind]
    return (
        ""
        if re.fullmatch(pattern, signal)
        else f"Write it like {', '.join(f'{kind}:{e}' for e in examples)}."
    )
