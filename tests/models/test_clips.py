"""A model's own animations, through takes, mixes and solvers, against three.js."""

import numpy as np
import pytest
from model_files import validator_complaints
from models.making import FIGURE, Making, figure
from models.posing import corners, error_share, performed, show_of, three_corners
from samples import sample
from scipy.spatial.transform import Rotation

from marotte.edits.editor import open_show
from marotte.formats.gltf.reading import read_gltf

SAMPLES = [
    "AnimatedMorphCube.glb", "BoxAnimated.glb", "Fox.glb", "InterpolationTest.glb", "MorphStressTest.glb",
    "RiggedFigure.glb", "RiggedSimple.glb", "RobotExpressive.glb", "SimpleMorph/SimpleMorph.gltf",
    "SimpleSkin.gltf",
]  # fmt: skip


def worst_error(tmp_path, file):
    """Over all its clips."""
    show, jobs, ours = show_of(tmp_path / "show", file), [], []
    for number, (name, clip) in enumerate(read_gltf(file).clips.items()):
        show.edit("place_animation", puppet="it", clip=name)
        ticks = np.linspace(0, clip.duration_s * 60 - 1, 6).astype(int)
        jobs.append((next((show.folder / "assets").iterdir()), number, ticks / 60))
        poser, values = performed(show, ticks[-1] + 1)
        ours += [corners(poser, row) for row in values[ticks]]
        show.edit("remove_clip", clip=open_show(show.folder).show.timeline.layers[-1].clips[0].id)
    return max(map(error_share, ours, (pose for poses in three_corners(jobs) for pose in poses)))


@pytest.mark.parametrize("name", SAMPLES)
def test_each_clip_of_each_sample_is_as_three_js_poses_it(tmp_path, name):
    worst = worst_error(tmp_path, sample(f"gltf/{name}"))
    print(f"{name}: {worst:.5%} of its size")
    assert worst < 1e-3


def test_models_at_rest_are_as_three_js_has_them(tmp_path):
    files = [sample("gltf/SimpleSparseAccessor.gltf"), sample("gltf/Fox.glb")]
    for file, (theirs,) in zip(files, three_corners((file, None, [0]) for file in files), strict=True):
        poser, _ = performed(show_of(tmp_path / file.stem, file), 1)
        assert error_share(corners(poser, poser.rest), theirs) < 1e-5


def test_quantised_strips_under_uneven_and_mirrored_scales(tmp_path):
    making, random = Making(), np.random.default_rng(1)
    making.json["extensionsUsed"] = making.json["extensionsRequired"] = ["KHR_mesh_quantization"]
    points = making.accessor(random.integers(-32768, 32767, (6, 3)), "int16", stride=8, normalized=True)
    offsets = making.accessor(random.integers(-100, 100, (6, 3)), "int8", stride=4, normalized=True)
    for mode in (5, 6):
        primitive = {"attributes": {"POSITION": points}, "mode": mode, "targets": [{"POSITION": offsets}]}
        making.add("meshes", primitives=[primitive], extras={"targetNames": ["same"]})
    turns = Rotation.random(5, 3).as_quat()
    making.add("nodes", scale=[3, 0.5, -1], rotation=turns[0].tolist(), children=[1])
    making.add("nodes", translation=[1, 0, 0], mesh=0, children=[2])
    making.add("nodes", translation=[0, 2, 0], scale=[0, 0, 0], mesh=1)
    making.animate(
        "all",
        [
            (1, "rotation", "LINEAR", [0, 0.5, 1, 2], turns[1:]),
            (1, "scale", "LINEAR", [0, 2], [(1, 1, 1), (0.2, 2, 1)]),
            (2, "scale", "STEP", [0, 0.1], [(0, 0, 0), (1, -1, 1)]),
            (
                2,
                "translation",
                "CUBICSPLINE",
                [0, 2],
                [(0, 0, 0), (0, 2, 0), (4, 0, 0), (0, 0, 3), (0, 2, 0), (0, 0, 0)],
            ),
            (1, "weights", "LINEAR", [0, 2], [-1, 2]),
            (2, "weights", "LINEAR", [0, 2], [1, 0]),
        ],
    )
    show, file = tmp_path / "show", making.save(tmp_path / "odd.gltf")
    poser, values = performed(show_of(show, file, clip="ALL"), 120)
    (theirs,) = three_corners([(file, 0, np.arange(10, 120, 20) / 60)])
    for row, pose in zip(values[10::20], theirs, strict=True):  # Each has its own order of a strip's corners.
        assert np.sort(corners(poser, row), axis=1) == pytest.approx(np.sort(pose, axis=1), abs=1e-3)


def wriggling_figure(tmp_path):
    """In centimetres with Z up, with loose feet."""
    placing = np.diag([100.0, 100, 100, 1])
    placing[:3, :3] @= Rotation.from_euler("x", 90, degrees=True).as_matrix()
    making, turns = (
        figure(placing=placing, loose=("leftFoot", "rightFoot"), morphs=["jawOpen"]),
        Rotation.random(60, 5),
    )
    tracks = [
        (n, "rotation", "LINEAR", [0, 1], turns[2 * n : 2 * n + 2].as_quat())
        for n in range(0, len(FIGURE), 2)
    ]
    making.animate("wriggle", [*tracks, (0, "translation", "LINEAR", [0, 1], [(0, 0, 90), (40, 10, 70)])])
    return making.save(tmp_path / "figure.gltf")


def test_a_humanoid_in_any_units_and_axes_plays_its_own_clip_exactly(tmp_path):
    assert worst_error(tmp_path, wriggling_figure(tmp_path)) < 1e-4


@pytest.mark.parametrize(
    "name", ["gltf/RobotExpressive.glb", "vrm/Godette_vrm_v4.vrm", "gltf/SimpleMorph/SimpleMorph.gltf"]
)
def test_an_exported_glb_plays_the_performance_in_three_js(tmp_path, name):
    show = show_of(tmp_path / "show", sample(name), clip="1" if "Morph" in name else None)
    if "Morph" not in name:
        show.add(sample("bvh/cmu_jumping_jacks.bvh"))
        show.key(0, {"it.sad": 0})
        show.key(1, {"it.sad": 1})
    show.key(0, {"it.heading": 0, "it.x": 0})
    show.key(1, {"it.heading": 70, "it.x": 1})
    show.export(exported := tmp_path / "out.glb", fps=30)
    poser, values = performed(show, 60)
    (theirs,) = three_corners([(exported, 0, [0, 0.5, 0.9])])
    assert (
        max(error_share(corners(poser, values[t]), pose) for t, pose in zip((0, 30, 54), theirs, strict=True))
        < 1e-4
    )
    original = next((show.folder / "assets").iterdir())
    old, new = ({each["code"] for each in validator_complaints(file)} for file in (original, exported))
    assert new - old <= {"NODE_SKINNED_MESH_NON_ROOT"}  # A warning that its parent's place does not count.
