import math

import numpy as np
import pytest

from marotte.inputs.tracking.follower import Follower
from marotte.inputs.tracking.settings import TrackerSettings
from marotte.inputs.tracking.source import FaceSource


class Bench:
    """A follower that is sampled at 60 Hz, by a clock of its own."""

    def __init__(self, finds_neutral=False, **settings):
        source = FaceSource()
        source.finds_neutral = finds_neutral
        self.follower, self.tick = Follower(source), 0
        self.follower.settings = TrackerSettings(**{"mirror": False} | settings)

    def run(self, seconds, face, camera_hz=30):
        """`face` is a reading, or gives one for each time since this call."""
        poses = []
        for tick in range(round(seconds * 60)):
            self.tick += 1
            if camera_hz and tick % (60 // camera_hz) == 0:
                self.follower.add_reading(face(tick / 60) if callable(face) else face, self.tick / 60)
            poses.append(self.follower.pose(self.tick / 60))
        return poses

    def settle(self, **face):
        return pytest.approx(self.run(3, face)[-1], abs=0.01)

    def track(self, name, *run):
        return np.array([pose.get(name, 0) for pose in self.run(*run)])


def test_the_neutral_becomes_rest_leaves_the_full_range_and_is_remembered():
    bench = Bench()
    bench.follower.neutral.ask()
    rest = {"jawOpen": 0.2, "headYaw": 10, "eyeLookDownLeft": 0.25, "eyeLookUpLeft": 0}
    assert bench.settle(**rest) == dict.fromkeys(rest, 0)
    moved = {"jawOpen": 1, "headYaw": 0, "eyeLookDownLeft": 0, "eyeLookUpLeft": 0}
    assert Bench().settle(**moved) == {
        "jawOpen": 1,
        "headYaw": -10,
        "eyeLookDownLeft": 0,
        "eyeLookUpLeft": 0.2,
    }
    bench.follower.neutral.forget()
    assert Bench().settle(**rest) == rest


def test_a_webcam_takes_the_first_steady_second_whatever_blinks_are_in_it():
    bench = Bench(finds_neutral=True)
    bench.run(2, lambda time_s: {"headYaw": 20 * time_s, "eyeBlinkLeft": 0})
    assert bench.follower.sight(bench.tick / 60) == "calibrating"
    bench.run(1.2, lambda time_s: {"headYaw": 5, "eyeBlinkLeft": float(0.4 < time_s < 0.6)})
    assert bench.settle(headYaw=15, eyeBlinkLeft=0.5) == {"headYaw": 10, "eyeBlinkLeft": 0.5}


def test_the_mirror_swaps_sides_and_strength_stops_at_the_limits():
    seen = Bench(mirror=True, strength=2).settle(
        eyeBlinkLeft=0.8, jawRight=0.1, headYaw=5, headPitch=6, headRoll=7
    )
    assert seen == {"eyeBlinkRight": 1, "jawLeft": 0.2, "headYaw": -10, "headPitch": 12, "headRoll": -14}


def test_it_is_steady_at_rest_and_quick_for_a_blink():
    bench, random = Bench(), np.random.default_rng(1)
    assert bench.track("headYaw", 5, lambda _: {"headYaw": random.normal(0, 0.5)}).std() < 0.25
    blink = bench.track("eyeBlinkLeft", 0.3, lambda time_s: {"eyeBlinkLeft": float(time_s < 0.1)})
    assert blink.max() > 0.95
    assert blink[-1] < 0.05


def test_six_frames_a_second_give_even_motion():
    steps = np.diff(Bench().track("headYaw", 4, lambda time_s: {"headYaw": 10 * time_s}, 6))[120:]
    assert steps == pytest.approx(10 / 60, rel=0.15)


@pytest.mark.parametrize("camera_hz", [30, 0], ids=["no face", "silence"])
def test_a_lost_face_holds_then_rests_and_never_jumps(camera_hz):
    bench = Bench(smoothing=0)
    bench.settle(headYaw=30)
    lost = bench.track("headYaw", 3, None, camera_hz)
    assert lost[:55] == pytest.approx(30)
    assert bench.run(0.1, None, camera_hz)[-1] == {}
    found = bench.track("headYaw", 1, {"headYaw": -30})
    assert found[-1] == pytest.approx(-30)
    assert np.abs(np.diff([*lost, *found])).max() < 1.5


def test_a_value_that_is_not_finite_keeps_the_last():
    bench = Bench()
    bench.settle(jawOpen=0.5, headYaw=5)
    assert bench.settle(jawOpen=math.nan, headYaw=math.inf, headRoll=3) == {
        "jawOpen": 0.5,
        "headYaw": 5,
        "headRoll": 3,
    }
