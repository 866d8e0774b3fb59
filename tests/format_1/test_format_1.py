"""A show as format 1 stored it, with every kind of body and a recorded take. Never change these files."""

import csv
import shutil
from pathlib import Path

import numpy as np
from PIL import Image
from running import contents

import marotte
from marotte.document.links.port_mapping import PortMapping
from marotte.edits.editor import open_show

HERE = Path(__file__).parent


def test_it_opens_whole_and_plays_as_it_did_also_after_a_save(tmp_path):
    folder = shutil.copytree(HERE / "show", tmp_path / "show")
    with (HERE / "frames.csv").open(encoding="utf-8-sig") as file:
        names, *rows = csv.reader(file)
    show = marotte.Show(folder)
    for is_saved in (False, True):
        assert show.check() == []
        baked = show.bake(fps=4)
        for name, column in zip(names, np.array(rows, float).T, strict=True):
            np.testing.assert_allclose(baked[name], column, rtol=1e-4, atol=1e-4, err_msg=name)
        opened = open_show(folder)
        kinds = {
            type(puppet.body).__name__.removesuffix("Body").lower() for puppet in opened.show.puppets.values()
        }
        assert kinds == {"face", "cartoon", "skeleton", "model", "machine", "camera"}
        servo, switch = PortMapping(opened.show.links[1], opened.rig).configs
        assert (servo.low, servo.park, servo.high, servo.relax_s, switch.longest_on_s) == (
            1000,
            1450,
            2000,
            3,
            2,
        )
        assert opened.show.playlist.triggers[0].cooldown_s == 5
        assert (contents(folder) == contents(HERE / "show")) != is_saved
        show.edit("add_marker", time_s=2)
    show.render(tmp_path / "still.png", size=(480, 270), start_s=0.8)
    now, then = (np.array(Image.open(path / "still.png").convert("RGB"), float) for path in (tmp_path, HERE))
    assert np.abs(now - then).mean() < 1
