"""The machine body's gauges, and the skull."""

import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from marotte import MarotteError, Show
from marotte.document.links.port_mapping import PortMapping
from marotte.edits.editor import open_show
from marotte.formats.audio.sound import SAMPLE_RATE_HZ
from marotte.playback.bake import bake

SERVOS = ("jaw", "eyes.x", "eyes.y", "lids", "neck.x", "neck.y", "tilt")


def stills(show, folder, *times_s):
    for time_s in times_s:
        show.render(folder / "still.png", size=(320, 240), start_s=time_s)
        yield np.asarray(Image.open(folder / "still.png").convert("RGB")).astype(int)


def test_a_needle_follows_its_channel_through_a_renaming(tmp_path):
    show = Show.new(tmp_path / "show")
    show.edit("add_puppet", stock="machine")
    for name in ("jaw", "tilt"):
        show.edit("set_machine_channel", puppet="machine", name=name, channel=None)
    (tmp_path / "sweep.csv").write_text("time,machine.pan\n0,-65\n1,0\n2,65\n3,65\n")
    show.add(tmp_path / "sweep.csv")
    show.edit("rename_machine_channel", puppet="machine", name="pan", to="<b>é")
    directions = []
    for picture in stills(show, tmp_path, 0, 1, 2):
        rows, columns = np.nonzero(picture[80:126].min(axis=2) > 200)  # The needle, above the lettering.
        directions.append(np.degrees(np.arctan2(columns.mean() - 159.5, 113.5 - 80 - rows.mean())))
    assert directions == pytest.approx([-90, 0, 90], abs=12)

    for ending in ("svg", "pdf"):
        show.render(tmp_path / f"panel.{ending}")
    with pytest.raises(MarotteError):
        show.export(tmp_path / "panel.glb")
    with pytest.raises(MarotteError, match="finite min and max"):
        show.edit("set_machine_channel", puppet="machine", name="wheel", channel={"max": np.inf})
    show.edit("set_machine_channel", puppet="machine", name="<b>é", channel=None)
    assert "no puppet has a channel for machine.pan" in show.check()[0]
    show.render(tmp_path / "bare.png", size=(64, 48))


def test_the_skull_speaks_within_its_servos_limits_and_its_twin_follows_each(tmp_path):
    bare = "import sys; sys.modules |= dict.fromkeys(('skia', 'moderngl', 'piper', 'pocketsphinx')); "
    making = "import marotte; marotte.Show.new('skull', 'skull')"
    subprocess.run([sys.executable, "-c", bare + making], cwd=tmp_path, check=True)
    show, opened = Show(tmp_path / "skull"), open_show(tmp_path / "skull")
    assert not show.check()
    [link] = opened.show.links
    assert [(port.number, port.channel) for port in link.ports] == [*enumerate(f"skull.{n}" for n in SERVOS)]
    mapping = PortMapping(link, opened.rig)
    pulses_us = mapping.targets(np.concatenate([*bake(opened, 1200)]))
    for config, own in zip(mapping.configs, pulses_us.T, strict=True):
        assert np.ptp(own) > 0.15 * (config.high - config.low)
        assert np.abs(np.diff(own)).max() * 60 <= config.speed

    sound = np.abs(opened.library.sound("greeting.ogg").astype(float))
    loudness = [part.mean() for part in np.array_split(sound[: 8 * SAMPLE_RATE_HZ], 80)]
    jaw = pulses_us[:480, 0].reshape(80, 6).mean(axis=1)
    likeness = [np.corrcoef(loudness, np.roll(jaw, tenths))[0, 1] for tenths in range(-5, 6)]
    assert np.argmax(likeness) == 5
    assert max(likeness) > 0.4

    rows = [",".join(map(str, (n, *np.eye(8)[n, 1:]))) for n in range(8)]
    held = [line for row in rows for line in (row, row.replace(",", ".95,", 1))]
    (tmp_path / "each.csv").write_text("\n".join([",".join(("time", *SERVOS)), *held]))
    show.add(tmp_path / "each.csv", at_s=12)
    rest, *moved = (picture[:, 110:210] for picture in stills(show, tmp_path, *np.arange(12.9, 20)))
    assert all((np.abs(picture - rest).max(axis=2) > 60).sum() > 150 for picture in moved)
