"""Spring bones, against the specification's sums done one joint at a time."""

from dataclasses import replace

import numpy as np
import pytest
from models.making import FIGURE, as_vrm, figure
from models.posing import poser_for
from samples import sample

from marotte.document.show import Puppet, Show
from marotte.motion.drives import TOUCH, Drives
from marotte.motion.rotations import about, turn_between, unit
from marotte.motion.state import State
from marotte.motion.step import step

TAIL = {f"tail{n}": (f"tail{n - 1}" if n else "hips", (0, 1, -0.1 - 0.2 * n)) for n in range(4)}
NODES = range(len(FIGURE), len(FIGURE) + len(TAIL))
SETTINGS = {"stiffness": 0.8, "dragForce": 0.2, "gravityPower": 0.3, "hitRadius": 0.02}


def tailed(tmp_path, colliders=(), **spring):
    springs = {
        "colliders": [*colliders],
        "colliderGroups": [{"colliders": [*range(len(colliders))]}],
        "springs": [{"joints": [{"node": n, **SETTINGS} for n in NODES], "colliderGroups": [0], **spring}],
    }
    return poser_for(as_vrm(figure(bones=FIGURE | TAIL), springs).save(tmp_path / "it.vrm"))


def scenes(poser, x_at, seconds, rate_hz=60):
    rig = replace(Show(1, puppets={"it": Puppet(body=poser.body)}), rate_hz=rate_hz).compile()
    state, drives = State.at_rest(rig), Drives(rig.rest.astype(np.float32), np.zeros(len(rig.rest), np.int32))
    columns, drives.sources[rig.index["it.x"]] = [rig.index[f"it.{name}"] for name in poser.index], TOUCH
    for tick in range(round(seconds * rate_hz)):
        drives.values[rig.index["it.x"]] = x_at(tick / rate_hz)
        yield poser.scene(step(rig, state, drives, tick)[columns].astype(float))


def tails(poser, *motion):
    nodes = [poser.gltf.tree.names.index(name) for name in TAIL]
    return np.array([scene.transforms[nodes, :3, 3] for scene in scenes(poser, *motion)])


def shaken(time_s):
    return 0.3 * np.sin(5 * time_s) ** 2


def test_a_chain_swings_as_the_specification_has_it(tmp_path):
    ours = tails(tailed(tmp_path), shaken, 2)
    now, before = ours[0, 1:].copy(), ours[0, 1:].copy()
    for frame in ours[1:]:
        root, turn = frame[0], np.eye(3)
        for n in range(3):
            way = turn @ (0, 0, -1)
            pulled = now[n] + 0.8 * (now[n] - before[n]) + (0.8 * way + (0, -0.3, 0)) / 60
            before[n], now[n] = now[n], root + 0.2 * unit(pulled - root)
            root, turn = now[n], about(turn_between(way, now[n] - root)) @ turn
        assert frame[1:] == pytest.approx(now, abs=1e-4)
    assert np.ptp(ours[:, -1, 0] - ours[:, 0, 0]) > 0.1


@pytest.mark.parametrize("rate_hz", [30, 120, 240])
def test_it_swings_alike_at_any_rate(tmp_path, rate_hz):
    poser = tailed(tmp_path)
    other, usual = (tails(poser, shaken, 2, hz)[:: hz // 30, :, 0] for hz in (rate_hz, 60))
    other, usual = (each[:, -1] - each[:, 0] for each in (other, usual))
    assert np.ptp(other) == pytest.approx(np.ptp(usual), rel=0.07 if rate_hz < 60 else 1e-3)
    assert np.corrcoef(other, usual)[0, 1] > 0.98


def test_its_centres_own_motion_does_not_swing_it(tmp_path):
    ours = tails(tailed(tmp_path, center=0), shaken, 1)
    assert np.abs(ours[:, -1, 0] - ours[:, 0, 0]).max() < 1e-4


def test_it_lies_on_a_capsule(tmp_path):
    free = tails(poser := tailed(tmp_path), lambda _: 0, 2)[-1]
    hips = poser.gltf.model.rest[0]
    ends = [(np.linalg.inv(hips) @ (x, 0.82, -0.5, 1))[:3].tolist() for x in (-1, 1)]
    capsule = {"node": 0, "shape": {"capsule": {"offset": ends[0], "tail": ends[1], "radius": 0.12}}}
    held = tails(tailed(tmp_path, [capsule]), lambda _: 0, 2)[-1]
    axis = (poser.to_stage @ (0, 0.82, -0.5, 1))[1:3]
    assert np.linalg.norm(free[:, 1:] - axis, axis=1).min() < 0.1
    assert np.linalg.norm(held[:, 1:] - axis, axis=1).min() == pytest.approx(0.14, abs=0.003)


def test_godettes_hair_swings_and_settles():
    poser = poser_for(sample("vrm/Godette_vrm_v4.vrm"))
    head, hair = (poser.gltf.tree.names.index(name) for name in ("head_Armature", "HairBall_L_End"))
    ends = np.array(
        [
            s.transforms[hair, :3, 3] - s.transforms[head, :3, 3]
            for s in scenes(poser, lambda t: min(2 * t, 0.4), 2)
        ]
    )
    strays = np.linalg.norm(ends - ends[0], axis=1)
    assert strays.max() > 0.02
    assert strays[-1] < 0.001
