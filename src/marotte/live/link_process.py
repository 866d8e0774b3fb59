"""The process that writes frames to one link, while it may."""

import sys
import time

from marotte.links.osc import OscLink
from marotte.live.bus import Bus, Ticket, run_child
from marotte.live.datagrams import FrameAssembler, udp_socket
from marotte.live.messages import DeviceHealth, FrameListener, NewRig, Power
from marotte.live.pacing import ask_for_real_time
from marotte.live.wire import wait_for
from marotte.show.specs import LINK_KINDS, parse_spec

_REPORT_EVERY_S = 0.25
_PRIORITY = 19  # Just below the engine.


def main(ticket: Ticket, spec_text: str, needs_power: bool, only_playing: bool) -> None:
    spec = parse_spec(spec_text, LINK_KINDS)
    link = OscLink(spec.host, spec.port)
    bus, frames, assembler = Bus(ticket, NewRig, Power), udp_socket(), FrameAssembler(ticket.secret)
    bus.publish(FrameListener(frames.getsockname()[1]))
    power, version, report_s = Power(), None, 0.0
    ask_for_real_time(_PRIORITY)
    while bus.is_open:
        for message in bus.poll():
            match message:
                case Power():
                    power = message
                case NewRig(rig):
                    version = rig.version
                    link.set_channels(list(rig.index))
        hindrance = (
            "stopped" if power.stopped else "waiting for Power" if needs_power and not power.on else ""
        )
        frame = assembler.newest(frames)
        if frame and frame.rig_version == version and not hindrance and (frame.rolling or not only_playing):
            link.send(frame.values)
        if version is not None and time.monotonic() >= report_s:
            report_s = time.monotonic() + _REPORT_EVERY_S
            summary = f"OSC to {spec.host}:{spec.port}: {hindrance or link.problem or 'on'}"
            bus.publish_change(DeviceHealth(f"link {spec_text}", summary, not link.problem))
        wait_for([bus.wire], _REPORT_EVERY_S, frames)


if __name__ == "__main__":
    run_child(
        lambda ticket: main(ticket, sys.argv[1], "--needs-power" in sys.argv, "--only-playing" in sys.argv)
    )
