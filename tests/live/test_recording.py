"""Loop recording, the microphone, sound settings, and a disk that refuses."""

import subprocess

import numpy as np
from running import MAROTTE, running, wait_until, waving

from marotte.document.takes import Take
from marotte.edits.editor import open_show


def test_loop_recording_keeps_every_pass_with_its_sound(face_show):
    with running(face_show) as show, waving(show.osc(), "face.cheekPuff"):
        show.command("choose_sound", record_microphone=True)
        show.command("set_range", range_s=[1, 1.75])
        show.command("set_loop", on=True)
        show.command("record", count_in_s=0.3)
        wait_until(lambda: (face_show / "takes/take-1-pass-4.take").exists())
        show.command("pause")
        [view] = show.wait_clips(1)
        assert (view["start_s"], view["length_s"]) == (1, 0.75)
        assert len(show.get("studio/clips/1/preview", start_s=0, end_s=0.75, points=9)["peaks"]) == 9
    opened = open_show(face_show)
    [(_, clip)] = opened.show.timeline.clips()
    assert clip.passes[:4] == ("take-1", "take-1-pass-2", "take-1-pass-3", "take-1-pass-4")
    takes = [opened.library.take(name) for name in clip.passes[:3]]
    assert all((take.ticks, take.start_s, take.has_sound) == (45, 1, True) for take in takes)
    assert len({take.rows(0, 45)[0].tobytes() for take in takes}) == 3
    assert opened.library.sound_of(clip).shape == (36_000, 2)


def test_sound_devices_are_listed_and_their_choice_and_delay_are_remembered(face_show):
    def sound(show):
        return show.get("status")["sound"]

    with running(face_show) as show:
        show.command("list_sound_devices")
        [output] = wait_until(lambda: sound(show)["outputs"])
        show.command("choose_sound", output=output, delay_s=0.25, record_microphone=True)
        wait_until(lambda: sound(show)["delay_s"] == 0.25)
    with running(face_show) as show:
        wait_until(lambda: sound(show)["output"] == output)
        assert (sound(show)["delay_s"], sound(show)["record_microphone"]) == (0.25, False)
        show.command("measure_delay", on=True)
        for left in range(wait_until(lambda: sound(show)["taps_wanted"]), 0, -1):
            wait_until(lambda left=left: sound(show)["taps_wanted"] == left)
            show.command("tap")
        wait_until(lambda: sound(show)["taps_wanted"] == 0)
        show.command("choose_sound", output="Gone")
        wait_until(
            lambda: any("'Gone' is not connected" in d["summary"] for d in show.get("status")["devices"])
        )


def test_a_take_that_cannot_be_written_is_held_until_it_can(face_show, home):
    (face_show / "takes").write_text("A file in the folder's way.")
    with running(face_show) as show, waving(show.osc(), "face.cheekPuff"):
        wait_until(lambda: show.value("face.cheekPuff") > 0)
        show.command("record", count_in_s=0.2, for_s=1)
        assert "rescued" in show.process.stderr.readline()
        wait_until(lambda: show.get("status")["transport"]["runs"])
        (face_show / "takes").unlink()
        show.wait_clips(1)
    values, driven = Take(face_show / "takes/take-1.take").rows(0, 61)
    assert driven[:, 0].tolist() == [True] * 60 + [False]
    assert len(np.unique(values[:60])) > 5
    assert not [*home.glob("state/rescued/*")]


def test_play_fails_if_its_take_could_only_be_rescued(face_show, home):
    (face_show / "takes").write_text("A file in the folder's way.")
    (script := home / "wink.txt").write_text("wink")
    played = subprocess.run(
        [*MAROTTE, "play", face_show, "--record", "--script", script], capture_output=True, text=True
    )
    [rescued] = home.glob("state/rescued/*")
    assert played.returncode == 1 and f"Look for the rest in {rescued.parent}" in played.stderr
    assert [firing.move for firing in Take(rescued).firings] == ["face.wink"]


def test_a_take_outlives_the_renaming_of_its_show(face_show, home):
    moved = face_show.with_name("moved")
    with running(face_show) as show, waving(show.osc(), "face.cheekPuff"):
        wait_until(lambda: show.value("face.cheekPuff") > 0)
        show.command("record", count_in_s=0.2)
        wait_until(lambda: (face_show / "takes/take-1.take").exists() and show.frames[-1].position > 40)
        face_show.rename(moved)
        wait_until(lambda: [*home.glob("state/rescued/*.take")])
        show.wait_frames(40)
    [rescued] = home.glob("state/rescued/*")
    rescued.rename(moved / "takes" / rescued.name)
    live = {f.position: show.value("face.cheekPuff", f) for f in show.frames if f.rolling and f.position >= 0}
    parts = [Take(path).rows(0, max(live) + 1)[0][:, 0] for path in (moved / "takes").glob("*.take")]
    np.testing.assert_allclose(np.fmax(*parts)[[*live]], [*live.values()], atol=1e-6)
