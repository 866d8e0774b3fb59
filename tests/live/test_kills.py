"""Anything may die while the puppet keeps moving, and no take is lost."""

import os
import shutil
import signal
import time

import numpy as np
import pytest
from running import is_alive, new_show, running, wait_until, waving

from marotte.document.takes import Take
from marotte.edits.editor import open_show
from marotte.playback.bake import bake
from marotte.runtime.recorder.take_saver import SAVE_EVERY_S

CHANNEL = "face.cheekPuff"  # With no physics, so that a frame shows its drive.


def recorded(folder):
    take = Take(folder / "takes" / "take-1.take")
    values, driven = take.rows(0, take.ticks)
    return values[:, take.names.index(CHANNEL)], driven[:, take.names.index(CHANNEL)]


def with_link(folder):
    """The name of its process. Power stays off, so it is sent nothing."""
    with (folder / "show.toml").open("a") as file:
        file.write('\n[[links]]\nto = "osc:127.0.0.1:9"\n')
    return "link osc:127.0.0.1:9"


def start_recording(show):
    wait_until(lambda: show.value(CHANNEL) > 0)
    show.command("record", count_in_s=0.3)
    wait_until(lambda: show.frames[-1].position > 30)


@pytest.mark.parametrize("victim", ["server", "recorder", "input gamepad"])
def test_a_death_during_a_recording_costs_no_frame(face_show, controllers, victim):
    with running(face_show) as show, waving(show.osc(), CHANNEL):
        start_recording(show)
        show.kill(victim)
        wait_until(lambda: show.get("status")["transport"]["mode"] == "recording")
        show.wait_frames(90)
        show.command("pause")
        [clip] = show.wait_clips(1)
    values, driven = recorded(face_show)
    live = {f.position: show.value(CHANNEL, f) for f in show.frames if f.rolling and f.position >= 0}
    assert len(values) == max(live) + 1 == round(clip["length_s"] * 60)
    assert driven.all()
    np.testing.assert_allclose(values[[*live]], [*live.values()], rtol=0, atol=1e-6)
    assert len(np.unique(values[-60:])) > 10


def test_killing_everything_loses_at_most_half_a_second(face_show, tmp_path):
    with running(face_show) as show, waving(show.osc(), CHANNEL):
        start_recording(show)
        # Just before a commit is the worst moment. A disk that has stalled is not what is measured here.
        path = face_show / "takes" / "take-1.take"
        wait_until(lambda: path.exists() and show.frames[-1].position - Take(path).ticks < 10)
        time.sleep(SAVE_EVERY_S * 0.9)
        for number in (signal.SIGSTOP, signal.SIGKILL):
            for name in sorted(show.pids, key=lambda name: name != "engine"):
                os.kill(show.pids[name], number)
    performed_ticks = max(frame.position for frame in show.frames if frame.rolling) + 1

    # The take is one file, which finds its own place in a copy of the show.
    Take(path)  # Opening it rolls back a commit that was cut short.
    copy = new_show(tmp_path / "copy")
    (copy / "takes").mkdir()
    shutil.copy(path, copy / "takes")
    for folder in (copy, face_show):
        assert 0 <= performed_ticks - len(recorded(folder)[0]) <= 30
        assert [clip.take for _, clip in open_show(folder).show.timeline.clips()] == ["take-1"]
    with running(face_show) as show:
        assert [clip["label"] for clip in show.get("studio/show")["clips"]] == ["take-1"]


def test_without_the_supervisor_the_others_finish_the_take_and_exit(face_show):
    with running(face_show) as show, waving(show.osc(), CHANNEL):
        start_recording(show)
        show.process.kill()
        wait_until(lambda: not any(map(is_alive, show.all_pids)))
    assert len(recorded(face_show)[0]) > max(frame.position for frame in show.frames if frame.rolling)


def test_ctrl_c_during_a_recording_keeps_and_places_the_take(face_show):
    with running(face_show) as show, waving(show.osc(), CHANNEL):
        start_recording(show)
        for pid in show.pids.values():  # As a terminal does.
            os.kill(pid, signal.SIGINT)
        assert show.process.wait() == 0
    assert 'take = "take-1"' in (face_show / "show.toml").read_text()
    assert len(recorded(face_show)[0]) > max(frame.position for frame in show.frames if frame.rolling)


