import pytest
from hypothesis import settings
from running import new_show

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps every test out of the user's own folders, and off their loudspeakers."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("MAROTTE_HOME", str(folder))
    monkeypatch.setenv("MAROTTE_SOUND", "off")
    return folder


@pytest.fixture
def face_show(tmp_path):
    return new_show(tmp_path / "show", "face")
