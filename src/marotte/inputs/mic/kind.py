"""The input `mic`, or `mic:FILE`, which plays a sound file in a loop in place of the microphone."""

from dataclasses import replace

from marotte.document.input_kinds import SignalNames
from marotte.document.specs import Spec
from marotte.inputs.base import Input
from marotte.ipc.bus import Ticket
from marotte.motion.signals import SignalTraits

_VOICE = SignalTraits(is_continuous=True, is_voice=True)
_SILENCE = "X", replace(_VOICE, is_learnable=False)


class MicInput(Input):
    kind, title, is_switchable = "mic", "Microphone moves the mouth", True
    signals = (
        SignalNames(kind, ("loudness", "A", "X"), "loudness|[A-HX]", traits=_VOICE, other_traits=(_SILENCE,)),
    )

    @classmethod
    def parse_target(cls, target: str) -> Spec:
        return Spec(cls.kind, path=target)

    @classmethod
    def open(cls, spec: Spec, ticket: Ticket) -> Input:
        from marotte.inputs.mic.reader import VoiceInput  # Lip sync is slow to load.

        return VoiceInput(ticket, spec.path)
