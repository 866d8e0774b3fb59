"""A joint's three angles are one rotation, wherever they are blended. SciPy gives the right answers."""

import numpy as np
import pytest
from figurines import write_puppet
from hypothesis import given
from motion.bench import CLIP, FADE_TICKS, Bench, rig_of, touches
from scipy.spatial.transform import Rotation, Slerp
from trees import SEEDS

from marotte import Show
from marotte.bodies.skeleton.body import SkeletonBody
from marotte.bodies.skeleton.parts import Joint
from marotte.edits.editor import open_show
from marotte.motion.channel import Channel
from marotte.motion.drivers.arbiter import Arbiter
from marotte.motion.rotations import angles_of, swung
from marotte.motion.swing_twist import ANGLES, RotationGroups, degrees_of, quaternions

NAMES = [f"hips.{angle}" for angle in ANGLES]
FREE = [Channel(name, -180, 180) for name in NAMES]
OVER, UNDER = (160, 20, 30), (-150, -40, 10)  # Either side of upside down.


def rotations(degrees):
    return Rotation.from_matrix(swung(np.radians(np.array(degrees, float))))


def degrees_turned(path):
    return np.degrees((rotations(path[1:]) * rotations(path[:-1]).inv()).magnitude()).sum()


def assert_shortest(path):
    assert np.array(path)[[0, -1]] == pytest.approx(np.array([OVER, UNDER]), abs=1e-3)
    assert degrees_turned(path) == pytest.approx(degrees_turned([OVER, UNDER]), abs=0.1)


def baked(show):
    columns = show.bake()
    return np.column_stack([columns[f"it.{name}"] for name in NAMES])


def named(angles, puppet="it."):
    return {puppet + name: angle for name, angle in zip(NAMES, angles, strict=True)}


@pytest.fixture
def show(tmp_path):
    show = Show.new(tmp_path / "show", "empty")
    write_puppet(show.folder, "it", SkeletonBody(joints={"hips": Joint((0, 1, 0))}))
    return show


def add_rows(show, *rows):
    lines = [["time", *named(OVER)], *((time_s, *angles) for time_s, angles in rows)]
    (path := show.folder.parent / "turn.csv").write_text(
        "\n".join(",".join(map(str, line)) for line in lines)
    )
    show.add(path)


@given(SEEDS)
def test_a_blend_is_the_shortest_turn(seed):
    ends = Rotation.from_quat(np.random.default_rng(seed).normal(size=(2, 4)))
    first, last = degrees_of(ends.as_quat()[:, None])
    assert Rotation.from_quat(quaternions(first)).approx_equal(ends[0], atol=1e-7).all()
    blended = RotationGroups.among(NAMES, np.full(3, -180), np.full(3, 180)).blended(first, last, 0.3)
    assert rotations(blended).approx_equal(Slerp((0, 1), ends)(0.3), atol=1e-7).all()


def test_a_joint_goes_the_long_way_if_its_limits_bar_the_short_one():
    groups = RotationGroups.among(NAMES, np.full(3, -150), np.full(3, 150))
    assert groups.blended(np.array([[140.0, 0, 0]]), np.array([[-140.0, 0, 0]]), 0.25)[0] == pytest.approx(
        (70, 0, 0)
    )


def test_touching_one_angle_takes_all_three_and_leaves_a_hinge_alone():
    arbiter = Arbiter(rig_of([*FREE, Channel("knee.extend.x"), Channel("knee.twist")]))
    arbiter.touch({"p.hips.twist": 20, "p.knee.twist": 1})
    assert touches(arbiter) == named((0, 0, 20), "p.") | {"p.knee.twist": 1}
    arbiter.touch({"p.hips.twist": None})
    assert touches(arbiter) == {"p.knee.twist": 1}


def test_a_hand_over():
    bench = Bench(rig_of(FREE)).settle(**named(OVER, "")).drive(CLIP + 1, **named(UNDER, ""))
    assert_shortest([OVER, *([*bench.step().values()] for _ in range(FADE_TICKS + 1))])


def test_a_step_of_a_move(show):
    show.add_move(
        "it.flip", [(0.1, named(OVER, "")), (0.5, named(OVER, "")), (0.5, named(UNDER, "")), (0.2, {})]
    )
    show.add_script("flip", "flip")
    assert_shortest(baked(show)[30:])


def test_a_fade_between_layers(show):
    add_rows(show, (0, OVER), (2, OVER))
    add_rows(show, (0, UNDER), (2, UNDER))
    show.edit("change_clip", clip=last_clip(show), fade_in_s=1)
    assert_shortest(baked(show)[:100])


@pytest.mark.parametrize("change", [{}, {"speed": 0.13}, {"smooth_s": 0.1}])
def test_a_file_of_few_rows_that_is_slowed_or_smoothed(show, change):
    add_rows(show, (0, OVER), (0.5, OVER), (0.6, UNDER), (1.2, UNDER))
    show.edit("change_clip", clip=last_clip(show), **change)
    assert_shortest(baked(show))


def last_clip(show):
    return max(clip.id for _, clip in open_show(show.folder).show.timeline.clips())


@given(SEEDS)
def test_angles_are_a_twist_and_then_one_swing(seed):
    angles = np.random.default_rng(seed).uniform(-2, 2, (4, 3)) * [[1], [1], [0], [1e-9]]
    wanted = Rotation.from_rotvec(angles * (1, 1, 0)) * Rotation.from_rotvec(angles * (0, 0, 1))
    assert np.allclose(swung(angles), wanted.as_matrix(), atol=1e-12)
    assert np.allclose(angles_of(swung(angles)), angles, atol=1e-12)
