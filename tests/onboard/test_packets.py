"""The protocol's bytes, as the manual gives them to those who would write another end."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from onboards import servo

from marotte.document.links.board import BoardLost
from marotte.document.links.link import make_link
from marotte.formats.protocols.onboard import (
    HostHello,
    Kind,
    OrdersFrame,
    Packet,
    PacketReader,
    Report,
    Subject,
    layout_sum,
)
from marotte.links.boards.onboard.host_protocol import HostProtocol
from marotte.links.boards.onboard.link import OnboardLink
from marotte.links.onboard.layouts import layout_of

MANUAL = Path(__file__).parents[2] / "docs" / "reference" / "onboard-protocol.md"


def test_the_manuals_examples_are_what_is_sent():
    layout = layout_of(servo(0), hold_parked=False)
    report = Report(7, 0, layout_sum([layout]), 0, 0, [6000], [0x8020])
    packets = [
        Packet(0, Subject.HELLO, 1, HostHello(0x11223344, (2,)).encoded(), asks=True),
        Packet(0, Subject.CLAIM, 2),
        Packet(0, Subject.PORT, 3, layout.encoded()),
        Packet(0, Subject.FRAME, 4, OrdersFrame([(Kind.SERVO, 6000)]).encoded(), asks=True),
        Packet(0, Subject.REPORT, 4, report.encoded(), is_from_host=False),
    ]
    examples = re.findall(r"`(00 [0-9A-F ]+ 00)`", MANUAL.read_text())
    assert examples == [packet.encoded().hex(" ").upper() for packet in packets]
    once, each = OnboardLink.frame_bytes
    assert len(packets[3].encoded()) == once + each


@given(
    st.lists(st.binary(max_size=40) | st.integers(240, 400).map(lambda n: b"x" * n)), st.binary(), st.data()
)
def test_packets_are_found_among_noise_however_the_bytes_are_cut(bodies, noise, data):
    packets = [Packet(n % 16, Subject.FRAME, n * 257, body, asks=n % 2 == 1) for n, body in enumerate(bodies)]
    stream, reader = noise + noise.join(packet.encoded() for packet in packets), PacketReader()
    cut = data.draw(st.integers(0, len(stream)))
    assert [*reader.read(stream[:cut]), *reader.read(stream[cut:])] == packets


def test_a_host_refuses_another_version_and_survives_nonsense():
    protocol = HostProtocol(make_link("onboard:/dev/uno"))
    for subject in range(8):
        protocol.receive(Packet(0, subject, 1, b"x", is_from_host=False).encoded(), 0)
    assert protocol.errors == 1 and not protocol.is_greeted
    with pytest.raises(BoardLost, match="speaks version 2 of the protocol"):
        protocol.receive(Packet(0, Subject.HELLO, 1, is_from_host=False, version=2).encoded(), 0)
