import socket
from contextlib import suppress

import numpy as np
import pytest
from pythonosc.osc_packet import OscPacket
from pythonosc.udp_client import SimpleUDPClient
from running import free_udp_port, running, wait_until

from marotte.links.osc import OscLink


@pytest.fixture
def receiver():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        udp.settimeout(0.01)
        yield udp


def heard(udp, at_most=200):
    values = {}
    with suppress(TimeoutError):
        for _ in range(at_most):
            datagram = udp.recv(65_536)
            assert len(datagram) < 1400
            values |= {timed.message.address: timed.message.params for timed in OscPacket(datagram).messages}
    return values


def test_every_channel_goes_out_with_one_float(receiver):
    link = OscLink(*receiver.getsockname())
    link.set_channels([f"pé.look.{number}" for number in range(256)])
    link.send(np.arange(256, dtype=np.float32) / 4)
    assert heard(receiver) == {f"/marotte/pé/look.{number}": [number / 4] for number in range(256)}


def test_osc_in_reaches_osc_out_with_no_power_on_loopback(face_show, receiver):
    port, out = free_udp_port(), receiver.getsockname()[1]
    with running(
        face_show, "play", "--input", f"osc:127.0.0.1:{port}", "--link", f"osc:127.0.0.1:{out}"
    ) as show:
        SimpleUDPClient("127.0.0.1", port).send_message("/marotte/face/cheekPuff", 0.75)
        wait_until(lambda: heard(receiver).get("/marotte/face/cheekPuff") == [0.75])
        show.kill(f"link osc:127.0.0.1:{out}")
        show.command("touch", values={"face.cheekPuff": 0.5})
        wait_until(lambda: heard(receiver).get("/marotte/face/cheekPuff") == [0.5])


def test_a_shows_own_link_gets_nothing_without_power(face_show, receiver):
    def says(words):
        wait_until(lambda: any(device["summary"].endswith(words) for device in show.get("status")["devices"]))

    with (face_show / "show.toml").open("a") as file:
        file.write(f'\n[[links]]\nto = "osc:127.0.0.1:{receiver.getsockname()[1]}"\n')
    with running(face_show) as show:
        says("waiting for Power")
        show.wait_frames(20)
        assert not heard(receiver)
        show.post("power", on=True)
        wait_until(lambda: "/marotte/face/jawOpen" in heard(receiver))
        show.post("stop")
        says("stopped")
        heard(receiver, 10_000)
        show.wait_frames(20)
        assert not heard(receiver)
