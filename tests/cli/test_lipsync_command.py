import signal
import subprocess
import sys

import psutil
import pytest
from running import MAROTTE, PATIENCE_S, wait_until
from samples import sample
from voices import YOUNG_MAN, score

from marotte.formats.audio.mouth_cues import read_cues


def lipsync(*arguments):
    command = [*MAROTTE, "lipsync", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S)


@pytest.mark.parametrize(
    ("name", "flags"),
    [("a.xml", ["--live"]), ("a.dat", ["--fps", "100", "--preston-blair", "--text", "TEXT"])],
)
def test_it_writes_cues_that_fit_the_speech(tmp_path, name, flags):
    sound = sample(f"speech/{YOUNG_MAN}.wav")
    flags = [sound.with_suffix(".txt") if flag == "TEXT" else flag for flag in flags]
    done = lipsync(sound, "-o", tmp_path / name, *flags)
    assert done.returncode == 0, done.stderr
    assert score({YOUNG_MAN: read_cues(tmp_path / name, 100)})["score"] >= 0.7


@pytest.mark.parametrize(
    ("output", "flags", "message"),
    [
        ("a.mp3", [], "End the name with"),
        ("no/a.tsv", [], "a folder that exists"),
        ("a.dat", ["--fps", "0"], "from 1 to 1000"),
        ("a.tsv", ["--extended-shapes", "Q"], "G, H and X"),
        ("a.tsv", ["--live", "--method", "phones"], "a method of its own"),
        ("a.tsv", [], "absent.wav: there is no such file"),
    ],
)
def test_mistakes_are_refused_before_the_work(tmp_path, output, flags, message):
    done = lipsync(tmp_path / "absent.wav", "-o", tmp_path / output, *flags)
    assert done.returncode == 1
    assert message in done.stderr and done.stderr.count("\n") == 1


@pytest.mark.skipif(sys.platform == "win32", reason="It sends Unix signals.")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_listening_processes_end_with_the_command(tmp_path, name):
    sound = sample("rhubarb/threelittlekittens.ogg")
    command = [*MAROTTE, "lipsync", str(sound), "-o", str(tmp_path / "a.tsv"), "--jobs", "2"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as parent:
        wait_until(lambda: len(parent.children()) == 2)
        parent.send_signal(getattr(signal, name))
        # The children share this pipe, so it ends only when they have.
        assert "Traceback" not in parent.communicate(timeout=PATIENCE_S)[1]
    assert not list(tmp_path.iterdir())
