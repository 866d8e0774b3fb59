"""Under a capture, a planted foot stays where it is, and stairs are climbed."""

import numpy as np
import pytest
from samples import sample
from worlds import Staged

from marotte import Show
from marotte.bodies.humanoid.capture import MotionCapture, captured, foot_height
from marotte.bodies.humanoid.naming import find_captured_bones
from marotte.formats.bvh.reading import read_bvh

FRAME_S = 1 / 60


def performers_rests(path, times_s):
    """The spans of frames in which an ankle of the performer goes under a third of a leg a second."""
    bvh = read_bvh(path)
    bones = find_captured_bones(bvh.names, bvh.parents)
    stances = [dict(zip(bones, stance, strict=True)) for stance in bvh.stances(bones.values())]
    places = captured(dict(zip(bones, bvh.moving(bones.values()), strict=True)), stances).places
    for foot in ("leftFoot", "rightFoot"):
        speeds = np.linalg.norm(np.gradient(places[foot], bvh.frame_s, axis=0), axis=1)
        is_still = np.interp(times_s, np.arange(bvh.frames) * bvh.frame_s, speeds) < 1 / 3
        runs = np.split(np.arange(len(times_s)), np.flatnonzero(np.diff(is_still)) + 1)
        yield from ((foot, run) for run in runs if is_still[run[0]] and len(run) > 5)


@pytest.mark.parametrize("model", ["", "vrm/Godette_vrm_v4.vrm"])
@pytest.mark.parametrize(
    "capture", ["bvhtoolbox_walk01", "cmu_jumping_jacks", "fair_wave_hello", "rokoko_jesse_dance"]
)
def test_a_planted_foot_slides_under_a_centimetre(tmp_path, model, capture):
    show = Show.new(tmp_path / "show", "empty" if model else "person")
    if model:
        show.add(sample(model), puppet="person")
    show.add(path := sample(f"bvh/{capture}.bvh"))
    staged = Staged(show, min(show.duration_s - 0.05, 15))
    body = staged.show.puppets["person"].body
    values = np.column_stack([staged.values(f"person.{each.name}") for each in body.actuators()])
    places_m, slides_m = body.humanoid.places_m(body.humanoid.pose(values)), []
    for foot, run in performers_rests(path, np.arange(len(values)) * FRAME_S):
        ends_m = np.array([places_m[foot], places_m.get(foot.replace("Foot", "Toes"), places_m[foot])])
        # It may roll on its heel or on its toes.
        steps_m = np.diff(ends_m[:, run][..., [0, 2]], axis=1)
        least_m = steps_m[np.linalg.norm(steps_m, axis=2).argmin(axis=0), np.arange(len(run) - 1)]
        slides_m.append(np.linalg.norm(np.ptp(least_m.cumsum(axis=0), axis=0)))
    print(f"{len(slides_m)} rests, of which the worst slides {100 * max(slides_m):.2f} cm")
    assert max(slides_m) < 0.01


def walk(rise, drift):
    """Six steps of 0.6 s between two rests. Heights are in lengths of a leg."""
    times_s = np.arange(0, 7, FRAME_S)
    places = {}
    for first, foot in enumerate(("leftFoot", "rightFoot")):
        swings = [((times_s - 1.5 - 0.6 * step) / 0.5).clip(0, 1) for step in range(first, 6, 2)]
        heights = sum(2 * rise * each + 0.1 * np.sin(np.pi * each) for each in swings) - rise * swings[0] * (
            not first
        )
        places[foot] = np.column_stack([0 * times_s, heights + drift * times_s, 0 * times_s])
    places["leftFoot"][:, 1] += rise * ((times_s - 5.1) / 0.5).clip(0, 1)
    return foot_height(MotionCapture({}, places), FRAME_S)


@pytest.mark.parametrize("rise", [0.2, -0.2])
def test_stairs_are_climbed_and_a_drifting_floor_is_levelled(rise):
    stairs, level = walk(rise, 0), walk(0, 0.03)
    assert stairs[-1] - stairs[0] == pytest.approx(6 * rise, abs=0.03) and stairs.min() == pytest.approx(
        0, abs=0.01
    )
    assert level.max() < 0.01
