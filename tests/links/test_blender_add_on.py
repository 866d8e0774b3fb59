"""What needs no Blender. benchmarks/blender_live.py runs the rest in the real one."""

import random
import runpy
import tomllib
from importlib.metadata import version
from zipfile import ZipFile

import numpy as np
import pytest

from marotte.cli.blender import blender
from marotte.errors import MarotteError
from marotte.formats.protocols.frame_stream import FrameHeader, StreamLayout, StreamTable

NAMES = [f"channel {number}" for number in range(200)]
LAYOUT = StreamLayout([StreamTable("ann", "channels", NAMES)])


@pytest.fixture
def add_on(tmp_path):
    blender(tmp_path / "marotte.zip")
    with ZipFile(tmp_path / "marotte.zip") as archive:
        archive.extractall(tmp_path / "add-on")
    return tmp_path / "add-on"


@pytest.fixture
def assembler(add_on):
    return runpy.run_path(add_on / "stream.py")["Assembler"]()


def frame(run, tick):
    """Every channel's value is the tick."""
    return LAYOUT.datagrams(FrameHeader(run, tick, 60, tick / 60, True), np.full(len(NAMES), float(tick)))


def test_the_zip_is_an_extension_of_this_version(add_on):
    manifest = tomllib.loads((add_on / "blender_manifest.toml").read_text())
    assert (manifest["id"], manifest["version"]) == ("marotte", version("marotte"))
    assert "def register" in (add_on / "__init__.py").read_text()
    with pytest.raises(MarotteError, match=r"End the name with \.zip"):
        blender(add_on / "marotte.blend")


def test_loss_and_reordering_never_take_a_value_backwards(assembler):
    chance = random.Random(1)
    sent = [datagram for tick in range(100) for datagram in frame(1, tick)]
    arrivals = sorted((number + chance.uniform(0, 8), datagram) for number, datagram in enumerate(sent))
    for datagram in [d for _, d in arrivals if chance.random() > 0.1] + frame(1, 100):
        assembler.add(datagram, 0.0)
    values = np.array([[f.puppets["ann"].channels.get(name, 0) for name in NAMES] for f in assembler.frames])
    assert len(values) > 90
    assert (np.diff(values, axis=0) >= 0).all()
    assert (values[-1] == 100).all()


def test_half_a_frame_after_a_long_gap_tears_no_pose(assembler):
    for datagram in frame(1, 0) + frame(1, 1)[1:] + frame(1, 60)[1:] + frame(1, 61):
        assembler.add(datagram, 0.0)
    assert [(f.tick, f.is_whole) for f in assembler.frames] == [(0, True), (1, False), (61, True)]


def test_a_restarted_show_is_followed_and_strangers_are_told_of(assembler):
    for datagram in frame(1, 500) + frame(2, 3) + frame(1, 501):
        assembler.add(datagram, 0.0)
    for stranger in (b"#bundle\0", b"[]", b'{"marotte":1}', frame(2, 4)[0].replace(b':4,"c', b':NaN,"c')):
        assembler.problem = ""
        assembler.add(stranger, 0.0)
        assert "of the kind 'frames'" in assembler.problem
    assembler.add(b'{"marotte":2}', 0.0)
    assert "Install the add-on" in assembler.problem
    assert [(f.run, f.tick) for f in assembler.frames] == [(1, 500), (2, 3)]
