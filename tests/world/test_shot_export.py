"""A whole shot as one GLB file."""

import json
from dataclasses import replace

import numpy as np
import pytest
from model_files import validator_complaints
from samples import sample
from worlds import Staged

from marotte import MarotteError, Show
from marotte.formats.gltf.reading import read_gltf
from marotte.motion.rotations import rigid
from marotte.picture.scene import Scene
from marotte.picture.world_members import posed_member


@pytest.fixture(scope="module")
def show(tmp_path_factory):
    show = Show.new(tmp_path_factory.mktemp("shot") / "show", "person")
    show.add(sample("vrm/Godette_vrm_v4.vrm"), puppet="girl")
    show.add(sample("sets/halloween/lantern_standing.gltf"), puppet="lantern")
    show.add(sample("svg/gopher_standing.svg"), puppet="gopher")
    for stock in ("camera", "light"):
        show.edit("add_puppet", stock=stock)
    show.edit("duplicate_puppet", puppet="lantern")
    show.edit("light_world", preset="theatre")
    show.edit("walk_to", puppet="person", to=(-1, 0, 0), at_s=0, length_s=1)
    show.edit("hold_prop", prop="lantern", by="person")
    for at_s in (0, 1):
        show.key(at_s, {"girl.happy": at_s, "camera.orbit": 30 * at_s, "key.level": 1 + at_s})
    return show


def test_it_is_valid_and_has_everything_where_the_film_has_it(show, tmp_path):
    notes = show.export(path := tmp_path / "shot.glb", fps=10, end_s=1)
    assert "gopher" in notes[-1]
    assert {each["code"] for each in validator_complaints(path) if each["severity"] == 0} == set()
    gltf, staged = read_gltf(path), Staged(show, 1)
    [clip], tree, local = gltf.clips.values(), gltf.tree, gltf.tree.local()
    for node in {node for node, _ in clip.tracks}:
        translation, rotation, scale = clip.parts(tree, node, np.array([0.9]))
        local[node] = rigid(rotation * scale, translation)[0]
    placed, moment = tree.placed(local), staged.moment(0.9)
    exported = Scene(gltf.model, placed[gltf.leaders])
    points = np.concatenate([exported.posed(mesh)[0] for mesh in gltf.model.meshes])
    [view] = moment.drawing.root.children[0].children
    for member in (each for each in view.members if isinstance(each.content, Scene)):
        scene = replace(posed_member(member).scene, weights=np.zeros(0))
        for point in scene.posed(scene.model.meshes[0])[0][::200]:
            assert np.linalg.norm(points - point, axis=1).min() < 1e-3
    eye = placed[tree.labels.index("main")]
    assert eye[:3, 3] == pytest.approx(view.camera.eye, abs=1e-4)
    assert pytest.approx(view.camera.axes(), abs=1e-4) == eye[:3, :3].T
    assert -placed[tree.labels.index("key")][:3, 2] == pytest.approx(view.lights[1].way, abs=1e-4)

    data = path.read_bytes()
    document = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
    assert len({node["mesh"] for node in document["nodes"] if node["name"].startswith("lantern")}) == 1
    lights = document["extensions"]["KHR_lights_punctual"]["lights"]
    assert {each["type"] for each in lights} == {"directional", "spot", "point"}
    assert {"pointer", "weights"} <= {
        each["target"]["path"] for each in document["animations"][0]["channels"]
    }


def test_one_puppet_is_still_exported_alone_and_a_flat_shot_is_refused(show, tmp_path):
    show.export(path := tmp_path / "one.glb", puppet="person", end_s=0.1)
    assert "girl" not in read_gltf(path).tree.labels
    with pytest.raises(MarotteError, match="sees no world"):
        Show.new(tmp_path / "flat", "person").export(path, options={"whole_shot": True})
