"""Expected numbers are in Unity's axes: left-handed, Y up, and a figure faces +Z with +X to its right."""

import math

import numpy as np
import pytest
from pythonosc.osc_packet import OscPacket
from pythonosc.udp_client import SimpleUDPClient
from running import free_udp_port, new_show, running, wait_until
from scipy.spatial.transform import Rotation
from senders import datagrams, moment, posing_sender, to

from marotte.document.links.link import make_link
from marotte.document.show import Show
from marotte.document.stock import stock_puppet
from marotte.edits.editor import open_show
from marotte.formats.protocols.vmc import APPLY, BONE, ROOT, SHAPE, VmcState
from marotte.inputs.vmc.drives import Performer, VmcDrives
from marotte.picture.art import BlankArt
from marotte.playback.vmc_avatars import avatar_of

PERSON, FACE = stock_puppet("person"), stock_puppet("face")
POSER = PERSON.body.poser(BlankArt())
LIMBS = [
    (side + start, side + end)
    for side in ("left", "right")
    for start, end in (
        ("UpperArm", "LowerArm"), ("LowerArm", "Hand"), ("UpperLeg", "LowerLeg"), ("LowerLeg", "Foot"),
    )
]  # fmt: skip


def turn(axis, degrees):
    half = math.radians(degrees) / 2
    return [*(math.sin(half) * (name == axis) for name in "xyz"), math.cos(half)]


def sent(receiver, puppet, values, **settings):
    sender, rig = posing_sender(make_link(to("vmc", receiver), **settings), Show(1, puppets={"p": puppet}))
    sender.send(moment(rig, {f"p.{name}": value for name, value in values.items()}))
    return [
        (timed.message.address, timed.message.params)
        for datagram in datagrams(receiver)
        for timed in OscPacket(datagram).messages
    ]


def named(messages, address):
    return {params[0]: params[1:] for heard, params in messages if heard == address}


def drives(puppet, bones=(), shapes=(), root=(0, 0, 0, 0, 0, 0, 1)):
    heard = VmcState()
    heard.hear(ROOT, ["root", *root])
    for name, place in dict(bones).items():
        heard.hear(BONE, [name, *place])
    for name, weight in dict(shapes).items():
        heard.hear(SHAPE, [name, weight])
    heard.hear(APPLY, [])
    return VmcDrives(puppet, avatar_of(puppet)).of(Performer(heard))


def joints(values):
    """On the stage, as the painter has them."""
    scene = POSER.scene(np.array([values.get(a.name, a.rest) for a in PERSON.body.actuators()], float))
    return {node.name: at[:3, 3] for node, at in zip(scene.model.nodes, scene.transforms, strict=True)}


def way(at, start, end):
    return (at[end] - at[start]) / np.linalg.norm(at[end] - at[start])


def test_a_figure_that_is_rebuilt_as_unity_would_is_the_puppet(receiver):
    values = {"x": 0.5, "heading": 90, "leftUpperArm.extend.y": 60, "leftLowerArm.extend.x": -70}
    messages = sent(receiver, PERSON, values)
    order = [address.removeprefix("/VMC/Ext/") for address, _ in messages]
    assert [*dict.fromkeys(order)] == ["Root/Pos", "Bone/Pos", "Blend/Val", "Blend/Apply", "OK", "T"]
    bones = named(messages, BONE)
    assert {"LeftThumbProximal", "LeftThumbIntermediate", "LeftThumbDistal"} <= bones.keys()
    # It has gone to its own left and turned that way, which in Unity is -X and a negative turn about Y.
    assert bones["Hips"][0] == pytest.approx(-0.5, abs=0.02)
    assert bones["Hips"][3:] == pytest.approx(turn("y", -90), abs=1e-6)
    assert bones["LeftLowerArm"][0] < -0.1 and bones["LeftLowerArm"][1:3] == pytest.approx([0, 0], abs=1e-6)
    at, facing = np.zeros(3), Rotation.identity()
    for bone in (
        "Hips",
        "Spine",
        "Chest",
        "UpperChest",
        "LeftShoulder",
        "LeftUpperArm",
        "LeftLowerArm",
        "LeftHand",
    ):
        at, facing = at + facing.apply(bones[bone][:3]), facing * Rotation.from_quat(bones[bone][3:])
    assert at == pytest.approx(joints(values)["leftHand"] * (-1, 1, 1), abs=1e-5)


# In Unity a positive turn about Y faces right, about X faces down, and about Z tips the crown to the left.
HEAD_TURNS = [("headYaw", turn("y", -20)), ("headPitch", turn("x", -20)), ("headRoll", turn("z", 20))]


@pytest.mark.parametrize(("channel", "quaternion"), HEAD_TURNS)
def test_a_faces_head_turns_the_way_that_unity_means(receiver, channel, quaternion):
    assert named(sent(receiver, FACE, {channel: 20}), BONE)["Head"][3:] == pytest.approx(quaternion, abs=1e-6)
    wanted = pytest.approx({"headYaw": 0, "headPitch": 0, "headRoll": 0, channel: 20})
    assert drives(FACE, {"Head": [0, 0.1, 0, *quaternion]}) == wanted
    assert (
        drives(PERSON, {"head": [0, 0.1, 0, *quaternion]}) == wanted
    )  # With no hips, the body is left alone.


