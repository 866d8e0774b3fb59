"""A model's face and its idle life, with no set-up."""

import csv

import numpy as np
import pytest
from models.making import FIGURE, as_vrm, figure
from models.posing import performed, poser_for, show_of
from running import marotte as run
from running import new_show, refusal
from samples import sample

import marotte
from marotte.bodies.facial.shapes import find_shapes
from marotte.bodies.model.dragging import joint_at
from marotte.errors import MarotteError
from marotte.formats.faces.arkit import ARKIT_SHAPES
from marotte.motion.armature import padded
from marotte.motion.rotations import unit
from marotte.motion.solving.solver_pose import SolverPose


def holding(show, values):
    """Its poser, and its actuators once it has settled at these values."""
    for at_s in (0, 1):
        show.key(at_s, {f"it.{name}": value for name, value in values.items()})
    poser, rows = performed(show, 2)
    return poser, rows[-1]


def yaw_degrees(poser, values, bone):
    node = poser.gltf.tree.names.index(bone)
    turn = poser.scene(values).transforms[node] @ np.linalg.inv(poser.scene(poser.rest).transforms[node])
    return np.degrees(np.arctan2(turn[0, 2], turn[2, 2]))


def test_godette_speaks_and_smiles_after_nothing_but_add(tmp_path):
    folder, line = new_show(tmp_path / "show", "empty"), min(sample("speech").rglob("*.wav"))
    (smile := tmp_path / "smile.txt").write_text("feel-happy\nwait 2\n")
    assert "a humanoid of 45 bones, 5 mouths" in run(
        "add", folder, sample("vrm/Godette_vrm_v4.vrm"), "--puppet", "it"
    )
    run("add", folder, line, "--lipsync")
    run("add", folder, smile, "--at", "3")
    poser, rows = performed(marotte.Show(folder), 240)
    weights = dict(zip(poser.morph_names, np.array([*map(poser.weights, rows)]).T, strict=True))
    assert sum(weights[mouth][:180].max() > 0.4 for mouth in ("ah", "ih", "uu", "ee", "oh")) >= 3
    assert rows[[170, -1], poser.index["expression.happy"]].tolist() == [0, 1]
    assert weights["blink_left"].max() > 0.9
    said = run("export", folder, "-o", tmp_path / "out.glb", "--end", "0.1")
    assert said.index("License: CC_BY") < said.index("Wrote")


def test_a_humanoid_stands_with_its_arms_down_and_breathes_on_planted_feet(tmp_path):
    poser, rows = performed(show_of(tmp_path / "show", figure().save(tmp_path / "it.gltf")), 150)
    at = dict(
        zip(
            poser.gltf.tree.names,
            np.array([poser.scene(row).transforms[:, :3, 3] for row in rows]).swapaxes(0, 1),
            strict=False,
        )
    )
    assert (unit(at["leftHand"] - at["leftUpperArm"])[:, 1] < -0.85).all()
    assert np.ptp(at["leftUpperArm"][:, 1]) > 0.004
    assert np.ptp(at["leftFoot"], axis=0).max() < 0.003


def test_the_torso_takes_a_share_of_the_heads_turn(tmp_path):
    poser, values = holding(show_of(tmp_path / "show", figure().save(tmp_path / "it.gltf")), {"headYaw": 30})
    assert yaw_degrees(poser, values, "head") == pytest.approx(30, abs=0.5)
    assert 3 < yaw_degrees(poser, values, "chest") < 10


def test_each_eye_keeps_to_its_own_range(tmp_path):
    ranges = {
        "rangeMapHorizontalInner": (20, 5),
        "rangeMapHorizontalOuter": (40, 16),
        "rangeMapVerticalUp": (0, 3),
    }
    look_at = {key: {"inputMaxValue": most, "outputScale": scale} for key, (most, scale) in ranges.items()}
    show = show_of(tmp_path / "show", as_vrm(figure(), lookAt=look_at).save(tmp_path / "it.vrm"))
    poser, values = holding(show, {"gaze.yaw": 30, "headYaw": 0})
    assert [yaw_degrees(poser, values, eye) for eye in ("leftEye", "rightEye")] == pytest.approx(
        [12, 5], abs=0.1
    )


