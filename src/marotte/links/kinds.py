"""Opens a link of any kind. Each process loads only its own."""

from marotte.document.specs import Spec
from marotte.links.base import Sender


def open_sender(spec: Spec) -> Sender:
    if spec.kind == "frames":
        from marotte.links.frames import FrameSender

        return FrameSender(spec)
    if spec.kind == "vmc":
        from marotte.links.vmc import VmcSender

        return VmcSender(spec)
    from marotte.links.osc import OscSender

    return OscSender(spec)