def test_unitys_numbers_pose_the_person():
    still = turn("x", 0)
    leg_m = sum(np.linalg.norm(joints({})[end] - joints({})[start]) for start, end in LIMBS[2:4])
    bones = {
        "Hips": [0, 1.0, 0, *still],
        "LeftUpperArm": [-0.1, 0, 0, *turn("z", 45)],  # From -X, down towards -Y.
        "LeftLowerArm": [-0.3, 0, 0, *turn("y", 90)],  # From -X to +Z.
        "RightUpperArm": [0.1, 0, 0, *still],
        "LeftUpperLeg": [-0.1, 0, 0, *turn("x", -90)],  # From -Y to +Z.
        "LeftLowerLeg": [0, -leg_m, 0, *turn("x", 90)],
        "LeftFoot": [0, -leg_m, 0, *still],
    }
    at = joints(drives(PERSON, bones, root=[3.0, 0, 0, *still]))
    wanted = [0.7071, -0.7071, 0], [0, 0, 1], [0, 0, 1], [0, -1, 0], [-1, 0, 0]
    np.testing.assert_allclose([way(at, *limb) for limb in LIMBS[:5]], wanted, atol=0.01)
    assert at["hips"] == pytest.approx([-1.5, 0.5, 0], abs=1e-6)  # The performer's legs are twice as long.


def test_a_face_goes_out_under_either_kind_of_name(receiver):
    values = {"jawOpen": 0.35, "eyeBlinkLeft": 1, "eyeBlinkRight": 0.25}
    arkit = {"JawOpen": 0.35, "EyeBlinkLeft": 1, "EyeBlinkRight": 0.25}
    presets = {"A": 0.5, "Blink": 0.25, "Blink_L": 0.75}
    for shapes, wanted in (("arkit", arkit), ("presets", presets), ("both", arkit | presets)):
        weights = named(sent(receiver, FACE, values, shapes=shapes), SHAPE)
        assert {name: weight for name, (weight,) in weights.items() if weight} == pytest.approx(wanted)


def test_presets_come_in_unless_arkits_shapes_do():
    presets = drives(FACE, {"LeftEye": [0, 0, 0, *turn("y", -10)]}, {"a": 0.5, "blinkLeft": 1, "Joy": 0.3})
    assert {name: value for name, value in presets.items() if value} == pytest.approx(
        {"jawOpen": 0.35, "eyeBlinkLeft": 1, "cheekSquintLeft": 0.6, "happy": 0.3}
        | {"eyeLookOutLeft": 0.5, "eyeLookInRight": 0.5}
    )
    assert drives(FACE, shapes={"A": 1, "JawOpen": 0.2, "mouthpucker": 7}) == {
        "jawOpen": 0.2,
        "mouthPucker": 1,
    }


def test_a_vrm_gives_and_takes_its_own_expressions_and_the_persons_pose(receiver, godette):
    (puppet,) = godette.show.puppets.values()
    weights = named(sent(receiver, puppet, {"expression.aa": 0.25, "jawOpen": 1}), SHAPE)
    assert (weights["A"], weights["JawOpen"]) == ([0.25], [1])

    values = {"heading": 60, "leftUpperArm.extend.y": 60, "leftLowerArm.extend.x": -70, "jawOpen": 0.35}
    messages = sent(receiver, PERSON, values)
    shapes = {name: weight for name, (weight,) in named(messages, SHAPE).items()}
    asked = drives(puppet, named(messages, BONE), shapes)
    assert asked["expression.aa"] == pytest.approx(0.5)
    assert "jawOpen" not in asked  # It would open the same mouth again.
    humanoid = puppet.body.humanoid
    pose = humanoid.pose(np.array([asked.get(a.name, a.rest) for a in puppet.body.actuators()]))
    at = {bone: places[0] for bone, places in humanoid.places_m(pose).items()}
    assert min(way(at, *limb) @ way(joints(values), *limb) for limb in LIMBS) > math.cos(math.radians(1))


def test_shapes_wait_for_apply_and_bad_messages_change_nothing():
    heard = VmcState()
    heard.hear(SHAPE, ["A", 1.0, "surplus"])
    assert not heard.shapes and not heard.hear("/VMC/Ext/VRM", ["model.vrm", "title"])
    for address, arguments in (
        (SHAPE, ["A", math.nan]),
        (SHAPE, []),
        (BONE, ["Hips", 0.0]),
        (ROOT, [0.0] * 8),
    ):
        with pytest.raises(ValueError, match="without a name and"):
            heard.hear(address, arguments)
    heard.hear(APPLY, [])
    assert (heard.shapes, heard.bones) == ({"aa": 1}, {})


def test_one_show_performs_anothers_puppet_and_is_recorded(tmp_path):
    def directions(show):
        frame = show.frames[-1]
        at = joints({a.name: show.value(f"person.{a.name}", frame) for a in PERSON.body.actuators()})
        return np.array([way(at, *limb) for limb in LIMBS])

    port = free_udp_port()
    here, there = (new_show(tmp_path / name, "person") for name in ("here", "there"))
    with (
        running(there, "play", "--rate", 20, "--record", "--input", f"vmc:{port}") as follower,
        running(here, "play", "--rate", 20, "--link", f"vmc:{port}/person") as leader,
    ):
        at_rest = directions(follower)
        pose = {"right arm": 1, "point": 1, "crouch": 0.7, "heading": 75, "cheekPuff": 0.5}
        leader.command("touch", values={f"person.{name}": value for name, value in pose.items()})
        wait_until(lambda: leader.value("person.heading") == 75 and leader.value("person.point") > 0.99)
        assert (directions(leader) * at_rest).sum(axis=1).max() < math.cos(math.radians(10))
        wait_until(lambda: (directions(leader) * directions(follower)).sum(axis=1).min() > math.cos(0.05))
        wait_until(lambda: follower.value("person.cheekPuff") == 0.5)
        SimpleUDPClient("127.0.0.1", port).send_message(BONE, ["Hips", 1.0])
        wait_until(lambda: any(device["dropped"] == 1 for device in follower.get("status")["devices"]))
    library = open_show(there).library
    assert {"person.cheekPuff", "person.leftUpperArm.twist"} <= {*library.take(*library.take_names()).names}
