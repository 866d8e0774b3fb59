"""A take of version 1 that begins in mid-motion, with springs, follow-through and a severed limb.

mid_motion.csv has every third frame that the release of that version baked from it. Never change these files.
"""

import shutil
from pathlib import Path

import numpy as np
import pytest
from running import contents

import marotte
from marotte.document.takes import Take
from marotte.edits.editor import open_show

HERE = Path(__file__).parent
TAKE = Path("takes", "take-1.take")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(HERE / "mid_motion", tmp_path / "show")


def opening_in(folder):
    opened = open_show(folder)
    return Take(folder / TAKE, (opened.show, opened.rig)).opening


def test_it_bakes_as_it_did_and_is_not_rewritten(folder):
    then = np.genfromtxt(HERE / "mid_motion.csv", delimiter=",", names=True, deletechars="")
    baked = marotte.Show(folder).bake(fps=60, end_s=1)
    for name in then.dtype.names:
        np.testing.assert_allclose(baked[name][::3], then[name], rtol=1e-4, atol=1e-3, err_msg=name)
    assert abs(then["fox.tail0.extend.y"][0]) > 20 < abs(then["newt.tail1.extend.y"][0])
    assert then["newt.paw.anchor.x"][0] - then["newt.x"][0] > 0.3
    assert contents(folder) == contents(HERE / "mid_motion")


def test_its_solvers_states_get_their_names(folder):
    sizes = {name: state.size for name, state in opening_in(folder).solvers.items()}
    assert sizes == {"fox.spring_bones": 18, "newt.follow_through": 18, "newt.paw.anchor.x": 6}


def test_with_another_rig_it_starts_settled(folder):
    path = folder / "puppets" / "newt.toml"
    path.write_text(path.read_text().replace("follow = 0.9", "follow = 0.7"))
    assert opening_in(folder) is None
    baked = marotte.Show(folder).bake(fps=60, end_s=1)
    assert baked["newt.tail1.extend.y"][0] == 0 and np.ptp(baked["newt.tail1.extend.y"]) > 10
