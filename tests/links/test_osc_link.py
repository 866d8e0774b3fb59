from pythonosc.osc_packet import OscPacket
from pythonosc.udp_client import SimpleUDPClient
from running import free_udp_port, running, wait_until
from senders import datagrams, moment, to

from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.face.body import FaceBody
from marotte.document.links.link import make_link
from marotte.document.show import Puppet, Show
from marotte.formats.faces.arkit import FACE_VALUES
from marotte.links.osc import OscMessage, OscSender
from marotte.motion.rigs.rigging import Control


def heard(udp, at_most=200):
    packets = map(OscPacket, datagrams(udp, at_most))
    return {timed.message.address: timed.message.params for packet in packets for timed in packet.messages}


def sent(link, show, **values):
    rig, sender = show.compile(), OscSender(link.spec)
    sender.configure(link, rig)
    sender.send(moment(rig, values))


def test_every_channel_goes_out_with_one_float(receiver):
    controls = {f"look.{number}": Control(max=99.0, rest=number / 4) for number in range(256)}
    sent(
        make_link(to("osc", receiver)), Show(1, puppets={"pé": Puppet(body=CartoonBody(), controls=controls)})
    )
    assert heard(receiver) == {f"/marotte/pé/look.{number}": [number / 4] for number in range(256)}


def test_addresses_are_the_users_own(receiver):
    show = Show(1, puppets={name: Puppet(body=FaceBody()) for name in ("ann", "bob")})
    messages = (
        OscMessage("/head", ("bob.headYaw", "bob.headPitch", "ann.jawOpen")),
        OscMessage("/dmx/1", ("bob.headYaw", "bob.jawOpen"), range=(255.0, 55.0)),
        OscMessage("/lost", ("bob.headYaw", "bob.tail")),
    )
    values = {"bob.headYaw": 20, "bob.headPitch": -5, "ann.jawOpen": 0.5}
    wanted = {"/head": [20, -5, 0.5], "/dmx/1": [105, 255]}
    sent(make_link(to("osc", receiver), messages=messages), show, **values)
    assert heard(receiver) == wanted
    sent(
        make_link(to("osc", receiver), puppets=("ann",), pattern="/avatar/{channel}", messages=messages),
        show,
        **values,
    )
    shapes = {f"/avatar/{name}": [0] for name in FACE_VALUES}
    assert heard(receiver) == wanted | shapes | {"/avatar/jawOpen": [0.5]}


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
