import pytest
from running import new_show
from samples import sample
from senders import listening

from marotte import Show
from marotte.edits.editor import open_show


@pytest.fixture
def receiver():
    with listening() as udp:
        yield udp


@pytest.fixture(scope="session")
def godette(tmp_path_factory):
    """A show of a VRM 0.x, opened."""
    folder = new_show(tmp_path_factory.mktemp("godette") / "show", "empty")
    with pytest.MonkeyPatch.context() as mapping:
        mapping.setenv("MAROTTE_HOME", str(folder.parent))
        Show(folder).add(sample("vrm/Godette_vrm_v4.vrm"))
    return open_show(folder)
