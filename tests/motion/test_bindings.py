from math import inf, nan

import numpy as np
import pytest
from motion.bench import by_name, rig_of, touches
from pytest import approx

from marotte.motion.drivers.arbiter import Arbiter
from marotte.motion.rigs.rigging import Binding

HOLD_TICKS = EASE_TICKS = 45


class Hands:
    """Devices on a desk. Signals and presses are given by the inputs' names."""

    def __init__(self, *bindings):
        self.rig = rig_of(bindings=bindings)
        self.arbiter = Arbiter(self.rig)

    def say(self, signals, presses=None, device="pad", lasting=True):
        values = np.array(list(signals.values()), float)
        self.arbiter.controllers.receive(device, list(signals), values, presses or {}, lasting)
        return self

    def tick(self):
        return by_name(self.rig, self.arbiter.advance(None, 0).values)

    def trace(self, name, ticks):
        return [self.tick()[name] for _ in range(ticks)]


@pytest.mark.parametrize(
    ("fields", "signals", "arms"),
    [
        ({}, [-2, -1, -0.5, 0, 0.5, 1, 2], [0, 0, 10, 20, 60, 100, 100]),
        ({"calibration": (100, 200, 600)}, [100, 150, 200, 400, 600], [0, 10, 20, 60, 100]),
        ({"calibration": (0, 0, 127)}, [-5, 0, 127], [20, 20, 100]),
        ({"dead_zone": 0.2}, [-1, -0.6, -0.2, 0.1, 0.6, 1], [0, 10, 20, 20, 60, 100]),
        ({"invert": True}, [-1, 0, 0.5], [100, 20, 10]),
        ({"amount": 0.5}, [-1, 1], [10, 60]),
        ({"curve": ((0, 0), (0.5, 0.25), (1, 1))}, [-1, 0.5, 0.75], [20, 40, 70]),
        ({"curve": ((0, 0), (0.5, 1)), "invert": True, "dead_zone": 0.5}, [1, -0.625, -0.75], [20, 60, 100]),
        ({"curve": ((0, -1), (1, 1))}, [0, 0.25, 0.5, 0.75, 1], [0, 10, 20, 60, 100]),
    ],
)
def test_a_signal_is_calibrated_and_shaped_onto_its_channel(fields, signals, arms):
    hands = Hands(Binding("x", "arm", **fields))
    assert [hands.say({"x": signal}).tick()["arm"] for signal in signals] == approx(arms)


def test_bindings_on_one_channel_add_their_offsets():
    hands = Hands(Binding("x", "yaw"), Binding("y", "yaw", amount=0.25))
    assert hands.say({"x": 0.5}).say({"y": -1}, device="other").tick()["yaw"] == 10


def test_of_two_devices_with_one_input_the_larger_counts():
    hands = Hands(Binding("x", "yaw"))
    assert hands.say({"x": -0.5}).say({"x": 0.25}, device="other").tick()["yaw"] == -20


def test_a_device_has_no_say_in_an_input_that_it_lacks():
    hands = Hands(Binding("knob", "yaw", curve=((0, -1), (1, 1))))
    assert hands.say({"x": 0}).tick()["yaw"] == 0
    assert hands.say({"knob": 0.75}, device="mixer").tick()["yaw"] == 20


@pytest.mark.parametrize("bad", [nan, inf, -inf])
def test_a_signal_that_is_not_finite_is_passed_over(bad):
    hands = Hands(Binding("x", "yaw"))
    assert [hands.say({"x": signal}).tick()["yaw"] for signal in (bad, 0.5, bad, 1)] == [0, 20, 20, 40]


def test_a_rate_travels_while_held_stays_when_let_go_and_does_not_wind_up():
    hands = Hands(Binding("x", "arm", "rate", amount=0.75))
    assert hands.say({"x": 1}).trace("arm", 3) == [21, 22, 23]
    assert hands.say({"x": 0}).trace("arm", 2) == [23, 23]
    assert hands.say({"x": -1}).trace("arm", 60)[:2] == [22, 21]
    assert hands.say({"x": 1}).trace("arm", 2) == [1, 2]


def test_a_toggle_flips_once_for_each_press():
    hands = Hands(Binding("k", "jaw", "toggle"))
    assert [hands.say({"k": down}).tick()["jaw"] for down in (0, 1, 1, 0, 1, 0)] == [0, 1, 1, 1, 0, 0]


