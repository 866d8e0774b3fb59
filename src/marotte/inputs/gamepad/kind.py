"""The input `gamepad`, which reads every gamepad and joystick that is plugged in."""

from marotte.document.input_kinds import SignalNames
from marotte.document.specs import Spec
from marotte.inputs.base import Input
from marotte.ipc.bus import Ticket
from marotte.motion.signals import SignalTraits

# In the order of SDL's own enumerations.
GAMEPAD_AXES = ("leftx", "lefty", "rightx", "righty", "lefttrigger", "righttrigger")
GAMEPAD_BUTTONS = (
    "a", "b", "x", "y", "back", "guide", "start", "leftstick", "rightstick", "leftshoulder", "rightshoulder",
    "dpup", "dpdown", "dpleft", "dpright",
)  # fmt: skip
_NAMES = (*GAMEPAD_AXES, *GAMEPAD_BUTTONS)
_TRAITS = SignalTraits(is_self_centring=True, dead_zone=0.1)


class GamepadInput(Input):
    kind, title = "gamepad", "Gamepads"
    signals = (
        SignalNames("gamepad", _NAMES, "|".join((*_NAMES, r"button\d+")), is_numbered=True, traits=_TRAITS),
        SignalNames(
            "joystick",
            ("axis0", "button0", "hat0x"),
            r"(axis|button)\d+|hat\d+[xy]",
            is_numbered=True,
            traits=_TRAITS,
        ),
    )

    @classmethod
    def open(cls, spec: Spec, ticket: Ticket) -> Input:
        from marotte.inputs.gamepad.reader import Gamepads  # pygame is slow to load.

        return Gamepads()