@pytest.mark.parametrize(
    ("happy", "blink", "asked", "wanted"),
    [
        ({"overrideBlink": "blend"}, {}, (0.25, 0.8), (0.25, 0.6)),
        ({"overrideBlink": "block"}, {}, (0.01, 0.8), (0.01, 0)),
        ({"overrideBlink": "block"}, {}, (0, 0.8), (0, 0.8)),
        ({"overrideMouth": "block"}, {"overrideBlink": "block"}, (1, 0.8), (1, 0.8)),
        ({"overrideBlink": "blend", "isBinary": True}, {}, (0.5, 0.8), (0, 0.8)),
        ({"overrideBlink": "blend", "isBinary": True}, {}, (0.51, 0.8), (1, 0)),
        ({"overrideBlink": "blend"}, {"isBinary": True}, (0.01, 0.8), (0.01, 0)),
        ({"overrideBlink": "blend"}, {"isBinary": True}, (0, 0.8), (0, 1)),
    ],
)
def test_expressions_overrule_each_other_as_vrm_says(tmp_path, happy, blink, asked, wanted):
    preset = {
        name: {"morphTargetBinds": [{"node": len(FIGURE), "index": index, "weight": 1}], **rules}
        for index, (name, rules) in enumerate({"happy": happy, "blink": blink}.items())
    }
    file = as_vrm(figure(morphs="ab"), expressions={"preset": preset}).save(tmp_path / "it.vrm")
    poser = poser_for(file)
    values = poser.rest.copy()
    values[[poser.index["expression.happy"], poser.index["expression.blink"]]] = asked
    assert poser.weights(values) == pytest.approx(wanted)


def test_an_expression_moves_a_texture():
    poser = poser_for(sample("vrm/VRMC_vrm_expressions_isBinary_Overridden.vrm"))
    values = poser.rest.copy()
    values[poser.index["expression.happy"]] = 0.5
    scene = poser.scene(values)
    assert scene.tint(poser.gltf.materials[0]).uv_transform == pytest.approx((0.125, 0, 0, 0.125, 0.4375, 0))


def test_shapes_are_found_under_their_usual_names():
    wanted = {
        "jawOpen": "jawOpen", "mouthSmileLeft": "MouthSmile_L", "eyeBlinkRight": "eyeBlink_R", "ih": "い",
        "jawLeft": "jaw_left", "viseme_PP": "viseme_PP", "viseme_E": "vrc_v_ee", "happy": "Fcl_ALL_Joy",
        "aa": "Fcl_MTH_A", "surprised": "Surprised",
    }  # fmt: skip
    channels = {shape: f"morph.{name}" for shape, name in wanted.items()}
    assert find_shapes([*channels.values(), "morph.hat"]) == channels


def test_a_tracked_take_moves_arkit_morphs_and_goes_out_as_it_came(tmp_path):
    take = next(path for path in sample("").rglob("*.csv") if path.read_text().startswith("Timecode"))
    morphs = [f"blendShape1.{name}" for name in (*ARKIT_SHAPES, "mouthSmile")]
    show = show_of(tmp_path / "show", figure(morphs=morphs).save(tmp_path / "it.gltf"))
    show.add(take)
    show.export(exported := tmp_path / "out.livelink.csv", end_s=1.5)
    theirs, ours = ([*csv.DictReader(path.read_text().splitlines())] for path in (take, exported))
    assert [*ours[0]] == [*theirs[0]]
    assert (ours[0]["Timecode"], ours[61]["Timecode"]) == ("00:00:00:00.000", "00:00:01:01.000")
    poser, rows = performed(show, 90)
    first = [*map(float, [*theirs[0].values()][2:54])]
    for name in ("JawLeft", "JawRight", "MouthLeft", "MouthRight"):
        assert float(ours[0][name]) == pytest.approx(float(theirs[0][name]), abs=1e-6)
    assert poser.weights(rows[0]) == pytest.approx([*first, 0], abs=1e-6)  # No second smile on top.
    again = marotte.Show.new(tmp_path / "again", "face")
    again.add(exported)
    assert again.bake()["face.jawOpen"][:90] == pytest.approx(rows[:, poser.index["jawOpen"]], abs=1e-5)
    assert "holds one puppet's face" in refusal(
        "export", new_show(tmp_path / "none", "empty"), "-o", exported
    )


def test_a_resting_frown_is_no_sadness(tmp_path):
    show = show_of(tmp_path / "show", figure(morphs=["Sad"]).save(tmp_path / "it.gltf"))
    for frown, sadness in ((0.2, 0), (1, 1)):
        poser, values = holding(show, {"mouthFrownLeft": frown, "mouthFrownRight": frown})
        assert poser.weights(values) == pytest.approx([sadness])


