"""Under a capture, a planted foot stays where it is, and stairs are climbed."""

import numpy as np
import pytest
from samples import sample
from worlds import Staged

from marotte import Show
from marotte.bodies.humanoid.capture import MotionCapture, foot_height

FRAME_S = 1 / 60


@pytest.mark.parametrize("capture", ["bvhtoolbox_walk01", "cmu_jumping_jacks", "fair_wave_hello"])
@pytest.mark.parametrize("model", ["", "vrm/Godette_vrm_v4.vrm"])
def test_a_foot_that_is_flat_on_the_floor_slides_under_a_centimetre(tmp_path, model, capture):
    show = Show.new(tmp_path / "show", "empty" if model else "person")
    if model:
        show.add(sample(model), puppet="person")
    show.add(sample(f"bvh/{capture}.bvh"))
    staged = Staged(show, 4)
    body = staged.show.puppets["person"].body
    values = np.column_stack([staged.values(f"person.{each.name}") for each in body.actuators()])
    places_m = body.humanoid.places_m(pose := body.humanoid.pose(values))
    for foot in ("leftFoot", "rightFoot"):
        ankle_m = places_m[foot]
        is_down = ankle_m[:, 1] < body.humanoid.rest_m[foot][1] + 0.005
        runs = np.split(np.arange(len(is_down)), np.flatnonzero(np.diff(is_down)) + 1)
        # It may turn on its heel or on its toes.
        ends_m = np.array(
            [ankle_m, places_m.get(foot.replace("Foot", "Toes"), ankle_m + 0.11 * pose.turns[foot][..., 2])]
        )
        slides_m = [
            np.ptp(ends_m[:, run][..., [0, 2]], axis=1).max(axis=1).min() for run in runs if is_down[run[0]]
        ]
        assert slides_m and max(slides_m) < 0.01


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
