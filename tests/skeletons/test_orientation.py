"""The paper's transformations, and the axes that they leave each connection with."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from trees import SEEDS, chain, ends_in, random_body, scene_of

from marotte.bodies.skeleton import joint_transforms, structure
from marotte.bodies.skeleton.body import SkeletonBody
from marotte.bodies.skeleton.layout import SkeletonLayout
from marotte.bodies.skeleton.parts import Joint

DEGREES = st.floats(-360, 360)
ARM = chain((0, 0, 0), (0, 1, 0), (1, 1, 0), (1, 1, 1))


def assert_right_handed(rotations):
    assert np.allclose(rotations.swapaxes(1, 2) @ rotations, np.eye(3), atol=1e-9)
    assert np.allclose(np.linalg.det(rotations), 1)


def assert_same(ours, theirs):
    ours, theirs = SkeletonLayout(ours), SkeletonLayout(theirs)
    assert np.allclose(ours.ends, theirs.ends, atol=1e-4)
    assert np.allclose(ours.axes, theirs.axes, atol=1e-3)


def axes_of(joints, name):
    layout = SkeletonLayout(joints)
    return layout.axes[layout.numbers[name]].T


@settings(max_examples=60)
@given(SEEDS)
def test_axes_stay_orthonormal_and_right_handed_through_any_edits(seed):
    joints, random = random_body(seed).joints, np.random.default_rng(seed)
    for number in range(12):
        name, degrees = str(random.choice([*joints])), random.choice((90, 180, random.uniform(-360, 360)))
        onto = joints[str(random.choice([*joints]))].at
        match random.integers(7):
            case 0:
                joints = joint_transforms.lengthened(joints, name, random.choice((0, -1, random.normal())))
            case 1:
                joints = joint_transforms.rotated(joints, name, degrees)
            case 2:
                joints = joint_transforms.extended(joints, name, degrees, random.choice((0, 30)))
            case 3:
                joints = joint_transforms.reoriented(joints, name, degrees, with_children=number % 2)
            case 4:
                by = np.subtract(onto, joints[name].at)
                joints = joint_transforms.translated(joints, name, by, with_children=number % 2)
            case 5 if len(joints) > 2:
                joints = structure.spliced(joints, name)
            case _:
                joints = structure.with_child(joints, name, f"new {number}", onto)
        layout = SkeletonLayout(joints)
        assert_right_handed(layout.axes)
        assert np.allclose(layout.axes[:, :, 2] * layout.lengths_m[:, None], layout.ends - layout.starts)


@settings(max_examples=30)
@given(SEEDS)
def test_a_pose_is_rigid_and_the_rest_pose_is_the_model(seed):
    body, random = random_body(seed), np.random.default_rng(seed)
    for name, end in ends_in(scene_of(body)).items():
        assert np.allclose(end, body.joints[name].at)
    values = {channel.name: random.uniform(-180, 180) for channel in body.actuators()}
    assert_right_handed(scene_of(body, values).transforms[:, :3, :3])


@settings(max_examples=40)
@given(SEEDS, DEGREES, DEGREES, st.floats(0.1, 5), st.sampled_from((1, -1)))
def test_rotation_extension_and_lengthening_have_inverses(seed, first, second, factor, sign):
    joints = random_body(seed, awkward=False).joints
    for name in [name for name, joint in joints.items() if joint.parent][:4]:
        assert_same(
            joint_transforms.rotated(joint_transforms.rotated(joints, name, first), name, -first), joints
        )
        there = joint_transforms.extended(joints, name, first, second)
        assert_same(joint_transforms.extended(there, name, -first, -second), joints)
        assert_same(
            joint_transforms.lengthened(
                joint_transforms.lengthened(joints, name, sign * factor), name, sign / factor
            ),
            joints,
        )


@pytest.mark.parametrize(
    ("edit", "channel", "value", "tip"),
    [
        (lambda: joint_transforms.rotated(ARM, "c", 90), "c.rotate", 90, (1, 1, -1)),
        (lambda: joint_transforms.extended(ARM, "c", 90, 0), "c.extend.x", 90, (1, 1, -1)),
        (lambda: joint_transforms.extended(ARM, "c", 0, 90), "c.extend.y", 90, (0, 2, 1)),
        (lambda: joint_transforms.reoriented(ARM, "c", 90, with_children=True), "c.twist", 90, (1, 0, 0)),
        (lambda: joint_transforms.lengthened(ARM, "c", 2), "c.length", 2, (2, 1, 1)),
    ],
)
def test_a_channel_does_what_the_edit_of_its_name_does(edit, channel, value, tip):
    assert edit()["d"].at == pytest.approx(tip)
    assert ends_in(scene_of(SkeletonBody(joints=ARM), {channel: value}))["d"] == pytest.approx(tip)


def test_reorienting_alone_leaves_the_children():
    turned = joint_transforms.reoriented(ARM, "c", 90, with_children=False)
    assert turned["d"] == ARM["d"]
    assert axes_of(turned, "c")[1] == pytest.approx((0, -1, 0))


def test_a_new_connection_takes_after_its_sibling_or_else_its_parent():
    joints = {"a": Joint((0, 0, 0)), "b": Joint((0, 1, 0), "a", (1, 0, 0))}
    joints = structure.with_child(joints, "b", "first", (0, 1, 1))
    assert axes_of(joints, "first")[1] == pytest.approx((1, 0, 0))
    joints = joint_transforms.reoriented(joints, "first", 90, with_children=False)
    joints = structure.with_child(joints, "b", "second", (0, 1, -1))
    assert axes_of(joints, "second")[1] == pytest.approx((0, 1, 0))


def test_a_translation_keeps_y_as_nearly_as_it_can():
    moved = joint_transforms.translated(ARM, "c", (0, 1, 1))
    x, y, z = axes_of(moved, "c")
    assert (x @ (0, 0, 1), y[2] > 0, z) == (pytest.approx(0), True, pytest.approx(np.ones(3) / 3**0.5))
    assert np.allclose(axes_of(moved, "d"), axes_of(ARM, "d"))


def test_the_four_kinds_of_joint():
    joints = ARM | {"b": Joint((0, 1, 0), "a", spinal=True)}
    assert [*map(SkeletonLayout(joints).kind, "abcd")] == ["central", "spinal", "flexible", "end"]
