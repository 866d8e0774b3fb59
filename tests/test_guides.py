"""Each guide's commands and programs run, in order. Films and plays are cut short."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from layered_art import character, save_psd
from running import marotte, running
from samples import sample

GUIDES = sorted((Path(__file__).parents[1] / "docs" / "guides" / "start").glob("*.md"))
SHORTER = {".mp4": ("--end", 0.2, "--size", "160x90"), ".glb": ("--end", 0.2), "play": ("--seconds", 0.2)}


@pytest.mark.parametrize("guide", GUIDES, ids=lambda guide: guide.stem)
def test_a_guide_can_be_followed(guide, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    shutil.copy(sample("speech/librivox_0880.wav"), "line.wav")
    shutil.copy(sample("svg/gopher_standing.svg"), "drawing.svg")
    shutil.copy(sample("bvh/fair_wave_hello.bvh"), "dance.bvh")
    save_psd("hero.psd", character())
    for language, code in re.findall(r"```(\w+)\n(.*?)```", guide.read_text(), re.S):
        if language == "python":
            subprocess.run([sys.executable, "-c", code], check=True)
        for _, verb, *words in map(shlex.split, code.splitlines() if language == "sh" else ()):
            output = Path(words[words.index("-o") + 1]) if "-o" in words else None
            if verb == "studio":
                with running(tmp_path / words[0]) as show:
                    assert show.get("show")["show"]["puppets"]
            else:
                marotte(verb, *words, *SHORTER.get(output.suffix if output else verb, ()))
            assert output is None or output.stat().st_size
