"""`marotte face`, typed at through a real pty."""

import signal
import termios
from dataclasses import replace

import av
import numpy as np
import pytest
from PIL import Image
from running import MAROTTE, marotte, refusal
from terminals import terminal

from marotte.film.skia_painter import paint
from marotte.picture.drawing import hex_color
from marotte.runtime.face_player import FacePlayer
from marotte.templates.lone_face import close_up, lone_face

FACES = {"rest": "01234", "happy": ")", "sad": "(", "surprised": ">", "angry": "<", "wink": "01234a"}
RESTORED = b"\x1b[?25h\x1b[?1049l"


@pytest.fixture(scope="module")
def drawings():
    puppet, made = replace(lone_face("", sways=False), behaviours=()), {}
    for name, keys in FACES.items():
        player = FacePlayer(puppet, {})
        player.perform(keys)
        made[name] = close_up(puppet.body, player.rig, player.play_out()[-1])
    return made


def seen(pixels, drawings):
    """Which of the faces, as Skia paints them, is nearest to these pixels, if any is near."""
    height, width, _ = pixels.shape
    painted = {n: paint(d, width, height, hex_color("#23283a"))[..., 2::-1] for n, d in drawings.items()}
    errors = {name: np.abs(each.astype(int) - pixels).mean() for name, each in painted.items()}
    nearest = min(errors, key=errors.get)
    return nearest if height > 80 and errors[nearest] < 12 else None


def test_the_face_opens_follows_keys_and_prints_the_sequence(drawings):
    with terminal(*MAROTTE, "face") as window:

        def shows(name):
            window.wait_for(lambda: seen(window.pixels(), drawings) == name)

        shows("surprised")  # In its opening show.
        assert "contemptuous" in window.read()
        for name in ("sad", "wink", "angry"):
            window.type("\x1b[15~é" + FACES[name])
            shows(name)
        window.type("+>  ~)")
        window.wait_text("Recording: >__)")
        shows("happy")
        window.type("(.")
        shows("surprised")
        shows("sad")
        assert window.output.count(b"\x1b[2J") == 1

        window.resize(60, 45)
        window.wait_for(lambda: window.pixels().shape[0] > 24 * 8 and "contemptuous" not in window.read())
        shows("sad")
        window.type("/")
        assert window.wait_end() == 0
        assert window.output.endswith(RESTORED + b">  )(\r\n")
        assert termios.tcgetattr(window.theirs) == window.settings


@pytest.mark.parametrize("how", ["\x03", "\x1b", signal.SIGTERM])
def test_the_terminal_is_restored_however_it_ends(how):
    with terminal(*MAROTTE, "face", COLORTERM="") as window:
        window.wait_for(lambda: b"38;5;" in window.output)
        window.type(how) if isinstance(how, str) else window.process.send_signal(how)
        window.wait_end()
        assert RESTORED in window.output
        assert b"Traceback" not in window.output
        assert termios.tcgetattr(window.theirs) == window.settings


def test_keys_on_the_command_line_are_played_and_the_last_face_stays(drawings):
    with terminal(*MAROTTE, "face", "-( >") as window:
        assert window.wait_end() == 0
        assert RESTORED in window.output
        assert window.output.split(RESTORED)[1].count(b"\n") == 22


def test_it_writes_pictures_films_and_text(tmp_path):
    marotte("face", "--pose", "happiness", "-o", tmp_path / "pose.png", "--size", "200x200")
    marotte("face", ")", "-o", tmp_path / "key.png", "--size", "200x200")
    marotte("face", "( )", "--look", "robot", "-o", tmp_path / "keys.mp4", "--size", "64x64")
    pose, key = (np.array(Image.open(tmp_path / f"{name}.png"), int) for name in ("pose", "key"))
    assert pose.std() > 30
    assert np.abs(pose - key).mean() < 0.1
    with av.open(tmp_path / "keys.mp4") as film:
        assert film.streams.video[0].frames == 33
    assert "Did you mean 'afraid'" in refusal("face", "--pose", "afrad")
    assert "from 0 to 1" in refusal("face", "--pose", "sad=nan")
    assert "Did you mean 'robot'" in refusal("face", "--look", "robo")
