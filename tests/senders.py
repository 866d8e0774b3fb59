"""Gives links frames, and listens to them."""

import socket
from contextlib import contextmanager, suppress

import numpy as np

from marotte.document.links.sender import LinkFrame
from marotte.picture.art import BlankArt


@contextmanager
def listening():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        udp.settimeout(0.01)
        yield udp


def to(kind, udp):
    return f"{kind}:127.0.0.1:{udp.getsockname()[1]}"


def datagrams(udp, at_most=200):
    found = []
    with suppress(TimeoutError):
        while len(found) < at_most:
            found.append(udp.recv(65_536))
    assert all(len(datagram) < 1400 for datagram in found)
    return found


def moment(rig, values, tick=1):
    frame = rig.rest.astype(np.float32)
    for name, value in values.items():
        frame[rig.index[name]] = value
    return LinkFrame(tick, tick / rig.rate_hz, True, frame, {})


def posing_sender(link, show, art=None):
    """And the show's rig."""
    rig, sender = show.compile(), link.open()
    sender.show, sender.art = show, art or BlankArt()
    sender.configure(link, rig)
    return sender, rig
