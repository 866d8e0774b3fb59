import pytest
from cartoons.easel import Canvas


@pytest.fixture
def canvas(tmp_path):
    return Canvas(tmp_path / "show")
