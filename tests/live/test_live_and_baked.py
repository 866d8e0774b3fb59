"""A film shows what was performed."""

import os
import signal
import time

import numpy as np
from pythonosc.udp_client import SimpleUDPClient
from running import free_udp_port, new_show, running, wait_until, waving

from marotte.edits.editor import open_show
from marotte.playback.bake import bake


def assert_baked_alike(folder, frames):
    played = {frame.position: frame.values for frame in frames if frame.rolling}
    baked = np.concatenate([*bake(open_show(folder), max(played) + 1)])
    assert len(played) >= 100
    np.testing.assert_allclose(np.array([*played.values()]), baked[[*played]], rtol=0, atol=1e-6)
    return baked


def test_play_with_record_bakes_to_the_same_frames(face_show):
    port = free_udp_port()
    with (
        waving(SimpleUDPClient("127.0.0.1", port), "face.head.x", "face.talk", "face.browInnerUp"),
        running(face_show, "play", "--record", "--input", f"osc:127.0.0.1:{port}") as show,
    ):
        wait_until(lambda: show.frames[-1].position > 300 and len(show.frames) > 150)
        show.command("pause")
        assert show.process.wait() == 0
        assert "Kept the take 'take-1'" in show.process.stdout.read()
    baked = assert_baked_alike(face_show, show.frames)
    index = open_show(face_show).rig.index
    # Input through a spring, and behaviours, all took part.
    assert np.ptp(baked[:, index["face.headYaw"]]) > 10
    assert baked[:, index["face.eyeBlinkLeft"]].max() > 0.9
    assert np.ptp(baked[:, index["face.look.x"]]) > 0.1


def test_an_overdub_that_begins_in_mid_motion_and_misses_ticks_bakes_alike(tmp_path):
    folder = new_show(tmp_path / "show", "hello")
    with running(folder) as show:
        osc = show.osc()
        osc.send_message("/marotte/face/cheekPuff", 0.6)  # Set before the take, and left there.
        with waving(osc, "face.tilt"):
            wait_until(lambda: show.value("face.cheekPuff") > 0.5)
            show.command("record", count_in_s=0.3)
            wait_until(lambda: show.frames[-1].position > 30)
            os.kill(show.pids["engine"], signal.SIGSTOP)
            time.sleep(0.3)
            os.kill(show.pids["engine"], signal.SIGCONT)
            show.command("touch", values={"face.blink": 0.5})
            show.wait_frames(50)
            show.command("touch", values={"face.blink": 0}, let_go=True)
            show.wait_frames(70)
        show.command("pause")
        show.wait_clips(2)
        assert show.status()["missed"] >= 15
    frames = [frame for frame in show.frames if frame.position >= 0]
    baked = assert_baked_alike(folder, frames)
    assert baked[-1, open_show(folder).rig.index["face.cheekPuff"]] == np.float32(0.6)
    # Missed ticks were not sent late, in a burst.
    assert max(np.diff([frame.position for frame in frames if frame.rolling])) >= 15


def test_solvers_bake_as_they_were_performed(tmp_path):
    folder = new_show(tmp_path / "show", "octopus")
    with running(folder) as show:
        with waving(show.osc(), "octopus.swim.x", "octopus.arm1-7.reach.y"):
            wait_until(lambda: show.value("octopus.swim.x") > 0.1)
            show.command("record", count_in_s=0)
            wait_until(lambda: show.frames[-1].position > 200 and len(show.frames) > 150)
        show.command("pause")
        show.wait_clips(2)
    assert_baked_alike(folder, [frame for frame in show.frames if frame.position >= 0])
