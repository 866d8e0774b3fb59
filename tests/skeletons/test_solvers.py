from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from motion.bench import Bench
from trees import SEEDS, chain, ends_in, rig_with, scene_of

from marotte.bodies.skeleton.parts import Feature, Joint
from marotte.bodies.skeleton.stock.rigs import free

LEG = chain((0, 1, 0), (0, 0.55, 0), (0, 0.1, 0), (0, 0.1, 0.2))
LEG["b"] = replace(LEG["b"], limits=free((-100, 100), (-60, 60), (-40, 40)))
LEG["c"] = replace(LEG["c"], limits=free((0, 140)), reach=2)


def solved(joints, values):
    body, rig = rig_with(joints)
    frame = Bench(rig).drive(**values).step()
    assert all(c.minimum - 1e-4 <= frame[c.name] <= c.maximum + 1e-4 for c in body.actuators())
    return frame, scene_of(body, frame)


def reaching(offset):
    return dict(zip(("c.reach.x", "c.reach.y", "c.reach.z"), offset, strict=True))


@settings(max_examples=30)
@given(SEEDS)
def test_a_limb_reaches_whatever_it_can_within_its_limits(seed):
    random, (body, _) = np.random.default_rng(seed), rig_with(LEG)
    pose = {"b.extend.x": random.uniform(-80, 80), "b.extend.y": random.uniform(-50, 50)}
    target = ends_in(scene_of(body, pose | {"c.extend.x": random.uniform(0, 130)}))["c"]
    _, scene = solved(LEG, reaching(target - LEG["c"].at))
    assert np.linalg.norm(ends_in(scene)["c"] - target) < 0.01


def test_a_limb_points_steadily_at_what_it_cannot_reach():
    targets = np.linspace((-0.5, 0, 1.5), (0.5, 0, 1.5), 40)
    ends = np.array([ends_in(solved(LEG, reaching(target - LEG["c"].at))[1])["c"] for target in targets])
    ways = (targets - LEG["a"].at) / np.linalg.norm(targets - LEG["a"].at, axis=1, keepdims=True)
    assert np.abs(ends - LEG["a"].at - 0.9 * ways).max() < 0.02


def test_a_limit_wins_over_a_target():
    frame, scene = solved(LEG, reaching((0, 0.85, 0)))
    assert frame["c.extend.x"] == pytest.approx(140)
    assert np.linalg.norm(ends_in(scene)["c"] - LEG["a"].at) == pytest.approx(0.9 * np.cos(np.radians(70)))


def test_a_pinned_foot_stays_put_and_level_while_the_body_crouches():
    _, scene = solved(LEG, {"c.pin": 1, "a.y": -0.3, "a.x": 0.1})
    for name in "cd":
        assert ends_in(scene)[name] == pytest.approx(LEG[name].at, abs=0.002)


@pytest.mark.parametrize("heading", [0, 40])
def test_a_head_faces_its_target_as_far_as_it_may_turn(heading):
    def facing(target, limits):
        joints = chain((0, 0, 0), (0, 0.5, 0), aim=1.0, limits=limits)
        _, scene = solved(
            joints, dict(zip(("heading", "b.aim.x", "b.aim.y", "b.aim.z"), (heading, *target), strict=True))
        )
        return scene.skinning()[1, :3, 2]

    assert facing((1, 0.5, 1), {}) == pytest.approx((0.5**0.5, 0, 0.5**0.5), abs=1e-5)
    assert facing((0, 1.5, 1), {})[1] > 0.5
    x, _, z = facing((1.5, 0.5, 0), {"twist": (-20, 20)})
    assert np.degrees(np.arctan2(x, z)) == pytest.approx(heading + 20, abs=0.01)


def test_eyes_and_a_mouth_on_any_joint_take_the_channels_of_a_face():
    joints = chain((0, 0, 0), (1, 0, 0), girths=(0.2, 0.2))
    joints["b"] = replace(joints["b"], features=(Feature("eye", (0.3, 0, 1)), Feature("mouth", (0.7, 0, 1))))

    def moved(**values):
        rest, now = (solved(joints, each)[1] for each in ({}, values))
        before, after = (np.concatenate([s.posed(mesh)[0] for mesh in s.model.meshes]) for s in (rest, now))
        return before[np.abs(after - before).max(axis=1) > 1e-3]

    assert moved(jawOpen=1).mean(axis=0) == pytest.approx((0.7, 0, 0.2), abs=0.05)
    assert moved(eyeBlinkLeft=1, eyeBlinkRight=1).mean(axis=0) == pytest.approx((0.3, 0, 0.2), abs=0.05)
    assert solved(joints, {"headYaw": 30})[1].skinning()[1, 0, 2] == pytest.approx(0.5)


@pytest.mark.parametrize("rate_hz", [30, 60, 240])
def test_a_tail_lags_overshoots_and_settles_at_any_rate(rate_hz):
    body, rig = rig_with(chain(*((0, 1 - 0.15 * n, 0) for n in range(6)), follow=0.8), rate_hz)
    bench, tips = Bench(rig).settle(x=0), []
    for tick in range(4 * rate_hz):
        frame = bench.drive(x=min(tick / rate_hz, 0.4)).step()
        if tick % (rate_hz // 30) == 0:
            tips.append(ends_in(scene_of(body, frame))["f"][0] - frame["x"])
    assert -0.3 < min(tips[:12]) < -0.2
    assert 0.02 < max(tips[12:]) < 0.04
    assert abs(tips[-1]) < 1e-3


def test_a_long_tail_that_is_shaken_hard_keeps_within_its_limits():
    joints = {"j0": Joint((0, 0, 0))}
    joints |= {
        f"j{n}": Joint((0.1 * n, 0, 0), f"j{n - 1}", limits=free((-30, 30), (-30, 30)), follow=1)
        for n in range(1, 40)
    }
    bench, random = Bench(rig_with(joints)[1]), np.random.default_rng(0)
    frames = [bench.drive(y=random.normal(0, 5), heading=90 * tick).step() for tick in range(100)]
    assert max(abs(value) for f in frames for name, value in f.items() if "extend" in name) == pytest.approx(
        30
    )
