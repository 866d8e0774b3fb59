"""Renders vector files with other programs."""

import shutil
import subprocess

import pytest
from PIL import Image
from svgs import by_resvg

SIZE_PX = (320, 320)


def run(program, *arguments):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed.")
    return subprocess.run([program, *map(str, arguments)], check=True, capture_output=True, text=True).stdout


def rendered(path, page=1):
    """By a program that shares no code with the writer, and finely, so that it smooths edges as Skia does."""
    if path.suffix == ".svg":
        return by_resvg(path)
    if path.suffix == ".pdf":
        run("pdftocairo", "-png", "-r", 288, "-f", page, "-singlefile", path, path.with_name("seen"))
    else:
        run("gs", "-q", "-sDEVICE=png16m", "-r432", "-dEPSCrop", "-o", path.with_name("seen.png"), path)
    return Image.open(path.with_name("seen.png")).resize(SIZE_PX, Image.Resampling.BOX)
