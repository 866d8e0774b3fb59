import json

import numpy as np
from samples import sample
from senders import datagrams, moment, posing_sender, to

from marotte.document.assets import LibraryArt
from marotte.document.links.link import make_link
from marotte.document.show import Show
from marotte.document.stock import stock_puppet
from marotte.formats.protocols.frame_stream import FrameHeader, StreamLayout, StreamTable
from marotte.picture.art import BlankArt


def gathered(parts, key):
    return {name: value for part in parts for name, value in part.get(key, {}).items()}


def test_every_datagram_stands_alone_whatever_the_names_and_numbers():
    names = [f'100% "é" {number}' for number in range(300)]
    layout = StreamLayout([StreamTable("p" * 80, "channels", [*names, "x" * 2000, names[0]])])
    numbers = np.array([-1.234567e-30] * 299 + [np.nan, 1, 2])
    sent = layout.datagrams(FrameHeader(2**63, 2**63, 240, 86_400.0, False), numbers)
    assert max(map(len, sent)) < 1400
    parts = [*map(json.loads, sent)]
    assert [(part["part"], part["parts"]) for part in parts] == [(n, len(sent)) for n in range(len(sent))]
    assert gathered(parts, "channels") == dict.fromkeys(names, -1.234567e-30) | {names[-1]: 0}


def test_a_late_joiner_learns_every_channel_and_node_in_half_a_second(receiver):
    person = stock_puppet("person")
    show = Show(1, puppets={"face": stock_puppet("face"), "person": person})
    sender, rig = posing_sender(make_link(to("frames", receiver), puppets=("person",)), show)
    values, parts = {"person.heading": 90, "person.x": 2, "person.leftLowerArm.extend.x": -45}, []
    for tick in range(7, 44):
        sender.send(moment(rig, values, tick))
        parts += map(json.loads, datagrams(receiver))
    parts = [part for part in parts if part["tick"] >= 14]
    assert {(part["marotte"], part["puppet"], part["rate"]) for part in parts} == {(1, "person", 60)}
    last = [part for part in parts if part["tick"] == 43 and "part" in part]
    assert len(last) == last[0]["parts"]
    channels = gathered(last, "channels")
    assert [*channels] == [channel.name for channel in person.channels()]
    scene = person.body.poser(BlankArt()).scene(np.array([channels[a.name] for a in person.body.actuators()]))
    nodes, rest = gathered(last, "nodes"), gathered(parts, "rest")
    for node, posed, at_rest in zip(scene.model.nodes, scene.transforms, scene.model.rest, strict=True):
        np.testing.assert_allclose(nodes[node.name], posed[:3].ravel(), atol=1e-5)
        np.testing.assert_allclose(rest[node.name]["matrix"], at_rest[:3].ravel(), atol=1e-5)
    assert abs(nodes["head"][3] - 2) < 0.05
    assert rest["leftHand"]["parent"] == "leftLowerArm"


def test_a_models_nodes_and_morphs_are_as_its_file_has_them(receiver, godette):
    (name,) = godette.show.puppets
    sender, rig = posing_sender(make_link(to("frames", receiver)), godette.show, LibraryArt(godette.library))
    sender.send(moment(rig, {f"{name}.x": 2, f"{name}.expression.aa": 0.5}))
    parts = [*map(json.loads, datagrams(receiver))]
    glb = sample("vrm/Godette_vrm_v4.vrm").read_bytes()
    file = json.loads(glb[20 : 20 + int.from_bytes(glb[12:16], "little")])
    nodes, vrm = gathered(parts, "nodes"), file["extensions"]["VRM"]
    assert nodes.keys() == {node["name"] for node in file["nodes"]}
    (hips,) = (file["nodes"][b["node"]]["name"] for b in vrm["humanoid"]["humanBones"] if b["bone"] == "hips")
    assert abs(nodes[hips][3] + 2) < 0.01  # The file's figure faces the other way.
    (vowel,) = (group for group in vrm["blendShapeMaster"]["blendShapeGroups"] if group["presetName"] == "a")
    targets = [mesh["primitives"][0].get("extras", {}).get("targetNames") for mesh in file["meshes"]]
    wanted = {targets[bind["mesh"]][bind["index"]]: bind["weight"] / 200 for bind in vowel["binds"]}
    meshes = {node["mesh"]: node["name"] for node in file["nodes"] if "mesh" in node}
    wanted |= {f"{meshes[bind['mesh']]}[{bind['index']}]": bind["weight"] / 200 for bind in vowel["binds"]}
    assert wanted == {morph: weight for morph, weight in gathered(parts, "morphs").items() if weight}


def test_the_run_rises_when_ticks_begin_again(receiver):
    sender, rig = posing_sender(
        make_link(to("frames", receiver)), Show(1, puppets={"face": stock_puppet("face")})
    )
    runs = []
    for tick in (500, 501, 0):
        sender.send(moment(rig, {}, tick))
        runs.append(json.loads(datagrams(receiver)[0])["run"])
    assert runs[0] == runs[1] < runs[2]
