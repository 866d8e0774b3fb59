"""The input `livelink[:HOST][:PORT]`, which listens for the app Live Link Face."""

import socket

from marotte.document.specs import Spec, parse_listening_address
from marotte.formats.faces.livelink_packet import LIVELINK_PORT, read_livelink
from marotte.inputs.base import Input
from marotte.inputs.tracking.phones import PhoneSource
from marotte.inputs.tracking.tracker_input import TrackerInput
from marotte.ipc.bus import Ticket
from marotte.ipc.run_state import bind


class LiveLinkInput(Input):
    kind, title, is_switchable = "livelink", "Live Link Face", True

    @classmethod
    def parse_target(cls, target: str) -> Spec:
        return parse_listening_address(cls.kind, target, LIVELINK_PORT)

    @classmethod
    def open(cls, spec: Spec, ticket: Ticket) -> Input:
        udp = bind(socket.SOCK_DGRAM, spec.host, spec.port)
        source = PhoneSource(udp, f"{cls.title} on {spec.host}:{spec.port}", read_livelink)
        return TrackerInput(spec, ticket, source)
