"""Moves and scripts in a running show, and the takes that they leave."""

import subprocess

import numpy as np
import psutil
import pytest
from running import marotte, refusal, running, wait_until

from marotte.document.takes import Take
from marotte.edits.editor import open_show
from marotte.playback.bake import bake

WALK = """
[controls.far]
min = -inf
max = inf

[moves.walk]
steps = [
    { duration_s = 0.11, nudge = { far = 1.0 }, set = { cheekPuff = 1.0 } },
    { duration_s = 0.13, eased = false, set = { cheekPuff = 0.25 }, fire = ["wink"] },
]
"""


@pytest.fixture
def walker(face_show):
    with (face_show / "puppets" / "face.toml").open("a") as file:
        file.write(WALK)
    return face_show


def on_line(show, number):
    wait_until(lambda: show.get("status")["prompting"]["line"] == number)


def test_moves_and_a_script_at_changing_speed_bake_as_they_were_performed(walker):
    with running(walker) as show:
        show.command("record", count_in_s=0.2)
        wait_until(lambda: show.frames[-1].position > 5)
        show.osc().send_message("/marotte/face/laugh", None)
        show.command("cue_script", text="walk 2 & shake\nwait 0.1\nface.walk until released\nnod 2")
        on_line(show, 3)
        show.command("set_script_speed", speed=1.7)
        wait_until(lambda: show.value("face.far") > 6)
        show.command("set_script_speed", speed=0.8)
        show.command("touch", values={"face.cheekPuff": 0.6})  # A hand is stronger than a move.
        wait_until(lambda: show.value("face.far") > 8)
        show.command("release")
        on_line(show, 0)
        show.command("fire", move="face.shake", count=0)
        show.wait_frames(50)
        show.command("release", move="face.shake")
        wait_until(lambda: not show.get("status")["prompting"]["moves"])
        show.command("pause")
        show.wait_clips(1)
        wait_until(lambda: show.value("face.far") == 0)  # Back at the start, the walk has not happened.
    take = Take(walker / "takes" / "take-1.take")
    assert take.names == ("face.cheekPuff",)  # Never what the moves did.
    assert {firing.move for firing in take.firings} == {
        f"face.{m}" for m in ("laugh", "walk", "shake", "nod")
    }
    played = {frame.position: frame.values for frame in show.frames if frame.rolling and frame.position >= 0}
    baked = np.concatenate([*bake(open_show(walker), max(played) + 1)])
    np.testing.assert_allclose(np.array([*played.values()]), baked[[*played]], rtol=0, atol=2e-6)


def test_play_performs_a_script_from_a_file_and_then_ends(walker, tmp_path):
    (tmp_path / "go.txt").write_bytes("\ufeff# Off we go\r\n\r\nWalk x3\r\nnod\r\n".encode())
    assert "Kept the take" in marotte("play", walker, "--record", "--script", tmp_path / "go.txt")
    firings = Take(walker / "takes" / "take-1.take").firings
    assert [(firing.move, firing.count) for firing in firings] == [("face.walk", 3), ("face.nod", 1)]
    assert firings[1].time_s - firings[0].time_s == pytest.approx(0.72)

    (tmp_path / "go.txt").write_text("nod\nwalc 2\n")
    assert "go.txt, line 2: there is no move 'walc'. Did you mean 'walk'?" in refusal(
        "play", walker, "--script", tmp_path / "go.txt"
    )


def test_an_endless_pipe_is_read_only_a_little_ahead_and_outlives_the_engine(walker):
    with (
        subprocess.Popen(["yes", "walk"], stdout=subprocess.PIPE) as endless,
        running(walker, "play", "--script", "-", stdin=endless.stdout) as show,
    ):
        wait_until(lambda: show.value("face.far") > 3)
        assert psutil.Process(endless.pid).io_counters().write_chars < 1_000_000
        line = show.get("status")["prompting"]["line"]
        show.kill("engine")
        wait_until(lambda: (show.get("status")["prompting"] or {"line": 0})["line"] > line + 3)
        endless.kill()


def test_stop_ends_a_script_at_once(walker):
    with running(walker) as show:
        show.command("cue_script", text="walk until released\nnod")
        wait_until(lambda: show.value("face.far") > 1)
        show.post("stop")
        wait_until(
            lambda: (prompting := show.get("status")["prompting"])["line"] == 0 and not prompting["moves"]
        )
        far = show.value("face.far")
        show.wait_frames(30)
        assert show.value("face.far") == far
