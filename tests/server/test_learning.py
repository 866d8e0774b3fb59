import time

import pytest
from running import running, wait_until

from marotte.edits.editor import open_show


def learn(show, address, values, **target):
    """Sweeps an OSC fader until it has been learnt, and returns the binding."""
    osc = show.osc()
    show.command("learn", puppet="face", **target)

    def sweep():
        for value in values:
            osc.send_message(address, value)
            osc.send_message("/drift", value / 1000)
            time.sleep(0.01)
        learning = show.get("status")["learning"]
        return learning is None or (learning["low"], learning["high"]) == (min(values), max(values))

    wait_until(sweep)
    if "calibrate" in target:
        show.wait_frames(20)
        show.command("end_learning", keep=True)


def binding_of(show, **wanted):
    def found():
        bindings = open_show(show.folder).show.puppets["face"].bindings
        return [b for b in bindings if all(getattr(b, key) == value for key, value in wanted.items())]

    [binding] = wait_until(found)
    return binding


def test_any_osc_address_is_learnt_with_its_own_range_and_calibrated(face_show):
    with running(face_show) as show:
        learn(show, "/fader/1", [0.0, 50.0, 100.0], channel="tilt")
        assert binding_of(show, input="osc:/fader/1").calibration == (0, 50, 100)
        wait_until(
            lambda: (
                show.osc().send_message("/fader/1", 25.0)
                or show.value("face.tilt") == pytest.approx(-0.5, abs=0.01)
            )
        )

        learn(show, "/fader/1", [90.0, 10.0, 40.0], calibrate={"input": "osc:/fader/1", "channel": "tilt"})
        binding_of(show, input="osc:/fader/1", calibration=(10, 40, 90))

        learn(show, "/button", [0.0, 1.0, 0.0], move="laugh")
        binding_of(show, input="osc:/button", move="laugh")

        osc = show.osc()
        show.command("learn", puppet="face", channel="talk")

        def is_heard():
            learning = show.get("status")["learning"]
            return learning is None or learning["input"] or osc.send_message("/cue", 100)

        wait_until(is_heard)
        assert binding_of(show, input="osc:/cue", channel="talk").calibration == (0, 0, 100)
        assert not [b for b in open_show(face_show).show.puppets["face"].bindings if b.input == "osc:/drift"]


def test_what_is_shaped_by_hand_becomes_a_pose_a_step_and_keys(face_show):
    with running(face_show) as show:
        assert (
            "at rest"
            in show.http.post(
                "/api/studio/captures", json={"type": "pose", "puppet": "face", "name": "x"}
            ).text
        )
        show.command("touch", values={"face.cheekPuff": 0.5, "face.headRoll": -8})
        show.post("studio/captures", type="pose", puppet="face", name="puffed")
        wait_until(lambda: show.value("face.cheekPuff") == 0 and not show.get("status")["touched"])
        show.command("touch", values={"face.talk": 1})
        show.post("studio/captures", type="step", puppet="face", move="nod", index=1, duration_s=0.5)
        show.command("touch", values={"face.brows": -1})
        show.post("studio/captures", type="keys", puppet="face", at_s=2)
    made = open_show(face_show).show
    assert made.puppets["face"].poses["puffed"] == {"cheekPuff": 0.5, "headRoll": -8}
    step = made.puppets["face"].moves["nod"].steps[1]
    assert (step.duration_s, step.set) == (0.5, {"talk": 1})
    [(_, clip)] = made.timeline.clips()
    assert [(name, key.time_s, key.value) for name, [key] in clip.keys.items()] == [("face.brows", 2, -1)]