def test_the_same_file_again_places_a_clip_or_makes_a_twin_with_no_second_copy(tmp_path):
    show = show_of(tmp_path / "show", fox := sample("gltf/Fox.glb"))
    assert show.add(fox, clip="run")[-1] == "'it' performs it."
    assert "No mouth was found" in " ".join(show.add(fox, puppet="twin"))
    assert [path.name for path in (show.folder / "assets").iterdir()] == ["Fox.glb"]
    with pytest.raises(MarotteError, match=r"no clip 'Wlak'\. Did you mean 'Walk'"):
        show.add(fox, clip="Wlak")


def test_correcting_the_mapping_makes_a_humanoid_of_it(tmp_path):
    making = figure(lambda bone: bone.replace("leftLowerLeg", "peg"), morphs=["grin"])
    show = marotte.Show.new(tmp_path / "show")
    assert "it needs leftLowerLeg" in " ".join(show.add(making.save(tmp_path / "it.gltf")))
    with pytest.raises(MarotteError, match="no humanoid"):
        show.add(sample("bvh/makehuman_tpose.bvh"))
    with pytest.raises(MarotteError, match=r"no joint 'pegg'\. Did you mean 'peg'"):
        show.edit("map_bone", puppet="it", bone="leftLowerLeg", joint="pegg")
    show.edit("map_bone", puppet="it", bone="leftLowerLeg", joint="peg")
    show.edit("map_shape", puppet="it", shape="happy", channel="morph.grin")
    show.add(sample("bvh/makehuman_tpose.bvh"))
    poser, values = holding(show, {"happy": 1, "crouch": 0})
    assert poser.weights(values) == pytest.approx([1])
    assert show.check() == []


def test_a_rigify_rig_holds_together(tmp_path):
    trunk = dict(zip(FIGURE, ("spine", "spine.001", "spine.002", "spine.004", "spine.006"), strict=False))
    limbs = {
        "UpperArm": "upper_arm",
        "LowerArm": "forearm",
        "UpperLeg": "thigh",
        "LowerLeg": "shin",
        "Toes": "toe",
    }
    bones = FIGURE | {
        "back": ("chest", (0, 1.4, 0)),
        "twin": (None, (0, 1.6, 0)),
        "nose": ("twin", (0, 1.65, 0.1)),
    }
    bones |= {"chin": (None, (0, 1.55, 0.1))}
    others = {"chin": "DEF-chin", "back": "DEF-spine.003", "twin": "ORG-spine.006", "nose": "DEF-nose"}

    def named(bone):
        part = bone.removeprefix("left").removeprefix("right")
        return others.get(bone) or "DEF-" + trunk.get(
            bone, f"{limbs.get(part, part.lower())}.{bone[0].upper()}"
        )

    loose = [side + part for side in ("left", "right") for part in ("Shoulder", "UpperArm", "UpperLeg")]
    show = show_of(tmp_path / "show", figure(named, loose=loose, bones=bones).save(tmp_path / "it.gltf"))
    show.add(sample("bvh/cmu_jumping_jacks.bvh"))
    poser, rows = performed(show, 60)
    for pair in (
        ("hips", "leftUpperLeg"),
        ("leftShoulder", "leftUpperArm"),
        ("head", "nose"),
        ("head", "chin"),
    ):
        a, b = (poser.gltf.tree.labels.index(named(bone)) for bone in pair)
        gaps = [np.linalg.norm(np.subtract(*poser.scene(row).transforms[[a, b], :3, 3])) for row in rows[::6]]
        assert gaps == pytest.approx(
            [np.linalg.norm(np.subtract(*(bones[bone][1] for bone in pair)))] * 10, abs=1e-4
        )


def test_a_dragged_hand_follows_the_pointer():
    poser = poser_for(sample("vrm/Godette_vrm_v4.vrm"))
    camera, hand = poser.body.framing[0], poser.gltf.tree.names.index(poser.body.bones["leftHand"])
    start = camera.projected(poser.scene(poser.rest).transforms[hand, :3, 3])
    values, grip = poser.rest.copy(), joint_at(poser, poser.rest, complex(*start[:2]), 0.01)
    for name, value in grip.reach(complex(*start[:2]) + 0.1 - 0.25j).items():
        values[poser.index[name]] = value
    own = poser.body.solvers
    pose = SolverPose(own.armature, padded(values), own.lowest, own.highest)
    own.by_name["reach"].solve(pose, np.zeros(0), None)
    end = camera.projected(poser.scene(pose.values[:-2]).transforms[hand, :3, 3])
    assert end[:2] - start[:2] == pytest.approx([0.1, -0.25], abs=0.02)