def test_a_press_that_is_both_seen_and_counted_is_one_press():
    hands = Hands(Binding("k", "jaw", "toggle")).say({"k": 0})
    assert hands.say({"k": 1}, {"k": 1}).trace("jaw", 3) == [1, 1, 1]


def test_toggles_on_a_choice_each_pick_their_own():
    hands = Hands(Binding("a", "mouth", "toggle", amount=1 / 3), Binding("b", "mouth", "toggle")).say({})
    presses = ({"b": 1}, {"b": 1, "a": 1}, {"b": 1, "a": 2})
    assert [hands.say({}, counts).tick()["mouth"] for counts in presses] == [3, 1, 0]


def test_a_trigger_gives_one_pulse_however_long_it_is_held():
    assert Hands(Binding("k", "jaw", "trigger")).say({"k": 1}).trace("jaw", 10) == [1] * 7 + [0] * 3


@pytest.mark.parametrize(
    ("mode", "taps", "jaws"),
    [("position", 1, [1, 0]), ("toggle", 1, [1, 1]), ("toggle", 2, [0, 0]), ("trigger", 1, [1, 1])],
)
def test_a_tap_between_two_ticks_is_not_lost(mode, taps, jaws):
    hands = Hands(Binding("k", "jaw", mode))
    assert hands.say({"k": 0}, {"k": 41}).tick()["jaw"] == 0
    assert hands.say({"k": 0}, {"k": 41 + taps}).trace("jaw", 2) == jaws


def test_a_silent_device_holds_and_then_eases_to_rest():
    arms = Hands(Binding("x", "arm")).say({"x": 1}, lasting=False).trace("arm", 100)
    assert set(arms[:HOLD_TICKS]) == {100}
    assert set(arms[HOLD_TICKS + EASE_TICKS :]) == {20}
    assert np.diff(arms).min() > -3 and np.diff(arms).max() == 0


def test_a_lasting_device_may_be_silent():
    assert set(Hands(Binding("x", "arm")).say({"x": 1}).trace("arm", 100)) == {100}


@pytest.mark.parametrize("silent_ticks", [75, 120])
def test_a_device_that_comes_back_ramps_in(silent_ticks):
    hands = Hands(Binding("x", "yaw")).say({"x": 1}, lasting=False)
    left_at = hands.trace("yaw", silent_ticks)[-1]
    yaws = hands.say({"x": 1}, lasting=False).trace("yaw", 15)
    assert np.abs(np.diff(yaws, prepend=left_at)).max() < 4
    assert yaws[-1] == 40


def test_a_device_that_falls_silent_takes_no_channel_back():
    hands = Hands(Binding("knob", "yaw")).say({"knob": 1}, lasting=False)
    hands.tick()
    hands.arbiter.relocate()
    hands.trace("yaw", 100)
    assert touches(hands.arbiter) == {}


def test_after_a_seek_a_held_key_touches_again_but_a_knob_waits_until_it_is_moved():
    hands = Hands(Binding("key:a", "jaw"), Binding("knob", "yaw")).say({"key:a": 1, "knob": 1})
    hands.tick()
    hands.arbiter.relocate()
    hands.tick()
    assert touches(hands.arbiter) == {"p.jaw": 1}
    hands.say({"key:a": 1, "knob": 0.5}).tick()
    assert touches(hands.arbiter) == {"p.jaw": 1, "p.yaw": 20}


def test_a_new_binding_takes_a_held_key_but_not_a_knob_that_was_left():
    hands = Hands().say({"key:a": 1, "knob": 1})
    hands.arbiter.swap(rig_of(bindings=(Binding("key:a", "jaw"), Binding("knob", "yaw"))))
    hands.tick()
    assert touches(hands.arbiter) == {"p.jaw": 1}


@pytest.mark.parametrize(
    ("mode", "signal", "jaws"),
    [("position", 0, [0] * 8), ("toggle", 1, [1] * 8), ("trigger", 1, [1] * 6 + [0] * 2)],
)
def test_a_swap_loses_no_release_repeats_no_press_and_lets_a_pulse_end(mode, signal, jaws):
    binding = Binding("key:a", "jaw", mode)
    hands = Hands(binding).say({"key:a": 1})
    hands.tick()
    hands.say({"key:a": signal}).arbiter.swap(rig_of(bindings=(Binding("x", "yaw"), binding)))
    assert hands.trace("jaw", 8) == jaws


def test_an_input_moves_only_armed_puppets():
    hands = Hands(Binding("x", "yaw"))
    hands.arbiter.arm(["other"])
    assert hands.say({"x": 1}).tick()["yaw"] == 0
