"""The input `vmc[:HOST][:PORT][/PUPPET]`."""

from dataclasses import replace

from marotte.document.show import Show
from marotte.document.specs import Spec, parse_listening_address
from marotte.formats.protocols.vmc import VMC_PORT
from marotte.inputs.base import Input
from marotte.ipc.bus import Ticket
from marotte.playback.vmc_avatars import chosen_avatar


class VmcInput(Input):
    kind, title, is_switchable = "vmc", "VMC performer", True

    @classmethod
    def parse_target(cls, target: str) -> Spec:
        address, _, puppet = target.partition("/")
        return replace(parse_listening_address(cls.kind, address, VMC_PORT), puppet=puppet)

    @classmethod
    def require_fit(cls, spec: Spec, show: Show) -> None:
        chosen_avatar(show, (spec.puppet,) if spec.puppet else ())

    @classmethod
    def open(cls, spec: Spec, ticket: Ticket) -> Input:
        from marotte.inputs.vmc.reader import VmcReader

        return VmcReader(spec, ticket)
