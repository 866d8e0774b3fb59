"""The `artist` template is a layered file that performs."""

import zipfile

import numpy as np
import pytest
from layered_art import MOUTHS, Seen, difference
from PIL import Image

from marotte import Show
from marotte.formats.layered.reading import read_layers


@pytest.fixture(scope="module")
def show(tmp_path_factory):
    return Show.new(tmp_path_factory.mktemp("artist") / "show", "artist")


def test_it_has_its_file_with_every_mouth_and_looks_like_it(show):
    art = show.folder / "pip.ora"
    assert {*MOUTHS, "Neutral"} <= {layer.name for layer in read_layers(art).root.family()}
    with zipfile.ZipFile(art) as archive, Image.open(archive.open("mergedimage.png")) as merged:
        assert difference(Seen(show).pixels(), np.asarray(merged)) < 0.002
    assert show.check() == []


def test_she_talks_waves_and_swings_her_tail(show):
    seen, baked = Seen(show), show.bake(fps=30)
    columns = {name: baked[f"pip.{name}"] for name in seen.poser.index}
    shown = [seen.shown(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    assert len(set().union(*shown) & {*MOUTHS}) >= 7
    assert "Brush" in shown[-1] - shown[0]
    assert np.ptp(columns["Tail.swing"]) > 5 and np.ptp(columns["rightLowerArm.bend"]) > 30