def test_the_engine_restarts_from_its_last_frame_and_the_take_goes_on(face_show):
    with running(face_show) as show:
        show.command("touch", values={"face.head.x": 0.9, CHANNEL: 0.7})
        wait_until(lambda: show.value("face.headYaw") > 24)
        start_recording(show)
        show.wait_frames(60)
        first, before = len(show.frames), show.frames[-1].position
        show.kill("engine")
        wait_until(lambda: show.frames[-1].position > before + 90)
        show.wait_frames(30)
        show.command("pause")
        show.wait_clips(1)
    frames = [frame for frame in show.frames[first - 1 :] if frame.rolling]
    assert min(show.value("face.headYaw", frame) for frame in frames) > 24
    assert all(show.value(CHANNEL, frame) == pytest.approx(0.7) for frame in frames)
    values, driven = recorded(face_show)
    assert len(values) == frames[-1].position + 1
    assert driven.all()
    assert (values == np.float32(0.7)).all()


@pytest.mark.parametrize(
    "victims", [["server"], ["recorder"], ["input osc", "input midi", "input gamepad", "link"]]
)
def test_playback_runs_on_through_a_death(tmp_path, controllers, victims):
    folder = new_show(tmp_path / "show", "hello")
    link = with_link(folder)
    with running(folder) as show:
        show.command("play")
        wait_until(lambda: show.frames[-1].position > 150)
        for victim in victims:
            show.kill(link if victim == "link" else victim)
        wait_until(lambda: show.frames[-1].position > 500)  # Past all that was fed before the death.
    played = {frame.position: frame.values for frame in show.frames if frame.rolling and frame.position > 150}
    baked = np.concatenate([*bake(open_show(folder), max(played) + 1)])
    np.testing.assert_allclose(np.array([*played.values()]), baked[[*played]], rtol=0, atol=1e-3)


def test_playback_goes_on_from_the_last_frame_in_a_new_engine_and_ends_with_the_supervisor(tmp_path):
    folder = new_show(tmp_path / "show", "hello")
    with running(folder) as show:
        show.command("set_loop", on=True)
        show.command("play")
        wait_until(lambda: show.frames[-1].position > 130 and abs(show.value("face.headYaw")) > 10)
        show.kill("engine")
        ticks = lambda: [frame.tick for frame in show.frames]  # noqa: E731
        wait_until(lambda: min(np.diff(ticks())) < 0)
        first = int(np.argmin(np.diff(ticks()))) + 1
        last, new = show.frames[first - 1 : first + 1]
        wait_until(lambda: show.frames[-1].position > last.position + 150)
        show.process.kill()
        wait_until(lambda: not any(map(is_alive, show.all_pids)))
    assert new.position >= last.position
    rig = open_show(folder).rig
    assert (
        np.abs(new.values - last.values) / (rig.maximum - rig.minimum)
    ).max() < 0.17  # One tick of a hand-over.
    baked = np.concatenate([*bake(open_show(folder), show.frames[-1].position + 1)])
    np.testing.assert_allclose(show.frames[-1].values, baked[-1], atol=0.01)


def test_deaths_of_devices_in_a_recording_pause_only_themselves(face_show):
    link = with_link(face_show)
    with running(face_show) as show, waving(show.osc(), CHANNEL):
        start_recording(show)
        show.kill(link)
        show.kill("input osc")
        held = len(show.frames)
        wait_until(lambda: len({show.value(CHANNEL, frame) for frame in show.frames[held:]}) > 20)
        show.command("pause")
        show.wait_clips(1)
    values, driven = recorded(face_show)
    assert len(values) == max(frame.position for frame in show.frames if frame.rolling) + 1
    assert driven.all()
    assert values.min() > 0.04  # It held, and never fell to rest.


def test_a_jump_of_the_clock_pauses_and_closes_the_take(face_show):
    with running(face_show) as show, waving(show.osc(), CHANNEL):
        start_recording(show)
        os.kill(show.pids["engine"], signal.SIGSTOP)
        time.sleep(2.5)
        last = show.frames[-1].position
        os.kill(show.pids["engine"], signal.SIGCONT)
        show.wait_mode("paused")
        show.wait_clips(1)
    assert len(recorded(face_show)[0]) <= last + 2
