"""A wheel and a git address each give a working studio, from another folder, and take a plug-in."""

import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

import av
import numpy as np
import pytest
from browser.pages import button, drop_file, picture, type_into, visit
from playwright.sync_api import expect
from running import PATIENCE_S, Running, wait_until

from marotte import Show

ROOT = Path(__file__).parents[2]
UV = [sys.executable, "-m", "uv", "--quiet"]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """What would be committed, in a repository of its own, so that nothing built here can help."""
    folder = tmp_path_factory.mktemp("source")
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for command in (["init", "--quiet"], ["add", "."], [*author, "commit", "--quiet", "--message", "Source"]):
        subprocess.run(["git", *command], cwd=folder, check=True)
    return folder


def installed(package, environment, *flags):
    """Returns the names of the package's files."""
    subprocess.run([*UV, "venv", "--no-project", "--python", sys.executable, environment], check=True)
    pins = ["--constraint", ROOT / "constraints.txt"]
    command = [*UV, "pip", "install", "--python", environment, *pins, *flags, package]
    subprocess.run(command, cwd=environment, check=True)
    [folder] = environment.glob("lib/*/site-packages/marotte")
    return {path.relative_to(folder) for path in folder.rglob("*")}


@contextmanager
def studio_of(marotte, folder, *arguments):
    command = [marotte, "studio", *arguments, "--no-browser", "--port", "0"]
    with subprocess.Popen(command, cwd=marotte.parents[2], stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline().startswith(b"The studio is at http://127.0.0.1:")
            yield Running(folder, process)
        finally:
            process.terminate()


def grey_frames(path):
    with av.open(path) as film:
        return [frame.to_ndarray(format="gray") for frame in film.decode(video=0)], bool(film.streams.audio)


@pytest.mark.timeout(900)
def test_an_install_films_the_demo_and_performs_a_plugins_lamp(source, tmp_path, home, page, monkeypatch):
    """One test, since building the wheel and the environment takes most of its time."""
    subprocess.run([*UV, "build", source, "--out-dir", tmp_path], check=True)  # By way of the source archive.
    [wheel], environment = tmp_path.glob("*.whl"), tmp_path / "environment"
    assert installed(wheel, environment) == installed(f"git+{source.as_uri()}", tmp_path / "git", "--no-deps")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.chdir(tmp_path)
    check_the_demo(marotte := environment / "bin" / "marotte", home)
    subprocess.run([*UV, "pip", "install", "--python", environment, source / "examples/plugin"], check=True)
    check_the_lamp(marotte, page)


def check_the_demo(marotte, home):
    with studio_of(marotte, home / "shows" / "demo") as show:
        page = show.http.get("/").text
        assert show.http.get("/assets/" + page.partition('src="/assets/')[2].partition('"')[0]).is_success
        wait_until(lambda: any(show.value("face.eyeBlinkLeft", frame) > 0.9 for frame in show.frames))
    subprocess.run([marotte, "blender"], check=True)
    assert "panel.py" in ZipFile("marotte.zip").namelist()
    subprocess.run([marotte, "firmware", "-o", "uno"], check=True)
    assert {"uno.ino", "settings.h"} < {path.name for path in Path("uno").iterdir()}
    subprocess.run(
        [marotte, "render", show.folder, "-o", "demo.mp4", "--size", "320x180", "--fps", "3"], check=True
    )
    frames, has_sound = grey_frames("demo.mp4")
    assert has_sound and len(frames) == pytest.approx(3 * Show(show.folder).duration_s, abs=1)
    assert frames[30].std() > 10 and (frames[30] != frames[40]).mean() > 0.05


def check_the_lamp(marotte, page):
    doctor = " ".join(subprocess.check_output([marotte, "doctor"], text=True).split())
    assert "marotte-lamp 1.0.0: body 'lamp', importer 'lamp-poses', input 'candle', link 'bulb'." in doctor
    subprocess.run([marotte, "new", "desk", "--from", "lamp"], check=True)
    with socket.socket(type=socket.SOCK_DGRAM) as bulb:
        bulb.bind(("127.0.0.1", 0))
        bulb.settimeout(PATIENCE_S)
        flags = "--input", "candle", "--link", f"bulb:{bulb.getsockname()[1]}"
        with studio_of(marotte, Path("desk").resolve(), "desk", *flags) as show:
            wait_until(lambda: int(bulb.recv(16).rstrip(b"%")) < 70)
            perform_the_lamp(show, page)
    [film] = Path("desk/exports").glob("*.mp4")
    frames, _ = grey_frames(film)
    foot, leaning = frames[0][-12:-4], [np.nonzero(frame > 170)[1].mean() for frame in frames]
    assert foot.max() > 100 and max(leaning) - leaning[0] > 0.05 * foot.shape[1]


def perform_the_lamp(show, page):
    def green_pixels():
        return (np.abs(picture(page)[..., :3].astype(int) - (0, 200, 0)).sum(axis=2) < 20).sum()

    visit(page, show.url)
    button(page, "Build").click()
    assert not green_pixels()
    page.get_by_label("Colour", exact=True).fill("#00c800")
    type_into(page, "Arm length", "25")
    wait_until(lambda: green_pixels() > 500)
    wait_until(lambda: 'color = "#00c800", arm_length = 25.0' in Path("desk/puppets/lamp.toml").read_text())

    button(page, "Perform").click()
    page.keyboard.press("Shift+R")
    expect(page.get_by_text("Recording", exact=True)).to_be_visible()
    show.wait_frames(20)
    page.keyboard.down("ArrowRight")
    wait_until(lambda: show.value("lamp.shoulder") > 40)
    show.wait_frames(20)
    page.keyboard.up("ArrowRight")
    page.keyboard.press("Space")
    show.wait_clips(1)

    drop_file(page, "bow.poses", b"0 0 0\n0 0 40\n")
    type_into(page, "Step", "0.1")
    button(page, "Import").click()
    assert show.wait_clips(2)[1]["length_s"] == pytest.approx(0.1, abs=0.02)
    show.post("undo")
    show.wait_clips(1)

    button(page, "Export").click()
    type_into(page, "Width", "320")
    type_into(page, "Frames a second", "10")
    button(page, "Export MP4").click()
    wait_until(lambda: [each["state"] for each in show.get("status")["exports"]] == ["done"])
