"""For writing an input. See docs/develop/adding-an-input.md."""

from marotte.document.input_kinds import SignalNames
from marotte.document.specs import Spec, parse_listening_address
from marotte.errors import MarotteError
from marotte.inputs.base import Input, Sink
from marotte.motion.signals import SignalTraits

__all__ = [
    "Input", "MarotteError", "SignalNames", "SignalTraits", "Sink", "Spec", "parse_listening_address",
]  # fmt: skip
